import gc
import json
import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings
from stores import migrated_postgres as migrated_postgres
from stores import store_url as store_url

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"

gc.set_threshold(50_000)  # As the command line does.


def pytest_collection_finish():
    """What is imported by now stays, so no later search for cycles need look at it."""
    gc.freeze()


@pytest.fixture(scope="session")
def real_data():
    """Other people's data, kept beside the checkout and never copied into it."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the real data is not in ../shared/data")
    return SHARED / "data"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A scratch home, offline unless a test points the sources at its own server."""
    for name in [name for name in os.environ if name.startswith("PAPERTIDE_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PAPERTIDE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PAPERTIDE_OFFLINE", "1")
    return tmp_path / "home"


@pytest.fixture(scope="session", autouse=True)
def _nothing_is_made_twice(tmp_path_factory):
    import shortcuts

    with pytest.MonkeyPatch.context() as patch:
        shortcuts.embed_each_text_once(patch)
        shortcuts.copy_new_stores(patch, tmp_path_factory.mktemp("empty"))
        shortcuts.compile_each_statement_once(patch)
        shortcuts.build_the_commands_once(patch)
        yield


@pytest.fixture
def words_alone(monkeypatch):
    monkeypatch.setenv("PAPERTIDE_EMBEDDER_ENABLED", "false")


@pytest.fixture(scope="session")
def model():
    """The real embedder, from the model cache."""
    from papertide.core.config import EmbedderSettings
    from papertide.nlp.embedding import Embeddings, OnnxEmbedder

    embeddings = Embeddings(OnnxEmbedder(EmbedderSettings()))
    if embeddings.vectors(["Is the model there?"]) is None:
        pytest.skip("the embedding model cannot be downloaded")
    return embeddings


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs `papertide` in this process. With --json the result has the parsed value."""
    from papertide.frontends.cli import main

    def run(*arguments, status=0):
        monkeypatch.setattr("sys.argv", ["papertide", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        assert (ended.value.code or 0) == status, err
        value = json.loads(out) if "--json" in arguments and not status else None
        return SimpleNamespace(out=out, err=err, json=value)

    return run
