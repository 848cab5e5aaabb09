"""Ranking a pool of papers for a reader. The digest and every benchmark call `rank`."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from papertide.core.categories import is_followed
from papertide.core.config import DigestSettings
from papertide.core.records.digest import Entry, GraphFacts, Tier
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.core.text import counted
from papertide.nlp.embedding import Affinity, Embeddings
from papertide.nlp.findings import finding
from papertide.recommend.learning.belonging import Table, belonging
from papertide.recommend.ranking import reasons
from papertide.recommend.ranking.features import CandidateFeatures
from papertide.recommend.ranking.matching import (
    InterestModel,
    Matrix,
    MeaningMatch,
    WordMatch,
    match_on_meaning,
    match_on_words,
)
from papertide.recommend.ranking.nearness import near_rows, nearness
from papertide.recommend.ranking.scoring import Scored, Scorer, balance, direction_weights
from papertide.recommend.ranking.signals import RankingInputs, ScoreAdjustment, collect_signals
from papertide.recommend.ranking.tiers import Yardstick

SHORTLIST = 3
"""Papers embedded for each place in the list. Embedding is nearly all of a day's cost."""
SAME_MEANING, SAME_WORDS = 0.93, 0.7
RESERVED_SHARE = 0.5
"""Of the list, this much is divided among the directions by weight. The rest goes by score."""
WORTH_A_PLACE = 0.4
"""A paper takes a reserved place only if it fits its direction this well."""

_FEW_PICKS = 5
_WITHIN_REACH = 10
"""Exploring looks no further down the day's papers than this many times the list's size."""
_MAIN_CATEGORY = 0.2
"""Exploring stays in the categories that are the first of this share of the list."""
_NEIGHBOURS = 4
_RECENT_SKIPS = 100

Duplicates = Mapping[int, Collection[int]]
"""For each row of the shortlist, the other rows that say nearly the same."""


def rank(
    profile: Profile,
    papers: Mapping[str, Paper],
    pool: CandidateFeatures,
    embeddings: Embeddings,
    settings: DigestSettings,
    facts: Mapping[str, GraphFacts] | None = None,
    *,
    cut: bool = True,
    days: int = 1,
) -> "Ranking":
    """`papers` holds at least those that the profile refers to. `facts` are by paper id. The `cut`
    limits the list to must-reads and to papers that are near the reader's interests. The pool
    holds so many `days`' worth of papers.

    The stages know a candidate by its row, which is its place in `pool.papers`.
    """
    inputs = RankingInputs(profile, papers, pool, dict(facts or {}))
    signals = collect_signals(inputs)
    by_words = match_on_words(profile, papers, pool)
    scorer = Scorer(direction_weights(profile), signals)

    rows = shortlist(inputs, by_words, scorer, settings.size)
    by_meaning = match_on_meaning(pool, rows, by_words, embeddings)
    scored = balance([scorer.score(row, by_meaning.fits[row]) for row in rows], profile, days)

    chances = nearness(inputs, scored, by_words, by_meaning, embeddings)
    near = near_rows(scored, chances, profile, signals, days)
    offered = [one for one in scored if one.row in near or one.is_must_read or not cut]

    duplicates = find_duplicates(pool, rows, by_meaning.vectors)
    chosen = select(offered, duplicates, profile, settings.size)
    followed = profile.followed_categories() if cut else ()
    exploring = explore(inputs, by_words, scorer, rows, chosen, settings, followed)
    explored = [scorer.score(row, by_words.fits[row]) for row in exploring]
    listed = sorted(chosen[: settings.size - len(explored)], key=_must_reads_then_best)

    return Ranking(
        inputs=inputs,
        embeddings=embeddings,
        scorer=scorer,
        by_words=by_words,
        by_meaning=by_meaning,
        shortlisted={candidate.row: candidate for candidate in scored},
        nearness=chances,
        near=near,
        duplicates=duplicates,
        exploring=exploring,
        shown=listed + sorted(explored, key=_must_reads_then_best),
        yardstick=Yardstick.of(profile, scored, settings.size),
    )


