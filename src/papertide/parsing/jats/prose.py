"""The text of a JATS element as one line, with its formulas and the places of its mentions."""

import re
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from papertide.core.records.document import Equation, Mention, MentionKind
from papertide.core.text import tidy

FLOATS = frozenset(
    {"fig", "fig-group", "table-wrap", "table-wrap-group", "boxed-text", "fn", "code", "preformat"}
)
"""They may stand inside a paragraph, and are no part of its text."""
_UNREAD = FLOATS | {"supplementary-material", "media", "object-id", "alt-text", "institution-id"}
_BLOCKS = {"p", "title", "label", "list-item", "term", "def", "break", "sec", "disp-quote"}
_KINDS: dict[str, MentionKind] = {
    "bibr": "citation",
    "fig": "figure",
    "table": "table",
    "sec": "section",
    "app": "section",
    "disp-formula": "equation",
}
_MARKS = ("fn", "table-fn", "aff", "corresp", "author-notes")
_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_WRAPPED_TEX = re.compile(r".*\\begin\{document\}|\\end\{document\}.*", re.DOTALL)
_DELIMITERS = re.compile(r"^(?:\$+|\\[\[(])|(?:\$+|\\[\])])$")
_TEX_OF = {
    ("msub", 2): "{{{}}}_{{{}}}",
    ("munder", 2): "{{{}}}_{{{}}}",
    ("msup", 2): "{{{}}}^{{{}}}",
    ("mover", 2): r"\overset{{{1}}}{{{0}}}",
    ("msubsup", 3): "{{{}}}_{{{}}}^{{{}}}",
    ("munderover", 3): "{{{}}}_{{{}}}^{{{}}}",
    ("mfrac", 2): r"\frac{{{}}}{{{}}}",
    ("mroot", 2): r"\sqrt[{1}]{{{0}}}",
}
"""By the tag of an element of MathML, and the number of its children."""


@dataclass
class JatsProse:
    """Its mentions have keys, and no targets yet."""

    text: str = ""
    mentions: list[Mention] = field(default_factory=list)
    equations: list[Equation] = field(default_factory=list)
    floats: list[Element] = field(default_factory=list)

    def add_content(self, element: Element) -> None:
        self._add_text((element.text or "").replace("$", r"\$"))
        for child in element:
            self._add(child)
            self._add_text((child.tail or "").replace("$", r"\$"))

    def _add(self, element: Element) -> None:
        tag = element.tag
        if tag in _UNREAD or element.get("ref-type") in _MARKS:
            self.floats += [element] if tag in FLOATS else []
        elif tag in ("inline-formula", "disp-formula", "math", "tex-math"):
            self._add_formula(element)
        elif _is_raised_citation(element):
            # "shown.12" would read as a number, and hide the end of its sentence.
            stop = self.text[-1:] if self.text.endswith((".", ",", ";")) else ""
            self.text = self.text.removesuffix(stop)
            self._add_text(" [")
            (self._add_link if tag == "xref" else self.add_content)(element)
            self._add_text(f"]{stop}")
        elif tag == "xref":
            self._add_link(element)
        elif tag == "sup":
            self._add_text(_raised(plain(element)))
        else:
            gap = " " if tag in _BLOCKS else ""
            self._add_text(gap)
            self.add_content(element)
            self._add_text(gap)

    def _add_text(self, text: str) -> None:
        before = " " if text[:1].isspace() and self.text[-1:].strip() else ""
        line = tidy(text)
        self.text += before + line + (" " if line and text[-1].isspace() else "")

    def _add_link(self, link: Element) -> None:
        start, kind = len(self.text), link.get("ref-type", "")
        self._add_text(tidy("".join(link.itertext())) or ("[?]" if kind == "bibr" else ""))
        if len(self.text) > start:
            self.mentions += (
                Mention(_KINDS.get(kind, "other"), key, start, len(self.text))
                for key in link.get("rid", "").split()
            )

    def _add_formula(self, element: Element) -> None:
        source, markup = next(element.iter("tex-math"), None), next(element.iter("math"), None)
        if source is not None:
            shown = _formula(_DELIMITERS.sub("", _WRAPPED_TEX.sub("", source.text or "").strip()))
        elif markup is not None:
            shown = _formula(_tex(markup))
        else:
            shown = plain(element, without="label")
        is_displayed = element.tag == "disp-formula"
        self._add_text(" " * is_displayed)
        start = len(self.text)
        self._add_text(shown)
        if is_displayed and shown.startswith("$"):
            number = plain(element.find("label")).strip("()")
            self.equations.append(Equation(start, len(self.text), (number,) if number else ()))
        self._add_text(" " * is_displayed)


def prose_of(element: Element | None) -> JatsProse:
    prose = JatsProse()
    if element is not None:
        prose.add_content(element)
    prose.text = prose.text.rstrip()
    return prose


def plain(element: Element | None, without: str = "") -> str:
    """Its text alone. The children with the tag `without` are left out."""
    if element is not None and without:
        kept = Element(element.tag)
        kept.text = element.text
        kept.extend(_emptied(child) if child.tag == without else child for child in element)
        element = kept
    return prose_of(element).text


def _emptied(element: Element) -> Element:
    gap = Element("break")
    gap.tail = element.tail
    return gap


def _is_raised_citation(element: Element) -> bool:
    if element.tag == "sup":
        return element.find("xref[@ref-type='bibr']") is not None
    is_citation = element.get("ref-type") == "bibr" and not (element.text or "").strip()
    return is_citation and element.find("sup") is not None


def _raised(text: str) -> str:
    """So that 10 to the 5th does not become 105."""
    if re.fullmatch(r"[\d+−–-]+", text):
        return text.translate(_RAISED)
    return f"^{text}" if re.match(r"[\d−–-]", text) else text


def _formula(tex: str) -> str:
    return f"${tidy(tex)}$" if tex.strip() else ""


def _tex(node: Element) -> str:
    """MathML as LaTeX. What has no counterpart here is set side by side."""
    if node.tag.startswith("annotation"):
        return ""
    parts = list(map(_tex, node))
    if form := _TEX_OF.get((node.tag, len(parts))):
        return form.format(*parts)
    if node.tag == "msqrt":
        return rf"\sqrt{{{' '.join(parts)}}}"
    if node.tag == "mfenced":
        return _escaped(node.get("open", "(")) + ", ".join(parts) + _escaped(node.get("close", ")"))
    own = _escaped(node.text or "")
    is_word = node.tag == "mtext" or (node.tag == "mi" and len(own) > 1)
    return rf"\text{{{own}}}" if is_word and own else " ".join(filter(None, [own, *parts]))


def _escaped(text: str) -> str:
    return re.sub(r"[{}$%#&_]", r"\\\g<0>", tidy(text).replace("\\", "∖"))
