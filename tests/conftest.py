import json
import os
import shutil
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings
from stores import store_url as store_url

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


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
def _each_text_is_embedded_once():
    """Every test has a new home, and would embed the same texts again."""
    import numpy as np

    from papertide.nlp.embedding import OnnxEmbedder

    known, embed = {}, OnnxEmbedder.embed

    def remembering(self, texts):
        own = known.setdefault(self.name, {})
        if new := [text for text in dict.fromkeys(texts) if text not in own]:
            own |= dict(zip(new, embed(self, new), strict=True))
        return np.array([own[text] for text in texts])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(OnnxEmbedder, "embed", remembering)
        yield


@pytest.fixture(scope="session", autouse=True)
def _a_new_store_is_a_copy(tmp_path_factory):
    """Migrating an empty store for each test would take minutes in all."""
    from papertide.app.home import STORE_FILE
    from papertide.store.database import Database, upgrade

    empty = tmp_path_factory.mktemp("empty") / STORE_FILE
    with closing(Database(empty)) as database:
        upgrade(database)

    def copy_first(database):
        if database.name.endswith(STORE_FILE) and not Path(database.name).exists():
            shutil.copy(empty, database.name)
        upgrade(database)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("papertide.app.home.upgrade", copy_first)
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
