"""What reviewers made of a submission: their scores, and each one's main concern in their words."""

import json
import math
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

from papertide.core.records.graph import Review, Submission
from papertide.core.records.reviewing import Concern, Reviewing
from papertide.core.text import tidy, words
from papertide.reports.paper_structure import spans

CRITICISM_WEIGHTS = Path(__file__).with_name("criticism_weights.json")
"""`scripts/fit/criticism.py` fits them."""

_WEAKNESSES = re.compile(r"(?i)(?!.*(?:strength|ethic)).*(?:weakness|concern|reasons?.to.reject)")
_NO_VERDICT = re.compile(r"(?i).*ethic|summary.of.the.paper|paper.summary|confidence")
_HEADING = re.compile(r"^\W*(?:weakness(?:es)?|cons|(?:\w+ )?concerns)\W*(?::|$)", re.I | re.M)
_CALLED_MAIN = re.compile(
    r"\b(?:main|major|biggest|primary) (?:concern|weakness|issue|problem|criticism)", re.I
)
_TRIVIAL = re.compile(r"\b(?:typos?|minor|no (?:\w+ ){0,2}(?:concern|weakness))", re.I)
_REFERS_BACK = re.compile(
    r"(?:Thus|Hence|Therefore|So|Still|Yet|Then|They|Such|Otherwise|Similarly)\b"
    r"|For (?:example|instance)"
    r"|(?:\w+,? ){0,2}(?i:this|these|that|those)\b(?! (?:paper|work|submission|manuscript|study))"
)
_NUMBER = r"[(\[]?[A-Z]?\d{1,2}(?:[.:)\]）](?!\d)|- )"
_MARKDOWN = re.compile(rf"^(?:[\s*#>+•-]|\(-\)|{_NUMBER})+|\*\*")
_WRAPPED = re.compile(r"(?<=[\w,]) ?\n(?=[a-z]{2})")
_MOST_CONCERNS = 4
_FEWEST_WORDS, _ENOUGH_WORDS, _MOST_WORDS = 7, 16, 70
_LEAST_CRITICISM = 0.7


def reviewing(submission: Submission, reviews: Sequence[Review]) -> Reviewing:
    """The harshest reviewers come first, each with one concern."""
    quotes = {review.id: main_concern(review) for review in reviews}
    by_score = sorted(
        reviews, key=lambda one: (one.score is None, one.score or 0, -criticism(quotes[one.id]))
    )
    concerns = (
        Concern(quote=quote, review=review.id, writer=review.writer, score=_score(review))
        for review in by_score
        if (quote := quotes[review.id])
    )
    times = (time for review in reviews for time in (review.time, review.modified) if time)
    return Reviewing(
        submission=submission.id,
        venue=submission.venue,
        decision=submission.decision or submission.outcome,
        scores=tuple(filter(None, map(_score, by_score))),
        concerns=tuple(concerns)[:_MOST_CONCERNS],
        reviews=len(reviews),
        date=max((time.date() for time in times), default=None),
        linked_by=submission.linked_by,
        title=submission.title,
    )


def main_concern(review: Review) -> str:
    """Its weightiest criticism, with as much of the text around it as it needs to be understood."""
    fields = {name: text for name, text in (review.content or {}).items() if isinstance(text, str)}
    listed = "\n".join(text for name, text in fields.items() if _WEAKNESSES.match(name))
    whole = "\n".join(text for name, text in fields.items() if not _NO_VERDICT.match(name))
    whole = whole if fields else review.text
    if not listed and (heading := _HEADING.search(whole)):
        listed = whole[heading.end() :]
    best, most = "", 0.0
    for place, (sentence, quote) in enumerate(_quotable(listed or whole)):
        chance = criticism(sentence)
        # Reviewers list first what matters most to them.
        weight = chance + 1.5 * bool(_CALLED_MAIN.search(sentence)) + bool(listed) / (1 + place)
        weight -= 0.3 * (len(quote.split()) < _ENOUGH_WORDS)
        if chance >= _LEAST_CRITICISM and weight > most:
            best, most = quote, weight
    return best


def criticism(sentence: str) -> float:
    """The chance that it stands under a review's weaknesses, and not in its praise or summary."""
    weights = _criticism_weights()
    odds = sum(weights.get(clue, 0) for clue in clues(sentence))
    return (1 + math.tanh(odds / 2)) / 2


def clues(sentence: str) -> set[str]:
    found = ["^", *words(sentence)]
    return {*found, *map(" ".join, pairwise(found))}


def points(text: str) -> Iterator[str]:
    """Its lines, without their bullets, numbers and bold type."""
    return (tidy(_MARKDOWN.sub("", line)) for line in _WRAPPED.sub(" ", text).splitlines())


def _quotable(text: str) -> Iterator[tuple[str, str]]:
    """Each sentence that could be a concern, with the passage that would be quoted for it."""
    for line in points(text):
        places = list(spans(line))
        for at, (start, end) in enumerate(places):
            sentence, first, last = line[start:end], at, at
            while first >= 0 and _REFERS_BACK.match(line, places[first][0]):
                first -= 1
            start = places[max(first, 0)][0]
            while last + 1 < len(places) and len(line[start:end].split()) < _ENOUGH_WORDS:
                last += 1
                end = places[last][1]
            quote = line[start:end]
            is_whole = first >= 0 and not quote.endswith(":")
            fits = _FEWEST_WORDS <= len(quote.split()) <= _MOST_WORDS
            if is_whole and fits and not _TRIVIAL.search(quote):
                yield sentence, quote


def _score(review: Review) -> str:
    return "" if review.score is None else f"{review.score:g}"


@cache
def _criticism_weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(CRITICISM_WEIGHTS.read_text(encoding="utf-8"))
    return weights
