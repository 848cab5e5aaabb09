"""What most commands share: the library, the reader and typed values."""

import datetime as dt
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from papertide.core.errors import InputError
from papertide.frontends.cli.output import TerminalProgress, inherited

if TYPE_CHECKING:
    from papertide.app.library import Library
    from papertide.app.reader import Reader

ReaderName = Annotated[
    str | None,
    typer.Option("--reader", metavar="NAME", help="One of several readers.", callback=inherited),
]
PaperArgument = Annotated[
    str, typer.Argument(metavar="PAPER", help="A number in the last digest, an id or a link.")
]


def open_library() -> "Library":
    from papertide.app.library import Library

    return Library(progress=TerminalProgress())


@contextmanager
def open_reader(name: str | None) -> Iterator["Reader"]:
    with open_library() as library:
        yield library.reader(name)


def typed_day(text: str | None) -> dt.date | None:
    from papertide.core.dates import read_day

    if text is None:
        return None
    back = {"today": 0, "yesterday": 1}.get(text.strip().lower())
    day = read_day(text) if back is None else dt.date.today() - dt.timedelta(days=back)
    if not 1900 <= day.year <= 2999:
        raise InputError(f"{day} is too far from the present.")
    return day


def is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def typed_path(text: str) -> Path:
    """Stray spaces are dropped, unless they really are part of the name."""
    return Path(text if os.path.lexists(text) else text.strip()).expanduser()
