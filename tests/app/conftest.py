import pytest
from world import write_days

from papertide import Library


@pytest.fixture(autouse=True)
def _quick(words_alone):
    """Tests that need the model ask for it."""


@pytest.fixture
def library(tmp_path):
    """With the world's first three days."""
    with Library() as opened:
        opened.import_listings(write_days(tmp_path / "days", range(3)))
        yield opened


@pytest.fixture
def reader(library):
    return library.start("surface codes and fast radio bursts")
