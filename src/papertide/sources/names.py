"""Authors' names, from the many spellings of sources into "Given Family"."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from papertide.core.text import fold, tidy
from papertide.sources.metadata import from_loose_tex

_SEPARATOR = re.compile(r"[,;:]|\s(?:and|&)\s|\s(?=(?:for|on behalf of) the\s)")
_SUFFIX = re.compile(r"(?:Jr|Sr|II|III|IV)\.?")
_LETTERS = r"(?:[A-ZÀ-ÞĀ-ŽА-Я]\.?[ -]{0,2}){1,4}"
_INITIALS = re.compile(_LETTERS)
_FAMILY_AND_INITIALS = re.compile(
    rf"(?P<family>(?:St\. )?[^.,]{{2,}}?) (?P<initials>{_LETTERS})"
    r"(?:(?<= )(?P<suffix>Jr|Sr|2nd|3rd|\dth)\.?)?"
)
_SYLLABLE = re.compile(r"[^aeiou]{1,2}[aeiou]+(?:ng?|m|rk)?")
_GROUP = re.compile(
    r"(?i:\b(?:collaborations?|consortium|team|group|committee|council|society|association|network"
    r"|institute|university|organi[sz]ation|investigators|inc|ltd)\b)|\w (?:of|for|and|&) \w"
)
_PARTICLES = {"van", "von", "de", "der", "den", "da", "di", "del", "dos", "la", "le", "et", "al."}
_AUTHOR_NUMBER = re.compile(r"\([\d-]{5,20}X?\)")
_LEAD_IN = re.compile(
    r"^(?:\d\d? )?(?:and )?(?:(?:for|on behalf of) )?(?:[Tt]he (?=.*ollaboration))?"
)
_AND_OTHERS = re.compile(r"(?:^|\s)(?:et\.? al\.?|others)$", re.IGNORECASE)
_NEEDS_WORK = re.compile(r"[\\(),;:\d]|\b(?:and|[Tt]he|al|Jr|Sr|II|III|IV)\b")
_FOOTNOTE_MARKS = re.compile(r"(?:[\d\s,&*]|and)*")
_NUMBERED = re.compile(r"\(\d+\)|(?:^|;)\s*\d+\s")
_BRACKET = re.compile(r"([()])")


class Authorship(NamedTuple):
    authors: tuple[str, ...]
    institutions: tuple[str, ...] = ()


def read_byline(line: str) -> Authorship:
    """arXiv's form: "A. One (MIT), B. Two (1) and C. Three ((1) CERN, Geneva)"."""
    outside, remarks = _split_brackets(from_loose_tex(line))
    groups = [remark for remark in remarks if "collaboration" in remark.lower()]
    places = (
        place.strip(" ,;.").removesuffix(" and").rstrip(",")
        for remark in remarks
        if remark not in groups and not _FOOTNOTE_MARKS.fullmatch(remark)
        for place in _NUMBERED.split(remark)
    )
    return Authorship(
        _clean_names([*_SEPARATOR.split(outside), *groups]),
        tuple(dict.fromkeys(filter(None, places))),
    )


def read_name_list(names: Sequence[str]) -> Authorship:
    """Read a byline that someone has split already, perhaps at every comma."""
    if not _NEEDS_WORK.search("|".join(names)):
        return Authorship(tuple(filter(None, map(tidy, names))))
    inverted = all("," in name.strip(", ") and "(" not in name for name in names)
    return read_byline(", ".join(map(_given_first, names) if inverted else names))


def catalogue_names(names: Iterable[str]) -> tuple[str, ...]:
    """One name each, as catalogues write them: "Curie, Marie", "Curie M" or "Marie Curie"."""
    written = [tidy(_AND_OTHERS.sub("", _AUTHOR_NUMBER.sub("", name))) for name in names]
    written = list(filter(None, written))
    return _clean_names(written if _has_capital_families(written) else map(_given_first, written))


def listed_names(line: str) -> tuple[str, ...]:
    """A list that parts people by semicolons or bars. PubMed parts only teams so."""
    names: list[str] = []
    for piece in re.split(r"[;；|]", line):
        parts = _parts(piece)
        names += parts if all(map(_FAMILY_AND_INITIALS.fullmatch, parts)) else [piece]
    return catalogue_names(names)


