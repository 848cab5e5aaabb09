"""`Library.upkeep`: backups, pruning, disk use, and the export or deletion of a reader."""

import json
import shutil
from collections import Counter
from contextlib import suppress
from pathlib import Path

from papertide import app
from papertide.app.event_log import event_log_of
from papertide.app.home import STORE_FILE, Home
from papertide.app.locking import alone
from papertide.app.maintenance import schedule
from papertide.app.maintenance.backups import BACKUPS, destination, write_backup
from papertide.core.records.maintenance import Contents
from papertide.store import all_tables
from papertide.store.database import FORMATS


class Upkeep:
    """Get it from `Library.upkeep`. A `reader` is a name, as `Reader.name` has it."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def backup(self, path: str | Path | None = None, *, overwrite: bool = False) -> Contents:
        """To a file, or under a dated name in a folder: by default `backups` in the home."""
        home, place = self._home, Path(path).expanduser() if path else None
        file = destination(home.path, place, home.now(), overwrite=overwrite)
        return write_backup(home.path, home.database, file, home.progress)

    def export_reader(self, reader: str) -> str:
        """JSON of the reader's rows in every table, without secrets."""
        reader_id = event_log_of(self._home, reader).reader_id
        with self._home.database.reading() as connection:
            tables = all_tables.rows_of_reader(connection, reader_id)
        exported = {"reader": reader, "store_format": FORMATS[-1], "tables": tables}
        return json.dumps(exported, indent=1, default=str)

    def delete_reader(self, reader: str) -> None:
        """For good, with the reader's own scheduled run. Only shared papers stay."""
        reader_id = event_log_of(self._home, reader).reader_id
        with alone(self._home), self._home.database.writing() as connection:
            all_tables.delete_reader(connection, reader_id)
            app.own_files.remove_private(self._home, connection, reader)
        schedule.remove(self._home.path, reader)

    def prune(self) -> int:
        """Delete the untouched papers that are older than `keep_days`. Returns how many."""
        return app.maintenance.retention.prune(self._home)

    def disk(self) -> dict[str, int]:
        """Bytes in the home: the store if it is a file there, each cache, backups, and all else."""
        sizes: Counter[str] = Counter()
        for path in self._home.path.rglob("*"):
            first, *rest = path.relative_to(self._home.path).parts
            part = "store" if first.startswith(STORE_FILE) else "other"
            if first in ("downloads", BACKUPS):
                part = first
            elif first == "cache" and rest:
                part = f"cache/{rest[0].removesuffix('-wal').removesuffix('-shm')}"
            with suppress(FileNotFoundError):  # Files come and go while the app runs.
                sizes[part] += path.stat().st_size if path.is_file() else 0
        return dict(sizes.most_common())

    def free(self) -> int:
        """Bytes left on the home's disk."""
        self._home.path.mkdir(parents=True, exist_ok=True)  # A PostgreSQL store makes none.
        return shutil.disk_usage(self._home.path).free
