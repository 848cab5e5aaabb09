"""A search: words and sketches propose a few dozen texts, and words and meaning order them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

import numpy as np

from papertide.graph.search.binary_vectors import Sketches
from papertide.graph.search.bm25 import Words
from papertide.graph.search.context import SearchContext, wording
from papertide.graph.search.query import Query
from papertide.nlp.terms import phrases_of
from papertide.store.search.index import Rows, Text, owners, position

BY_WORDS, BY_SKETCH, BY_KINDRED_WORDS = 25, 20, 15
"""How many texts each way proposes. Embedding them is most of what a new search costs."""
MEANING_SHARE = 0.6
UNRELATED, CLOSE = 0.15, 0.7
"""Cosines to a query: that of any text, and that of one which is all about it."""
LEAST_COSINE = 0.3
"""A text that has none of the words must be this close."""
IN_PASSING = 0.85
"""What a paper keeps of its paragraph's score: an abstract says what the whole is about."""
WHOLE_THOUGHT = 120
"""Shorter paragraphs, in characters, lose up to half: BM25 and embeddings both favour scraps."""
_EXAMPLES, _KINDRED_TERMS = 5, 8


class Finder:
    """Finds paragraphs; or papers, each by its best text, which is an abstract or a paragraph."""

    def __init__(
        self, shelf: SearchContext, query: Query, allowed: Rows | None, *, paragraphs: bool
    ) -> None:
        self._shelf, self._query, self._allowed = shelf, query, allowed
        self._wants_paragraphs = paragraphs
        self._words = Words(shelf.index, allowed, query.required, abstracts=not paragraphs)
        vectors = shelf.embeddings.vectors([query.text])
        self._vector = None if vectors is None else vectors[0]
        self._texts: dict[int, Text] = {}
        self._cosines: dict[int, float] = {}

    def best(self, count: int) -> dict[int, float]:
        """Scores by row, best first."""
        nearest = self._nearest(count)
        scores = self._words.scores(self._query.terms, nearest)
        self._measure([*nearest, *islice(self._wanted(scores), max(count, BY_WORDS))])
        if self._cosines and (kindred := self._kindred_terms()):
            self._measure(self._words.proposed(kindred, BY_KINDRED_WORDS))
        if self._cosines:
            scores = {
                row: (1 - MEANING_SHARE) * scores.get(row, 0) + MEANING_SHARE * closeness(cosine)
                for row, cosine in self._cosines.items()
                if row in scores or cosine >= LEAST_COSINE
            }
        return dict(islice(self._wanted(scores).items(), count))

    def _wanted(self, scores: Mapping[int, float]) -> dict[int, float]:
        """Weighed by the kind of text, best first: only paragraphs, or one text for each paper."""
        self._read(row for row in scores if position(row) is not None)
        scores = {row: score * self._weight(row) for row, score in scores.items()}
        rows = sorted(scores, key=lambda row: -scores[row])
        if self._wants_paragraphs:
            return {row: scores[row] for row in rows if position(row) is not None}
        _, firsts = np.unique(owners(np.array(rows, np.int64)), return_index=True)
        return {rows[place]: scores[rows[place]] for place in sorted(firsts)}

    def _weight(self, row: int) -> float:
        if position(row) is None or row not in self._texts:
            return 1
        fullness = (1 + min(len(self._texts[row].body) / WHOLE_THOUGHT, 1)) / 2
        return fullness if self._wants_paragraphs else fullness * IN_PASSING

    def _read(self, rows: Iterable[int]) -> None:
        self._texts |= self._shelf.index.texts(set(rows) - self._texts.keys())

    def _nearest(self, count: int) -> list[int]:
        """Abstracts. In a search for paragraphs, they only lend their words."""
        if self._vector is None:
            return []
        among = self._allowed
        if self._words.eligible is not None:
            rows = self._words.eligible
            among = rows[rows == owners(rows)]
        most = _EXAMPLES if self._wants_paragraphs else max(count, BY_SKETCH)
        sketches = Sketches(self._shelf).complete_if_few(self._allowed)
        return sketches.nearest(self._vector, among, most)

    def _measure(self, rows: Sequence[int]) -> None:
        if self._vector is None:
            return
        self._read(rows)
        texts = {row: self._texts[row] for row in rows if row in self._texts}
        vectors = self._shelf.embeddings.vectors(list(map(wording, texts.values())))
        if vectors is not None:
            self._cosines.update(zip(texts, (vectors @ self._vector).tolist(), strict=True))

    def _kindred_terms(self) -> list[str]:
        """The phrases that the closest texts share: the field's own words for what was asked."""
        closest = sorted(self._cosines, key=lambda row: -self._cosines[row])[:_EXAMPLES]
        worth: Counter[str] = Counter()
        for text in map(self._texts.__getitem__, closest):
            worth.update([*phrases_of(text.title), *phrases_of(wording(text))])
        pairs = [key for key, count in worth.most_common() if key.count(" ") == 1 and count > 1]
        return pairs[:_KINDRED_TERMS]


def closeness(cosine: float) -> float:
    return max(cosine - UNRELATED, 0) / max(CLOSE - UNRELATED, cosine - UNRELATED)
