"""A few places for subjects beside the reader's own, so that a new interest can be found."""

from collections.abc import Sequence

import numpy as np

from papertide.features.pool import Pool
from papertide.records.paper import Paper

_MOST_CANDIDATES = 400
_NEIGHBOURS = 4


def explore(
    pool: Pool,
    open_rows: Sequence[int],
    listed: Sequence[Paper],
    skipped: Sequence[Paper],
    places: int,
) -> list[tuple[int, str]]:
    """Papers at the centre of a theme that is busy today in the categories of the `listed`
    ones, and unlike those, the `skipped` ones and each other. Each comes with that category."""
    home = {category for paper in listed for category in paper.categories[:1]}
    rows = [row for row in open_rows if home.intersection(pool.papers[row].categories)]
    rows = rows[:_MOST_CANDIDATES]
    if len(rows) <= _NEIGHBOURS or not places:
        return []
    words = pool.matrix[rows]
    alike = (words @ words.T).toarray()
    np.fill_diagonal(alike, 0)
    busy = np.sort(alike, axis=1)[:, -_NEIGHBOURS:].mean(axis=1)
    familiar = (words @ pool.vectors([*listed, *skipped]).T).toarray().max(axis=1)
    found = []
    for _ in range(min(places, len(rows))):
        best = int((busy - familiar).argmax())
        familiar = np.maximum(familiar, alike[best])
        familiar[best] = np.inf
        shared = next(each for each in pool.papers[rows[best]].categories if each in home)
        found.append((rows[best], shared))
    return found
