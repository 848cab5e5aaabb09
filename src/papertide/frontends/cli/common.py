"""What all commands share: their options, the open library, and their output and progress."""

import datetime as dt
import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, is_dataclass
from time import monotonic
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from papertide import app
from papertide.core.progress import Progress
from papertide.core.text import tidy

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

PaperArgument = Annotated[
    str, typer.Argument(metavar="PAPER", help="A number in the last digest, an id or a link.")
]

T = TypeVar("T")

_WIDEST = 110
_named_reader: ContextVar[str | None] = ContextVar("reader", default=None)


def _inherited(context: typer.Context, option: typer.CallbackParam, value: Any) -> Any:
    """An option may stand before the command as well as after it."""
    # `meta` is shared by a command and the groups above it.
    if value:
        context.meta[option.opts[0]] = value
    return context.meta.get(option.opts[0], value)


def _noted(context: typer.Context, option: typer.CallbackParam, value: str | None) -> str | None:
    _named_reader.set(_inherited(context, option, value))
    return _named_reader.get()


JsonFlag = Annotated[
    bool, typer.Option("--json", help="Print one JSON value.", callback=_inherited)
]
ReaderName = Annotated[
    str | None,
    typer.Option("--reader", metavar="NAME", help="One of several readers.", callback=_noted),
]


def open_library() -> "app.library.Library":
    """As the command's reader sees it."""
    return app.library.Library(progress=PROGRESS).seen_by(_named_reader.get())


@contextmanager
def open_reader(name: str | None) -> Iterator["app.reader.Reader"]:
    with open_library() as library:
        yield library.reader(name)


def typed_day(text: str | None) -> dt.date | None:
    return None if text is None else app.typed_times.read_day(text)


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def show(*renderables: "RenderableType") -> None:
    out = _console()
    for renderable in renderables:
        with out.capture() as captured:
            out.print(renderable, soft_wrap=isinstance(renderable, str))
        # Tables pad their cells, which would end up in whatever is copied or piped.
        print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def show_json(value: Any) -> None:
    print(json.dumps(value, indent=2, default=_jsonable))


def show_result(as_json: bool, value: Any, *lines: str) -> None:
    """The value as JSON for a program, or the lines for a person."""
    if as_json:
        show_json(value)
    else:
        show(*lines)


def show_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.table import Column, Table

    table = Table(*(Column(name, overflow="fold") for name in columns), box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*(tidy(str(cell)) for cell in row))
    show(table)


def print_table(
    corner: str, rows: Mapping[str, Mapping[str, Any]], columns: Sequence[str] = ()
) -> None:
    """As Markdown, which reads well in a terminal and can be pasted into a page."""
    present = list(dict.fromkeys(column for row in rows.values() for column in row))
    columns = [column for column in columns if column in present] or present
    lines: list[list[object]] = [
        [corner, *columns],
        *([name, *map(row.get, columns)] for name, row in rows.items()),
    ]
    cells = [[_cell(value) for value in line] for line in lines]
    widths = [max(3, *map(len, column)) for column in zip(*cells, strict=True)]
    for line in [cells[0], ["-" * width for width in widths], *cells[1:]]:
        print("| " + " | ".join(map(str.ljust, line, widths)) + " |")
    print()


def warn(message: str) -> None:
    print(tidy(message), file=sys.stderr)


class TerminalProgress(Progress):
    def notice(self, message: str) -> None:
        warn(message)

    def track(self, items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
        from rich import progress

        errors = _console(stderr=True)
        if not errors.is_terminal:
            yield from _logged(items, label, total)
            return
        with progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            console=errors,
            transient=True,
            redirect_stdout=False,
        ) as bar:
            yield from bar.track(items, total=total, description=tidy(label))


PROGRESS = TerminalProgress()


def _console(*, stderr: bool = False) -> "Console":
    """Prints strings as they are: a paper's brackets are never read as markup."""
    from rich.console import Console

    made = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    made.width = min(made.width, _WIDEST) if made.is_terminal else _WIDEST
    return made


def _jsonable(value: Any) -> Any:
    return asdict(value) if is_dataclass(type(value)) else str(value)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) < 10 else f"{value:.2f}"
    if isinstance(value, tuple):
        return " to ".join(map(_cell, value))
    return "-" if value is None else tidy(str(value)).replace("|", "\\|")


def _logged(items: Iterable[T], label: str, total: int | None) -> Iterator[T]:
    """A line now and then, for a log file."""
    due = monotonic() + 10
    for done, item in enumerate(items, 1):
        yield item
        if monotonic() > due:
            warn(f"{label}: {done:,}" + (f" of {total:,}" if total else ""))
            due = monotonic() + 10
