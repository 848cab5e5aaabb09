"""How well each sentence of a paper suits each section of a report.

One linear model tells a sentence's job from its wording alone. A second, which also sees its place
and the jobs of its neighbours, gives its chance for each section. A third tells whether it could
open a paragraph. `scripts/fit/report_models.py` fits them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from papertide.reports import sentence_features
from papertide.reports.paper_structure import PaperSentence
from papertide.reports.sections import EXTRACTED
from papertide.reports.sentence_features import JOBS, Features, Numbers, WordVector

WEIGHTS = Path(__file__).with_suffix(".npz")
ALWAYS = "(always)"


@dataclass(frozen=True, slots=True)
class LinearModel:
    rows: dict[str, int]
    """Each feature's row of `weights`."""
    weights: Numbers
    """A column for each thing that is scored."""

    def scores(self, examples: Sequence[Features]) -> Numbers:
        scores = np.tile(self.weights[self.rows[ALWAYS]], (len(examples), 1))
        for place, features in enumerate(examples):
            known = [name for name in features if name in self.rows]
            values = np.array([features[name] for name in known])
            scores[place] += values @ self.weights[[self.rows[name] for name in known]]
        return scores


@dataclass(frozen=True, slots=True, eq=False)
class Judged:
    sentence: PaperSentence
    words: WordVector
    jobs: dict[str, float]
    """The chance of each job, by its wording alone."""
    suits: dict[str, float]
    """The chance that a person would put it in each section, by the section's name."""
    opens: float
    """The chance that a sentence which starts as it does opens a paragraph."""


def judge(title: str, sentences: Sequence[PaperSentence]) -> list[Judged]:
    wordings = [sentence_features.wording(sentence.text) for sentence in sentences]
    jobs = chances(_model("jobs").scores(wordings))
    title_words, *words = sentence_features.word_vectors([title, *(s.prose for s in sentences)])
    places = sentence_features.in_paper(sentences, jobs, words, title_words)
    features = [wording | place for wording, place in zip(wordings, places, strict=True)]
    suits = _logistic(_model("sections").scores(features))
    openings = [sentence_features.opening(sentence.text) for sentence in sentences]
    opens = _logistic(_model("openings").scores(openings))
    names = [section.name for section in EXTRACTED]
    return [
        Judged(
            sentence,
            words[place],
            dict(zip(JOBS, jobs[place].tolist(), strict=True)),
            dict(zip(names, suits[place].tolist(), strict=True)),
            float(opens[place, 0]),
        )
        for place, sentence in enumerate(sentences)
    ]


def chances(scores: Numbers) -> Numbers:
    """Each row adds up to 1."""
    odds: Numbers = np.exp(scores - scores.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


def _logistic(scores: Numbers) -> Numbers:
    chance: Numbers = (1 + np.tanh(scores / 2)) / 2
    return chance


@cache
def _model(name: str) -> LinearModel:
    with np.load(WEIGHTS) as stored:
        features = bytes(stored[f"{name} features"]).decode().split("\n")
        weights = stored[f"{name} weights"] / 100
    return LinearModel({feature: row for row, feature in enumerate(features)}, weights)
