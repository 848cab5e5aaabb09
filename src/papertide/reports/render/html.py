"""A report as one HTML file that needs no other, with the passages that it points at."""

from jinja2 import Environment, PackageLoader

from papertide.core.records.report import Report
from papertide.reports.render.highlight import marked, span_of
from papertide.reports.render.mathml import with_math
from papertide.reports.render.outline import byline, outline, verdict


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
