"""The papers that the passages of a draft might cite, by the words of each and by its meaning.

A passage is unlike a typed query: it has dozens of words, of which few name its subject.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from papertide.core.records.paper import Paper
from papertide.core.records.search import Scope
from papertide.core.sentences import sentences
from papertide.core.text import words
from papertide.graph import versions
from papertide.graph.search.indexing import SearchContext, embedded_text, papers_in_scope
from papertide.graph.search.vectors import BinaryVectors
from papertide.nlp.embedding import Embeddings, Vectors, similarity
from papertide.nlp.markup import without_markup
from papertide.nlp.terms import STOP_WORDS
from papertide.store.search_index import Rows, in_title, phrase

_CITATION = re.compile(r"\[[^\[\]]{0,200}\]|\([^()]{0,200}\b(?:19|20)\d\d[a-z]?\)")
_WORDS_BEFORE_CITATION = 4
"""These name what is cited, so they count twice."""
_PAIR_WEIGHT, _REPETITION_POWER, _TITLE_POWER = 0.3, 0.7, 0.35
_WORDS_SHARE = 0.4
_BY_WORDS, _BY_VECTOR = 30, 15
"""How many papers each way proposes. Embedding them is most of the cost."""
_LEAST_COSINE = 0.3
"""Of a paper to the passage, and to the whole draft."""
_LEAST_SHARE_OF_WORDS = 0.12
"""Without an embedder, a paper must hold this much of the passage's weight."""
_LEAST_LIKENESS = 0.4
"""Where nothing else is known of a paper, on the scale of `similarity`."""
_LONGEST_PASSAGE = 5_000


@dataclass(frozen=True, slots=True)
class Citable:
    paper: Paper
    score: float


def citable_papers(
    context: SearchContext, passages: Sequence[str], scope: Scope
) -> list[list[Citable]]:
    """For each passage, best first. Neither its words nor its vector is written anywhere."""
    finder = _PassageSearch(context, scope)
    prose = _without_citations(passages)
    whole = finder.private.vectors(prose)
    draft = None if whole is None else _unit(whole.mean(axis=0))
    pairs = context.progress.track(zip(passages, prose, strict=True), "Passages", len(passages))
    found = [finder.best(passage, plain, draft) for passage, plain in pairs]
    ids = context.index.ids_of(np.array([row for scores in found for row in scores], np.int64))
    with context.database.reading() as connection:
        stored = versions.papers_or_submissions(connection, ids.values())
    papers = {row: stored[id] for row, id in ids.items() if id in stored}
    return [
        [Citable(papers[row], round(score, 4)) for row, score in scores.items() if row in papers]
        for scores in found
    ]


def citable_among(
    embeddings: Embeddings, passages: Sequence[str], papers: Sequence[Paper]
) -> list[list[Citable]]:
    """Likewise, of papers that were found elsewhere. Their vectors would betray the subject too."""
    prose = _without_citations(passages)
    likeness = similarity(embeddings.without_cache(), prose, [paper.text for paper in papers])
    return [
        [
            Citable(papers[at], round(float(row[at]), 4))
            for at in np.argsort(-row, kind="stable")
            if row[at] >= _LEAST_LIKENESS
        ]
        for row in likeness
    ]


def weighted_terms(passage: str) -> dict[str, float]:
    """Its telling words, and pairs of them, with what each counts for in this passage."""
    counts: Counter[str] = Counter()
    pieces = _CITATION.split(passage[:_LONGEST_PASSAGE])
    for number, piece in enumerate(pieces, 1):
        said = words(without_markup(piece))
        cited_from = len(said) - _WORDS_BEFORE_CITATION * (number < len(pieces))
        for place, (before, word) in enumerate(pairwise(["the", *said])):
            if word not in STOP_WORDS:
                terms = [word] if before in STOP_WORDS else [word, f"{before} {word}"]
                counts.update(terms * (1 + (place >= cited_from)))
    return {
        term: count**_REPETITION_POWER * (_PAIR_WEIGHT if " " in term else 1)
        for term, count in counts.items()
    }


