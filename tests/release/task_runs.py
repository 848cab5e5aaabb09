"""A small model-written home with trained runs, and what the release that made it predicted.

Saved models are pickles, which name our modules, or tensors, which name a network's layers. Run
this file, with `tests` on the path and a new folder's name, when a release saves models in a new
way. Never rewrite an old folder.
"""

import json
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from release import homes
from tasks.samples import article, save_lines, submitted

from papertide.tasks import Experiment

TRAINED = Path(__file__).with_name("trained")
RUNS = (
    ("acceptance-prediction", "best", {}),
    ("acceptance-prediction", "tfidf", {}),
    ("citation-prediction", "best", {}),
    ("citation-prediction", "han", {"inputs": "signals", "width": 4, "epochs": 2}),
)


def unpack(kept, home):
    homes.unpack(kept, home)
    shutil.copytree(kept / "runs", home / "tasks/runs")


def fill(graph, folder):
    for number in range(8):
        path = folder / f"2403.{number:05}v1.tex"
        path.write_text(article(number))
        graph.ingest(path, workers=1)
    records = (submitted(number) for number in range(18))
    short = ({**record, "paragraphs": record["paragraphs"][:1]} for record in records)
    graph.import_files(save_lines(folder / "submissions.jsonl", *short))


def train(library):
    predicted = {}
    for task, model, options in RUNS:
        with Experiment(library, task) as experiment:
            run = experiment.run(model, options=options)
            predicted[run.id] = {example.id: given for example, given in experiment.predict(run)}
    return predicted


def keep(kept):
    kept.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        for folder in (home, kept):
            (folder / "config.toml").write_text(homes.SETTINGS)
        with homes.opened(home) as library:
            fill(library.graph, home)
            texts = {"predicted.json": json.dumps(train(library))}
        with closing(sqlite3.connect(home / "papertide.db")) as store:
            texts["store.sql"] = "\n".join(store.iterdump())
        shutil.copytree(home / "tasks/runs", kept / "runs")
    for name, text in texts.items():
        (kept / name).write_text(text.replace(scratch, "/papers") + "\n", encoding="utf-8")


if __name__ == "__main__":
    keep(TRAINED / sys.argv[1])
