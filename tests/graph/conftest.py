import datetime as dt
from contextlib import ExitStack, closing, contextmanager

import pytest
from alembic import command
from alembic.config import Config
from graph.samples import EDITS, MOON, OPENING, TIDES, forum, save_forums, save_source
from loopback import Loopback
from parsing.conftest import make_pdf as make_pdf
from stores import postgres_database

from papertide import Library
from papertide.store.database import MIGRATIONS, Database

NOW = dt.datetime(2026, 3, 10, 12, tzinfo=dt.UTC)


@pytest.fixture
def library():
    with Library(clock=lambda: NOW) as opened:
        yield opened


@pytest.fixture
def graph(library):
    return library.graph


@pytest.fixture
def any_graph(store_url, graph):
    """In SQLite and in PostgreSQL."""
    return graph


@pytest.fixture(params=["sqlite", "postgresql"])
def older_store(request, home, monkeypatch):
    """Gives a connection to the test's store, which it makes in the format that is named."""

    @contextmanager
    def writing(format):
        with closing(Database(location)) as database, database.writing() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS))
            command.upgrade(config, format)
            yield connection

    with ExitStack() as stack:
        location = home / "papertide.db"
        if request.param == "postgresql":
            location = stack.enter_context(postgres_database())
            monkeypatch.setenv("PAPERTIDE_STORE_URL", location)
        yield writing


@pytest.fixture
def fill(tmp_path):
    """Two versions of a paper, a paper that they cite, and a forum about them."""

    def fill(graph):
        graph.insert(MOON)
        graph.ingest(save_source(tmp_path / "2403.00001v1.gz"))
        longer = "Harbours and ferries need to know how high the water will stand tomorrow"
        later = dt.datetime(2024, 11, 1, tzinfo=dt.UTC)
        graph.ingest(save_source(tmp_path / "2403.00001v2.gz", opening=longer), time=later)
        graph.import_files(save_forums(tmp_path / "forums.jsonl", forum(), *EDITS))
        return graph

    return fill


@pytest.fixture
def filled(any_graph, fill):
    return fill(any_graph)


@pytest.fixture
def pdf(make_pdf):
    def make(ending):
        lines = enumerate([*[OPENING] * 8, f"at the {ending}."])
        head = [(72, 72, TIDES, 18), (72, 110, "1 Introduction", 12, "bold")]
        return make_pdf([*head, *((72, 130 + 12 * number, line) for number, line in lines)])

    return make


@pytest.fixture
def server():
    with Loopback() as started:
        yield started


@pytest.fixture
def online(server):
    """Opens the home with every source pointed at `server`."""
    return lambda now=NOW: Library(settings=server.settings(), clock=lambda: now)
