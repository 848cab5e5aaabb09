"""What the channels that write files share."""

import os
from pathlib import Path

from papertide.app.delivery.channels.base import Channel
from papertide.core.errors import InputError
from papertide.core.files import file_errors


class Local(Channel):
    """Its address is `KIND:PATH`."""

    def read_address(self) -> None:
        typed = self.address.partition(":")[2].strip()
        if not typed:
            raise InputError(f"A path must follow `{self.kind}:`.")
        self.path = Path(os.path.expanduser(typed)).absolute()  # noqa: PTH111 (Path's may raise)
        # A scheduled run starts in another folder, so the address that is kept is absolute.
        self.address, self.destination = f"{self.kind}:{self.path}", str(self.path)

    def require_folder(self, folder: Path) -> None:
        """It, or what it would be made in, must take new files."""
        with file_errors(folder, "use"):
            nearest = next(each for each in (folder, *folder.parents) if each.exists())
        if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise InputError(f"{nearest} is no folder that can be written in.")
