"""The models that rank the nodes of the whole graph. Each scores all of `example.pool`.

Saved models are pickles that name `Remembered` and `Views`, so both must stay in this module.
"""

import sys
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import TfidfTransformer

from papertide.core.text import stable_hash
from papertide.nlp.terms import TERM_SPACE, term_codes
from papertide.tasks.example import MASK, Example, Prediction
from papertide.tasks.markers import REFERENCE
from papertide.tasks.models.baselines import PickledModel
from papertide.tasks.pool import RANKED, Pool
from papertide.tasks.streaming import sample

Scores = NDArray[np.float64]

_NAME_LENGTH, _CLAUSE_LENGTH, _REST_LENGTH = 40, 160, 60
"""Characters around a mask: the name that it follows, its clause, and what comes after it."""
_LONGEST_VIEW = 2_000
_MOST_REMEMBERED, _MOST_TRAINING = 50_000, 1_500


class Views(NamedTuple):
    """What an example says, from the narrowest view to the widest."""

    name: str
    clause: str
    query: str
    paper: str

    @classmethod
    def of(cls, example: Example) -> "Views":
        query = example.query_text.replace(REFERENCE, ".")
        before, mask, after = example.query_text.partition(MASK)
        name = before[-_NAME_LENGTH:].rpartition(REFERENCE)[2] if mask else ""
        clause = f"{before[-_CLAUSE_LENGTH:]} . {after[:_REST_LENGTH]}" if mask else query
        paper = next((node.text for node in example.nodes if node.type == "paper"), "")
        views = name, clause.replace(REFERENCE, "."), query.replace(MASK, "."), paper
        return cls(*(sys.intern(view[:_LONGEST_VIEW]) for view in views))


class _Retriever(PickledModel):
    kinds = ("retrieval",)

    @abstractmethod
    def scores(self, example: Example, pool: Pool) -> Scores: ...

    def answer(self, example: Example) -> Prediction:
        assert example.pool
        return example.pool.best(self.scores(example, example.pool))


class RandomRetriever(_Retriever):
    name = "chance"

    def scores(self, example: Example, pool: Pool) -> Scores:
        seed = stable_hash("chance", self.context.seed, example.id)
        return np.random.default_rng(seed).random(len(pool.ids))


class Popularity(_Retriever):
    name = "popularity"

    def scores(self, example: Example, pool: Pool) -> Scores:
        return pool.counts.astype(float)


class TfidfRetriever(_Retriever):
    name = "tfidf"
    _index: "_TextIndex | None" = None

    def scores(self, example: Example, pool: Pool) -> Scores:
        self._index = self._index or _TextIndex(pool.texts)
        return self._index.cosines(Views.of(example).clause)


class EmbeddingRetriever(_Retriever):
    name = "embedding"
    _vectors: Any = None

    def scores(self, example: Example, pool: Pool) -> Scores:
        if self._vectors is None:
            self._vectors = self.context.embed(pool.texts)
        return np.asarray(self._vectors @ self.context.embed([Views.of(example).clause])[0])


class Remembered(NamedTuple):
    """A training example, as far as it helps to answer later ones."""

    views: Views
    paper: str
    time: float
    answers: tuple[str, ...]


class BestRetriever(_Retriever):
    """Boosted trees over a node's popularity, its words, and the words that led others to it."""

    name = "best"
    _features: "_Features | None" = None

    def learn(self, examples: Iterable[Example]) -> Any:
        cases = map(_remembered, examples)
        kept = sample(cases, _MOST_REMEMBERED, self.context.seed)
        memory = [case for case, _ in kept]
        features = self._features = _Features(kept[0][1], memory)
        reachable = (pair for pair in kept if any(id in pair[1] for id in pair[0].answers))
        training = sample(reachable, _MOST_TRAINING, self.context.seed)
        tables: list[Scores] = []
        truth: list[bool] = []
        for case, pool in self.context.progress.track(training, "Weighing", len(training)):
            places, table = features.shortlist(case.views, case.paper, pool)
            tables.append(table)
            truth += (pool.ids[place] in case.answers for place in places)
        if len(set(truth)) < 2:
            return memory, None
        trees = HistGradientBoostingClassifier(
            learning_rate=0.05, max_leaf_nodes=15, random_state=self.context.seed
        )
        return memory, trees.fit(np.vstack(tables), truth)

    def scores(self, example: Example, pool: Pool) -> Scores:
        memory, trees = self.learnt
        self._features = self._features or _Features(pool, memory)
        places, table = self._features.shortlist(Views.of(example), example.paper, pool)
        scores = np.zeros(len(pool.ids))
        if len(places):
            scores[places] = trees.predict_proba(table)[:, 1] if trees else 1 + table[:, 0]
        return scores


