"""Downloads from a model host on loopback, into a cache of the test's own."""

import os
from pathlib import Path

import pytest
from huggingface_hub import constants
from loopback import Loopback, Reply

from papertide.core.config import Settings
from papertide.core.errors import ServiceError
from papertide.core.progress import SILENT
from papertide.nlp import model_host
from papertide.nlp.model_files import REVISIONS, load_model_file

MODEL = Settings().embedder.model
PINNED = REVISIONS[MODEL]


@pytest.fixture
def host(tmp_path, monkeypatch):
    with Loopback() as server:
        path = "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", server.url + path)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr("huggingface_hub.cached_assets_path", lambda _: tmp_path)
        yield server


def serve(host, commit=PINNED):
    host.on("*", Reply("weights", headers={"X-Repo-Commit": commit, "ETag": '"tag"'}))


def load():
    return load_model_file(MODEL, "model.bin", lambda path: Path(path).read_text(), SILENT)


def test_every_default_model_is_pinned():
    settings = Settings()
    named = {
        MODEL,
        settings.embedder.multilingual,
        settings.embedder.reranker,
        settings.tasks.encoder,
    }
    assert named | {settings.tasks.generator} <= REVISIONS.keys()


def test_the_pinned_revision_is_downloaded_once(host):
    serve(host)
    assert load() == "weights"
    assert set(host.paths) == {f"/{MODEL}/resolve/{PINNED}/model.bin"}
    host.requests.clear()
    assert (load(), host.requests) == ("weights", [])


def test_a_model_that_was_cached_before_it_was_pinned_is_kept(host):
    serve(host, "1" * 40)
    model_host.download(MODEL, "model.bin", "main", again=False)
    host.requests.clear()
    assert (load(), host.requests) == ("weights", [])


@pytest.mark.parametrize("path", ["/*/resolve/*", "/storage"])
def test_a_silent_host_is_waited_for_once_an_hour(host, tmp_path, monkeypatch, path):
    host.on("*", Reply(status=302, headers={"Location": "/storage"}))
    host.on(path, Reply(hangs=True))
    with monkeypatch.context() as patch:
        patch.setattr(model_host, "PATIENCE", 0.2)
        with pytest.raises(ServiceError, match=r"did not answer.*HF_ENDPOINT"):
            load()
    serve(host)
    with pytest.raises(ServiceError, match=r"silent within the last hour.*HF_ENDPOINT"):
        load()
    [mark] = tmp_path.glob("silent-*")
    os.utime(mark, (0, 0))
    assert load() == "weights"
    assert not mark.exists()


@pytest.mark.parametrize("status", [403, 404, 503])
def test_a_refusal_is_not_retried_and_not_remembered(host, status):
    host.on("*", Reply(status=status))
    with pytest.raises(ServiceError, match=rf"HTTP {status}.*HF_ENDPOINT"):
        load()
    assert len(host.requests) == 1
    serve(host)
    assert load() == "weights"
