"""A cache gives what was put into it or nothing, and never stops the work."""

import random
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import Engine, event

from papertide.store.cache import ContentCache

VALUES = {bytes([number]) * 16: bytes([number + 1]) * 700 for number in range(40)}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "results.db"


def opened(path):
    return closing(ContentCache(path, "results", "result"))


@pytest.fixture
def whole(path):
    with opened(path) as cache:
        cache.put("model", VALUES)
    return path.read_bytes()


@pytest.mark.parametrize("reach", [200, 4_096, None], ids=["header", "schema", "anywhere"])
def test_damage_gives_no_wrong_result_and_heals(path, whole, reach):
    chance = random.Random(0)
    for _ in range(15):
        damaged = bytearray(whole)
        places = [place for place, byte in enumerate(whole[:reach]) if byte]
        for place in chance.sample(places, 3):
            damaged[place] ^= 1 << chance.randrange(8)
        path.write_bytes(damaged)
        with opened(path) as cache:
            assert cache.get("model", list(VALUES)).items() <= VALUES.items()
            cache.put("model", VALUES)
            assert cache.get("model", list(VALUES)) == VALUES


def test_a_full_disk_is_told_once_and_what_was_kept_stays(path, whole, caplog):
    def no_more_pages(connection, _):
        connection.execute("PRAGMA max_page_count = 1")

    event.listen(Engine, "connect", no_more_pages)
    try:
        with opened(path) as cache:
            cache.put("another", VALUES)
            cache.put("a third", VALUES)
            assert cache.get("model", list(VALUES)) == VALUES
    finally:
        event.remove(Engine, "connect", no_more_pages)
    [warning] = caplog.messages
    assert "Free some space" in warning


def test_a_folder_that_cannot_be_made_is_a_miss(path, whole):
    with opened(path / "results.db") as cache:
        cache.put("model", VALUES)
        assert cache.get("model", list(VALUES)) == {}


def test_a_file_of_another_format_is_started_afresh(path, whole):
    with closing(sqlite3.connect(path)) as file:
        file.execute("ALTER TABLE results DROP COLUMN checksum")
    with opened(path) as cache:
        assert cache.get("model", list(VALUES)) == {}
        cache.put("model", VALUES)
        assert cache.get("model", list(VALUES)) == VALUES
