"""Which passages answer a question, which of their sentences, and whether any does.

Three linear models decide, on what `features.py` gives. `scripts/fit/questions.py` fits them.
"""

import gzip
import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from papertide.nlp.embedding import Embeddings
from papertide.nlp.reranker import Reranker
from papertide.reports.questions import features
from papertide.reports.questions.features import Asked, Measures, Numbers
from papertide.reports.questions.passages import PaperPassage

WEIGHTS = Path(__file__).with_suffix(".json.gz")
MOST_EMBEDDED = 100
"""All of an ordinary paper, so that a second question on it embeds nothing but itself."""
_ABSTRACT_HANDICAP = 2.0
"""An abstract touches on every question, but it is the body that answers."""
_CELL = re.compile(r"[^|\s][^|]*")
_MOST_RERANKED, _CLOSE_BEHIND, _RERANKER_WEIGHT = 6, 1.5, 0.15


@dataclass(frozen=True, slots=True)
class Ranked:
    passages: list[PaperPassage]
    """Best first."""
    scores: Numbers
    signs: dict[str, float]
    """Measures of whether the best one answers at all."""


@dataclass(frozen=True, slots=True)
class RelevanceWeights:
    measures: Mapping[str, Mapping[str, float]]
    """By model and by measure."""
    clues: Mapping[str, Mapping[str, Mapping[str, float]]]
    """By kind of text, by the question's clue and by the text's."""

    def of_measures(self, model: str, measures: Measures) -> Numbers:
        weights = self.measures[model]
        total: Numbers = np.array([weights[name] for name in measures]) @ list(measures.values())
        return total

    def of_clues(self, kind: str, asked: Asked, texts: Sequence[Set[str]]) -> Numbers:
        worth: dict[str, float] = defaultdict(float)
        for clue in asked.clues():
            for other, weight in self.clues[kind].get(clue, {}).items():
                worth[other] += weight
        # The weights are whole hundredths, so their sum does not depend on a set's order.
        return np.array([sum(worth.get(clue, 0) for clue in clues) / 100 for clues in texts])


def rank_passages(
    asked: Asked,
    passages: Sequence[PaperPassage],
    embeddings: Embeddings,
    weights: RelevanceWeights | None = None,
) -> Ranked:
    """`passages` are in reading order. Words choose which of them are worth embedding."""
    weights = weights or _weights()
    measures = features.passage_measures(asked, passages)
    by_clues = weights.of_clues("passage", asked, list(map(features.passage_clues, passages)))
    by_clues -= _ABSTRACT_HANDICAP * _are_summaries(passages)
    scores = by_clues + weights.of_measures("words", measures)
    kept = np.argsort(-scores, kind="stable")[:MOST_EMBEDDED]
    chosen, scores = [passages[place] for place in kept], scores[kept]
    measures = {name: values[kept] for name, values in measures.items()}
    if meaning := features.meaning_measures(asked, chosen, embeddings):
        scores = by_clues[kept] + weights.of_measures("meaning", measures | meaning)
    order = np.argsort(-scores, kind="stable")
    signs = {"always": 1.0} | features.coverage(asked, passages, chosen[order[0]])
    if meaning:
        signs["cosine"] = float(meaning["cosine"][order[:3]].max())
    return Ranked([chosen[place] for place in order], scores[order], signs)


def reranked(asked: Asked, ranked: Ranked, reranker: Reranker) -> Ranked:
    """A slower model has its say on the passages that are close behind the best."""
    contest = ranked.scores[:_MOST_RERANKED]
    count = int((contest > contest[0] - _CLOSE_BEHIND).sum())
    texts = [passage.with_heading for passage in ranked.passages[:count]]
    if count < 2 or (said := reranker.scores(asked.in_full, texts)) is None:
        return ranked
    scores = ranked.scores.copy()
    is_body = 1 - _are_summaries(ranked.passages)[:count]
    scores[:count] += _RERANKER_WEIGHT * (np.array(said) - min(said)) * is_body
    order = np.argsort(-scores, kind="stable")
    return Ranked([ranked.passages[place] for place in order], scores[order], ranked.signs)


def is_answered(ranked: Ranked) -> bool:
    weights = _weights().measures["answered by meaning" if "cosine" in ranked.signs else "answered"]
    return sum(weights[name] * value for name, value in ranked.signs.items()) > 0


def best_part(asked: Asked, passage: PaperPassage) -> str:
    """The sentence or the row that answers."""
    parts, weights = passage.parts(), _weights()
    measures = features.part_measures(asked, parts)
    if passage.kind == "table":  # Its caption, unless the question names a row.
        # A row with one cell only heads a group of others.
        rows = measures["bm25"][2:] * [len(_CELL.findall(row)) > 1 for row in parts[2:]]
        return parts[2 + int(rows.argmax())] if rows.any() else parts[0]
    scores = weights.of_measures("part", measures)
    scores += weights.of_clues("part", asked, list(map(features.text_clues, parts)))
    return parts[int(scores.argmax())]


def _are_summaries(passages: Sequence[PaperPassage]) -> Numbers:
    """1 for the abstract of a paper whose body is there too."""
    with_body = {passage.paper.id for passage in passages if passage.kind == "paragraph"}
    return np.array(
        [one.kind == "abstract" and one.paper.id in with_body for one in passages], float
    )


@cache
def _weights() -> RelevanceWeights:
    return RelevanceWeights(**json.loads(gzip.decompress(WEIGHTS.read_bytes())))
