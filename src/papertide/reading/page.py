"""A report as one HTML file that needs no other, with the passages that it points at."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from papertide.reading.mathml import with_math
from papertide.reading.outline import byline, outline, verdict
from papertide.records.report import Evidence, Report


def to_html(report: Report) -> str:
    templates = Environment(
        loader=PackageLoader(__package__ or ""), autoescape=True, trim_blocks=True
    )
    templates.filters["math"] = with_math
    evidence = report.evidence()
    texts: dict[int | None, str] = {None: report.abstract}
    texts.update(report.passages.items())
    passages = [
        (quoted[0], _marked(text, quoted))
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


def _marked(text: str, quoted: Sequence[Evidence]) -> Markup:
    pieces, reached = [], 0
    for start, length in sorted((text.find(each.quote), len(each.quote)) for each in quoted):
        start, end = max(start, reached), max(start + length, reached)
        mark = Markup("<mark>{}</mark>").format(with_math(text[start:end]))
        pieces += [with_math(text[reached:start]), mark]
        reached = end
    return Markup().join([*pieces, with_math(text[reached:])])
