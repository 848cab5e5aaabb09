"""Scores and decisions, which every venue spells in its own way, in one vocabulary."""

import datetime as dt
import re

from papertide.core.records.forum import Decision, ForumScore, Outcome, Presentation
from papertide.core.text import words
from papertide.sources.openreview.venues import Scale

_LEADING_NUMBER = re.compile(r"(-?\d{1,3}(?:\.\d+)?)(?![\d.,])")
# The first that matches wins.
_OUTCOMES: dict[Outcome, re.Pattern[str]] = {
    "withdrawn": re.compile(r"\bwithdraw"),
    "desk-rejected": re.compile(r"\bdesk ?reject"),
    "rejected": re.compile(r"\b(?:reject|not accept|declin|submitted\b)"),
    "other": re.compile(r"\binvite\w* to workshop"),
    "accepted": re.compile(r"\b(?:accept|spotlight|(?:oral|talk|poster|top \d+|findings|main)\b)"),
}
_PRESENTATIONS: dict[Presentation, re.Pattern[str]] = {
    "oral": re.compile(r"\b(?:oral|talk|top 5)\b"),
    "spotlight": re.compile(r"\b(?:spotlight|top 25\b)"),
    "poster": re.compile(r"\bposter\b"),
}


def read_score(raw: str, scale: Scale | None) -> ForumScore:
    number = _LEADING_NUMBER.match(raw)
    if number is None:
        return ForumScore(raw)
    value = float(number[1])
    if scale is None or not scale.lowest <= value <= scale.highest:
        return ForumScore(raw, value)
    return ForumScore(raw, value, (value - scale.lowest) / (scale.highest - scale.lowest))


def read_decision(raw: str, time: dt.datetime | None = None) -> Decision:
    """Reads a decision or a venue line, where "Submitted" is the polite word for rejected."""
    plain = " ".join(words(raw))
    outcomes = [outcome for outcome, sign in _OUTCOMES.items() if sign.search(plain)]
    if outcomes[:1] != ["accepted"]:
        return Decision(raw, outcomes[0] if outcomes else "other", time=time)
    forms = [form for form, sign in _PRESENTATIONS.items() if sign.search(plain)]
    return Decision(raw, "accepted", forms[0] if forms else "", time)
