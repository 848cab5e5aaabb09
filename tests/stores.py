"""An empty store of each kind. `source .ci/postgres` starts the server for the second."""

import os
import uuid
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import pytest

from papertide.store.database import Database, upgrade

# Read now, because the `home` fixture clears Papertide's variables for each test.
SERVER_URL = os.environ.get("PAPERTIDE_TEST_POSTGRES_URL", "")


@contextmanager
def postgres_database(copy_of=None):
    """An empty one, or a copy of the one at that URL."""
    if not SERVER_URL:
        pytest.skip("PAPERTIDE_TEST_POSTGRES_URL is not set; `source .ci/postgres` sets it")
    import psycopg

    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(SERVER_URL, autocommit=True) as server:
        template = f" TEMPLATE {urlsplit(copy_of).path[1:]}" if copy_of else ""
        server.execute(f"CREATE DATABASE {name}{template}")
        try:
            yield urlsplit(SERVER_URL)._replace(path=f"/{name}").geturl()
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def migrated_postgres():
    """Copying it takes a fifth of the time of migrating an empty database."""
    with postgres_database() as url:
        with closing(Database(url)) as database:
            upgrade(database)
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def store_url(request, home, monkeypatch):
    """A URL for `Database(...)`. It is also set for every `Library` and command of the test."""
    if request.param == "sqlite":
        yield f"sqlite:///{home / 'papertide.db'}"
        return
    with postgres_database(request.getfixturevalue("migrated_postgres")) as url:
        monkeypatch.setenv("PAPERTIDE_STORE_URL", url)
        yield url
