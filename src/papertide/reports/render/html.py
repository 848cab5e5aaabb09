"""HTML: a whole report, and a paper's text with its mathematics set and passages marked."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from jinja2 import Environment, PackageLoader
from markupsafe import Markup, escape

from papertide.core.records.report import Report
from papertide.reports.render import byline, outline, readable, verdict
from papertide.reports.render.tex.finding import MATHEMATICS, Formula, words_and_formulas
from papertide.reports.render.tex.markup import formula_html


class Highlight(NamedTuple):
    start: int
    end: int
    anchors: tuple[str, ...] = ()


class Inset(NamedTuple):
    """HTML that stands in place of a part of a text."""

    start: int
    end: int
    html: Markup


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
        title=readable(report.paper.title),
        byline=byline(report),
        verdict=verdict(report),
        outline=outline(report),
        passages=passages,
    )


def with_math(text: str, *, is_verbatim: bool = False) -> Markup:
    """Text with LaTeX in it, as HTML in which a paper can set mathematics and nothing else."""
    return Markup().join(map(piece_html, words_and_formulas(text, is_verbatim=is_verbatim)))


def piece_html(piece: str | Formula) -> Markup:
    return escape(piece) if isinstance(piece, str) else formula_html(piece.latex, piece.is_display)


def span_of(text: str, quote: str, *anchors: str) -> Highlight:
    """A quote that is not found word for word stands for the whole text."""
    at = text.find(quote)
    return Highlight(at, at + len(quote), anchors) if at >= 0 else Highlight(0, len(text), anchors)


def marked(
    text: str,
    spans: Iterable[Highlight],
    insets: Sequence[Inset] = (),
    *,
    is_verbatim: bool = False,
) -> Markup:
    def part(start: int, end: int) -> Markup:
        pieces = []
        for inset in sorted(inset for inset in insets if start <= inset.start < end):
            pieces += [with_math(text[start : inset.start], is_verbatim=is_verbatim), inset.html]
            start = inset.end
        return Markup().join([*pieces, with_math(text[start:end], is_verbatim=is_verbatim)])

    wholes = [*(found.span() for found in MATHEMATICS.finditer(text)), *(one[:2] for one in insets)]
    pieces, reached = [], 0
    for start, end, anchors in _merged(spans, wholes):
        targets = Markup().join(Markup('<span id="{}"></span>').format(name) for name in anchors)
        pieces += [
            part(reached, start),
            Markup("<mark>{}{}</mark>").format(targets, part(start, end)),
        ]
        reached = end
    return Markup().join([*pieces, part(reached, len(text))])


def _merged(spans: Iterable[Highlight], wholes: Sequence[tuple[int, int]]) -> list[Highlight]:
    """In order, widened so that they cut no formula or link, and merged where they overlap."""

    def widened(span: Highlight) -> Highlight:
        start = next((left for left, right in wholes if left < span.start < right), span.start)
        end = next((right for left, right in wholes if left < span.end < right), span.end)
        return Highlight(start, end, span.anchors)

    merged: list[Highlight] = []
    for span in sorted(map(widened, spans)):
        if merged and span.start < (last := merged[-1]).end:
            merged[-1] = Highlight(last.start, max(last.end, span.end), last.anchors + span.anchors)
        else:
            merged.append(span)
    return merged
