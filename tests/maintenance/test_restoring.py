"""A restore that is stopped at any step, and a backup of a home that cannot be written."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from papertide.app.maintenance import backups, restoring
from papertide.core.errors import StoreError


class Killed(BaseException):
    pass


@pytest.fixture
def backup(store_url, words_alone, command, tmp_path):
    """Of a home with one reader and lists of 7. The home then has two readers and lists of 9."""
    command("init", "--about", "surface codes", "--reader", "ada")
    command("config", "set", "digest.size", "7")
    command("backup", tmp_path / "my.zip")
    command("init", "--about", "auction design", "--reader", "bo")
    command("config", "set", "digest.size", "9")
    return tmp_path / "my.zip"


@pytest.mark.parametrize("mishap", [KeyboardInterrupt, Killed])
@pytest.mark.parametrize(("step", "is_new"), [("log_token", False), ("_move_settings", True)])
def test_a_stopped_restore_leaves_a_whole_home_and_says_which(
    backup, command, home, capsys, step, is_new, mishap
):
    with pytest.MonkeyPatch.context() as patch:

        def stop(*_):
            patch.undo()
            if mishap is Killed:  # A killed process clears nothing up.
                patch.setattr(restoring, "_end", lambda *_: "")
            raise mishap

        patch.setattr(restoring, step, stop)
        if mishap is Killed:
            with pytest.raises(Killed):
                command("restore", backup, "--replace")
        else:
            said = command("restore", backup, "--replace", status=130).err
    size = command("config", "get", "digest.size")
    assert ("the restored home" if is_new else "the old home") in (
        size.err if mishap is Killed else said
    )
    state = size.out.strip(), command("readers", "--json").json
    assert state == (("7", ["ada"]) if is_new else ("9", ["ada", "bo"]))
    assert not list(home.glob(".restoring*"))


def test_a_store_that_cannot_be_opened_in_place_is_saved_with_its_last_changes(
    words_alone, command, home, tmp_path, monkeypatch
):
    command("init", "--about", "surface codes")
    with closing(sqlite3.connect(home / "papertide.db")) as connection:
        with connection:
            connection.execute("UPDATE readers SET name = 'ada'")
        shutil.copytree(home, full := tmp_path / "full")  # The change is only in the log as yet.
    opened = backups.opened

    def refusing(location):
        if location.parent == full:
            raise StoreError("disk I/O error")
        return opened(location)

    monkeypatch.setattr(backups, "opened", refusing)
    monkeypatch.setenv("PAPERTIDE_HOME", str(full))
    assert command("backup", tmp_path / "other" / "my.zip", "--json").json["readers"] == ["ada"]
    assert [path.name for path in (tmp_path / "other").iterdir()] == ["my.zip"]
