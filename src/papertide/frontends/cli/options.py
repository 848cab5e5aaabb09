"""What most commands take: their shared options, and the library and reader that those name."""

import datetime as dt
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from papertide import app
from papertide.frontends.cli.output import TerminalProgress


def _inherited(context: typer.Context, option: typer.CallbackParam, value: Any) -> Any:
    """An option may stand before the command as well as after it."""
    # `meta` is shared by a command and the groups above it.
    if value:
        context.meta[option.opts[0]] = value
    return context.meta.get(option.opts[0], value)


JsonFlag = Annotated[
    bool, typer.Option("--json", help="Print one JSON value.", callback=_inherited)
]
ReaderName = Annotated[
    str | None,
    typer.Option("--reader", metavar="NAME", help="One of several readers.", callback=_inherited),
]
PaperArgument = Annotated[
    str, typer.Argument(metavar="PAPER", help="A number in the last digest, an id or a link.")
]


def open_library() -> "app.library.Library":
    return app.library.Library(progress=TerminalProgress())


@contextmanager
def open_reader(name: str | None) -> Iterator["app.reader.Reader"]:
    with open_library() as library:
        yield library.reader(name)


def typed_day(text: str | None) -> dt.date | None:
    return None if text is None else app.clock.read_day(text)


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()
