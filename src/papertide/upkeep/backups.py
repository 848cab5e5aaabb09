"""A backup is a zip file of the settings and of the store, as SQLite whatever its own kind."""

import datetime as dt
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from papertide.config import SETTINGS_FILE, load_settings, save_setting
from papertide.daily.home import STORE_FILE
from papertide.daily.searching import INDEX_FILE
from papertide.delivery.locking import locked
from papertide.errors import InputError, PapertideError, StoreError
from papertide.files import file_errors
from papertide.records.progress import Progress
from papertide.records.text import counted
from papertide.records.upkeep import Contents
from papertide.store import readers, whole
from papertide.store.database import Database
from papertide.store.upgrade import upgrade

FOLDER = "backups"
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError)


def named(folder: Path, now: dt.datetime, prefix: str = "papertide") -> Path:
    """A name in the folder that no file has."""
    while (path := folder / f"{prefix}-{now:%Y-%m-%d-%H%M%S}.zip").exists():
        now += dt.timedelta(seconds=1)
    return path


def back_up(home: Path, database: Database, path: Path, progress: Progress) -> Contents:
    with _scratch(path.parent) as folder:
        with _opened(folder / STORE_FILE) as copy:
            whole.copy(database, copy, progress)
            contents = _contents(copy, path)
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


def restore(
    home: Path, path: Path, now: dt.datetime, progress: Progress, *, overwrite: bool = False
) -> Contents:
    """Needs no working store. What it replaces is first saved under `backups`."""
    location = load_settings(home).store_url.get_secret_value() or home / STORE_FILE
    with _scratch(home) as folder, locked(home, progress), ExitStack() as stack:
        source = stack.enter_context(_unpacked(path, folder))
        settings = _own_settings(folder, home)
        previous = _make_room(home, location, now, progress, overwrite=overwrite)
        for file in home.glob(f"{INDEX_FILE}*"):
            file.unlink()
        target = stack.enter_context(_opened(location))
        for file in home.glob(f"{STORE_FILE}*"):
            file.chmod(0o600)
        whole.copy(source, target, progress)
        if settings and (home / SETTINGS_FILE).exists() and not overwrite:
            progress.notice(
                "This home has settings of its own. They stay; --replace replaces them."
            )
        elif settings:
            settings.replace(home / SETTINGS_FILE)
        return replace(_contents(target, path), previous=previous)


def _make_room(
    home: Path, location: Path | str, now: dt.datetime, progress: Progress, *, overwrite: bool
) -> Path | None:
    """Returns where the present data was kept."""
    kept = named(home / FOLDER, now, "before-restore")
    try:
        with _opened(location) as present:
            if overwrite:
                return back_up(home, present, kept, progress).path
            with present.reading() as connection:
                if whole.is_empty(connection):
                    return None
            held = _contents(present, home)
            state = f"{counted(len(held.readers), 'reader')} and {counted(held.papers, 'paper')}"
    except StoreError:
        if not isinstance(location, Path) or not _is_broken(location):
            raise
        state = "a store that cannot be used"
    if not overwrite:
        raise InputError(
            f"This home holds {state}, so nothing was restored. With --replace, that is saved "
            f"in {home / FOLDER} and then replaced."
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
            return bool(whole.damage(connection))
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
                if fault := whole.damage(connection):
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


def _contents(database: Database, path: Path) -> Contents:
    with database.reading() as connection:
        return Contents(path, tuple(readers.names(connection)), whole.paper_count(connection))


@contextmanager
def _opened(location: Path | str) -> Iterator[Database]:
    with closing(Database(location)) as database:
        upgrade(database)
        yield database


@contextmanager
def _scratch(parent: Path) -> Iterator[Path]:
    """On the same disk as the result, which can so appear whole or not at all."""
    with file_errors(parent, "write in"):
        parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=parent, prefix=".papertide-") as folder:
            yield Path(folder)
