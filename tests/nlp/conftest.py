import pytest
from model_server import ModelServer


@pytest.fixture
def server(monkeypatch, words_alone):
    """A scripted endpoint that the `llm` settings point at."""
    with ModelServer() as started:
        started.use(monkeypatch)
        yield started
