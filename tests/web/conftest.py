import time

import pytest
from fastapi.testclient import TestClient
from parsing.conftest import make_pdf as make_pdf
from world import date, write_days

from papertide import Library
from papertide.frontends.web import request_context
from papertide.frontends.web.jobs import JobProgress
from papertide.frontends.web.server import create_app

ABOUT = "surface codes and fast radio bursts"


class Client(TestClient):
    """It waits for slow work, as the pages' script does."""

    def __init__(self, library, host="127.0.0.1", **options):
        super().__init__(create_app(library, host), "http://127.0.0.1", **options)

    def page(self, path, status=200, **query):
        while (response := self.get(path, params=query or None)).status_code == 202:
            time.sleep(0.05)
        assert response.status_code == status, response.text
        return response

    def read(self, name, **query):
        return self.page(f"/api/{name}", **query).json()

    def do(self, action, **values):
        return self.finished(self.post(f"/api/{action}", json=values))["changes"]

    def finished(self, response):
        assert response.is_success, response.text
        outcome = response.json()
        while outcome["job"] and outcome["job"]["state"] == "running":
            time.sleep(0.05)
            outcome = self.read(f"jobs/{outcome['job']['id']}")
        assert not (outcome["job"] and outcome["job"]["error"]), outcome
        return outcome


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    """Or a slow machine would answer with the progress page, where a quick one has the result."""
    monkeypatch.setattr(request_context, "PATIENCE", 60)


@pytest.fixture
def library(tmp_path, words_alone):
    """With the world's first three days."""
    with Library(progress=JobProgress()) as opened:
        opened.import_listings(write_days(tmp_path / "days", range(3)))
        yield opened


@pytest.fixture
def reader(library):
    """One who has the digest of the second day."""
    started = library.start(ABOUT)
    started.digest(date(1))
    return started


@pytest.fixture
def shown(reader):
    return reader.last_digest().ids()


@pytest.fixture
def connect(library):
    return lambda *arguments, **options: Client(library, *arguments, **options)


@pytest.fixture
def client(connect):
    return connect()


@pytest.fixture
def tides(library, tmp_path):
    """The id of a paper with a full text in two versions, a picture, and a forum."""
    from graph.samples import MOON, forum, save_forums, source
    from PIL import Image

    library.graph.insert(MOON)
    for number, opening in ((1, "Ports want forecasts"), (2, "Harbours want $h^2$ forecasts")):
        folder = tmp_path / f"2410.00001v{number}"
        folder.mkdir()
        (folder / "main.tex").write_text(source(opening), encoding="utf-8")
        Image.new("RGB", (40, 30), "teal").save(folder / "gauge.png")
        library.graph.ingest(folder, workers=1)
    library.graph.import_files(save_forums(tmp_path / "forums.jsonl", forum()))
    library.graph.link()
    return "2410.00001"
