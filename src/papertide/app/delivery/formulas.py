"""Formulas in plain characters, since neither mail programs nor chat can set them."""

import re
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from papertide.core.text import FORMULA
from papertide.reports.render.mathml import with_math

_LOWERED = dict(zip("0123456789+−=().", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎.", strict=True))
_RAISED = dict(zip("0123456789+−=()′″*∗∘", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾′″**°", strict=True))
_ACCENTS = {"¯": "\u0304", "―": "\u0304", "~": "\u0303", "^": "\u0302", "˙": "\u0307"}
_IN_A_ROW = ("math", "mrow", "mstyle", "mi", "mn", "mo", "mtext")


def spelled_out(text: str) -> str:
    """A formula that needs more than a line, or an unknown command, stays as it was written."""
    return FORMULA.sub(_formula, text)


def _formula(found: re.Match[str]) -> str:
    try:
        text = _line(fromstring(with_math(found[0])))
    except (ParseError, ValueError):
        return found[0]
    return found[0] if "\\" in text else text


def _line(element: Element) -> str:
    match element.tag, list(map(_line, element)):
        case "msub", [base, low]:
            return base + _script(low, _LOWERED, "_")
        case "msup", [base, high]:
            return base + _script(high, _RAISED, "^")
        case "msubsup", [base, low, high]:
            return base + _script(low, _LOWERED, "_") + _script(high, _RAISED, "^")
        case "mover", [base, accent] if len(base) == 1 and accent in _ACCENTS:
            return base + _ACCENTS[accent]
        case "mfrac", [above, below] if element.get("linethickness") is None:
            return f"{_grouped(above)}/{_grouped(below)}"
        case "msqrt", [radicand]:
            return f"√{_grouped(radicand)}"
        case "mspace", _:
            return " "
        case tag, parts if tag in _IN_A_ROW:
            return (element.text or "") + "".join(parts)
    raise ValueError(element.tag)


def _script(text: str, small: dict[str, str], sign: str) -> str:
    if small.keys() >= set(text):
        return "".join(small[each] for each in text)
    return sign + (text if text.isalnum() else _grouped(text))


def _grouped(text: str) -> str:
    return text if len(text) == 1 or text.isdecimal() else f"({text})"
