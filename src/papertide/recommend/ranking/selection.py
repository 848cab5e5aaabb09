"""Choosing papers: those worth embedding, those to show, and a few that explore."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from papertide.core.config import DigestSettings
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.recommend.ranking.features import CandidateFeatures
from papertide.recommend.ranking.matching import Matrix, WordMatch
from papertide.recommend.ranking.scoring import Scored, Scorer
from papertide.recommend.ranking.signals import RankingInputs

SHORTLIST = 3
"""Papers embedded for each place in the list. Embedding is nearly all of a day's cost."""
SAME_MEANING, SAME_WORDS = 0.93, 0.7
RESERVED_SHARE = 0.5
"""Of the list, this much is divided among the directions by weight. The rest goes by score."""
WORTH_A_PLACE = 0.4
"""A paper takes a reserved place only if it fits its direction this well."""

_FEW_PICKS = 5
_MOST_TO_EXPLORE = 300
_NEIGHBOURS = 4
_RECENT_SKIPS = 100

Duplicates = Mapping[int, Collection[int]]
"""For each row of the shortlist, the other rows that say nearly the same."""


def shortlist(inputs: RankingInputs, by_words: WordMatch, scorer: Scorer, size: int) -> list[int]:
    """The rows worth embedding: must-reads, the best on words, and the best of each direction."""
    scores = by_words.fits @ scorer.weights.current
    must_reads, muted = [], []
    for row in scorer.signals.shortlisting:
        scored = scorer.rough_score(row, by_words.fits[row])
        scores[row] = scored.score
        if scored.is_must_read:
            must_reads.append(row)
        if scored.is_muted:
            muted.append(row)
    rows = sorted(must_reads, key=lambda row: -scores[row])[: 2 * size]
    rows += _best(scores, SHORTLIST * size)

    subjects, matrix = inputs.profile.subjects, inputs.pool.matrix
    total_weight = max(sum(subject.weight for subject in subjects), 1)
    for column, subject in enumerate(subjects):
        places, merit = size * subject.weight / total_weight, by_words.fits[:, column].copy()
        if len(subject.picks) < _FEW_PICKS:
            # A few words miss what is said in others: look further, near their best matches.
            best = _best(merit, _FEW_PICKS)
            near_best = matrix @ (merit[best] @ matrix[best])
            places, merit = 6 * places, merit + near_best / 2
        merit[muted] = 0
        rows += _best(merit, round(places))
    return [row for row in dict.fromkeys(rows) if row not in by_words.judged_rows]


def find_duplicates(
    pool: CandidateFeatures, rows: list[int], vectors: Mapping[int, Matrix]
) -> Duplicates:
    words = pool.word_matrix[rows]
    is_alike = (words @ words.T).toarray() > SAME_WORDS
    if vectors:
        stacked = np.array([vectors[row] for row in rows])
        is_alike |= stacked @ stacked.T > SAME_MEANING
    np.fill_diagonal(is_alike, False)
    return {
        row: {rows[other] for other in np.flatnonzero(others)}
        for row, others in zip(rows, is_alike, strict=True)
    }


def select(
    candidates: Sequence[Scored], duplicates: Duplicates, profile: Profile, size: int
) -> list[Scored]:
    """At most `size` of the candidates, which come best first, in the order in which they earned
    their places: must-reads, then each direction's share, then the best of the rest."""
    chosen: dict[int, Scored] = {}

    def take(offered: Iterable[Scored], places: int) -> None:
        goal = min(len(chosen) + places, size)
        for scored in offered:
            if len(chosen) >= goal:
                return
            if scored.is_must_read or chosen.keys().isdisjoint(duplicates[scored.row]):
                chosen.setdefault(scored.row, scored)

    must_reads = [scored for scored in candidates if scored.is_must_read]
    # Rules that match more than the list can hold must not shut the directions out as well.
    take(must_reads, size if len(must_reads) <= size else (size + 1) // 2)

    relevant = [scored for scored in candidates if scored.is_relevant]
    reserved = RESERVED_SHARE * (size - len(chosen))
    total_weight = sum(subject.weight for subject in profile.subjects) or 1
    for column, subject in enumerate(profile.subjects):
        deserving = (
            scored
            for scored in relevant
            if scored.direction == column and scored.fit >= WORTH_A_PLACE and not scored.is_muted
        )
        take(deserving, round(reserved * subject.weight / total_weight))
    take(relevant, size)
    take(must_reads, size)
    return list(chosen.values())


def explore(
    inputs: RankingInputs,
    by_words: WordMatch,
    scorer: Scorer,
    shortlisted: Iterable[int],
    chosen: Sequence[Scored],
    settings: DigestSettings,
) -> dict[int, str]:
    """Papers for the last places of the list, so that a new interest can be found.

    They come from the categories of the chosen papers. Returns that category for each row.
    """
    places = min(settings.explore, settings.size // 5)
    is_full = len(chosen) == settings.size  # On a thin day, exploring would be padding.
    if not places or not is_full or any(scored.is_must_read for scored in chosen[-places:]):
        return {}
    pool = inputs.pool
    listed = [pool.papers[scored.row] for scored in chosen]
    skipped = [inputs.papers[skip.paper] for skip in inputs.profile.skipped[-_RECENT_SKIPS:]]
    categories = {category for paper in listed for category in paper.categories[:1]}
    scores = by_words.fits @ scorer.weights.current
    lowest = min(scored.score for scored in chosen)
    considered = {*shortlisted, *scorer.signals.shortlisting}
    rows = [
        row
        for row in _best(scores, 2 * _MOST_TO_EXPLORE)
        if row not in considered
        and scores[row] < lowest
        and categories.intersection(pool.papers[row].categories)
    ]
    return {
        row: next(category for category in pool.papers[row].categories if category in categories)
        for row in _theme_centres(pool, rows[:_MOST_TO_EXPLORE], [*listed, *skipped], places)
        if row not in by_words.judged_rows and not scorer.score(row, by_words.fits[row]).is_muted
    }


def _theme_centres(
    pool: CandidateFeatures, rows: list[int], familiar: Sequence[Paper], count: int
) -> list[int]:
    """Rows at the centre of a theme that is busy today, unlike the familiar papers and each
    other."""
    if len(rows) <= _NEIGHBOURS:
        return []
    words = pool.word_matrix[rows]
    alike = (words @ words.T).toarray()
    np.fill_diagonal(alike, 0)
    busyness = np.sort(alike, axis=1)[:, -_NEIGHBOURS:].mean(axis=1)
    familiarity = (words @ pool.words(familiar).T).toarray().max(axis=1)
    centres = []
    for _ in range(min(count, len(rows))):
        best = int((busyness - familiarity).argmax())
        familiarity = np.maximum(familiarity, alike[best])
        familiarity[best] = np.inf
        centres.append(rows[best])
    return centres


def _best(scores: Matrix, count: int) -> list[int]:
    best: list[int] = np.argsort(-scores, kind="stable")[:count].tolist()
    return best
