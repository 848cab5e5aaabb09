import pytest
from parsing.conftest import make_pdf as make_pdf
from world import on, write_days
from zotero_server import as_item, serving

from papertide import Library
from papertide.frontends.web.jobs import JobProgress


@pytest.fixture
def server(request, monkeypatch, words_alone):
    """The web API, unless the test names another kind. It has six papers on surface codes."""
    with serving(getattr(request, "param", "web")) as started:
        for name, value in started.loopback.environment().items():
            monkeypatch.setenv(name, value)
        started.first = [started.add(as_item(paper)) for paper in on("codes", 10)]
        yield started


@pytest.fixture
def library(server, tmp_path, monkeypatch):
    """With the world's first two days. No paper service is asked for more."""
    monkeypatch.setattr("papertide.app.fetch.fetch_for", lambda *_: [])
    with Library(progress=JobProgress()) as opened:
        opened.import_listings(write_days(tmp_path / "days", range(2)))
        yield opened


@pytest.fixture
def zotero(library, server):
    connected = library.zotero()
    connected.connect(server.key)
    return connected


@pytest.fixture
def reader(library, zotero):
    return library.reader()
