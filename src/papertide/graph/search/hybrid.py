"""Ranking by words and meaning: each proposes texts, and a sum of measures orders them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from papertide.graph.search.bm25 import WordSearch
from papertide.graph.search.coverage import Numbers, coverage
from papertide.graph.search.indexing import SearchContext, embedded_text
from papertide.graph.search.query import Query
from papertide.graph.search.vectors import BinaryVectors
from papertide.nlp.terms import phrases_of
from papertide.nlp.topics import written_out
from papertide.store.search_index import IndexedText, Rows, owner, owners, position

WEIGHTS = {"bm25": 7.7, "whole": 3.6, "together": 8.2, "cosine": 9.2, "best cosine": 5.5}
WEIGHTS_OF_WORDS = {"bm25": 11.2, "whole": 5.3, "together": 15.2}
"""For a search without an embedder. `scripts/fit/search_weights.py` fits both."""

_BY_WORDS, _BY_VECTOR, _BY_RELATED_TERMS = 25, 60, 15
"""How many texts each way proposes. Embedding them is most of what a new search costs."""
_SECOND_LOOK = 20
_LEAST_COSINE = 0.3
"""A text that has none of the words must be this close."""
_PARAGRAPH_DISCOUNT = 0.85
"""What a paper keeps of its paragraph's score: an abstract says what the whole is about."""
_FULL_PARAGRAPH = 120
"""Shorter paragraphs, in characters, lose up to half: BM25 and embeddings both favour scraps."""
_EXAMPLES, _RELATED_TERMS = 5, 8


