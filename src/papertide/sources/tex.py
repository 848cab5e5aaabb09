"""TeX in titles and names, made Unicode. Mathematics stays as it is."""

import re
import unicodedata
from functools import cache, lru_cache

from papertide.core.text import tidy

# pylatexenc sees one macro at a time: on whole titles it is too slow for a snapshot of arXiv,
# reads "50%" as a comment and drops the arguments of macros that it does not know.
_TOKEN = re.compile(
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
    return tidy(unicodedata.normalize("NFC", _TOKEN.sub(_replacement, text)))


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
