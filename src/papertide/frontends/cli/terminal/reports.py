"""Reading reports, printed or saved as notes."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from rich import box
from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from papertide.core.records.report import Report
from papertide.core.text import tidy
from papertide.frontends.cli.output import show, warn
from papertide.reports.render import OutlineItem, byline, outline, verdict
from papertide.reports.render.html import to_html
from papertide.reports.render.markdown import is_edited, save_note, to_markdown


def show_reports(reports: Iterable[Report], form: str) -> None:
    for report in reports:
        if form == "html":
            print(to_html(report))
        elif form == "markdown":
            print(to_markdown(report))
        else:
            show(_styled(report), "")


def save_notes(reports: Iterable[Report], folder: Path) -> None:
    for report in reports:
        path = save_note(report, folder)
        if is_edited(path):
            warn(f"You have edited {path}, so it stays as it is.")
        else:
            warn(f"Saved {path}")


def _styled(report: Report) -> RenderableType:
    parts: list[RenderableType] = [
        Text(report.paper.title, "bold"),
        Text(byline(report), "dim"),
        Text(tidy(verdict(report))),
    ]
    for _, heading, items in outline(report):
        grid = Table.grid(Column(width=1), Column(overflow="fold"), padding=(0, 1))
        for item in items:
            grid.add_row(" " if item.is_absent else "•", Group(*_lines(item)))
        parts += [Text(), Text(tidy(heading), "bold"), grid]
    return Group(*parts)


def _lines(item: OutlineItem) -> Iterator[RenderableType]:
    text = Text(tidy(item.text), "dim" if item.is_absent else "")
    where = f"[{item.place}]" if item.place else item.link
    yield Text.assemble(text, (tidy(where) and f" {tidy(where)}", "cyan"))
    for evidence in item.quotes:
        yield Text.assemble((f"“{evidence.quote}”", "dim"), (f" [{evidence.place}]", "cyan"))
    if item.cells:
        table = Table(show_header=False, box=box.SIMPLE)
        for row in item.cells:
            table.add_row(*(Text(tidy(cell), overflow="fold") for cell in row))
        yield table
