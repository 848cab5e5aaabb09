import json

import pytest
from world import on, write_days

LIKES = {"a": "codes", "b": "bursts", "c": "glaciers"}


@pytest.fixture(autouse=True)
def _quick(words_alone):
    """Tests that need the model ask for it."""


@pytest.fixture(scope="session")
def days(tmp_path_factory):
    return write_days(tmp_path_factory.mktemp("days"), range(45))


@pytest.fixture(scope="session")
def readers(tmp_path_factory):
    """Each picks three papers of one subject a day."""
    path = tmp_path_factory.mktemp("readers") / "readers.jsonl"
    rows = (
        {"id": name, "about": None, "picks": [p.id for day in range(45) for p in on(like, day)[:3]]}
        for name, like in LIKES.items()
    )
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
