import json
import zlib

import numpy as np
import pytest
from loopback import Reply
from model_server import ModelServer, refusal
from world import subjects_in, write_days

from papertide import Library
from papertide.app.home import open_embeddings
from papertide.core.config import EmbedderSettings, Settings
from papertide.core.progress import Progress
from papertide.core.text import words

TEXTS = [f"glacier number{n}" for n in range(30)]


class Notices(Progress):
    def __init__(self):
        self.said = []

    def notice(self, message):
        self.said.append(message)


def embedding(size=256, seed=0, shared=0, most=1000, longest=10_000):
    """Bags of words, sent in reverse and without the index zero. `shared` raises all cosines."""

    def vector(text):
        counts = np.bincount([zlib.crc32(w.encode(), seed) % size for w in words(text)], None, size)
        counts = counts * np.resize([1, -1], size)
        return (counts / (np.linalg.norm(counts) or 1) + shared / size**0.5).tolist()

    def reply(request):
        texts = json.loads(request.body)["input"]
        if len(texts) > most or max(map(len, texts)) > longest:
            return refusal("Too much.")
        data = [{"embedding": vector(t)} | ({"index": n} if n else {}) for n, t in enumerate(texts)]
        return json.dumps({"data": data[::-1], "usage": {"prompt_tokens": len(texts)}})

    return reply


@pytest.fixture
def endpoint():
    with ModelServer() as server:
        server.on("/v1/embeddings", embedding())
        yield server


def settings(endpoint, **embedder):
    chosen = {"model": "bag", "url": f"{endpoint.url}/v1"} | embedder
    return Settings(offline=True, embedder=EmbedderSettings(**chosen))


@pytest.fixture
def embed(endpoint, home):
    def vectors(texts, **embedder):
        with open_embeddings(home, settings(endpoint, **embedder), vectors.notices) as embeddings:
            return embeddings.vectors(texts)

    vectors.notices = Notices()
    return vectors


def test_limits_on_batches_and_lengths_are_found(endpoint, embed):
    texts = [*TEXTS, "ice " * 1000]
    plain = embed(texts, key="secret")
    assert endpoint.requests[0].headers["authorization"] == "Bearer secret"
    assert len({row.tobytes() for row in plain}) > 25
    endpoint.on("/v1/embeddings", embedding(most=10, longest=500))
    assert np.array_equal(embed(texts, model="strict"), plain)


def test_what_is_cached_is_not_asked_for(endpoint, embed):
    first, asked = embed(TEXTS), len(endpoint.requests)
    assert np.array_equal(embed(TEXTS), first)
    assert len(endpoint.requests) == asked


@pytest.mark.parametrize("other", [{"size": 64}, {"seed": 1}])
@pytest.mark.parametrize("name", ["bag", "renamed"])
def test_another_model_never_mixes_with_the_last(endpoint, embed, other, name):
    embed(TEXTS[:5])
    endpoint.on("/v1/embeddings", embedding(**other))
    assert np.array_equal(embed(TEXTS, model=name), embed(TEXTS, model="never used"))
    assert any("has changed" in each for each in embed.notices.said) == (name == "bag")


@pytest.mark.parametrize(
    "reply",
    [
        Reply(status=401),
        "not JSON",
        '{"data": [{"embedding": [1, 2]}]}',
        json.dumps({"data": [{"embedding": [0, 0]}] * 16}),
    ],
)
def test_a_faulty_endpoint_leaves_the_words(endpoint, embed, reply):
    endpoint.on("/v1/embeddings", reply)
    assert embed(TEXTS) is None
    assert "words alone" in embed.notices.said[0]


def test_a_model_to_which_all_texts_are_alike_still_ranks(endpoint, tmp_path):
    endpoint.on("/v1/embeddings", embedding(shared=5))  # Every cosine is over 0.95.
    with Library(settings=settings(endpoint, preset="gemini")) as library:
        library.import_listings(write_days(tmp_path / "days", range(2)))
        digest = library.start("surface codes and fast radio bursts").digest(library.days()[-1])
        assert digest.model.startswith("bag@")
        assert sorted(subjects_in(digest.entries[:12])) == ["bursts"] * 6 + ["codes"] * 6
    with Library() as library:
        [row] = library.usage()
    assert (row.purpose, row.model) == ("embedding", "bag")
    assert row.prompt_tokens > 12
