"""Fit the weights of `recommend/learning/belonging.py`, and print them.

    PYTHONPATH=scripts/measure python scripts/fit/belonging.py DAYS

The examples are the picks of the design readers of `scripts/measure/interests.toml`, with all
earlier picks credited rightly, and papers of their fields that are on none of their interests.
"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from interests import STARTS, Reader, first_profile, picks_by_day, written_readers
from scipy.optimize import minimize

from papertide.app.home import open_default_embeddings
from papertide.bench.stream import Stream
from papertide.core.progress import SILENT
from papertide.core.records.profile import Direction, Pick
from papertide.nlp.embedding import Affinity, Embeddings
from papertide.recommend.learning.belonging import Clues, Table, Weights, evidence

OUTSIDER_WEIGHT = 0.25
"""Some of them do belong to an interest, in words that its pattern lacks."""
PENALTY = 1e-5

Example = tuple[Sequence[str], Sequence[Direction], Sequence[str | None]]
"""Papers, the directions as they were then, and the key of each paper's right one."""


def examples(reader: Reader, stream: Stream) -> Iterator[Example]:
    outsiders = [paper.id for paper in reader.outsiders["same field"]]
    for start in STARTS:
        directions = {each.key: each for each in first_profile(reader, start).directions}
        yield outsiders, list(directions.values()), [None] * len(outsiders)
        for _, picks in picks_by_day(reader, stream):
            if picks:
                yield list(picks), list(directions.values()), list(picks.values())
            for id, key in picks.items():
                more = (*directions[key].picks, Pick(paper=id, kind="selected"))
                directions[key] = directions[key].replace(picks=more)
        yield outsiders, list(directions.values()), [None] * len(outsiders)


def fit(readers: Sequence[Reader], stream: Stream, embeddings: Embeddings) -> Weights:
    """A conditional logit, in which "none" is one more choice, with the log odds 0."""
    affinity = Affinity(stream.papers, embeddings)
    found: list[Clues] = []
    cases: list[int] = []
    is_right: list[bool] = []
    worth: list[float] = []
    for reader in readers:
        for ids, directions, keys in examples(reader, stream):
            for direction in directions:
                found.append(evidence(ids, direction, affinity))
                cases += range(len(worth), len(worth) + len(ids))
                is_right += [key == direction.key for key in keys]
            worth += [1 if key else OUTSIDER_WEIGHT for key in keys]
    table = Clues(
        np.concatenate([each.statement for each in found]),
        np.concatenate([each.words for each in found]),
        np.concatenate([each.picks for each in found]),
        np.concatenate([each.count for each in found]),
    )
    case, right, case_worth = np.array(cases), np.array(is_right), np.array(worth)
    ends = np.cumsum([part.shape[1] for part in (table.statement, table.words, table.picks)])
    width = int(ends[-1])

    def weights_of(values: Table) -> Weights:
        statement, words, picks, (most, half) = (
            tuple(part.tolist()) for part in np.split(values, ends)
        )
        return Weights(statement, words, picks, most, half)

    def loss(values: Table) -> float:
        odds = table.log_odds(weights_of(values))
        surprise = np.log1p(np.bincount(case, np.exp(odds))) - np.bincount(case, odds * right)
        return float(np.average(surprise, weights=case_worth) + PENALTY * values @ values)

    bounds = [(-50, 50)] * width + [(0, 1), (0.1, 20)]
    return weights_of(minimize(loss, [0] * width + [0.5, 1], bounds=bounds).x.round(2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("days", type=Path)
    stream = Stream.read(parser.parse_args().days, SILENT)
    readers = list(written_readers("design", stream))
    with open_default_embeddings(SILENT) as embeddings:
        print("WITH_MODEL =", fit(readers, stream, embeddings))
    print("ON_WORDS =", fit(readers, stream, Embeddings()))


if __name__ == "__main__":
    main()
