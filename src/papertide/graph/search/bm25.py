"""The texts that best match some terms, at a cost that hardly grows with the index.

Scoring every text that holds a common word would take too long. So lists of matching rows, which
are cheap, choose a few hundred texts, and only those are scored with BM25.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from papertide.store import search_index
from papertide.store.search_index import Clause, Index, Rows, all_of, any_of, phrase

COMMON = 4_000
"""A word that is in more texts than these is looked up among the last that were indexed."""
_FIRST_LOOK = 2
"""Within a scope, this many times `COMMON` rows are read first; if too few are in it, all are."""
_SCORED = 200
_RARE_SHARE, _RARE_COUNT = 0.02, 5
_COMMON_WEIGHT = 0.5
_TOGETHER = 0.4
"""The share of a score that is for holding the terms side by side, and in the title."""


class WordSearch:
    """Searches the `allowed` papers' texts that hold the `required` phrases."""

    def __init__(
        self,
        index: Index,
        allowed: Rows | None,
        required: Sequence[str] = (),
        *,
        spellings: Mapping[str, Sequence[str]] | None = None,
        abstracts: bool = True,
        paragraphs: bool = True,
    ) -> None:
        """`spellings` has, for some terms, all the phrases that count as that term."""
        self._index = index
        self._spellings = spellings or {}
        # By paper number. Its last place is False, and stands for every higher number.
        self._is_allowed = (
            None
            if allowed is None
            else np.bincount(allowed, minlength=allowed.max(initial=0) + 2) > 0
        )
        # Each kind of text that is searched, as whether it is a paragraph.
        self._kinds = [False, True] if abstracts and paragraphs else [paragraphs]
        self._papers = index.size()
        self._matches: dict[Clause, Rows] = {}
        self.eligible: Rows | None = None
        """The only rows that may be found, if phrases limit them."""
        if required:
            self.eligible = self._matching(all_of(map(self._clause, required)))

    def count(self, term: str) -> int:
        """How many texts hold it. Counting stops at about `COMMON`."""
        return len(self._matching(self._clause(term)))

    def is_rare(self, term: str) -> bool:
        return self.count(term) <= max(_RARE_SHARE * self._papers, _RARE_COUNT)

    def weight(self, term: str) -> float:
        return self._weight(self._matching(self._clause(term)))

    def holds(self, term: str, rows: Sequence[int]) -> NDArray[np.bool_]:
        """Which rows do. Of a common term, only the last that were indexed are known to."""
        return np.isin(rows, self._matching(self._clause(term)))

    def proposed(self, terms: Sequence[str], most: int) -> list[int]:
        """The rows with the most and rarest of the terms. It is cheaper than `scores`."""
        rows, held = self._weighted_matches([self._clause(term) for term in terms])
        best: list[int] = rows[_best(held, most)].tolist()
        return best

    def scores(self, terms: Sequence[str], besides: Iterable[int] = ()) -> dict[int, float]:
        """Scores up to 1 by row, best first. The rows `besides` are scored too, if they match."""
        present = [term for term in terms if self.count(term)]
        if not present:
            return {}
        rows, merits = self._weighted_matches(_clues(present, list(map(self._clause, present))))
        is_chosen = np.isin(rows, list(besides))
        rare = [term for term in present if self.count(term) < COMMON]
        bm25: dict[int, float] = {}
        for kind in self._kinds:
            is_kind = search_index.is_paragraph(rows) == kind
            is_chosen[_best(np.where(is_kind, merits, 0), _SCORED)] = True
            bm25 |= self._index.scores(
                any_of(map(self._clause, rare or present)), rows[is_chosen & is_kind]
            )
        rows, merits = rows[is_chosen], merits[is_chosen]
        strengths = np.array([bm25.get(row, 0.0) for row in rows.tolist()])
        scores = (1 - _TOGETHER) * strengths / (strengths.max() or 1)
        scores += _TOGETHER * merits / merits.max()
        # The best match of a query that nothing matches well must not look like a good one.
        held = sum(self.holds(term, rows.tolist()) * self.weight(term) for term in present)
        scores *= math.sqrt(np.max(held) / sum(map(self.weight, terms)))
        order = _best(scores, len(rows))
        return dict(zip(rows[order].tolist(), scores[order].tolist(), strict=True))

    def _clause(self, term: str) -> Clause:
        return any_of(map(phrase, self._spellings.get(term, [term])))

    def _weighted_matches(self, clauses: Sequence[Clause]) -> tuple[Rows, NDArray[np.float64]]:
        """The rows that match any of the clauses, each with the weight of those that it does."""
        lists = [self._matching(clause) for clause in clauses]
        rows, places = np.unique(np.concatenate(lists), return_inverse=True)
        weights = np.repeat(list(map(self._weight, lists)), list(map(len, lists)))
        return rows, np.bincount(places, weights).astype(np.float64)

    def _matching(self, clause: Clause) -> Rows:
        if clause not in self._matches:
            lists = [self._of_kind(clause, paragraphs=kind) for kind in self._kinds]
            self._matches[clause] = np.concatenate(lists)
        return self._matches[clause]

    def _of_kind(self, clause: Clause, *, paragraphs: bool) -> Rows:
        is_open = self._is_allowed is None and self.eligible is None
        most = COMMON if is_open else _FIRST_LOOK * COMMON
        rows = self._index.matching(clause, paragraphs=paragraphs, most=most)
        kept = self._in_scope(rows)
        if len(rows) == most and len(kept) < COMMON:
            kept = self._in_scope(self._index.matching(clause, paragraphs=paragraphs))
        return kept[-COMMON:]

    def _in_scope(self, rows: Rows) -> Rows:
        if self._is_allowed is not None:
            rows = rows[self._is_allowed.take(search_index.owners(rows), mode="clip")]
        return rows if self.eligible is None else rows[np.isin(rows, self.eligible)]

    def _weight(self, rows: Rows) -> float:
        if len(rows) >= COMMON:
            return _COMMON_WEIGHT
        return math.log(1 + max(self._papers, COMMON) / max(len(rows), 1))


def _clues(terms: Sequence[str], singles: Sequence[Clause]) -> list[Clause]:
    clues = [*singles, search_index.in_title(all_of(singles))]
    if len(terms) > 1:
        clues += [all_of(singles), *(phrase(" ".join(pair)) for pair in pairwise(terms))]
    return clues


def _best(merits: NDArray[np.float64], most: int) -> NDArray[np.intp]:
    """The places of the highest above 0; among equals, the last first."""
    order = np.argsort(merits, kind="stable")[::-1][:most]
    return order[merits[order] > 0]
