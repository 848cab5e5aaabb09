"""The sentence in which a paper says what data, sample or material it rests on.

A linear model weighs its wording and its place. `scripts/fit/data_sentence.py` fits it.
"""

import json
from functools import cache
from pathlib import Path

from papertide.core.records.document import Document
from papertide.nlp.terms import STOP_WORDS
from papertide.reports.legibility import legibility
from papertide.reports.paper_structure import PaperSentence, sentences_of
from papertide.reports.sentence_features import Features, stems, wording

WEIGHTS = Path(__file__).with_suffix(".json")


def data_sentence(document: Document) -> PaperSentence | None:
    """None if no sentence is likely enough, as in a paper of pure theory."""
    weights = _weights()
    scores = {
        sentence: sum(weights.get(name, 0) * value for name, value in features(sentence).items())
        for sentence in sentences_of(document)
        if legibility(sentence) and not sentence.is_footnote
    }
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] > 0 else None


def features(sentence: PaperSentence) -> Features:
    place = [f"in {sentence.role}", *(f"under {word}" for word in stems(sentence.heading))]
    opens = [] if sentence.place else ["(opens)"]
    # Over hundreds of sentences, "were" and "from" would add up to a false find in any paper.
    worded = {name: value for name, value in wording(sentence.text).items() if _is_telling(name)}
    return worded | dict.fromkeys(["(always)", *opens, *place], 1.0)


def _is_telling(clue: str) -> bool:
    return any(word.isalpha() and word not in STOP_WORDS for word in clue.split())


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_bytes())
    return weights
