import pytest
from graph.samples import save_source
from routine import chat as chat
from routine import mail as mail
from routine import mornings as mornings
from routine import online as online
from routine import open_mornings as open_mornings
from world import on


@pytest.fixture
def ada(mornings):
    return mornings.reader


@pytest.fixture
def bo(mornings):
    """He has Ada's interests, and has agreed to nothing."""
    return mornings.library.start("surface codes and fast radio bursts", name="bo")


@pytest.fixture
def paper(mornings):
    """It is in nobody's digest."""
    return on("glaciers", 0)[0]


@pytest.fixture
def manuscript(ada, tmp_path):
    return ada.read(save_source(tmp_path / "draft.gz", title="Codes that a quokka can decode"))
