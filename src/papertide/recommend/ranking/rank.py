"""Ranking a pool of papers for a reader. The digest and every benchmark call `rank`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from papertide.core.config import DigestSettings
from papertide.core.records.digest import Entry, GraphFacts, Tier
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.nlp.embedding import Embeddings
from papertide.recommend.ranking import reasons
from papertide.recommend.ranking.features import CandidateFeatures
from papertide.recommend.ranking.matching import (
    MeaningMatch,
    WordMatch,
    match_on_meaning,
    match_on_words,
)
from papertide.recommend.ranking.scoring import Scored, Scorer, balance, direction_weights, tier
from papertide.recommend.ranking.selection import (
    Duplicates,
    explore,
    find_duplicates,
    select,
    shortlist,
)
from papertide.recommend.ranking.signals import RankingInputs, collect_signals


def rank(
    profile: Profile,
    papers: Mapping[str, Paper],
    pool: CandidateFeatures,
    embeddings: Embeddings,
    settings: DigestSettings,
    facts: Mapping[str, GraphFacts] | None = None,
) -> "Ranking":
    """`papers` holds at least those that the profile refers to. `facts` are by paper id.

    The stages know a candidate by its row, which is its place in `pool.papers`.
    """
    inputs = RankingInputs(profile, papers, pool, dict(facts or {}))
    signals = collect_signals(inputs)
    by_words = match_on_words(profile, papers, pool)
    scorer = Scorer(direction_weights(profile), signals)

    rows = shortlist(inputs, by_words, scorer, settings.size)
    by_meaning = match_on_meaning(pool, rows, by_words, embeddings)
    scored = balance([scorer.score(row, by_meaning.fits[row]) for row in rows], profile)

    duplicates = find_duplicates(pool, rows, by_meaning.vectors)
    chosen = select(scored, duplicates, profile, settings.size)
    exploring = explore(inputs, by_words, scorer, rows, chosen, settings)
    explored = [scorer.score(row, by_words.fits[row]) for row in exploring]
    shown = chosen[: settings.size - len(explored)] + explored

    return Ranking(
        inputs=inputs,
        scorer=scorer,
        by_words=by_words,
        by_meaning=by_meaning,
        shortlisted={candidate.row: candidate for candidate in scored},
        duplicates=duplicates,
        exploring=exploring,
        shown=sorted(shown, key=lambda candidate: -candidate.score),
    )


@dataclass(frozen=True, slots=True, eq=False)
class Ranking:
    """What the stages found, from which any paper of the pool can be explained."""

    inputs: RankingInputs
    scorer: Scorer
    by_words: WordMatch
    by_meaning: MeaningMatch
    shortlisted: Mapping[int, Scored]
    """By row, best first."""
    duplicates: Duplicates
    exploring: Mapping[int, str]
    """By row, the category that each exploring paper was found in."""
    shown: Sequence[Scored]
    """Best first."""

    @property
    def facts(self) -> dict[str, GraphFacts]:
        return self.inputs.facts

    def entries(self) -> list[Entry]:
        return [self._entry(scored, number) for number, scored in enumerate(self.shown, 1)]

    def outline(self) -> list[tuple[str, float, Tier | None]]:
        """Each entry's id, score and tier, without the cost of wording reasons."""
        return [
            (self._paper(scored).id, scored.score, self._tier(scored, is_shown=True))
            for scored in self.shown
        ]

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
        return self._entry(self._scored(row), numbers.get(row))

    def _paper(self, scored: Scored) -> Paper:
        return self.inputs.pool.papers[scored.row]

    def _scored(self, row: int) -> Scored:
        return self.shortlisted.get(row) or self.scorer.score(row, self.by_words.fits[row])

    def _tier(self, scored: Scored, *, is_shown: bool) -> Tier | None:
        relevant = [other for other in self.shortlisted.values() if other.is_relevant]
        better = sum(other.score > scored.score for other in relevant)
        found = tier(scored, better / (len(relevant) or 1))
        return found or ("edge_relevant" if is_shown else None)

    def _entry(self, scored: Scored, number: int | None) -> Entry:
        match = self._match_reason(scored)
        absence = self._cause_of_absence(scored) if number is None else ""
        return Entry(
            paper=self._paper(scored),
            rank=number,
            tier=self._tier(scored, is_shown=number is not None),
            score=scored.score,
            parts=scored.parts,
            why=reasons.why(scored, match, absence),
            direction=match.direction,
            phrases=match.phrases,
            exploring=match.exploring,
        )

    def _match_reason(self, scored: Scored) -> reasons.MatchReason:
        if category := self.exploring.get(scored.row):
            return reasons.exploring_reason(category)
        model = self.by_meaning.model if scored.row in self.shortlisted else self.by_words.model
        vector = self.by_meaning.vectors.get(scored.row)
        return reasons.match_reason(self.inputs.profile, self.inputs.pool, scored, model, vector)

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
        place = list(self.shortlisted).index(scored.row) + 1
        return f"it is number {place} by score, and the list was full"
