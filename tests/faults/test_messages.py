"""When the machine fails a command, the user is told why."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from papertide import Library, StoreError
from papertide.store import database, outbox
from papertide.store.database import Database

FULL = Path("/dev/full")


@pytest.fixture
def store(home, words_alone):
    with Library() as library:
        library.start("surface codes")
    return home / "papertide.db"


def test_a_damaged_record(store, command):
    with closing(sqlite3.connect(store)) as file, file:
        file.execute("UPDATE snapshots SET profile = '{\"about'")
    assert "papertide doctor" in command("profile", status=1).err


def test_a_damaged_schema(store, command):
    store.write_bytes(
        store.read_bytes().replace(b"CREATE TABLE events", b"CREATE \xff\xffBLE events")
    )
    assert "papertide doctor" in command("profile", status=1).err


def test_a_store_that_stays_locked(store, command, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0.01)
    with closing(Database(store)) as other, other.writing():
        assert "Other work has held it" in command("feedback", "more on ice", status=1).err


@pytest.mark.parametrize("store_url", ["postgresql"], indirect=True)
def test_another_homes_daily_run_that_never_ends(store_url):
    with (
        closing(Database(store_url)) as shared,
        outbox.daily_run_lock(shared),
        pytest.raises(StoreError, match="Other work has held it"),
        outbox.daily_run_lock(shared, seconds=1),
    ):
        pass


def test_too_little_memory(command, monkeypatch):
    monkeypatch.setattr(Library, "readers", lambda _: bytearray(1 << 60))
    assert "not enough memory" in command("readers", status=1).err


@pytest.mark.skipif(not FULL.exists(), reason=f"there is no {FULL}")
def test_output_to_a_full_disk(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with FULL.open("w") as full:
        command = [sys.executable, "-m", "papertide", "--version"]
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert ended.returncode == 1
    assert ended.stderr == "Error: Cannot write the output: No space left on device.\n"
