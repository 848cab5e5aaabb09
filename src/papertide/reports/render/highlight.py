"""A paper's text as HTML, with its mathematics set and some of its parts marked."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from markupsafe import Markup

from papertide.core.text import FORMULA
from papertide.reports.render.mathml import with_math


class Span(NamedTuple):
    start: int
    end: int
    anchors: tuple[str, ...] = ()


def span_of(text: str, quote: str, *anchors: str) -> Span:
    """A quote that is not found word for word stands for the whole text."""
    at = text.find(quote)
    return Span(at, at + len(quote), anchors) if at >= 0 else Span(0, len(text), anchors)


def marked(text: str, spans: Iterable[Span]) -> Markup:
    pieces, reached = [], 0
    for start, end, anchors in _joined(text, spans):
        targets = Markup().join(Markup('<span id="{}"></span>').format(each) for each in anchors)
        pieces += [with_math(text[reached:start])]
        pieces += [Markup("<mark>{}{}</mark>").format(targets, with_math(text[start:end]))]
        reached = end
    return Markup().join([*pieces, with_math(text[reached:])])


def _joined(text: str, spans: Iterable[Span]) -> Iterator[Span]:
    """In order, widened so that they cut no formula, and merged where they overlap."""
    formulas = [each.span() for each in FORMULA.finditer(text)]

    def widened(span: Span) -> Span:
        start = next((a for a, b in formulas if a < span.start < b), span.start)
        return Span(
            start, next((b for a, b in formulas if a < span.end < b), span.end), span.anchors
        )

    last = None
    for span in sorted(map(widened, spans)):
        if last and span.start < last.end:
            last = Span(last.start, max(last.end, span.end), last.anchors + span.anchors)
            continue
        if last:
            yield last
        last = span
    if last:
        yield last
