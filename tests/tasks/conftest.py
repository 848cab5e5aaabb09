import json
import shutil

import pytest
from model_server import ModelServer
from tasks.samples import article, revised, save_lines, submitted

from papertide import Library
from papertide.core.config import Settings
from papertide.tasks import Experiment
from papertide.tasks.example_files import row_of
from papertide.tasks.splits import SPLITS


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    """Made once, and copied for each test."""
    folder = tmp_path_factory.mktemp("tasks")
    with Library(folder / "full", settings=Settings(offline=True)) as library:
        for number in range(10):
            path = folder / f"2403.{number:05}v1.tex"
            path.write_text(article(number))
            library.graph.ingest(path)
        records = [*map(submitted, range(24)), *map(revised, range(20))]
        assert not library.graph.import_files(save_lines(folder / "given.jsonl", *records)).failed
    return folder


@pytest.fixture
def library(words_alone):
    with Library() as opened:
        yield opened


@pytest.fixture
def graph(library):
    return library.graph


@pytest.fixture
def corpus(homes, home, words_alone, monkeypatch):
    """A library on which every task has examples."""
    monkeypatch.setattr("papertide.tasks.metrics.DRAWS", 20)
    shutil.copytree(homes / "full", home)
    with Library() as opened:
        yield opened


@pytest.fixture
def ingest(graph, tmp_path):
    def ingest(source, name="2403.00001v1", **options):
        (path := tmp_path / f"{name}.tex").write_text(source)
        assert not graph.ingest(path, **options).failed

    return ingest


@pytest.fixture
def examples(library):
    """Those of all splits."""

    def examples(task, **setup):
        with Experiment(library, task, **setup) as experiment:
            return [example for split in SPLITS for example in experiment.examples(split)]

    return examples


@pytest.fixture
def shown():
    """All that any model is given of an example, as one text."""

    def shown(example):
        row = row_of(example, type("Any", (), {"instructions": ""}))
        return json.dumps([row["text"], row["nodes"]], ensure_ascii=False)

    return shown


@pytest.fixture
def server(monkeypatch):
    with ModelServer() as started:
        started.use(monkeypatch)
        yield started
