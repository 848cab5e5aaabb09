"""HTML: a whole report, and a paper's text with its mathematics set and passages marked."""

import html
import re
from collections.abc import Iterable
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


class Highlight(NamedTuple):
    start: int
    end: int
    anchors: tuple[str, ...] = ()


def to_html(report: Report) -> str:
    """One file that needs no other, with the passages that the report points at."""
    templates = Environment(
        loader=PackageLoader(__package__ or ""), autoescape=True, trim_blocks=True
    )
    templates.filters["math"] = with_math
    evidence = report.evidence()
    texts: dict[int | None, str] = {None: report.abstract}
    texts.update(report.passages.items())
    passages = [
        (quotes[0], marked(text, [span_of(text, quote.quote) for quote in quotes]))
        for paragraph, text in texts.items()
        if (quotes := [quote for quote in evidence if quote.paragraph == paragraph])
    ]
    return templates.get_template("report.html").render(
        paper=report.paper,
        byline=byline(report),
        verdict=verdict(report),
        outline=outline(report),
        passages=passages,
    )


def with_math(text: str) -> Markup:
    """Text with `$...$` in it, as HTML in which a paper can set mathematics and nothing else."""
    pieces, reached = [], 0
    for formula in FORMULA.finditer(text):
        pieces += [escape(text[reached : formula.start()]), _formula(formula[0])]
        reached = formula.end()
    return Markup().join([*pieces, escape(text[reached:])])


def span_of(text: str, quote: str, *anchors: str) -> Highlight:
    """A quote that is not found word for word stands for the whole text."""
    at = text.find(quote)
    return Highlight(at, at + len(quote), anchors) if at >= 0 else Highlight(0, len(text), anchors)


def marked(text: str, spans: Iterable[Highlight]) -> Markup:
    pieces, reached = [], 0
    for start, end, anchors in _merged(text, spans):
        targets = Markup().join(Markup('<span id="{}"></span>').format(name) for name in anchors)
        pieces += [with_math(text[reached:start])]
        pieces += [Markup("<mark>{}{}</mark>").format(targets, with_math(text[start:end]))]
        reached = end
    return Markup().join([*pieces, with_math(text[reached:])])


@lru_cache(maxsize=5_000)
def _formula(source: str) -> Markup:
    """What cannot be set is shown as it was written."""
    if len(source) > LONGEST_FORMULA:
        return escape(source)
    latex = _ALIGNED.sub(r"\1{split}", _LAYOUT.sub("", source[1:-1]))
    try:
        return _safe_markup(convert_to_element(latex))
    except Exception:  # The converter's errors share no narrower base.
        return escape(source)


def _safe_markup(element: Element) -> Markup:
    """The converter's own output escapes no text, and passes on links and styles."""
    tag = element.tag if element.tag in _ELEMENTS else "mrow"
    attributes = Markup().join(
        Markup(' {}="{}"').format(name, value)
        for name, value in element.items()
        if name in _ATTRIBUTES or (tag, name) == ("mspace", "width")
    )
    text = "" if (tag, element.text) == ("mi", "&") else html.unescape(element.text or "")
    inside = Markup().join([text, *map(_safe_markup, element)])
    return Markup("<{0}{1}>{2}</{0}>").format(tag, attributes, inside)


def _merged(text: str, spans: Iterable[Highlight]) -> list[Highlight]:
    """In order, widened so that they cut no formula, and merged where they overlap."""
    formulas = [formula.span() for formula in FORMULA.finditer(text)]

    def widened(span: Highlight) -> Highlight:
        start = next((left for left, right in formulas if left < span.start < right), span.start)
        end = next((right for left, right in formulas if left < span.end < right), span.end)
        return Highlight(start, end, span.anchors)

    merged: list[Highlight] = []
    for span in sorted(map(widened, spans)):
        if merged and span.start < (last := merged[-1]).end:
            merged[-1] = Highlight(last.start, max(last.end, span.end), last.anchors + span.anchors)
        else:
            merged.append(span)
    return merged
