"""An Atom file, for a feed reader or a web server."""

from collections.abc import Iterator

from papertide.app.delivery.atom import GENERATOR, atom
from papertide.app.delivery.channels.local import Local
from papertide.core.errors import InputError
from papertide.core.files import read_bytes, write_text
from papertide.core.records.message import Message


class Feed(Local):
    kind = "feed"
    pattern = r"(feed|atom):(?!https?:|//)"

    def read_address(self) -> None:
        super().read_address()
        self.require_folder(self.path.parent)
        old = read_bytes(self.path) if self.path.exists() else b""
        if old and GENERATOR.encode() not in old:
            raise InputError(f"{self.path} is no feed of Papertide's, and would be overwritten.")

    def send(self, message: Message, start: int) -> Iterator[int]:
        write_text(self.path, atom(self.journal))
        yield len(message.blocks)