@dataclass(frozen=True, slots=True, eq=False)
class Ranking:
    """What the stages found, from which any paper of the pool can be explained."""

    inputs: RankingInputs
    embeddings: Embeddings
    scorer: Scorer
    by_words: WordMatch
    by_meaning: MeaningMatch
    shortlisted: Mapping[int, Scored]
    """By row, best first."""
    nearness: Mapping[int, float]
    near: set[int]
    """The rows that pass the cut."""
    duplicates: Duplicates
    exploring: Mapping[int, str]
    """By row, the category that each exploring paper was found in."""
    shown: Sequence[Scored]
    """In the order of their numbers: must-reads, the rest by score, and exploring papers."""
    yardstick: Yardstick

    @property
    def facts(self) -> dict[str, GraphFacts]:
        return self.inputs.facts

    def entries(self) -> list[Entry]:
        return self._numbered(self.shown)

    def outline(self) -> list[tuple[str, float, Tier | None]]:
        """Each entry's id, score and tier, without the cost of wording reasons."""
        return [
            (self._paper(scored).id, scored.score, self._tier(scored, is_shown=True))
            for scored in self.shown
        ]

    def following(self, shown: Collection[str], count: int) -> list[tuple[Entry, bool]]:
        """The next papers after those with these ids, and whether each passes the cut. Those that
        do come first, by score, and the others by their chance of being picked."""
        taken = {row for row, scored in self.shortlisted.items() if self._paper(scored).id in shown}
        rest = [
            scored
            for row, scored in self.shortlisted.items()
            if row not in taken and (scored.is_must_read or taken.isdisjoint(self.duplicates[row]))
        ]
        passed = self.near | {scored.row for scored in rest if scored.is_must_read}
        further = [scored for scored in rest if scored.row not in passed]
        further.sort(key=lambda scored: -self.yardstick.chance(scored, self.nearness[scored.row]))
        rest = [scored for scored in rest if scored.row in passed] + further
        # Without directions to share the places among, `select` keeps this order.
        chosen = select(rest, self.duplicates, Profile(), count)
        return list(zip(self._numbered(chosen), (one.row in passed for one in chosen), strict=True))

    def as_shown(self, ids: Sequence[str]) -> "Ranking":
        """With the list that the reader saw, which may be longer or from an earlier release."""
        rows = {paper.id: row for row, paper in enumerate(self.inputs.pool.papers)}
        return replace(self, shown=[self._scored(rows[id]) for id in ids], exploring={})

    def contenders(self) -> list[Paper]:
        """The papers that are relevant or must be read, best first, whether shown or not."""
        return [
            self._paper(scored)
            for scored in self.shortlisted.values()
            if scored.is_relevant or scored.is_must_read
        ]

    def must_reads_left_out(self) -> int:
        shown = {scored.row for scored in self.shown}
        return len(self.scorer.signals.must_read_rows() - shown - self.by_words.judged_rows)

    def scores(self) -> list[float]:
        """The score of every paper of the pool."""
        return [self._scored(row).score for row in range(len(self.inputs.pool.papers))]

    def explain(self, row: int) -> Entry:
        """The entry of any paper of the pool, with the cause if it was not shown."""
        numbers = {scored.row: number for number, scored in enumerate(self.shown, 1)}
        scored = self._scored(row)
        return self._entry(scored, numbers.get(row), self._claims([scored])[0])

    def _numbered(self, listed: Sequence[Scored]) -> list[Entry]:
        judged = enumerate(zip(listed, self._claims(listed), strict=True), 1)
        return [self._entry(scored, number, claims) for number, (scored, claims) in judged]

    def _claims(self, listed: Sequence[Scored]) -> list[Table]:
        """For each paper, how surely it is of each direction."""
        papers = list(map(self._paper, listed))
        known = {**self.inputs.papers, **{paper.id: paper for paper in papers}}
        ids, subjects = [paper.id for paper in papers], self.inputs.profile.subjects
        odds = belonging(ids, subjects if ids else (), Affinity(known, self.embeddings))
        fits = (self.by_meaning.fits.get(one.row, self.by_words.fits[one.row]) for one in listed)
        return list(map(reasons.claims_of, fits, odds))

    def _paper(self, scored: Scored) -> Paper:
        return self.inputs.pool.papers[scored.row]

    def _scored(self, row: int) -> Scored:
        return self.shortlisted.get(row) or self.scorer.score(row, self.by_words.fits[row])

    def _tier(self, scored: Scored, *, is_shown: bool) -> Tier | None:
        if scored.is_must_read:
            return "must_read"
        if scored.row in self.near:
            return self.yardstick.tier(scored, self.nearness[scored.row])
        return "edge_relevant" if is_shown or scored.is_relevant else None

    def _entry(self, scored: Scored, number: int | None, claims: Table) -> Entry:
        match = self._match_reason(scored, claims)
        absence = self._cause_of_absence(scored) if number is None else ""
        return Entry(
            paper=self._paper(scored),
            rank=number,
            tier=self._tier(scored, is_shown=number is not None),
            score=scored.score,
            parts=scored.parts,
            finding=finding(self._paper(scored)),
            why=reasons.why(self._with_attention(scored), match, absence),
            direction=match.direction,
            phrases=match.phrases,
            exploring=match.exploring,
        )

    def _match_reason(self, scored: Scored, claims: Table) -> reasons.MatchReason:
        if category := self.exploring.get(scored.row):
            return reasons.exploring_reason(category)
        model, vector = self._model(scored), self.by_meaning.vectors.get(scored.row)
        profile, pool, is_near = self.inputs.profile, self.inputs.pool, scored.row in self.near
        return reasons.match_reason(profile, pool, scored, model, vector, claims, is_near=is_near)

    def _model(self, scored: Scored) -> InterestModel:
        return self.by_meaning.model if scored.row in self.shortlisted else self.by_words.model

    def _with_attention(self, scored: Scored) -> Scored:
        """Upvotes count within the fit. For the reason, their share is told like a signal's."""
        pool = self.inputs.pool
        if (upvotes := pool.upvotes.get(self._paper(scored).id)) is None:
            return scored
        fits = self._model(scored).fits_from_attention(pool.matrix[[scored.row]])
        text = f"it has {counted(upvotes, 'upvote')} on Hugging Face's daily list"
        value = float(fits @ self.scorer.weights.current)
        told = ScoreAdjustment("match", value, text)
        return replace(scored, adjustments=[*scored.adjustments, told])

    def _cause_of_absence(self, scored: Scored) -> str:
        if scored.row in self.by_words.judged_rows:
            return "you already know it"
        if not scored.is_relevant and not scored.is_must_read:
            if scored.is_muted:
                return "too little score is left"
            return "it is too far from your directions"
        if scored.row not in self.shortlisted:
            return f"its words did not put it among the {len(self.shortlisted)} closest"
        for number, other in enumerate(self.shown, 1):
            if other.row in self.duplicates[scored.row]:
                return f"it is nearly the same as number {number}"
        if scored.row not in self.near and not scored.is_must_read:
            return "it is probably not on your subjects"
        place = list(self.shortlisted).index(scored.row) + 1
        return f"it is number {place} by score, and the list was full"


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
    followed: Collection[str],
) -> dict[int, str]:
    """Papers for the last places of the list, so that a new interest can be found.

    They come from the main categories of the chosen papers, and from the `followed` ones if
    there are any. Returns the category of each row.
    """
    places = min(settings.explore, settings.size // 5)
    is_full = len(chosen) == settings.size  # On a thin day, exploring would be padding.
    if not places or not is_full or any(scored.is_must_read for scored in chosen[-places:]):
        return {}
    pool = inputs.pool
    listed = [pool.papers[scored.row] for scored in chosen]
    skipped = [inputs.papers[skip.paper] for skip in inputs.profile.skipped[-_RECENT_SKIPS:]]
    counts = Counter(category for paper in listed for category in paper.categories[:1])
    categories = {code for code in counts if counts[code] >= _MAIN_CATEGORY * len(listed)}
    scores = by_words.fits @ scorer.weights.current
    lowest = min(scored.score for scored in chosen)
    considered = {*shortlisted, *scorer.signals.shortlisting}
    rows = [
        row
        for row in _best(scores, _WITHIN_REACH * settings.size)
        if row not in considered
        and scores[row] < lowest
        and categories.intersection(pool.papers[row].categories[:1])
        and (not followed or is_followed(pool.papers[row], followed))
    ]
    return {
        row: pool.papers[row].categories[0]
        for row in _theme_centres(pool, rows, [*listed, *skipped], places)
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


def _must_reads_then_best(scored: Scored) -> tuple[bool, float]:
    return not scored.is_must_read, -scored.score


def _best(scores: Matrix, count: int) -> list[int]:
    best: list[int] = np.argsort(-scores, kind="stable")[:count].tolist()
    return best
