"""Text with `$...$` in it, as HTML in which a paper can set mathematics and nothing else."""

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from papertide.core.text import FORMULA

LONGEST_FORMULA = 5_000

_ELEMENTS = frozenset(
    """
    math menclose mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub msubsup
    msup mtable mtd mtext mtr munder munderover
    """.split()  # noqa: SIM905
)
_ATTRIBUTES = frozenset(
    "accent columnalign displaystyle fence form linethickness mathvariant stretchy".split()  # noqa: SIM905
)
_ALIGNED = re.compile(r"(\\(?:begin|end))\{(?:aligned|gathered|eqnarray)\*?\}")
_LAYOUT = re.compile(r"\\(?:nonumber|notag|ensuremath|xspace|protect|allowbreak)(?![A-Za-z])")


def with_math(text: str) -> Markup:
    pieces, reached = [], 0
    for formula in FORMULA.finditer(text):
        pieces += [escape(text[reached : formula.start()]), _formula(formula[0])]
        reached = formula.end()
    return Markup().join([*pieces, escape(text[reached:])])


@lru_cache(maxsize=5_000)
def _formula(source: str) -> Markup:
    """What cannot be set is shown as it was written."""
    if len(source) > LONGEST_FORMULA:
        return escape(source)
    latex = _ALIGNED.sub(r"\1{split}", _LAYOUT.sub("", source[1:-1]))
    try:
        return _written(convert_to_element(latex))
    except Exception:  # The converter's errors share no narrower base.
        return escape(source)


def _written(element: Element) -> Markup:
    """The converter's own output escapes no text, and passes on links and styles."""
    tag = element.tag if element.tag in _ELEMENTS else "mrow"
    attributes = Markup().join(
        Markup(' {}="{}"').format(name, value)
        for name, value in element.items()
        if name in _ATTRIBUTES or (tag, name) == ("mspace", "width")
    )
    text = "" if (tag, element.text) == ("mi", "&") else html.unescape(element.text or "")
    inside = Markup().join([text, *map(_written, element)])
    return Markup("<{0}{1}>{2}</{0}>").format(tag, attributes, inside)
