"""Backups, disk use, and the export or deletion of a reader."""

import shutil
from collections import Counter
from contextlib import suppress

from papertide.daily.home import STORE_FILE, Home


class Upkeep:
    """Get it from `Library.upkeep`. A `reader` is a name, as `Reader.name` has it."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def disk(self) -> dict[str, int]:
        """Bytes in the home: the store if it is a file there, each cache, and all else."""
        sizes: Counter[str] = Counter()
        for path in self._home.path.rglob("*"):
            first, *rest = path.relative_to(self._home.path).parts
            part = "store" if first.startswith(STORE_FILE) else "other"
            if first == "cache" and rest:
                part = f"cache/{rest[0].removesuffix('-wal').removesuffix('-shm')}"
            with suppress(FileNotFoundError):  # Files come and go while the app runs.
                sizes[part] += path.stat().st_size * path.is_file()
        return dict(sizes.most_common())

    def free(self) -> int:
        """Bytes left on the home's disk."""
        self._home.path.mkdir(parents=True, exist_ok=True)  # A PostgreSQL store makes none.
        return shutil.disk_usage(self._home.path).free
