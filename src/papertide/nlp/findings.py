"""One line on what a paper found: the best of its abstract's sentences.

A linear model, from `scripts/fit/finding_weights.py`, scores them by their wording and place.
"""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

from papertide.core.records.paper import Paper
from papertide.core.sentences import sentences
from papertide.core.text import FORMULA, with_formulas_masked, words
from papertide.nlp.terms import STOP_WORDS, stem

WEIGHTS = Path(__file__).with_suffix(".json")
LONGEST = 400
"""Characters. A longer sentence is cut."""

_MOST_SENTENCES = 40
_COMFORTABLE = 260
_PER_EXTRA_CHARACTER = 0.006
_PER_FORMULA_CHARACTER = 0.006
_FEWEST_WORDS = 7
_UNREADABLE = 2.5
"""What a sentence loses if it makes no sense alone."""
_DECLARED = 2.0
"""What it gains if its authors call it their conclusion, as medical journals have them do."""

# Words that only tie a sentence to those before it, so that it says the same without them.
_LEAD_IN = re.compile(
    r"(?:(?:[A-Z]+:|(?:Main )?(?:Results?|Findings|Conclusions?|Aims?|Methods?):"
    r"|(?:In|With) (?:this|the present) (?:paper|work|study|article|[Ll]etter|note|manuscript),?"
    r"|(?:Towards?|To(?: \w+){0,2}|Motivated by|Inspired by|Building on) (?:this|these)\b"
    r"[^,$]{0,30},(?= we\b)"
    r"|Here,|Here(?= we\b)|Thus,?|In (?:conclusion|summary),|(?:RESULTS|CONCLUSIONS?)(?= [A-Z])"
    r"|(?:However|Moreover|Furthermore|Further|Finally|Additionally|In addition|In particular"
    r"|Specifically|Notably|Importantly|Interestingly|Surprisingly|Remarkably|Crucially|Overall"
    r"|Therefore|Consequently|As a result|First|Second|Third|(?:Taken t|T)ogether),) )+"
)
# A pronoun, or "these results", stands for something that the reader has not been shown.
_LEANS = re.compile(
    r"^(?:it(?! (?:is|was|turns) \w+ that)|its|they|their|both|such|that|those)\b"
    r"|^(?:\S+ ){0,5}(?:these|this(?! (?:paper|work|study|article|letter|note|review|thesis)))\b"
    r"|^we (?:also|then|further|next)\b"
    r"|\b(?:the latter|the former|aforementioned|such(?! as| that))\b",
    re.IGNORECASE,
)
_CONCLUSION = re.compile(r"(?:in )?conclusions?\b", re.IGNORECASE)
_LINK = re.compile(r"https?://|www\.")


def finding(paper: Paper) -> str:
    """Empty if the paper has no abstract."""
    found = sentences(paper.abstract)[:_MOST_SENTENCES]
    return _cut(standing_alone(found[best_sentence(paper.title, found)])) if found else ""


def best_sentence(
    title: str, abstract: Sequence[str], weights: Mapping[str, float] | None = None
) -> int:
    """The position of the sentence to quote."""
    weights = weights or _weights()
    scores = [
        sum(weights.get(name, 0) * value for name, value in found.items()) - _handicap(sentence)
        for sentence, found in zip(abstract, features(title, abstract), strict=True)
    ]
    return scores.index(max(scores))


def standing_alone(sentence: str) -> str:
    """Without a lead-in such as "In this paper," or "However,"."""
    lead_in = _LEAD_IN.match(sentence)
    if not lead_in:
        return sentence
    first, space, rest = sentence[lead_in.end() :].partition(" ")
    return (
        (first[0].upper() + first[1:] if first.isalpha() and first.islower() else first)
        + space
        + rest
    )


def features(title: str, abstract: Sequence[str]) -> list[dict[str, float]]:
    """For each sentence: its words, how it and its neighbours open, its place, and its subject."""
    said = [
        ["0" if word.isdigit() else word for word in words(FORMULA.sub(" 0 ", one))]
        for one in abstract
    ]
    subjects = [_subject(one) for one in said]
    of_title = _subject(words(title))
    spread = Counter(word for subject in subjects for word in subject)
    ours = [
        place for place, one in enumerate(said) if {"we", "our"} & set(one) or "this" in one[:3]
    ]
    first_own = ours[0] if ours else 0
    rows = []
    for place, (one, subject) in enumerate(zip(said, subjects, strict=True)):
        names = [
            *(f"word {word}" for word in one),
            *(f"pair {first} {second}" for first, second in pairwise(["^", *one])),
            *(f"opening {word}" for word in one[:5]),
            *(f"before {word}" for other in said[place - 1 : place] for word in other[:5]),
            *(f"after {word}" for other in said[place + 1 : place + 2] for word in other[:5]),
            f"from start {min(place, 5)}",
            f"from end {min(len(said) - 1 - place, 4)}",
            f"from first own {max(-2, min(place - first_own, 3))}",
            f"length {min(len(one) // 6, 8)}",
        ]
        size = len(subject) + 2
        rows.append(
            dict.fromkeys(names, 1.0)
            | {
                "share of title": 4 * len(subject & of_title) / (len(of_title) + 1),
                "share in title": 8 * len(subject & of_title) / size,
                "share repeated": 4 * sum(spread[word] > 1 for word in subject) / size,
            }
        )
    return rows


def _subject(said: Sequence[str]) -> set[str]:
    return {stem(word) for word in said if word not in STOP_WORDS and word != "0"}


def _handicap(sentence: str) -> float:
    line = standing_alone(sentence)
    is_unreadable = _LEANS.search(line) or _LINK.search(line) or len(line.split()) < _FEWEST_WORDS
    return (
        _UNREADABLE * bool(is_unreadable)
        - _DECLARED * bool(_CONCLUSION.match(sentence))
        + _PER_EXTRA_CHARACTER * max(len(line) - _COMFORTABLE, 0)
        + _PER_FORMULA_CHARACTER * sum(len(formula) for formula in FORMULA.findall(line))
    )


def _cut(line: str) -> str:
    """Between words, and never inside a formula."""
    if len(line) <= LONGEST:
        return line
    end = with_formulas_masked(line).rfind(" ", 1, LONGEST)
    return line[: end if end > 0 else LONGEST - 1].rstrip(",;:") + "…"


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return weights
