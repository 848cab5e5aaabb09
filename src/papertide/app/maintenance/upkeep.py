"""Backups and restoring from them, disk use, and the export or deletion of a reader.

A backup is a zip file of the settings and of the store, as SQLite whatever its own kind.
"""

import datetime as dt
import json
import shutil
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from papertide.app.event_log import event_log_of
from papertide.app.home import STORE_FILE, Home
from papertide.app.locking import alone, locked
from papertide.app.maintenance import schedule
from papertide.app.search import INDEX_FILE
from papertide.core.config import SETTINGS_FILE, load_settings, save_setting
from papertide.core.errors import InputError, PapertideError, StoreError
from papertide.core.files import file_errors
from papertide.core.progress import Progress
from papertide.core.records.maintenance import Contents
from papertide.store import all_tables, readers
from papertide.store.database import FORMATS, Database, upgrade

_BACKUPS = "backups"
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError)


class Upkeep:
    """Get it from `Library.upkeep`. A `reader` is a name, as `Reader.name` has it."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def backup(self, path: str | Path | None = None, *, overwrite: bool = False) -> Contents:
        """To a file, or under a dated name in a folder: by default `backups` in the home."""
        home = self._home
        place = Path(path).expanduser() if path else home.path / _BACKUPS
        if place.is_dir() or not path:
            place = _dated_name(place, home.now())
        require_new(place, overwrite=overwrite)
        return _back_up(home.path, home.database, place, home.progress)

    def export_reader(self, reader: str) -> str:
        """JSON of the reader's rows in every table, without secrets."""
        reader_id = event_log_of(self._home, reader).reader_id
        with self._home.database.reading() as connection:
            tables = all_tables.rows_of_reader(connection, reader_id)
        exported = {"reader": reader, "store_format": FORMATS[-1], "tables": tables}
        return json.dumps(exported, indent=1, default=str)

    def delete_reader(self, reader: str) -> None:
        """For good, with the reader's own scheduled run. Papers belong to all, and stay."""
        reader_id = event_log_of(self._home, reader).reader_id
        with alone(self._home), self._home.database.writing() as connection:
            all_tables.delete_reader(connection, reader_id)
        schedule.remove(self._home.path, reader)

    def disk(self) -> dict[str, int]:
        """Bytes in the home: the store if it is a file there, each cache, backups, and all else."""
        sizes: Counter[str] = Counter()
        for path in self._home.path.rglob("*"):
            first, *rest = path.relative_to(self._home.path).parts
            part = "store" if first.startswith(STORE_FILE) else "other"
            if first in ("downloads", _BACKUPS):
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


def restore(
    home: Path, path: Path, now: dt.datetime, progress: Progress, *, overwrite: bool = False
) -> Contents:
    """Fill a home from a backup. It needs no working store; what it replaces is saved first."""
    location = load_settings(home).store_url.get_secret_value() or home / STORE_FILE
    with _scratch_folder(home) as folder, locked(home, progress), ExitStack() as stack:
        source = stack.enter_context(_unpacked(path, folder))
        settings = _own_settings(folder, home)
        previous = _make_room(home, location, now, progress, overwrite=overwrite)
        for file in home.glob(f"{INDEX_FILE}*"):
            file.unlink()
        target = stack.enter_context(_opened(location))
        for file in home.glob(f"{STORE_FILE}*"):
            file.chmod(0o600)
        all_tables.copy(source, target, progress)
        if settings and (home / SETTINGS_FILE).exists() and not overwrite:
            progress.notice(
                "This home has settings of its own. They stay; --replace replaces them."
            )
        elif settings:
            settings.replace(home / SETTINGS_FILE)
        return replace(contents_of(target, path), previous=previous)


def require_new(path: Path, *, overwrite: bool) -> Path:
    if path.exists() and not overwrite:
        raise InputError(f"{path} exists. Choose another name, or overwrite it with --force.")
    return path


def contents_of(database: Database, path: Path) -> Contents:
    with database.reading() as connection:
        return Contents(path, tuple(readers.names(connection)), all_tables.paper_count(connection))


