import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from urllib.parse import urlsplit

import pytest
from stores import postgres_database

from papertide import InputError, Library, Paper, PapertideError, StoreError
from papertide.core.config import describe, load_settings, save_setting
from papertide.store import papers
from papertide.store.database import Database, upgrade


@pytest.fixture
def database(store_url):
    with closing(Database(store_url)) as opened:
        upgrade(opened)
        yield opened


def test_writers_take_turns_so_no_update_is_lost(database):
    def raise_version(_):
        with database.writing() as connection:
            old = papers.get(connection, ["p"]).get("p", Paper("p", "Counter", version=0))
            papers.put(connection, [replace(old, version=old.version + 1)])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(raise_version, range(40)))
    with database.reading() as connection:
        assert papers.get(connection, ["p"])["p"].version == 40


def test_a_reader_keeps_one_view_while_another_writes(database):
    with database.reading() as reading:
        assert papers.get(reading, ["p"]) == {}
        with database.writing() as writing:
            papers.put(writing, [Paper("p", "Late")])
        assert papers.get(reading, ["p"]) == {}


def test_the_setting_moves_the_store_and_is_never_shown(home):
    with postgres_database() as url:
        save_setting(home, "store_url", url)
        with Library() as library:
            assert library.readers() == []
    assert not (home / "papertide.db").exists()
    assert urlsplit(url).password not in repr(list(describe(load_settings(home))))


def test_a_wrong_password_is_not_repeated():
    with postgres_database() as url, pytest.raises(StoreError, match="authentication") as caught:
        upgrade(Database(url.replace(urlsplit(url).password, "swordfish")))
    assert "swordfish" not in str(caught.value)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:sword@fish@127.0.0.1/papers",
        "postgresql://me:swordfish",
        "mysql://me:swordfish@127.0.0.1/papers",
        "swordfish",
    ],
)
def test_a_bad_url_is_explained_without_its_secret(url):
    with pytest.raises(InputError, match="must look like") as caught:
        Database(url)
    assert "fish" not in str(caught.value)


def test_a_missing_driver_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(PapertideError, match=r'pip install "\.\[postgres\]"'):
        Database("postgresql://me@127.0.0.1/papers")
