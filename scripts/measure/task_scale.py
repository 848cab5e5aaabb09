"""The time and memory of `task run`, on synthetic graphs of two sizes.

python scripts/measure/task_scale.py FOLDER [--papers N] [--task NAME]... [--model NAME]...
    [--backbone FOLDER]

The second graph is ten times the first. Both are kept in FOLDER for a later run. The models
that need PyTorch run only when they are named, on the backbone that `tiny_backbone.py` writes.
"""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from synthetic_papers import PARAGRAPHS, synthetic_paper

from papertide import Library
from papertide.core.config import EmbedderSettings, Settings, TaskSettings
from papertide.graph import Paragraph
from papertide.tasks import Experiment, PaperSnapshot, Question, Task

SETTINGS = Settings(offline=True, embedder=EmbedderSettings(enabled=False))


class Heading(Task):
    name, kind, target, label, hops = "heading", "classification", Paragraph, "heading", 1


class Position(Task):
    name, kind, target, label, hops = "position", "regression", Paragraph, "position", 1


class IsEarly(Task):
    name, kind, target, hops = "is-early", "classification", Paragraph, 1

    def question(self, target: Paragraph, paper: PaperSnapshot) -> Question:
        return Question([target], (target.position or 0) < PARAGRAPHS / 2)


TASKS: dict[str, tuple[Any, dict[str, Any], tuple[str, ...]]] = {
    "yes-no": (IsEarly, {}, ("best",)),
    "classes": (Heading, {}, ("tfidf", "best")),
    "regression": (Position, {}, ("tfidf",)),
    "ranking": ("citation-prediction", {"per_paper": 15}, ("best",)),
    "generation": ("paragraph-generation", {"per_paper": 100, "test_limit": 100}, ("tfidf",)),
}
"""A task of each kind, its setup, and the models that are run by default."""
BRIEFLY = {"epochs": 1, "characters": 600, "answer_tokens": 16}
OPTIONS = {"mlp": {"epochs": 1}, "han": {"epochs": 1}, "gwm": BRIEFLY, "lora": BRIEFLY}


def build(home: Path, papers: int) -> None:
    with Library(home, settings=SETTINGS) as library:
        for number in range(papers):
            library.graph.add(*synthetic_paper(number), version=1)
    (home / "built").touch()


def run(home: Path, name: str, model: str, backbone: str) -> tuple[int, float, float]:
    """The number of examples, the CPU seconds without starting up, and the peak memory in MB."""
    task, setup, _ = TASKS[name]
    options = {"backbone": backbone} if model == "probe" else OPTIONS.get(model)
    named = TaskSettings(encoder=backbone, generator=backbone) if backbone else TaskSettings()
    with (
        Library(home, settings=SETTINGS.model_copy(update={"tasks": named})) as library,
        Experiment(library, task, **setup) as experiment,
    ):
        started = time.process_time()
        examples = sum(experiment.run(model, options=options).examples.values())
        seconds = time.process_time() - started
    return examples, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--papers", type=int, default=12)
    parser.add_argument("--task", action="append", choices=TASKS)
    parser.add_argument("--model", action="append")
    parser.add_argument("--backbone", default="")
    given = parser.parse_args()
    homes = {size: given.folder / str(size) for size in (given.papers, 10 * given.papers)}
    # A fresh process for each job, so that each has its own peak.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for size, home in homes.items():
            if not (home / "built").exists():
                pool.submit(build, home, size).result()
        for task in given.task or TASKS:
            for model in given.model or TASKS[task][2]:
                job = task, model, given.backbone
                runs = [pool.submit(run, home, *job).result() for home in homes.values()]
                sizes = (
                    f"{count:,} in {spent:.0f} s, {peak:.0f} MB" for count, spent, peak in runs
                )
                ratio = runs[1][2] / runs[0][2]
                print(f"{task}, {model}: {'; '.join(sizes)}; ratio {ratio:.2f}", flush=True)


if __name__ == "__main__":
    main()