class _PassageSearch:
    def __init__(self, context: SearchContext, scope: Scope) -> None:
        self._context, self._index = context, context.index
        self._size = context.index.size()
        self._among = papers_in_scope(context.index, scope)
        self._vectors = BinaryVectors(context).complete_if_few(self._among)
        self.private = context.embeddings.without_cache()
        self._matches = lru_cache(maxsize=5_000)(self._looked_up)

    def best(self, passage: str, prose: str, draft: Vectors | None) -> dict[int, float]:
        """Scores by row, best first."""
        shares = self._shares_of_words(passage)
        rows = sorted(shares, key=lambda row: -shares[row])[:_BY_WORDS]
        own = None if draft is None else self.private.vectors([prose, *sentences(prose)[:20]])
        if own is not None:
            rows += self._vectors.nearest(own[0], self._among, _BY_VECTOR)
        texts = self._index.texts(rows)
        theirs = self._context.embeddings.vectors(list(map(embedded_text, texts.values())))
        if draft is None or own is None or theirs is None:
            return {row: shares[row] for row in rows if shares.get(row, 0) >= _LEAST_SHARE_OF_WORDS}
        cosines = own @ theirs.T
        # A paragraph may cite a paper for one of its sentences alone.
        meaning = (cosines[0] + cosines.max(axis=0)) / 2
        held = np.array([shares.get(row, 0) for row in texts]) / max(shares.values(), default=1)
        scores = _WORDS_SHARE * held + (1 - _WORDS_SHARE) * meaning
        is_near = np.minimum(meaning, theirs @ draft) >= _LEAST_COSINE
        best = np.argsort(-scores, kind="stable")
        best = best[is_near[best]]
        return dict(zip(np.array(list(texts))[best].tolist(), scores[best].tolist(), strict=True))

    def _shares_of_words(self, passage: str) -> dict[int, float]:
        """By row, how much of the passage's weight the papers hold that hold the most of it."""
        terms = weighted_terms(passage)
        found = [(weight, *self._matches(term)) for term, weight in terms.items()]
        found = [(weight, rows, worth) for weight, rows, worth in found if len(rows)]
        if not found:
            return {}
        held = np.bincount(
            np.concatenate([rows for _, rows, _ in found]),
            np.concatenate([weight * worth for weight, _, worth in found]),
        )
        held = held / sum(weight * worth.max() for weight, _, worth in found)
        best = np.argsort(-held, kind="stable")[:1_000]
        return {int(row): float(held[row]) for row in best if held[row]}

    def _looked_up(self, term: str) -> tuple[Rows, NDArray[np.float64]]:
        """The abstracts in the scope that hold it, and what it is worth in each."""
        clause = phrase(term)
        rows = self._index.matching(clause, paragraphs=False)
        rarity = math.log(1 + (self._size - len(rows) + 0.5) / (len(rows) + 0.5))
        # A word that titles use names a subject. One that they never use, such as "recently", not.
        titled = len(self._index.matching(in_title(clause), paragraphs=False)) if len(rows) else 0
        weight = rarity * ((titled + 0.3) / (len(rows) + 3)) ** _TITLE_POWER
        rows = rows if self._among is None else rows[np.isin(rows, self._among)]
        bm25 = self._index.scores(clause, rows)
        worth = np.array(list(bm25.values()))
        return np.array(list(bm25), np.int64), weight * worth / worth.max(initial=1e-12)


def _unit(vector: Vectors) -> Vectors:
    unit: Vectors = vector / np.linalg.norm(vector)
    return unit


def _without_citations(passages: Sequence[str]) -> list[str]:
    return [_CITATION.sub("", passage[:_LONGEST_PASSAGE]) for passage in passages]
