"""A backup is a zip file of the settings and of the store, as SQLite whatever its own kind."""

import datetime as dt
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from papertide.app.home import STORE_FILE
from papertide.core.config import SETTINGS_FILE
from papertide.core.files import file_errors
from papertide.core.records.progress import Progress
from papertide.core.records.upkeep import Contents
from papertide.store import all_tables, readers
from papertide.store.database import Database
from papertide.store.upgrade import upgrade

FOLDER = "backups"


def named(folder: Path, now: dt.datetime, prefix: str = "papertide") -> Path:
    """A name in the folder that no file has."""
    while (path := folder / f"{prefix}-{now:%Y-%m-%d-%H%M%S}.zip").exists():
        now += dt.timedelta(seconds=1)
    return path


def back_up(home: Path, database: Database, path: Path, progress: Progress) -> Contents:
    with scratch(path.parent) as folder:
        with opened(folder / STORE_FILE) as copy:
            all_tables.copy(database, copy, progress)
            contents = contents_of(copy, path)
        packed = folder / "backup.zip"
        packed.touch(0o600)  # It holds the channels' addresses and the settings' keys.
        packing = zipfile.ZipFile(
            packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        )
        with packing as archive:
            for file in filter(Path.exists, (folder / STORE_FILE, home / SETTINGS_FILE)):
                archive.write(file, file.name)
        packed.replace(path)
    return contents


def contents_of(database: Database, path: Path) -> Contents:
    with database.reading() as connection:
        return Contents(path, tuple(readers.names(connection)), all_tables.paper_count(connection))


@contextmanager
def opened(location: Path | str) -> Iterator[Database]:
    with closing(Database(location)) as database:
        upgrade(database)
        yield database


@contextmanager
def scratch(parent: Path) -> Iterator[Path]:
    """On the same disk as the result, which can so appear whole or not at all."""
    with file_errors(parent, "write in"):
        parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=parent, prefix=".papertide-") as folder:
            yield Path(folder)
