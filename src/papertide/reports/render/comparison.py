"""A comparison as Markdown and as CSV. Each cell names the place of its quote."""

import csv
import io
from collections.abc import Iterator

from papertide.core.records.comparison import EMPTY_CELL, ComparisonCell, ComparisonTable
from papertide.core.rows import spreadsheet_safe
from papertide.core.text import tidy
from papertide.reports.render.markdown import escaped, linked, table_lines


def comparison_markdown(table: ComparisonTable) -> str:
    rows = [["Paper", *map(escaped, table.columns)]]
    rows += (
        [linked(escaped(row.paper.title), row.paper.link), *map(_markdown_cell, row.cells)]
        for row in table.rows
    )
    return "\n".join([*table_lines(rows), "", escaped(" ".join(table.remarks)), ""])


def comparison_csv(table: ComparisonTable) -> str:
    """After each column comes one with its source."""
    rows = [["id", "title", "read from"]]
    rows[0] += (name for column in table.columns for name in (column, f"{column} (source)"))
    for row in table.rows:
        basis = "abstract" if row.abstract_only else "full text"
        rows.append([row.paper.id, row.paper.title, basis])
        for cell in row.cells:
            rows[-1] += (cell.text, "; ".join(sources(cell))) if cell else ("", "")
    text = io.StringIO()
    csv.writer(text).writerows([spreadsheet_safe(tidy(cell)) for cell in row] for row in rows)
    return text.getvalue()


def sources(cell: ComparisonCell) -> Iterator[str]:
    """Its places, with the quotes where the cell is not itself the quote."""
    for excerpt in cell.evidence:
        yield f"“{excerpt.quote}” {excerpt.place}" if cell.generated else excerpt.place


def _markdown_cell(cell: ComparisonCell | None) -> str:
    if cell is None:
        return f"*{EMPTY_CELL}*"
    return f"{escaped(tidy(cell.text))} *({escaped(tidy('; '.join(sources(cell))))})*"