class Finder:
    """Finds paragraphs; or papers, each by its best text, which is an abstract or a paragraph."""

    def __init__(
        self, context: SearchContext, query: Query, allowed: Rows | None, *, paragraphs: bool
    ) -> None:
        self._context, self._query, self._allowed = context, query, allowed
        self._wants_paragraphs = paragraphs
        self._words = WordSearch(
            context.index,
            allowed,
            query.required,
            spellings=query.spellings(),
            abstracts=not paragraphs,
        )
        vectors = context.embeddings.vectors([written_out(query.text)])
        self._vector = None if vectors is None else vectors[0]
        self._texts: dict[int, IndexedText] = {}
        self._cosines: dict[int, float] = {}
        self.unembedded = 0
        """How many papers of the scope only their words can find, although there is an embedder."""
        self._nearest = self._nearest_abstracts()
        self._bm25 = self._words.scores(query.terms, self._nearest)
        self._by_words = iter(self._wanted(self._bm25))

    def ranked(self) -> Iterator[tuple[int, float]]:
        """Rows with their scores, best first.

        They are ranked a batch at a time, so the order is the same however many are taken: pages
        neither overlap nor skip, and the first one does not pay for the later ones.
        """
        rows, shown, ceiling = self.first_candidates(), set[int](), 1.0
        while rows:
            scores = self._wanted(dict(zip(rows, _scores(self.measures(rows)), strict=True)))
            for row, score in islice(scores.items(), _BY_WORDS):
                shown.add(self._result_of(row))
                ceiling = min(ceiling, score)
                yield row, ceiling
            rows = [row for row in rows if self._result_of(row) not in shown]
            unshown = (row for row in self._by_words if self._result_of(row) not in shown)
            rows = self._candidates([*rows, *islice(unshown, _BY_WORDS)])

    def first_candidates(self) -> list[int]:
        rows = [*islice(self._by_words, _BY_WORDS), *self._nearest]
        self._embed(rows)
        if related := self._related_terms():
            rows += self._words.proposed(related, _BY_RELATED_TERMS)
        return self._candidates(rows)

    def measures(self, rows: Sequence[int]) -> dict[str, Numbers]:
        """Each of `WEIGHTS` or of `WEIGHTS_OF_WORDS` for these candidates. None is above 1."""
        said = coverage(self._words, self._query.terms, rows, [self._texts[row] for row in rows])
        # If no text says nearly all of the query, its very words are not those of the field.
        trust = said.whole.max() ** 4
        bm25 = trust * np.array([self._bm25.get(row, 0.0) for row in rows])
        found = {"bm25": bm25, "whole": said.whole, "together": said.together}
        if not self._cosines.keys() >= set(rows):
            return found
        cosines = np.array([self._cosines[row] for row in rows]).clip(0, 1)
        found |= {"cosine": (1 - trust) * cosines, "best cosine": cosines.copy()}
        # A text's vector blurs its sentences, and leaves out all but the first few.
        best = np.argsort(_scores(found), kind="stable")[::-1][:_SECOND_LOOK].tolist()
        parts = {place: said.best_parts[place] for place in best if said.best_parts[place]}
        for place, cosine in self._cosines_of(parts).items():
            found["best cosine"][place] = max(cosines[place], cosine)
        return found

    def _candidates(self, rows: Sequence[int]) -> list[int]:
        """Those that have one of the words or are close, read and embedded."""
        self._embed(rows)
        return [
            row
            for row in dict.fromkeys(rows)
            if row in self._texts
            and (position(row) is not None or not self._wants_paragraphs)
            and (row in self._bm25 or self._cosines.get(row, 0) >= _LEAST_COSINE)
        ]

    def _wanted(self, scores: Mapping[int, float]) -> dict[int, float]:
        """Weighed by the kind of text, best first, with only the best text of each result."""
        self._read(row for row in scores if position(row) is not None)
        scores = {row: score * self._weight(row) for row, score in scores.items()}
        firsts: dict[int, int] = {}
        for row in sorted(scores, key=lambda row: -scores[row]):
            firsts.setdefault(self._result_of(row), row)
        return {row: scores[row] for row in firsts.values()}

    def _result_of(self, row: int) -> int:
        return row if self._wants_paragraphs else owner(row)

    def _weight(self, row: int) -> float:
        if position(row) is None or row not in self._texts:
            return 1
        fullness = (1 + min(len(self._texts[row].body) / _FULL_PARAGRAPH, 1)) / 2
        return fullness if self._wants_paragraphs else fullness * _PARAGRAPH_DISCOUNT

    def _read(self, rows: Iterable[int]) -> None:
        self._texts |= self._context.index.texts(set(rows) - self._texts.keys())

    def _nearest_abstracts(self) -> list[int]:
        """A search for paragraphs only borrows their words."""
        if self._vector is None:
            return []
        among = self._allowed
        if self._words.eligible is not None:
            rows = self._words.eligible
            among = rows[rows == owners(rows)]
        vectors = BinaryVectors(self._context).complete_if_few(self._allowed)
        self.unembedded = vectors.missing(self._allowed)
        most = _EXAMPLES if self._wants_paragraphs else _BY_VECTOR
        # The index keeps only the signs of a vector, so the whole vectors have the last word.
        rough = vectors.nearest(self._vector, among, 3 * most)
        self._embed(rough)
        return sorted(rough, key=lambda row: -self._cosines.get(row, 0))[:most]

    def _embed(self, rows: Sequence[int]) -> None:
        """Read these texts, and note their cosines to the query."""
        self._read(rows)
        new = (row for row in rows if row in self._texts and row not in self._cosines)
        self._cosines |= self._cosines_of({row: embedded_text(self._texts[row]) for row in new})

    def _cosines_of(self, texts: Mapping[int, str]) -> dict[int, float]:
        """Under the same keys; none without an embedder."""
        if self._vector is None:
            return {}
        vectors = self._context.embeddings.vectors(list(texts.values()))
        cosines = [] if vectors is None else (vectors @ self._vector).tolist()
        return dict(zip(texts, cosines, strict=False))

    def _related_terms(self) -> list[str]:
        """The phrases that the closest texts share: the field's own words for what was asked."""
        closest = sorted(self._cosines, key=lambda row: -self._cosines[row])[:_EXAMPLES]
        counts: Counter[str] = Counter()
        written: dict[str, str] = {}
        for text in map(self._texts.__getitem__, closest):
            for phrases in (phrases_of(text.title), phrases_of(embedded_text(text))):
                counts.update(phrases.keys())
                written |= phrases
        pairs = [key for key, count in counts.most_common() if key.count(" ") == 1 and count > 1]
        return [written[key] for key in pairs[:_RELATED_TERMS]]


def _scores(measures: Mapping[str, Numbers]) -> list[float]:
    weights = WEIGHTS if "cosine" in measures else WEIGHTS_OF_WORDS
    scores: list[float] = np.average(
        [measures[name] for name in weights], axis=0, weights=list(weights.values())
    ).tolist()
    return scores
