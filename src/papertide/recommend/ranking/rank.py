"""A pool ranked for a reader. The digest and every benchmark go through this one class."""

from collections.abc import Mapping, Sequence

from papertide.core.config import DigestSettings
from papertide.core.records.digest import Entry, GraphFacts, Tier
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.nlp.embedding import Embeddings
from papertide.recommend.ranking import reasons
from papertide.recommend.ranking.exploring import explore
from papertide.recommend.ranking.features import CandidateFeatures
from papertide.recommend.ranking.matching import ScoredCandidates
from papertide.recommend.ranking.scoring import Scored, tier
from papertide.recommend.ranking.selection import compose


class Ranking:
    def __init__(
        self,
        profile: Profile,
        papers: Mapping[str, Paper],
        pool: CandidateFeatures,
        embeddings: Embeddings,
        settings: DigestSettings,
        facts: Mapping[str, GraphFacts] | None = None,
    ) -> None:
        """`papers` holds at least those that the profile refers to. `facts` are by paper id."""
        self.facts = facts = dict(facts or {})
        self._matches = matches = ScoredCandidates(
            profile, papers, pool, embeddings, settings.size, facts
        )
        self._relevant = [each for each in matches.shortlist.values() if each.is_relevant]
        chosen = compose(matches, settings.size)
        self._exploring: dict[int, str] = {}
        places = min(settings.explore, settings.size // 5)
        # Only a full list explores: on a thin day it would be padding.
        if (
            places
            and len(chosen) == settings.size
            and not any(each.is_must_read for each in chosen[-places:])
        ):
            skipped = [papers[each.paper] for each in profile.skipped[-100:]]
            self._exploring = explore(matches, chosen, skipped, places)
            chosen[settings.size - len(self._exploring) :] = map(matches.scored, self._exploring)
        self._shown = sorted(chosen, key=lambda each: -each.score)

    def entries(self) -> list[Entry]:
        return [self._entry(each, rank) for rank, each in enumerate(self._shown, 1)]

    def outline(self) -> list[tuple[str, float, Tier | None]]:
        """Each entry's id, score and tier, without the cost of wording reasons."""
        papers = self._matches.pool.papers
        return [
            (papers[each.row].id, each.score, self._tier(each, shown=True)) for each in self._shown
        ]

    def contenders(self) -> list[Paper]:
        """The papers that are relevant or must be read, best first, whether shown or not."""
        shortlist, papers = self._matches.shortlist.values(), self._matches.pool.papers
        return [papers[each.row] for each in shortlist if each.is_relevant or each.is_must_read]

    def must_reads_left_out(self) -> int:
        matches, shown = self._matches, {each.row for each in self._shown}
        required = (
            row for row, notes in matches.notes.items() if any(n.part == "must_read" for n in notes)
        )
        return sum(row not in shown and matches.is_new(row) for row in required)

    def scores(self) -> list[float]:
        """For every paper of the pool."""
        return [self._matches.scored(row).score for row in range(len(self._matches.pool.papers))]

    def explain(self, row: int) -> Entry:
        """Any paper of the pool, with the cause if it was not shown."""
        rank = next((rank for rank, each in enumerate(self._shown, 1) if each.row == row), None)
        return self._entry(self._matches.scored(row), rank)

    def _tier(self, scored: Scored, *, shown: bool) -> Tier | None:
        better = sum(each.score > scored.score for each in self._relevant)
        found = tier(scored, better / (len(self._relevant) or 1))
        return found or ("edge_relevant" if shown else None)

    def _entry(self, scored: Scored, rank: int | None) -> Entry:
        tie = reasons.tie(self._matches, scored, self._exploring.get(scored.row))
        clauses = [*reasons.rule_clauses(scored), tie.text, *reasons.note_clauses(scored)]
        if rank is None:
            clauses.append(f"not shown: {_cause_of_absence(self._matches, scored, self._shown)}")
        return Entry(
            paper=self._matches.pool.papers[scored.row],
            rank=rank,
            tier=self._tier(scored, shown=rank is not None),
            score=scored.score,
            parts=scored.parts,
            why=reasons.sentences(clauses),
            direction=tie.direction,
            phrases=tie.phrases,
            exploring=tie.exploring,
        )


def _cause_of_absence(matches: ScoredCandidates, scored: Scored, shown: Sequence[Scored]) -> str:
    if not matches.is_new(scored.row):
        return "you already know it"
    if not scored.is_relevant and not scored.is_must_read:
        return (
            "too little score is left" if scored.is_muted else "it is too far from your directions"
        )
    if scored.row not in matches.shortlist:
        return f"its words did not put it among the {len(matches.shortlist)} closest"
    for rank, other in enumerate(shown, 1):
        if matches.are_duplicates(scored, other):
            return f"it is nearly the same as number {rank}"
    place = list(matches.shortlist).index(scored.row) + 1
    return f"it is number {place} by score, and the list was full"
