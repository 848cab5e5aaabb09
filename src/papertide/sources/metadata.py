"""A paper's ids, abstract and TeX, from the many spellings of sources into one."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from papertide.core.formats import JsonNumber, json_text
from papertide.core.records.paper import arxiv_id, doi, title_id
from papertide.core.text import tidy, title_key, words

# Ids

_FEWEST_TELLING_WORDS = 4
_FLOAT_ID = re.compile(r"(\d{3,4})[.,](\d{1,5})")
_FIVE_DIGITS_FROM = 1501
_PAGE_ENDINGS = ("/full", "/abstract", "/pdf", "/meta", ".pdf", ".full", ".abstract")
# An id with nothing around it but labels, as in "Preprint at arXiv:2501.00010 [cs.RO]".
_ONLY_AN_ID = re.compile(
    r"(?:[\W_]*+(?:arxiv|doi|e-?print|preprint|available|online|retrieved|url|id|at|from|tex)\b)*+"
    r"[\s:.(<]*+\S++(?:\s*+\[[^\]]*+\])*+(?:[\s,]*+\(?\d{4}\)?)?[\s.,;]*+(?:$|[A-Z][\w ]{1,20}: )",
    re.IGNORECASE,
)
_FIELD_LINE = re.compile(r"\s*[\w. -]{1,30}: ?\S")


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


def stated_ids(note: str) -> list[str]:
    """The lines of a note that give an id and say nothing else. Others may cite another paper."""
    stated = []
    for line in filter(str.strip, note.splitlines()):
        if match := _ONLY_AN_ID.match(line.strip()):
            stated.append(match[0])
        elif not _FIELD_LINE.match(line):
            break  # Prose, which may go on in the next line.
    return stated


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


# Abstracts

_NO_ABSTRACT = re.compile(r"na|none|null|(?:abstract)?(?:not|un)available|noabstract\w{0,30}")
_RIGHTS = re.compile(
    r"^(?:Copyright )?(?:©|\([Cc]\) \d).{0,150}$|Copyright of .{1,200}? is the property of .*"
)


def abstract_of(paragraphs: Iterable[str], title: str) -> str:
    """The paragraphs as one text, without the title, a notice of rights, or "N/A"."""
    repeated = title_key(title)
    kept = (_RIGHTS.sub("", part).strip() for part in paragraphs if title_key(part) != repeated)
    text = " ".join(dict.fromkeys(filter(None, kept)))
    return "" if _NO_ABSTRACT.fullmatch(title_key(text[:100])) else text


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
    } | {"textasciicircum": "^", "textbraceleft": "{", "textbraceright": "}"}


@lru_cache(maxsize=4096)
def _accented(accent: str, letter: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text

    return str(LatexNodes2Text().latex_to_text(f"\\{accent}{{{letter}}}")) or letter
