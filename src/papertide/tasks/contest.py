"""Asking the judge which of several runs wrote the best text."""

import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from papertide.core.errors import InputError, ModelError
from papertide.core.files import read_bytes
from papertide.core.records.progress import Progress
from papertide.tasks.comparing import Comparison
from papertide.tasks.experiment import Experiment
from papertide.tasks.judge import best_of
from papertide.tasks.runs import PREDICTIONS_FILE, RUNS, saved_run

if TYPE_CHECKING:
    from papertide.app.library import Library


def add_preferences(library: "Library", table: Comparison, progress: Progress) -> None:
    """Each line is represented by its first run. A tie counts for none of them."""
    if (judge := library.language_model) is None:
        raise InputError("The judge needs a language model. Name one in the `llm` settings.")
    if len(table.lines) < 2:
        return
    run = saved_run(library.path, table.lines[0].runs[0])
    texts = [_predictions(library.path, line.runs[0]) for line in table.lines]
    winners: Counter[int | None] = Counter()
    with Experiment.of(library, run, progress) as experiment:
        if experiment.task.kind != "generation":
            raise InputError(f"The judge compares texts, and {run.task} writes none.")
        examples = (each for each in experiment.scored(run.on) if each.id in texts[0])
        for example in progress.track(examples, "Judging", len(texts[0])):
            answers = [each[example.id] for each in texts]
            try:
                winners[best_of(judge, experiment.task.instructions, example.text(), answers)] += 1
            except ModelError as error:
                if not winners:
                    raise
                progress.notice(f"{example.id} is not judged. {error}")
    for place, line in enumerate(table.lines):
        line.preferred = winners[place] / max(1, winners.total())


def _predictions(home: Path, id: str) -> dict[str, str]:
    lines = read_bytes(home / RUNS / id / PREDICTIONS_FILE).splitlines()
    return {outcome["id"]: outcome["prediction"] for outcome in map(json.loads, lines)}
