import shutil

import pytest
from model_server import ModelServer

from papertide import Library
from papertide.config import Settings


@pytest.fixture
def server(monkeypatch, words_alone):
    """A scripted endpoint that the `llm` settings point at."""
    with ModelServer() as started:
        started.use(monkeypatch)
        yield started


@pytest.fixture(scope="session")
def empty_home(tmp_path_factory):
    Library(path := tmp_path_factory.mktemp("empty"), settings=Settings()).close()
    return path


@pytest.fixture(autouse=True)
def _migrated(home, empty_home):
    """Making a store costs more than most of these tests."""
    shutil.copytree(empty_home, home)
