"""Making a backup: a zip file of the settings and of the store, as SQLite whatever its own kind."""

import datetime as dt
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from papertide.app.home import STORE_FILE
from papertide.core.config import SETTINGS_FILE, load_settings
from papertide.core.errors import InputError, StoreError
from papertide.core.files import file_errors
from papertide.core.progress import Progress
from papertide.core.records.maintenance import Contents
from papertide.store import all_tables, readers
from papertide.store.database import Database, upgrade

BACKUPS = "backups"


def back_up(
    home: Path, place: Path | None, now: dt.datetime, progress: Progress, *, overwrite: bool = False
) -> Contents:
    """Save a home that need not be open. Its disk may be full or read-only, if `place` is not."""
    path = destination(home, place, now, overwrite=overwrite)
    with _opened_anyhow(store_location(home), path.parent) as database:
        return write_backup(home, database, path, progress)


def destination(home: Path, place: Path | None, now: dt.datetime, *, overwrite: bool) -> Path:
    """A file, or a dated name in a folder: by default `backups` in the home."""
    if place is None or place.is_dir():
        return dated_name(place or home / BACKUPS, now)
    return require_new(place, overwrite=overwrite)


def write_backup(home: Path, database: Database, path: Path, progress: Progress) -> Contents:
    with _scratch_folder(path.parent) as folder:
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


def require_new(path: Path, *, overwrite: bool) -> Path:
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists. Choose another name, or overwrite it with --force.")
    return path


def contents_of(database: Database, path: Path) -> Contents:
    with database.reading() as connection:
        return Contents(path, tuple(readers.names(connection)), all_tables.paper_count(connection))


def dated_name(folder: Path, now: dt.datetime, prefix: str = "papertide") -> Path:
    """A name in the folder that no file has."""
    while (path := folder / f"{prefix}-{now:%Y-%m-%d-%H%M%S}.zip").exists():
        now += dt.timedelta(seconds=1)
    return path


def store_location(home: Path) -> Path | str:
    return load_settings(home).store_url.get_secret_value() or home / STORE_FILE


@contextmanager
def opened(location: Path | str) -> Iterator[Database]:
    with closing(Database(location)) as database:
        upgrade(database)
        yield database


@contextmanager
def _opened_anyhow(location: Path | str, elsewhere: Path) -> Iterator[Database]:
    """SQLite writes beside a store even to read it. Where it cannot, a copy is opened."""
    with ExitStack() as stack:
        try:
            database = stack.enter_context(opened(location))
        except StoreError as error:
            if not (isinstance(location, Path) and location.is_file()):
                raise
            folder = stack.enter_context(_scratch_folder(elsewhere))
            _copy_files(location, folder)
            try:
                database = stack.enter_context(opened(folder / location.name))
            except StoreError:
                raise error from None
        yield database


def _copy_files(store: Path, folder: Path) -> None:
    """With its write-ahead log, which holds the last changes of a run that was stopped."""

    def states() -> dict[Path, tuple[int, int]]:
        files = filter(Path.exists, (store, store.with_name(f"{store.name}-wal")))
        return {file: (file.stat().st_size, file.stat().st_mtime_ns) for file in files}

    before = states()
    for file in before:
        shutil.copyfile(file, folder / file.name)
    if states() != before:
        raise StoreError(f"{store} changed while it was copied. Stop Papertide, and try again.")


@contextmanager
def _scratch_folder(parent: Path) -> Iterator[Path]:
    """On the same disk as the result, so that the result appears whole or not at all."""
    with file_errors(parent, "write in"):
        parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=parent, prefix=".papertide-") as folder:
            yield Path(folder)
