"""Author lists in their many spellings, made "Given Family"."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from papertide.core.text import tidy
from papertide.sources.tex import from_loose_tex

_SEPARATOR = re.compile(r"[,;:]|\s(?:and|&)\s|\s(?=(?:for|on behalf of) the\s)")
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV)\.?")
_INITIALS = re.compile(r"(?:[A-ZÀ-Þ]\.?[ -]{0,2}){1,4}")
_GROUP = re.compile(r"\b(?:collaborations?|consortium|team|group)\b", re.IGNORECASE)
_LEAD_IN = re.compile(
    r"^(?:\d+ )?(?:and )?(?:(?:for|on behalf of) )?(?:[Tt]he (?=.*ollaboration))?"
)
_AND_OTHERS = re.compile(r"(?:^|\s)(?:et\.? al\.?|others)$", re.IGNORECASE)
_NEEDS_WORK = re.compile(r"[\\(),;:\d]|\b(?:and|[Tt]he|al|Jr|Sr|II|III|IV)\b")
_FOOTNOTE_MARKS = re.compile(r"(?:[\d\s,&*]|and)*")
_NUMBERED = re.compile(r"\(\d+\)|(?:^|;)\s*\d+\s")
_BRACKET = re.compile(r"([()])")


class Byline(NamedTuple):
    authors: tuple[str, ...]
    institutions: tuple[str, ...] = ()


def read_byline(line: str) -> Byline:
    """arXiv's form: "A. One (MIT), B. Two (1) and C. Three ((1) CERN, Geneva)"."""
    outside, remarks = _split_brackets(from_loose_tex(line))
    groups = [each for each in remarks if "collaboration" in each.lower()]
    places = (
        place.strip(" ,;.").removesuffix(" and").rstrip(",")
        for remark in remarks
        if remark not in groups and not _FOOTNOTE_MARKS.fullmatch(remark)
        for place in _NUMBERED.split(remark)
    )
    return Byline(
        _names([*_SEPARATOR.split(outside), *groups]), tuple(dict.fromkeys(filter(None, places)))
    )


def read_name_list(names: Sequence[str]) -> Byline:
    """A byline that someone has split already, perhaps at every comma."""
    if not _NEEDS_WORK.search("|".join(names)):
        return Byline(tuple(filter(None, map(tidy, names))))
    inverted = all("," in name.strip(", ") and "(" not in name for name in names)
    return read_byline(", ".join(map(given_first, names) if inverted else names))


def catalogue_names(names: Iterable[str]) -> tuple[str, ...]:
    """One name each, as catalogues write them: "Curie, Marie", "Curie M" or "Marie Curie"."""
    return _names(map(given_first, names))


def split_names(line: str) -> tuple[str, ...]:
    """A publisher's list, in which a comma may part two people or the halves of one name."""
    if ";" in line:
        return catalogue_names(line.split(";"))
    parts = [part for part in map(tidy, _SEPARATOR.split(_split_brackets(line)[0])) if part]
    if len(parts) == 2 and "," in line and min(len(part.split()) for part in parts) == 1:
        return catalogue_names([", ".join(parts)])
    names: list[str] = []
    for part in parts:
        if names and _INITIALS.fullmatch(part):
            names[-1] += f", {part}"
        else:
            names.append(part)
    return catalogue_names(names)


def given_first(name: str) -> str:
    parts = [part for part in map(tidy, _AND_OTHERS.sub("", name).split(",")) if part]
    if not parts or _GROUP.search(name):
        return ", ".join(parts)
    family, *rest = parts
    suffixes = [part for part in rest if _SUFFIX.fullmatch(part)]
    given = [part for part in rest if part not in suffixes]
    if not given:
        before, _, last = family.rpartition(" ")
        trailing_initials = _INITIALS.fullmatch(last) and not _SUFFIX.fullmatch(last)
        if before and trailing_initials and "." not in before and not before.isupper():
            family, given = before, [last if "." in last else _dotted(last)]
    return " ".join([*given, family, *suffixes])


def _dotted(initials: str) -> str:
    return " ".join(f"{letter}." for letter in initials if letter.isalpha())


def _names(parts: Iterable[str]) -> tuple[str, ...]:
    names: list[str] = []
    for part in parts:
        name = _AND_OTHERS.sub("", _LEAD_IN.sub("", tidy(part)))
        if names and _SUFFIX.fullmatch(name):
            names[-1] += f" {name}"
        elif any(map(str.isalpha, name)):
            names.append(name)
    return tuple(names)


def _split_brackets(line: str) -> tuple[str, list[str]]:
    """The text outside brackets, and the content of each outermost pair."""
    outside: list[str] = []
    remarks: list[list[str]] = []
    depth = 0
    for piece in _BRACKET.split(line):
        if piece == ")":
            depth = max(depth - 1, 0)
        if depth:
            remarks[-1].append(piece)
        elif piece == "(":
            remarks.append([])
        else:
            outside.append(" " if piece == ")" else piece)
        if piece == "(":
            depth += 1
    return "".join(outside), ["".join(remark) for remark in remarks]
