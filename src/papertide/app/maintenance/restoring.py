"""Filling a home from a backup, so that it is the old home or the new one, however that ends.

The store changes in one transaction, which also logs a token. A mark in the home holds the same
token until the settings have followed. So `settle` can tell how far a restore got, and end it.
"""

import datetime as dt
import secrets
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from papertide.app.home import STORE_FILE
from papertide.app.locking import locked
from papertide.app.maintenance.backups import (
    BACKUPS,
    contents_of,
    dated_name,
    opened,
    store_location,
    write_backup,
)
from papertide.app.search import INDEX_FILE
from papertide.core.config import RESTORE_MARK, SETTINGS_FILE, load_settings, save_setting
from papertide.core.errors import InputError, PapertideError, StoreError
from papertide.core.files import file_errors
from papertide.core.progress import Progress
from papertide.core.records.maintenance import Contents
from papertide.store import all_tables, lab
from papertide.store.database import Database, UnavailableStoreError, is_logged, log_token

_UNPACKED = f"{RESTORE_MARK}-files"
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError)


def restore(
    home: Path, path: Path, now: dt.datetime, progress: Progress, *, overwrite: bool = False
) -> Contents:
    """Fill a settled home from a backup. Its store need not work; what it held is saved first."""
    token = secrets.token_hex(8)
    with locked(home, progress), file_errors(home, "write in"):
        try:
            (home / RESTORE_MARK).touch()
            (home / _UNPACKED).mkdir(0o700)
            contents = _fill(home, path, token, now, progress, overwrite=overwrite)
            _end(home, token)
        except KeyboardInterrupt:
            progress.notice(_end(home, token))
            raise
        except Exception:
            _end(home, _marked_token(home))
            raise
    return contents


def settle(home: Path, progress: Progress) -> None:
    """End a restore that was killed, and say what the home now holds. Waits for one under way."""
    with locked(home, progress), file_errors(home, "write in"):
        if (home / RESTORE_MARK).exists():
            progress.notice(_end(home, _marked_token(home)))


def _marked_token(home: Path) -> str:
    """Empty until the store is about to change."""
    mark = home / RESTORE_MARK
    return mark.read_text(encoding="utf-8") if mark.exists() else ""


def _end(home: Path, token: str) -> str:
    """Put the settings in place if the store is the new one, and clear up. Returns the outcome."""
    is_new = bool(token) and _has_logged(store_location(home), token)
    if is_new:
        _move_settings(home)
    shutil.rmtree(home / _UNPACKED, ignore_errors=True)
    (home / RESTORE_MARK).unlink(missing_ok=True)
    if is_new:
        return "The restore was stopped at its very end. This is the restored home, whole."
    return "The restore was stopped before it changed anything. This is the old home, whole."


def _move_settings(home: Path) -> None:
    if (settings := home / _UNPACKED / SETTINGS_FILE).exists():
        settings.replace(home / SETTINGS_FILE)


def _has_logged(location: Path | str, token: str) -> bool:
    is_file = isinstance(location, Path)
    if is_file and not Path(location).exists():
        return False
    try:
        with closing(Database(location)) as database, database.reading() as connection:
            return is_logged(connection, token)
    except StoreError as error:
        if is_file and not isinstance(error, UnavailableStoreError):
            return False  # Still the damaged store that was to be replaced.
        raise


def _fill(
    home: Path, path: Path, token: str, now: dt.datetime, progress: Progress, *, overwrite: bool
) -> Contents:
    location, folder = store_location(home), home / _UNPACKED
    with _unpacked(path, folder) as source:
        contents = contents_of(source, path)
        _prepare_settings(folder, home)
        previous = _save_present(home, location, now, progress, overwrite=overwrite)
        has_two = (folder / SETTINGS_FILE).exists() and (home / SETTINGS_FILE).exists()
        if has_two and not overwrite:
            (folder / SETTINGS_FILE).unlink()
            progress.notice(
                "This home has settings of its own. They stay; --replace replaces them."
            )
        for file in home.glob(f"{INDEX_FILE}*"):
            file.unlink()
        (home / RESTORE_MARK).write_text(token, encoding="utf-8")
        with source.writing() as connection:
            log_token(connection, token)
        if not (was_broken := previous is not None and previous.is_dir()):
            with opened(location) as target:
                for file in home.glob(f"{STORE_FILE}*"):
                    file.chmod(0o600)
                _keep_withdrawals(target, source, progress)
                all_tables.copy(source, target, progress)
                _move_settings(home)
    if was_broken:
        for file in home.glob(f"{STORE_FILE}-*"):
            file.unlink()
        (folder / STORE_FILE).chmod(0o600)
        (folder / STORE_FILE).replace(home / STORE_FILE)
    return replace(contents, previous=previous)


def _keep_withdrawals(present: Database, backup: Database, progress: Progress) -> None:
    """Only a reader gives a consent to the lab, so an older backup must not give it again."""
    with present.reading() as old, backup.writing() as new:
        names = lab.carry_withdrawals(old, new)
    if names:
        progress.notice(f"What {', '.join(names)} withdrew from the lab stays withdrawn.")


def _save_present(
    home: Path, location: Path | str, now: dt.datetime, progress: Progress, *, overwrite: bool
) -> Path | None:
    """Save what the home holds, or refuse to replace it. Returns where it was saved.

    That is a backup or, for a store that cannot be used, a folder with its files.
    """
    kept = dated_name(home / BACKUPS, now, "before-restore")
    try:
        with opened(location) as present:
            if overwrite:
                return write_backup(home, present, kept, progress).path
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
            f"in {home / BACKUPS} and then replaced."
        )
    kept = kept.with_suffix("")
    kept.mkdir(parents=True)
    for file in (*home.glob(f"{STORE_FILE}*"), *home.glob(SETTINGS_FILE)):
        shutil.copy(file, kept)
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


def _prepare_settings(folder: Path, home: Path) -> None:
    """Make the backup's settings name this home's store rather than the one they came from."""
    if not (folder / SETTINGS_FILE).exists():
        return
    try:
        save_setting(
            folder, "store_url", load_settings(home, {}).store_url.get_secret_value() or None
        )
        load_settings(folder, {})
    except PapertideError as error:
        cause = str(error).replace(str(folder / SETTINGS_FILE), SETTINGS_FILE)
        raise InputError(f"The backup's settings cannot be used. {cause}") from error
