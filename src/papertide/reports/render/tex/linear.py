"""Mathematics on one line of plain characters, for terminals, mail and chat."""

import re
import unicodedata
from xml.etree.ElementTree import Element

from papertide.reports.render.tex.finding import words_and_formulas
from papertide.reports.render.tex.mathml import typeset

# Few fonts have more of these than the digits and the commonest indices.
_LOWERED = dict(zip("0123456789+−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎", strict=True))
_RAISED = dict(zip("0123456789+−=()′″‴*∗∘†n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾′″‴**°†ⁿ", strict=True))
_ACCENTS = {
    **dict.fromkeys("¯‾\u0304\u0305\u0332", "\u0304"),
    **dict.fromkeys("~˜\u0303", "\u0303"),
    **dict.fromkeys("^ˆ\u0302", "\u0302"),
    **dict.fromkeys("˙\u0307", "\u0307"),
    **dict.fromkeys("¨\u0308", "\u0308"),
    **dict.fromkeys("ˇ\u030c", "\u030c"),
    **dict.fromkeys("→\u20d7", "\u20d7"),
    **dict.fromkeys("⏞⏟", ""),
}
_INVISIBLE = re.compile("[\u2061-\u2064\ufe00\ufe01\u200b]")
_STYLED = re.compile("MATHEMATICAL (?:BOLD|ITALIC|SANS|MONO)")
_ONE_TERM = re.compile(r"[\d.]+|[^\W\d_]+|.[\u0300-\u036f\u20d7₀-₎⁰-ⁿ¹²³′]*|\([^()]*\)")
_OPEN_END = re.compile(r"[_^√/][^\s()]+$")
_LONGEST_INDEX = 40


def in_plain_characters(text: str) -> str:
    return "".join(
        piece if isinstance(piece, str) else " ".join(_line(typeset(piece.latex).tree).split())
        for piece in words_and_formulas(text)
    )


def _line(element: Element, is_small: bool = False) -> str:
    """What is small, such as an index, has no spaces around its signs."""
    tag = element.tag
    if tag in ("mphantom", "mprescripts"):
        return ""
    if tag == "mspace":
        return " " if element.get("width", "-")[0] != "-" else ""
    if not len(element):
        return _token(element, is_small)
    has_scripts = tag.startswith(("msub", "msup", "munder", "mover", "mmulti"))
    parts = [
        _line(child, is_small or (has_scripts and place > 0)) for place, child in enumerate(element)
    ]
    return _scripted(element, *parts) if has_scripts else _laid_out(element, parts)


def _token(element: Element, is_small: bool) -> str:
    text = "".join(map(_unstyled, element.text or ""))
    if element.tag != "mo" or is_small:
        return _INVISIBLE.sub("", text)
    is_spaced = len(text) == 1 and unicodedata.category(text) == "Sm" and text not in "|⋅"
    before, after = (
        " " if (space := element.get(side)) != "0" and (space or is_spaced) else ""
        for side in ("lspace", "rspace")
    )
    return before + _INVISIBLE.sub("", text) + (" " if text in (",", ";") else after)


def _unstyled(letter: str) -> str:
    """Few terminals have bold and italic letters as characters of their own."""
    is_styled = _STYLED.match(unicodedata.name(letter, ""))
    return unicodedata.normalize("NFKC", letter) if is_styled else letter


def _laid_out(element: Element, parts: list[str]) -> str:
    match element.tag, parts:
        case "mfrac", [above, below] if element.get("linethickness") == "0":
            return f"{above}; {below}"
        case "mfrac", [above, below]:
            return f"{_grouped(above)}/{_grouped(below)}"
        case "msqrt", _:
            return f"√{_grouped(''.join(parts))}"
        case "mroot", [radicand, degree]:
            return f"{_grouped(radicand)}^(1/{degree})"
        case "mtable", _:
            return "; ".join(row.strip().rstrip(",;") for row in parts if row.strip())
        case "mtr", _:
            return " ".join(parts)
    line, is_open = "", False
    for child, part in zip(element, parts, strict=True):
        # A space keeps a fraction or an index apart from its neighbours. A typed / or _ is neither.
        if (is_open and part[:1].isalnum()) or (child.tag == "mfrac" and line[-1:].isalnum()):
            line += " "
        if part:
            line += part
            is_open = bool(len(child) and _OPEN_END.search(part[-_LONGEST_INDEX:]))
    return line


def _scripted(element: Element, base: str, *scripts: str) -> str:
    if element.tag in ("mover", "munder") and scripts[0] in _ACCENTS:
        accent = _ACCENTS[scripts[0]] if element.tag == "mover" else ""
        return "".join(letter + accent * letter.isalnum() for letter in base)
    low, high = ("", *scripts) if element.tag in ("msup", "mover") else (*scripts, "")[:2]
    tail = base[len(base.rstrip()) :]
    return base.rstrip() + _script(low, _LOWERED, "_") + _script(high, _RAISED, "^") + tail


def _script(text: str, small: dict[str, str], sign: str) -> str:
    # Authors make an index smaller by giving it to an empty one, as in c_{_{EHZ}}.
    text = text.strip().removeprefix(sign)
    if small.keys() >= set(text):
        return "".join(small[character] for character in text)
    return sign + (text if text.isalnum() else _grouped(text))


def _grouped(text: str) -> str:
    text = text.strip()
    return text if _ONE_TERM.fullmatch(text) else f"({text})"
