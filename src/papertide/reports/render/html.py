"""A paper's text and its report as HTML."""

import html
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from jinja2 import Environment, PackageLoader
from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from papertide.core.records.report import Report
from papertide.core.text import FORMULA
from papertide.reports.render import byline, outline, verdict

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


class Highlight(NamedTuple):
    start: int
    end: int
    anchors: tuple[str, ...] = ()


def span_of(text: str, quote: str, *anchors: str) -> Highlight:
    """A quote that is not found word for word stands for the whole text."""
    at = text.find(quote)
    return Highlight(at, at + len(quote), anchors) if at >= 0 else Highlight(0, len(text), anchors)


def marked(text: str, spans: Iterable[Highlight]) -> Markup:
    pieces, reached = [], 0
    for start, end, anchors in _joined(text, spans):
        targets = Markup().join(Markup('<span id="{}"></span>').format(each) for each in anchors)
        pieces += [with_math(text[reached:start])]
        pieces += [Markup("<mark>{}{}</mark>").format(targets, with_math(text[start:end]))]
        reached = end
    return Markup().join([*pieces, with_math(text[reached:])])


def _joined(text: str, spans: Iterable[Highlight]) -> Iterator[Highlight]:
    """In order, widened so that they cut no formula, and merged where they overlap."""
    formulas = [each.span() for each in FORMULA.finditer(text)]

    def widened(span: Highlight) -> Highlight:
        start = next((a for a, b in formulas if a < span.start < b), span.start)
        return Highlight(
            start, next((b for a, b in formulas if a < span.end < b), span.end), span.anchors
        )

    last = None
    for span in sorted(map(widened, spans)):
        if last and span.start < last.end:
            last = Highlight(last.start, max(last.end, span.end), last.anchors + span.anchors)
            continue
        if last:
            yield last
        last = span
    if last:
        yield last


def to_html(report: Report) -> str:
    templates = Environment(
        loader=PackageLoader(__package__ or ""), autoescape=True, trim_blocks=True
    )
    templates.filters["math"] = with_math
    evidence = report.evidence()
    texts: dict[int | None, str] = {None: report.abstract}
    texts.update(report.passages.items())
    passages = [
        (quoted[0], marked(text, [span_of(text, each.quote) for each in quoted]))
        for place, text in texts.items()
        if (quoted := [each for each in evidence if each.paragraph == place])
    ]
    return templates.get_template("report.html").render(
        paper=report.paper,
        byline=byline(report),
        verdict=verdict(report),
        outline=outline(report),
        passages=passages,
    )
