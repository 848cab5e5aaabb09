"""What is known about venues without asking: their ids, APIs, scales and words for decisions."""

import datetime as dt
import re
from typing import Literal, NamedTuple
from urllib.parse import unquote

from papertide.core.errors import InputError
from papertide.core.records.forum import Decision, ForumScore, Outcome, Presentation
from papertide.core.text import tidy, words


class Scale(NamedTuple):
    lowest: int
    highest: int


class _Series(NamedTuple):
    prefix: str
    first_year_on_v2: int
    scales: dict[range, Scale]


_SERIES = {
    "iclr": _Series(
        "ICLR.cc",
        2024,
        {
            range(2017, 2020): Scale(1, 10),
            range(2020, 2021): Scale(1, 8),
            range(2021, 2026): Scale(1, 10),
            range(2026, 2027): Scale(0, 10),
        },
    ),
    "neurips": _Series(
        "NeurIPS.cc", 2023, {range(2021, 2025): Scale(1, 10), range(2025, 2026): Scale(1, 6)}
    ),
    "icml": _Series("ICML.cc", 2023, {range(2025, 2026): Scale(1, 5)}),
    "emnlp": _Series("EMNLP", 2023, {range(2023, 2024): Scale(1, 5)}),
}
_CONFIDENCE = Scale(1, 5)
_IRREGULAR_IDS = {"ICLR.cc/2017/Conference": "ICLR.cc/2017/conference"}

_SHORT_NAME = re.compile(r"([a-z]+)[\s:/_-]*(20\d\d)", re.IGNORECASE)
_MAIN_TRACK = re.compile(r"([a-z]+)(?:\.cc)?/(20\d\d)/conference", re.IGNORECASE)
_VENUE_ID = re.compile(r"[\w.-]+(?:/[\w.&+-]+)*")
_GROUP_LINK = re.compile(
    r"(?:https?://)?(?:www\.)?openreview\.net/(?:group|venue)/?\?(?:[^#]*?&)??id=([^&#]+).*", re.I
)
_LINE_OF_MAIN_TRACK = re.compile(r"(?:Submitted to )?(\w+ 20\d\d)(?!.*(?:Workshop|Track))")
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


def venue_id(typed: str) -> str:
    """The id for a short name with a year (`ICLR 2025`, `neurips2023`), an id, or its page."""
    name = unquote(_GROUP_LINK.sub(r"\1", tidy(typed))).strip("/")
    if known := _short_name_id(name):
        return known
    if name.lower() in _SERIES or not _VENUE_ID.fullmatch(name):
        raise InputError(
            f"{name[:80]!r} names no venue. Give ICLR, NeurIPS, ICML or EMNLP with a year, "
            "or an id such as ICLR.cc/2025/Conference."
        )
    return name


def venue_in_line(line: str) -> str:
    """The venue that a line such as "ICLR 2026 Conference Submission" names, or empty."""
    found = _LINE_OF_MAIN_TRACK.match(line)
    return _short_name_id(found[1]) if found else ""


def known_api(venue: str) -> Literal[1, 2] | None:
    if known := _series_and_year(_MAIN_TRACK, venue):
        series, year = known
        return 2 if year >= series.first_year_on_v2 else 1
    return None


def score_scale(venue: str) -> Scale | None:
    """None unless the year's form is known: scales change, and a guess would mislead."""
    if known := _series_and_year(_MAIN_TRACK, venue):
        series, year = known
        return next((scale for years, scale in series.scales.items() if year in years), None)
    return None


def confidence_scale(venue: str) -> Scale | None:
    return _CONFIDENCE if score_scale(venue) else None


def read_score(raw: str, scale: Scale | None) -> ForumScore:
    number = _LEADING_NUMBER.match(raw)
    if number is None:
        return ForumScore(raw)
    value = float(number[1])
    if scale is None or not scale.lowest <= value <= scale.highest:
        return ForumScore(raw, value)
    return ForumScore(raw, value, (value - scale.lowest) / (scale.highest - scale.lowest))


def read_decision(raw: str, time: dt.datetime | None = None) -> Decision:
    """Read a decision or a venue line, where "Submitted" is the polite word for rejected."""
    plain = " ".join(words(raw))
    outcomes = [outcome for outcome, sign in _OUTCOMES.items() if sign.search(plain)]
    if outcomes[:1] != ["accepted"]:
        return Decision(raw, outcomes[0] if outcomes else "other", time=time)
    forms = [form for form, sign in _PRESENTATIONS.items() if sign.search(plain)]
    return Decision(raw, "accepted", forms[0] if forms else "", time)


def _short_name_id(name: str) -> str:
    if known := _series_and_year(_SHORT_NAME, name):
        series, year = known
        regular = f"{series.prefix}/{year}/Conference"
        return _IRREGULAR_IDS.get(regular, regular)
    return ""


def _series_and_year(pattern: re.Pattern[str], text: str) -> tuple[_Series, int] | None:
    parts = pattern.fullmatch(text)
    series = _SERIES.get(parts[1].lower()) if parts else None
    return (series, int(parts[2])) if parts and series else None
