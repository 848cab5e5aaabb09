import pytest
from reports.papers import ID, packed

from papertide import Library


@pytest.fixture(autouse=True)
def _quick(words_alone):
    """Tests that need the model ask for it."""


@pytest.fixture
def save(tmp_path):
    def save(name=f"{ID}v1.gz", **changes):
        (tmp_path / name).write_bytes(packed(**changes))
        return tmp_path / name

    return save


@pytest.fixture
def library():
    with Library() as opened:
        yield opened


@pytest.fixture
def reader(library):
    return library.start("predicting coastal tides")
