"""A report for the terminal and as JSON."""

from collections.abc import Iterator
from typing import Any

from rich import box
from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from papertide.core.records.report import Report
from papertide.core.text import tidy
from papertide.frontends.cli.digest_view import paper_json
from papertide.reports.render import OutlineItem, byline, outline, to_payload, verdict


def report_json(report: Report) -> dict[str, Any]:
    return paper_json(report.paper) | to_payload(report)


def report_terminal(report: Report) -> RenderableType:
    parts: list[RenderableType] = [
        Text(report.paper.title, "bold"),
        Text(byline(report), "dim"),
        Text(tidy(verdict(report))),
    ]
    for heading, items in outline(report):
        grid = Table.grid(Column(width=1), Column(overflow="fold"), padding=(0, 1))
        for item in items:
            grid.add_row(" " if item.is_absent else "•", Group(*_lines(item)))
        parts += [Text(), Text(tidy(heading), "bold"), grid]
    return Group(*parts)


def _lines(item: OutlineItem) -> Iterator[RenderableType]:
    text = Text(tidy(item.text), "dim" if item.is_absent else "")
    where = f"[{item.place}]" if item.place else item.link
    yield Text.assemble(text, (tidy(where) and f" {tidy(where)}", "cyan"))
    for each in item.quotes:
        yield Text.assemble((f"“{each.quote}”", "dim"), (f" [{each.place}]", "cyan"))
    if item.cells:
        table = Table(show_header=False, box=box.SIMPLE)
        for row in item.cells:
            table.add_row(*(Text(tidy(cell), overflow="fold") for cell in row))
        yield table
