import shutil

import pytest
from search.samples import PAPERS, Notices

from papertide import Library, Settings


@pytest.fixture(autouse=True)
def _quick(words_alone):
    """Tests that need the model ask for `with_model`."""


@pytest.fixture
def notices():
    return Notices()


@pytest.fixture(scope="session")
def _filled(tmp_path_factory):
    """Copying a home is far quicker than making one."""
    with Library(tmp_path_factory.mktemp("filled"), settings=Settings(offline=True)) as opened:
        opened.graph.insert(*PAPERS)
    return opened.path


@pytest.fixture
def library(_filled, home, notices):
    shutil.copytree(_filled, home)
    with Library(progress=notices) as opened:
        yield opened


@pytest.fixture
def with_model(model, library, notices, monkeypatch):
    """The same home, opened with the real embedder."""
    monkeypatch.delenv("PAPERTIDE_EMBEDDER_ENABLED")
    with Library(progress=notices) as opened:
        yield opened
