"""Filling a home from a backup, without losing what it held."""

import datetime as dt
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from papertide.app.delivery.locking import locked
from papertide.app.home import STORE_FILE
from papertide.app.maintenance.backups import FOLDER, back_up, contents_of, named, opened, scratch
from papertide.app.search import INDEX_FILE
from papertide.core.config import SETTINGS_FILE, load_settings, save_setting
from papertide.core.errors import InputError, PapertideError, StoreError
from papertide.core.files import file_errors
from papertide.core.records.progress import Progress
from papertide.core.records.upkeep import Contents
from papertide.store import all_tables
from papertide.store.database import Database

_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError)


def restore(
    home: Path, path: Path, now: dt.datetime, progress: Progress, *, overwrite: bool = False
) -> Contents:
    """Needs no working store. What it replaces is first saved under `backups`."""
    location = load_settings(home).store_url.get_secret_value() or home / STORE_FILE
    with scratch(home) as folder, locked(home, progress), ExitStack() as stack:
        source = stack.enter_context(_unpacked(path, folder))
        settings = _own_settings(folder, home)
        previous = _make_room(home, location, now, progress, overwrite=overwrite)
        for file in home.glob(f"{INDEX_FILE}*"):
            file.unlink()
        target = stack.enter_context(opened(location))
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


def _make_room(
    home: Path, location: Path | str, now: dt.datetime, progress: Progress, *, overwrite: bool
) -> Path | None:
    """Returns where the present data was kept."""
    kept = named(home / FOLDER, now, "before-restore")
    try:
        with opened(location) as present:
            if overwrite:
                return back_up(home, present, kept, progress).path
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
        with opened(file) as database, database.reading() as connection:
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
            database = stack.enter_context(opened(folder / STORE_FILE))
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
