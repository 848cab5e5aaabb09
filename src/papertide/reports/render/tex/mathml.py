"""A formula as a tree of MathML. What the converter refuses is mended, and marked as inexact."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, SubElement

from defusedxml.ElementTree import fromstring
from math_core import LatexError

from papertide.core.text import tidy
from papertide.parsing.latex.prose import DIAGRAM
from papertide.parsing.latex.syntax import COMMAND, deepest_nesting
from papertide.reports.render.tex.dialects import CONVERTER, LONGEST_FORMULA, in_core_latex

_DEEPEST = 50
# The converter may recurse for each command, and a native stack that overflows ends the process.
_MOST_COMMANDS = 1_000
_MOST_REPAIRS = 30
_FAULT = re.compile(r"(\d+): (.*)", re.DOTALL)
_MISSING = re.compile(r'Expected closing token "(.*?)"')
_SIZING = re.compile(r"\\(?:left|right|middle)(?![a-zA-Z])\s*\.?")
_EDGE = re.compile(r"\\(?:begin|end)\{[^{}]*\}|(?<!\\)&")
_TOKEN = re.compile(rf"{_EDGE.pattern}|{COMMAND.pattern}|.", re.DOTALL)


class Typeset(NamedTuple):
    tree: Element
    """It is shared between callers, so they must not change it."""
    is_exact: bool
    """False if a part was left out, or a command that nothing defines is shown by its name."""


@lru_cache(maxsize=5_000)
def typeset(formula: str, display: bool = False) -> Typeset:
    formula = tidy(formula)
    if len(formula) <= LONGEST_FORMULA and deepest_nesting(formula) <= _DEEPEST:
        with suppress(RecursionError, OverflowError, ParseError):
            if found := _converted(in_core_latex(formula), display):
                return found
    tree = Element("math")
    SubElement(tree, "mtext").text = tidy(re.sub(r"[\\{}]", " ", formula))
    return Typeset(tree, is_exact=False)


def _converted(latex: str, display: bool) -> Typeset | None:
    if sum(map(str.isalpha, COMMAND.findall(latex))) > _MOST_COMMANDS:
        return None
    for repairs in range(_MOST_REPAIRS):
        try:
            mathml = CONVERTER.convert_with_local_state(latex, displaystyle=display)
        except LatexError as error:
            latex = _mended(latex, str(error))
        else:
            tree = fromstring(mathml.replace("&ApplyFunction;", "\u2061"))
            if _depth(tree) > _DEEPEST:
                return None
            return Typeset(tree, is_exact=not repairs and DIAGRAM not in latex)
    return None


def _depth(element: Element) -> int:
    return 1 + max(map(_depth, element), default=0)


def _mended(latex: str, error: str) -> str:
    """Without the token that the error points at, or with an unknown command as a word."""
    fault = _FAULT.match(error)
    token = fault and _TOKEN.match(latex, min(int(fault[1]), len(latex) - 1))
    if not (fault and token):
        return latex
    if fault[2].startswith("Unknown command") and (token[1] or "").isalpha():
        word = rf"{{\operatorname{{{token[1]}}}}}"
        return COMMAND.sub(lambda use: word if use[0] == token[0] else use[0], latex)
    if re.search(r"\\(?:left|right|middle)", fault[2]):
        return _SIZING.sub(" ", latex)
    if missing := _MISSING.match(fault[2]):
        return latex + "}" if missing[1] == "}" else _EDGE.sub(" ", latex)
    instead = f"{{}}{token[0]}" if fault[2].startswith("Duplicate sub") else " "
    return latex[: token.start()] + instead + latex[token.end() :]
