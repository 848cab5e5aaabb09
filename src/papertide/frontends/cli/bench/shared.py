"""Options and tables that the benchmark commands share."""

import datetime as dt
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from papertide.frontends.cli.output import TerminalProgress

if TYPE_CHECKING:
    from papertide.app.home import Home
    from papertide.nlp.embedding import Embeddings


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
