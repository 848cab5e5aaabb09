"""What is left after a kill, a full disk, a cut download or a damaged cache.

    python scripts/measure/faults.py [--seed 0] [--kills 100] [--only kills] [--store sqlite]

It runs the trials of tests/mishaps, which the tests sample, at many seeded points. PostgreSQL is
included if PAPERTIDE_TEST_POSTGRES_URL is set, as by `source .ci/postgres`.
"""

import argparse
import random
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice, product
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

from mishaps import process, trials
from mishaps.stage import Stage
from stores import SERVER_URL

from papertide.frontends.cli.common import print_table

JOBS = ("daily", "import", "graph ingest", "migration")
KINDS = ("sqlite", "postgresql") if SERVER_URL else ("sqlite",)

Mishap = Callable[[object], None]
Trials = Iterator[tuple[str, Callable[[], object]]]


def strikes(
    stage: Stage, chance: random.Random, mishap: Mishap, jobs: tuple[str, ...], count: int
) -> Trials:
    """Each job's points are spread over its whole length."""
    chosen = Counter(islice(cycle(jobs), count))
    for job, points in chosen.items():
        for point in range(points):
            share = (point + chance.random()) / points
            yield f"{job} at {share:.3f}", partial(trials.strike, stage, job, mishap, share)


def groups(stage: Stage, chance: random.Random, kills: int) -> dict[str, Trials]:
    hit, every = partial(strikes, stage, chance), (*JOBS, "feedback")
    found = {
        "kills": hit(process.kill, JOBS, kills // len(KINDS)),
        "kills during feedback": hit(process.kill, ("feedback",), 4),
        "Ctrl+C": hit(process.interrupt, every, 5),
        "writers at once": at_once(stage, chance),
    }
    if stage.kind == "postgresql":
        return found | {
            "full disk": hit(process.fill_disk, ("daily", "graph ingest", "feedback"), 3),
            "lost server": hit(process.lose_server, every, 5),
        }
    return found | {
        "kills within a write": hit(process.tear_write, every, 5),
        "full disk": hit(process.fill_disk, every, 15),
        "cut downloads": cuts(stage, chance),
        "damaged caches": damages(stage, chance),
        "damaged model files": model_damages(stage, chance),
    }


def cuts(stage: Stage, chance: random.Random) -> Trials:
    for job, announced in [*product(("daily", "graph ingest"), (True, False))] * 2:
        yield job, partial(trials.cut_download, stage, job, chance, announced=announced)


def damages(stage: Stage, chance: random.Random) -> Trials:
    for name, damage in product(trials.CACHES, trials.DAMAGES):
        yield f"{name} {damage.__name__}", partial(trials.damage_cache, stage, name, damage, chance)


def model_damages(stage: Stage, chance: random.Random) -> Trials:
    for name, damage in product(trials.MODEL_FILES, trials.DAMAGES):
        yield f"{name} {damage.__name__}", partial(trials.damage_model, stage, name, damage, chance)


def at_once(stage: Stage, chance: random.Random) -> Trials:
    yield "replies", partial(trials.write_at_once, stage, 12, chance)
    yield "migrations", partial(trials.migrate_at_once, stage, 4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--only", action="append", help="a row of the table; may be repeated")
    parser.add_argument("--store", choices=KINDS)
    options = parser.parse_args()
    rows: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for kind in [options.store] if options.store else KINDS:
        with tempfile.TemporaryDirectory() as folder, Stage(Path(folder), kind) as stage:
            for group, planned in groups(stage, random.Random(options.seed), options.kills).items():
                if options.only and group not in options.only:
                    continue
                for name, trial in planned:
                    row = rows[f"{group}, {kind}"]
                    row.update({"Trials": 1, "Run ended early": 0, "Failed": 0})
                    try:
                        ended = trial()
                        row["Run ended early"] += bool(getattr(ended, "status", 0))
                        print(f"{group}, {kind}, {name}: whole", file=sys.stderr)
                    except AssertionError as error:
                        row["Failed"] += 1
                        print(f"{group}, {kind}, {name}: FAILED, {error}", file=sys.stderr)
    print_table("Mishap", rows)
    sys.exit(any(row["Failed"] for row in rows.values()))


if __name__ == "__main__":
    main()
