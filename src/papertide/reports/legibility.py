"""Whether a sentence can be read away from its paragraph."""

import re

from papertide.core.sentences import is_finished
from papertide.nlp.findings import standing_alone
from papertide.reports.paper_structure import THEOREM, PaperSentence, is_signpost

_FEWEST_WORDS, _MOST_CHARACTERS = 6, 900
_EASY_LENGTH, _EASY_FORMULAS = 330, 0.3
_PLAIN_WORD = re.compile(r"[(“\"]?[^\W\d_][\w’'/-]*[,.;:)”\"]*")
_FEWEST_PLAIN_WORDS = 0.5
_PREMISES = ("Let ", "Suppose ", "Assume ")
_MEASUREMENT = re.compile(r"\d\$? ?(?:\\?%|×|\\times|±|\\pm)|(?:\b[a-z]+ |= ?|\$)\d+\.\d")

_PAPER = "paper|work|study|article|letter|note|review|survey|report|thesis|manuscript|trial"
_POINTS_BACK = re.compile(
    rf"\bthis\b(?! (?:[\w-]+ )?(?:{_PAPER})\b)|\bsuch\b(?! (?:\w+ )?as\b| that\b)"
    r"|\b(?:these|the (?:latter|former|above))\b|(?:^|(?<=, ))they\b"
    r"|^(?:its|their|both|that|those)\b|^it\b(?! (?:\w+ ){1,4}(?:that|to|whether|how)\b)",
    re.IGNORECASE,
)
_SUBJECT_WORDS = 5
_BEFORE_WE = re.compile(
    rf"(?:To|In|For|With|Through|\w+(?:ed|ing))\b[^$]{{0,150}}?, (?=we |this (?:{_PAPER}) )"
)
_SELF_REFERENCE = re.compile(rf"(?:In|With) (?:this|the present) (?i:{_PAPER})\b")


def legibility(sentence: PaperSentence) -> float:
    """1 for an ordinary sentence, less for a long or broken one, and 0 for what is no prose."""
    text, words = sentence.text, sentence.prose.split()
    if len(words) < _FEWEST_WORDS or len(text) > _MOST_CHARACTERS:
        return 0
    if sum(bool(_PLAIN_WORD.fullmatch(word)) for word in words) < _FEWEST_PLAIN_WORDS * len(words):
        return 0
    if THEOREM.match(text):  # It is long and full of formulas by nature.
        return 1 if is_finished(text) else 0
    formulas = 1 - len(sentence.prose) / len(text)
    if is_signpost(text) or text.startswith(_PREMISES):
        return 0.1
    is_whole = (is_finished(text) or text.endswith((";", "?"))) and not words[0].islower()
    return (
        min(_EASY_LENGTH / len(sentence.prose), 1)
        * min(1 + _EASY_FORMULAS - formulas, 1)
        * (1 if is_whole and not sentence.is_footnote else 0.3)
    )


def has_numbers(text: str) -> bool:
    """Whether it gives a measurement, as opposed to a count, a year or a table's number."""
    return bool(_MEASUREMENT.search(text))


def leans(text: str) -> bool:
    """Whether its subject is in the sentence before, as in "This implies"."""
    return _points_back(standing_alone(as_opening(text)), _SUBJECT_WORDS)


def refers_back(text: str) -> bool:
    """Whether any of its first clause may rest on an earlier sentence."""
    return _points_back(as_opening(text), 3 * _SUBJECT_WORDS)


def as_opening(text: str) -> str:
    """Without words that only follow on from something, such as "To close this gap,"."""
    if (clause := _BEFORE_WE.match(text)) and _POINTS_BACK.search(clause[0]):
        return text[clause.end()].upper() + text[clause.end() + 1 :]
    return text if _SELF_REFERENCE.match(text) else standing_alone(text)


def _points_back(text: str, reach: int) -> bool:
    found = _POINTS_BACK.search(text)
    return bool(found and text.count(" ", 0, found.start()) < reach)
