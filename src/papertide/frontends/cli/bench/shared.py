"""Options and tables that the benchmark commands share."""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from papertide.core.text import tidy
from papertide.frontends.cli.output import TerminalProgress

if TYPE_CHECKING:
    from papertide.app.home import Home
    from papertide.nlp.embedding.vectors import Embeddings

Days = Annotated[Path, typer.Option(metavar="DIR", help="A folder of day files.")]
Methods = Annotated[
    list[str] | None,
    typer.Option("--method", metavar="M", help="A method, or all. Repeatable. By default, ours."),
]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", help="Also draw a .png, .svg or .pdf.")]


@contextmanager
def home_embeddings() -> Iterator["Embeddings"]:
    """The home's embedder and its cache, which is all that a benchmark takes from the home."""
    from papertide.app.home import open_embeddings
    from papertide.core.config import default_home, load_settings

    home = default_home()
    with open_embeddings(home, load_settings(home), TerminalProgress()) as embeddings:
        yield embeddings


@contextmanager
def open_home() -> Iterator["Home"]:
    """For runs that may spend tokens, which the home counts and keeps within its budget."""
    from papertide.app.home import Home
    from papertide.core.config import default_home, load_settings

    path = default_home()
    home = Home(
        path, load_settings(path), TerminalProgress(), lambda: dt.datetime.now().astimezone()
    )
    with closing(home):
        yield home


def print_table(
    corner: str, rows: Mapping[str, Mapping[str, Any]], columns: Sequence[str] = ()
) -> None:
    """As Markdown, which reads well in a terminal and can be pasted into a page."""
    present = list(dict.fromkeys(column for row in rows.values() for column in row))
    columns = [column for column in columns if column in present] or present
    lines: list[list[object]] = [
        [corner, *columns],
        *([name, *(row.get(c) for c in columns)] for name, row in rows.items()),
    ]
    cells = [[_cell(value) for value in line] for line in lines]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    for line in [cells[0], ["-" * width for width in widths], *cells[1:]]:
        print("| " + " | ".join(map(str.ljust, line, widths)) + " |")
    print()


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) < 10 else f"{value:.2f}"
    if isinstance(value, tuple):
        return " to ".join(map(_cell, value))
    return "-" if value is None else tidy(str(value)).replace("|", "\\|")
