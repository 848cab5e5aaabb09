"""A few places for subjects beside the reader's own, so that a new interest can be found."""

from collections.abc import Sequence

import numpy as np

from papertide.core.records.paper import Paper
from papertide.recommend.ranking.matching import ScoredCandidates
from papertide.recommend.ranking.scoring import Scored

_MOST_CANDIDATES = 300
_NEIGHBOURS = 4


def explore(
    matches: ScoredCandidates, chosen: Sequence[Scored], skipped: Sequence[Paper], places: int
) -> dict[int, str]:
    """Papers at the centre of a theme that is busy today in the categories of the chosen ones,
    and unlike those, the skipped ones and each other. By row, with that category."""
    pool = matches.pool
    listed = [pool.papers[each.row] for each in chosen]
    home = {category for paper in listed for category in paper.categories[:1]}
    lowest = min(each.score for each in chosen)
    rows = [
        row
        for row in np.argsort(-matches.by_words, kind="stable")[: 2 * _MOST_CANDIDATES].tolist()
        if row not in matches.shortlist
        and row not in matches.notes
        and matches.by_words[row] < lowest
        and home.intersection(pool.papers[row].categories)
    ][:_MOST_CANDIDATES]
    if len(rows) <= _NEIGHBOURS:
        return {}
    words = pool.word_matrix[rows]
    alike = (words @ words.T).toarray()
    np.fill_diagonal(alike, 0)
    busy = np.sort(alike, axis=1)[:, -_NEIGHBOURS:].mean(axis=1)
    familiar = (words @ pool.words([*listed, *skipped]).T).toarray().max(axis=1)
    found = {}
    for _ in range(min(places, len(rows))):
        best = int((busy - familiar).argmax())
        familiar = np.maximum(familiar, alike[best])
        familiar[best] = np.inf
        if matches.is_new(row := rows[best]) and not matches.scored(row).is_muted:
            found[row] = next(each for each in pool.papers[row].categories if each in home)
    return found
