"""A paper's ids, author names and TeX, from the many spellings of sources into one."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from papertide.core.formats import JsonNumber, json_text
from papertide.core.records.paper import arxiv_id, doi, title_id
from papertide.core.text import tidy, words

# Ids

_FEWEST_TELLING_WORDS = 4
_FLOAT_ID = re.compile(r"(\d{3,4})[.,](\d{1,5})")
_FIVE_DIGITS_FROM = 1501
_PAGE_ENDINGS = ("/full", "/abstract", "/pdf", "/meta", ".pdf", ".full", ".abstract")


class PublicIds(NamedTuple):
    arxiv: str
    doi: str
    """The publisher's: arXiv's own DOI only repeats the arXiv id."""

    @property
    def url(self) -> str:
        if self.arxiv:
            return f"https://arxiv.org/abs/{self.arxiv}"
        return self.doi and f"https://doi.org/{self.doi}"

    def paper_id(self, title: str, context: str = "") -> str:
        """`context` tells apart papers with one title, such as "Editorial"."""
        return self.arxiv or self.doi or title_id(f"{title} {context}")


def public_ids(clues: Iterable[str]) -> PublicIds:
    """The first arXiv id and the first DOI in some fields or links."""
    found_arxiv = found_doi = ""
    for clue in clues:
        if preprint := arxiv_id(clue):
            found_arxiv = found_arxiv or preprint
        elif not found_doi and (found_doi := doi(clue) or ""):
            for ending in _PAGE_ENDINGS:  # Of a publisher's page whose address holds the DOI.
                found_doi = found_doi.removesuffix(ending)
    return PublicIds(found_arxiv, found_doi)


def with_lost_zeros(text: str) -> str:
    """An arXiv id that was taken for a number, as 704.001 was 0704.0010. Other text stays."""
    if parts := _FLOAT_ID.fullmatch(text):
        digits = 5 if int(parts[1]) >= _FIVE_DIGITS_FROM else 4
        return arxiv_id(f"{parts[1]:0>4}.{parts[2]:0<{digits}}") or text
    return text


def written_id(value: object) -> str:
    """An id in JSON, where it may be a number."""
    text = json_text(value)
    return with_lost_zeros(text) if isinstance(value, JsonNumber) else text


def is_generic(title: str) -> bool:
    """Whether unrelated papers are likely to share the title."""
    return len(words(title)) < _FEWEST_TELLING_WORDS


# Author names, made "Given Family"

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
    return _clean_names(map(_given_first, names))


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


def _given_first(name: str) -> str:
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


# TeX in titles and names, made Unicode. Mathematics stays as it is.

# pylatexenc sees one macro at a time: on whole titles it is too slow for a snapshot of arXiv,
# reads "50%" as a comment and drops the arguments of macros that it does not know.
_TEX_TOKEN = re.compile(
    r"""(?P<math>\$[^$]+\$)
    | \\\((?P<inline>[^$]{1,300}?)\\\)
    | \\(?P<accent>['`^"~=.]|[uvHcdbkr](?![a-zA-Z]))\s*
      (?:\{\s*\\?(?P<braced>[^\W\d_])\s*\}|\\(?P<dotless>[ij])\b\ ?|(?P<letter>[^\W\d_]))
    | \\(?P<macro>[a-zA-Z]+)(?:(?P<before_argument>)(?=\{[^}])|(?P<space>\ ?))
    | \\(?P<escaped>.)
    | [{}~]""",
    re.VERBOSE | re.DOTALL,
)
_FORMATTING = re.compile(
    r"em|bf|it|rm|sc|sf|sl|tt|cal|\w+(?:shape|series|family)|relax|protect|ensuremath|[hv]?phantom"
)
_WITH_PLAIN_FORM = re.compile(r"\\texorpdfstring(\{(?:[^{}]|\{[^{}]*\})*\})\{[^{}]*\}")
_FIRST_GREEK = "\u0370"


def from_tex(text: str) -> str:
    """Text that is known to be TeX, as a BibTeX field is."""
    text = _WITH_PLAIN_FORM.sub(r"\1", text)
    return tidy(unicodedata.normalize("NFC", _TEX_TOKEN.sub(_replacement, text)))


def from_loose_tex(text: str) -> str:
    """Text that may hold TeX. Without a macro, its braces and tildes mean themselves."""
    return from_tex(text) if "\\" in text else tidy(text)


def _replacement(token: re.Match[str]) -> str:
    if token["math"]:
        return token["math"]
    if token["inline"]:
        return f"${token['inline']}$"
    if token["accent"]:
        letter = token["braced"] or token["dotless"] or token["letter"]
        return _accented(token["accent"], letter)
    if token["macro"]:
        return _macro(token)
    if token["escaped"]:
        return " " if token["escaped"] in "\\,;:" else token["escaped"].strip("-/!@")
    return " " if token[0] == "~" else ""


def _macro(token: re.Match[str]) -> str:
    name = token["macro"]
    symbol = _symbols().get(name, "")
    if symbol.isalpha() and len(name) <= 2 and symbol < _FIRST_GREEK:
        return symbol  # A letter inside a word, as in "Bj\o rn": the space only ends the macro.
    if not symbol and (token["before_argument"] is not None or _FORMATTING.fullmatch(name)):
        return ""
    return (symbol or name) + (token["space"] or "")


@cache
def _symbols() -> dict[str, str]:
    """The macros that stand for fixed text."""
    from pylatexenc.latex2text import get_default_latex_context_db

    return {
        spec.macroname: spec.simplify_repl
        for spec in get_default_latex_context_db().iter_macro_specs()
        if isinstance(spec.simplify_repl, str) and "%" not in spec.simplify_repl
    }


@lru_cache(maxsize=4096)
def _accented(accent: str, letter: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    return str(LatexNodes2Text().latex_to_text(f"\\{accent}{{{letter}}}")) or letter
