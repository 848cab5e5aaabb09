"""Would the ranker's constants still be chosen without each reader, and what do they add?

    python benchmarks/leave_one_out.py DAYS READERS

Replays the readers with one constant changed at a time. Then, for each reader, it takes the variant
that is best on the others and scores it on that reader: an estimate that is not tuned on it.
"""

import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from papertide.bench.methods import OURS
from papertide.bench.people import play, read_people
from papertide.bench.replay import NDCG, replay_report, replay_scripts
from papertide.bench.stream import Stream
from papertide.cli.bench.shared import home_meaning, print_table
from papertide.cli.output import TerminalProgress

VARIANTS: dict[str, dict[str, float]] = {
    "as released": {},
    "no title": {"features.pool.TITLE_WEIGHT": 0},
    "no categories": {"features.pool.CATEGORY_WEIGHT": 0},
    "no form": {"features.pool.FORM_WEIGHT": 0},
    "no recency": {"recommending.interests.LEAST_TARGET": 1},
}


def main(days: Path, readers: Path) -> None:
    progress = TerminalProgress()
    stream = Stream.read(days, progress)
    people = read_people(readers, stream, progress)
    scripts = replay_scripts(people, stream, progress)
    scores = {}
    for name, constants in VARIANTS.items():
        with home_meaning() as meaning, ExitStack() as patches:
            for constant, value in constants.items():
                patches.enter_context(patch(f"papertide.{constant}", value))
            results = play(stream, scripts, [OURS], meaning, progress)
        by_reader = replay_report(people, scripts, results, stream)["methods"][OURS]["readers"]
        scores[name] = {reader: each[NDCG] for reader, each in by_reader.items()}

    def chosen_without(reader: str) -> str:
        return max(scores, key=lambda name: sum(scores[name].values()) - scores[name][reader])

    choices = {script.name: chosen_without(script.name) for script in scripts}
    rows = scores | {"left out": {reader: scores[name][reader] for reader, name in choices.items()}}
    print_table(NDCG, {name: {"mean": fmean(row.values()), **row} for name, row in rows.items()})
    print_table("Without", {reader: {"the choice is": name} for reader, name in choices.items()})


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
