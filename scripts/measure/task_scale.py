"""The time and memory that making examples takes, on synthetic graphs of two sizes.

python scripts/measure/task_scale.py FOLDER [--papers N] [--task NAME]...

The second graph is ten times the first. Both are kept in FOLDER for a later run.
"""

import argparse
import json
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from synthetic_papers import synthetic_paper

from papertide import Library
from papertide.core.config import EmbedderSettings, Settings
from papertide.tasks import Experiment

SETTINGS = Settings(offline=True, embedder=EmbedderSettings(enabled=False))
TASKS: dict[str, dict[str, Any]] = {
    "citation-prediction": {"per_paper": 3},
    "paragraph-generation": {},
    "acceptance-prediction": {},
    "revision-retrieval": {"venue": "Synthetic"},
}


def manuscript(number: int) -> dict[str, object]:
    paper, document = synthetic_paper(number)
    review, _, *before = (paragraph.text for paragraph in document.paragraphs[:32])
    return {
        "id": f"S{number}",
        "venue": "Synthetic",
        "title": f"Submission {number}",
        "abstract": paper.abstract,
        "accepted": number % 3 == 0,
        "before": before,
        "after": [f"{before[0]} And more."],
        "alignment": [{"before": 0, "after": 0}],
        "reviews": [{"id": f"R{number}", "text": review}],
    }


def build(home: Path, papers: int) -> None:
    """Fill a home with this many papers, and as many submissions."""
    records = home / "manuscripts.jsonl"
    with Library(home, settings=SETTINGS) as library:
        for number in range(papers):
            library.graph.add(*synthetic_paper(number), version=1)
        records.write_text("\n".join(json.dumps(manuscript(number)) for number in range(papers)))
        library.graph.import_files(records)
    (home / "built").touch()


def export(home: Path, task: str) -> tuple[int, float, float]:
    """The number of examples, the CPU seconds without starting up, and the peak memory in MB."""
    with (
        Library(home, settings=SETTINGS) as library,
        Experiment(library, task, **TASKS[task]) as experiment,
    ):
        started = time.process_time()
        examples = sum(experiment.export(home / "examples").values())
        seconds = time.process_time() - started
    return examples, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--papers", type=int, default=20)
    parser.add_argument("--task", action="append", choices=TASKS)
    given = parser.parse_args()
    homes = {size: given.folder / str(size) for size in (given.papers, 10 * given.papers)}
    # A fresh process for each job, so that each has its own peak.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for size, home in homes.items():
            if not (home / "built").exists():
                pool.submit(build, home, size).result()
        for task in given.task or TASKS:
            for home in homes.values():
                examples, seconds, peak = pool.submit(export, home, task).result()
                speed = f"{1000 * seconds / examples:.1f} ms each"
                print(f"{task}: {examples:,} examples, {speed}, peak {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
