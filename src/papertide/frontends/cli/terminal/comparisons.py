"""A comparison in a terminal, where each paper has a column."""

from rich import box
from rich.table import Column, Table
from rich.text import Text

from papertide.core.records.comparison import (
    EMPTY_CELL,
    ComparedPaper,
    ComparisonCell,
    ComparisonTable,
)
from papertide.core.text import tidy
from papertide.frontends.cli.common import show
from papertide.reports.render import readable
from papertide.reports.render.comparison import comparison_csv, comparison_markdown, sources

_SIDE_BY_SIDE = 3
_WIDEST_LABEL = 14


def show_comparison(table: ComparisonTable, form: str) -> None:
    if form != "text":
        print((comparison_csv if form == "csv" else comparison_markdown)(table), end="")
        return
    for start in range(0, len(table.rows), _SIDE_BY_SIDE):
        rows = table.rows[start : start + _SIDE_BY_SIDE]
        grid = Table(
            Column(max_width=_WIDEST_LABEL, overflow="fold"),
            *(Column(_title(row), ratio=1, overflow="fold") for row in rows),
            box=box.HORIZONTALS,
            show_lines=True,
            expand=True,
        )
        for place, column in enumerate(table.columns):
            grid.add_row(Text(column, "bold"), *(_cell(row.cells[place]) for row in rows))
        show(grid)
    show(*(Text(tidy(remark), "dim") for remark in table.remarks))


def _title(row: ComparedPaper) -> Text:
    return Text.assemble(readable(row.paper.title), (f"\n{tidy(row.paper.id)}", "dim"))


def _cell(cell: ComparisonCell | None) -> Text:
    if cell is None:
        return Text(EMPTY_CELL, "dim")
    return Text.assemble(readable(cell.text), (f"\n[{readable('; '.join(sources(cell)))}]", "cyan"))