def _back_up(home: Path, database: Database, path: Path, progress: Progress) -> Contents:
    with _scratch_folder(path.parent) as folder:
        with _opened(folder / STORE_FILE) as copy:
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


def _make_room(
    home: Path, location: Path | str, now: dt.datetime, progress: Progress, *, overwrite: bool
) -> Path | None:
    """Save what the home holds, or refuse to replace it. Returns where it was saved."""
    kept = _dated_name(home / _BACKUPS, now, "before-restore")
    try:
        with _opened(location) as present:
            if overwrite:
                return _back_up(home, present, kept, progress).path
            with present.reading() as connection:
                if all_tables.is_empty(connection):
                    return None
            state = contents_of(present, home).words
    except StoreError:
        if not isinstance(location, Path) or not _is_broken(location):
            raise
        state = "a store that cannot be used"
    if not overwrite:
        raise InputError(
            f"This home holds {state}, so nothing was restored. With --replace, that is saved "
            f"in {home / _BACKUPS} and then replaced."
        )
    kept = kept.with_suffix("")
    kept.mkdir(parents=True)
    for file in home.glob(f"{STORE_FILE}*"):
        file.replace(kept / file.name)
    if (home / SETTINGS_FILE).exists():
        shutil.copy(home / SETTINGS_FILE, kept)
    return kept


def _is_broken(file: Path) -> bool:
    try:
        with _opened(file) as database, database.reading() as connection:
            return bool(all_tables.damage(connection))
    except StoreError:
        return True


@contextmanager
def _unpacked(path: Path, folder: Path) -> Iterator[Database]:
    """The backup's store, checked and brought to this release's format."""
    try:
        with file_errors(path, "unpack"), zipfile.ZipFile(path) as archive:
            names = [STORE_FILE, *{SETTINGS_FILE}.intersection(archive.namelist())]
            sizes = [archive.getinfo(name).file_size for name in names]
            if 2 * sum(sizes) > shutil.disk_usage(folder).free:
                raise InputError(f"The disk has no room for what {path} holds.")
            if not sizes[0]:
                raise EOFError
            archive.extractall(folder, names)
    except _UNREADABLE as error:
        raise InputError(f"{path} is no backup of Papertide's, or is damaged.") from error
    with ExitStack() as stack:
        try:
            database = stack.enter_context(_opened(folder / STORE_FILE))
            with database.reading() as connection:
                if fault := all_tables.damage(connection):
                    raise InputError(f"The store in {path} is damaged: {fault}.")
        except StoreError as error:
            raise InputError(str(error).replace(str(folder / STORE_FILE), str(path))) from error
        yield database


def _own_settings(folder: Path, home: Path) -> Path | None:
    """The backup's settings, made to name this home's store rather than the one they came from."""
    if not (folder / SETTINGS_FILE).exists():
        return None
    try:
        save_setting(
            folder, "store_url", load_settings(home, {}).store_url.get_secret_value() or None
        )
        load_settings(folder, {})
    except PapertideError as error:
        cause = str(error).replace(str(folder / SETTINGS_FILE), SETTINGS_FILE)
        raise InputError(f"The backup's settings cannot be used. {cause}") from error
    return folder / SETTINGS_FILE


def _dated_name(folder: Path, now: dt.datetime, prefix: str = "papertide") -> Path:
    """A name in the folder that no file has."""
    while (path := folder / f"{prefix}-{now:%Y-%m-%d-%H%M%S}.zip").exists():
        now += dt.timedelta(seconds=1)
    return path


@contextmanager
def _opened(location: Path | str) -> Iterator[Database]:
    with closing(Database(location)) as database:
        upgrade(database)
        yield database


@contextmanager
def _scratch_folder(parent: Path) -> Iterator[Path]:
    """On the same disk as the result, so that the result appears whole or not at all."""
    with file_errors(parent, "write in"):
        parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=parent, prefix=".papertide-") as folder:
            yield Path(folder)