class _TextIndex:
    """TF-IDF over words and pairs of words. A text that recurs is held once."""

    def __init__(self, texts: Sequence[str]) -> None:
        distinct: dict[str, int] = {}
        self._which = np.array([distinct.setdefault(text, len(distinct)) for text in texts], int)
        terms = list(map(_terms, distinct or [""]))
        starts = np.cumsum([0, *map(len, terms)], dtype=np.int32)
        ones = np.ones(starts[-1], np.float32)
        held = csr_array((ones, np.concatenate(terms), starts), (len(terms), TERM_SPACE))
        self._codes = np.unique(held.indices)
        weights = TfidfTransformer()
        self._holders = weights.fit_transform(held[:, self._codes]).T.tocsr()
        self._rarity = weights.idf_

    def cosines(self, text: str) -> Scores:
        terms = _terms(text)
        rows = self._codes.searchsorted(terms).clip(max=len(self._codes) - 1)
        rows = rows[self._codes[rows] == terms]
        weights = self._rarity[rows]
        cosines = weights / (np.linalg.norm(weights) + 1e-9) @ self._holders[rows]
        return np.asarray(cosines[self._which], dtype=float)


class _Features:
    """How like each view a node's text is, and the same view of the examples that it answered."""

    def __init__(self, pool: Pool, memory: Sequence[Remembered]) -> None:
        places = {id: place for place, id in enumerate(pool.ids)}
        answered = [(case, places[id]) for case in memory for id in case.answers if id in places]
        self._answers = np.array([place for _, place in answered], dtype=int)
        self._times = np.array([case.time for case, _ in answered])
        self._papers = np.array([stable_hash(case.paper) for case, _ in answered], dtype=np.uint64)
        self._texts = _TextIndex(pool.texts)
        self._earlier = [
            _TextIndex([getattr(case.views, name) for case, _ in answered])
            for name in Views._fields
        ]

    def shortlist(self, views: Views, paper: str, pool: Pool) -> tuple[NDArray[np.intp], Scores]:
        """The places of the likeliest candidates, and a row of features for each."""
        is_known = (self._times <= _seconds(pool)) & (self._papers != stable_hash(paper))
        answers, counts = self._answers[is_known], pool.counts
        columns = [self._texts.cosines(view) for view in views]
        for view, earlier in zip(views, self._earlier, strict=True):
            cosines, nearest = earlier.cosines(view)[is_known], np.zeros(len(counts))
            np.maximum.at(nearest, answers, cosines)
            columns += nearest, np.sqrt(np.bincount(answers, cosines**2, len(counts)))
        rough = np.sum(columns, axis=0)
        known = np.flatnonzero(counts)
        places = known[np.argsort(-rough[known], kind="stable")[:RANKED]]
        table = np.column_stack([column[places] for column in (rough, *columns)])
        shares = table / (table.max(axis=0, initial=0) + 1e-9)
        return places, np.column_stack([table, shares, counts[places]])


def _remembered(example: Example) -> tuple[Remembered, Pool]:
    assert example.pool and isinstance(example.label, tuple)
    answers = tuple(map(str, example.label))
    pool = example.pool
    return Remembered(Views.of(example), example.paper, _seconds(pool), answers), pool


def _seconds(pool: Pool) -> float:
    """An example of unknown time has no candidates, and helps no other."""
    return pool.time.timestamp() if pool.time else np.inf


@lru_cache(maxsize=16)
def _terms(text: str) -> NDArray[np.int32]:
    """Never none, so that an index is never empty."""
    codes = term_codes([text])
    return np.unique(codes if len(codes) else [0]).astype(np.int32)