def split_names(line: str) -> tuple[str, ...]:
    """A publisher's list, in which a comma may part two people or the halves of one name."""
    if re.search(r"[;；|]", line):
        return listed_names(line)
    line = _split_brackets(line)[0]
    pieces = re.split(r"\s(?:and|&)\s", line)
    if len(pieces) > 1 and all(len(_parts(piece)) == 2 for piece in pieces):
        if not all(" " in part for piece in pieces for part in _parts(piece)):
            return catalogue_names(pieces)
    elif is_group(line) and "," not in line and not any(map(_is_person, pieces)):
        return catalogue_names([line])
    return catalogue_names(name for piece in pieces for name in _rejoined(_parts(piece)))


def full_name(given: str, family: str, suffix: str = "") -> str:
    """From parts that are known. "JS" becomes "J. S.", unless the whole name is in capitals."""
    if given[1:] and given.isalpha() and _are_initials(given) and not family.isupper():
        given = _dotted(given)
    return tidy(f"{given} {family} {suffix}")


def is_byline(text: str, most_words: int = 5) -> bool:
    """Whether it may be a list of people: short runs of capitalised words."""
    people = [part.split() for part in re.split(r"[,;；&]|\band\b", text) if part.strip()]
    return bool(people) and all(
        len(parts) <= most_words and all(map(_may_be_in_a_name, parts)) for parts in people
    )


def _may_be_in_a_name(word: str) -> bool:
    if word.lower() == word.upper():  # A script without capitals, whose names are short.
        return len(word) <= 10 and word.replace("·", "").isalpha()
    return not word.islower() or word in _PARTICLES


def is_group(name: str) -> bool:
    """Whether it is a team's or an institution's, which has no family name."""
    return bool(_GROUP.search(name))


def _is_person(name: str) -> bool:
    return len(name.split()) > 1 and not is_group(name)


def _parts(text: str) -> list[str]:
    return [part for part in map(tidy, _SEPARATOR.split(_AND_OTHERS.sub("", text))) if part]


def _rejoined(parts: Sequence[str]) -> list[str]:
    """Names that were cut at every comma, with their halves together again."""
    pairs = list(zip(parts[::2], parts[1::2], strict=False))
    if not len(parts) % 2 and all(_are_halves(*pair) for pair in pairs):
        return [", ".join(pair) for pair in pairs]
    names: list[str] = []
    for part in parts:
        if names and (_are_initials(part) or _SUFFIX.fullmatch(part)):
            names[-1] += f", {part}"
        else:
            names.append(part)
    return names


def _are_halves(family: str, given: str) -> bool:
    """A whole name has two words, except in scripts without capitals or spaces."""
    return family.lower() != family.upper() and not (" " in family and " " in given)


def _are_initials(text: str) -> bool:
    return text.isupper() and bool(_INITIALS.fullmatch(text))


def _has_capital_families(names: Sequence[str]) -> bool:
    """Whether the list is as "Jun LI, Na WU", and not as "Lind EA, Roy D"."""
    endings = [name.rpartition(" ")[2] for name in names if "," not in name]
    are_words = all(
        end.isupper() and (end[4:] or _SYLLABLE.fullmatch(fold(end))) for end in endings
    )
    return len(endings) == len(names) and len("".join(endings)) > 3 and are_words


def _given_first(name: str) -> str:
    parts = [part for part in map(tidy, name.split(",")) if any(map(str.isalpha, part))]
    if not parts or is_group(name):
        return ", ".join(parts)
    family, *rest = parts
    suffix = " ".join(part for part in rest if _SUFFIX.fullmatch(part))
    given = " ".join(part for part in rest if not _SUFFIX.fullmatch(part))
    short = None if given else _FAMILY_AND_INITIALS.fullmatch(family)
    if short and _are_initials(initials := short["initials"].strip()):
        is_plain = not (short["family"].isupper() or _SUFFIX.fullmatch(initials))
        if is_plain or "." in initials:
            return full_name(_dotted(initials), short["family"], short["suffix"] or suffix)
    return full_name(given, family, suffix)


def _dotted(initials: str) -> str:
    if re.fullmatch(r"(?:\w\.[ -]*)+", initials):
        return initials
    return " ".join(re.findall(r"\w(?:-\w)*", initials)).replace("-", ".-").replace(" ", ". ") + "."


def _clean_names(parts: Iterable[str]) -> tuple[str, ...]:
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
