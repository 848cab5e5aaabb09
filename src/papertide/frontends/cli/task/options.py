"""The options that say how a task's examples are made."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from papertide.frontends.cli.common import open_library, typed_path
from papertide.frontends.cli.output import TerminalProgress

if TYPE_CHECKING:
    from papertide.tasks import Experiment


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


Name = Annotated[str, typer.Argument(metavar="NAME", help="A task; `task list` names them.")]
Files = Annotated[
    list[str] | None,
    typer.Option("--file", metavar="FILE.py", help="Your own tasks and models. The file is run."),
]
Hops = Annotated[int | None, _option("N", "How far the neighbourhood reaches.")]
Figures = Annotated[bool, typer.Option(help="Whether figures are in it.")]
Tables = Annotated[bool, typer.Option(help="Whether tables are in it.")]
Reviews = Annotated[bool, typer.Option(help="Whether reviews are in it.")]
Venue = Annotated[str, _option("WORDS", "Only venues that have these words, or arXiv.")]
Split = Annotated[str | None, _option("paper|time", "How papers are divided.")]
TestYear = Annotated[int | None, _option("YEAR", "Test on it, and train on earlier years.")]
Folds = Annotated[int | None, _option("N", "Cross-validate by paper.")]
PerPaper = Annotated[int | None, _option("N", "The most examples from one paper.")]
Limit = Annotated[int | None, _option("N", "The most examples in each split.")]
TestLimit = Annotated[int | None, _option("N", "The most in the split that is scored.")]


@contextmanager
def open_experiment(context: typer.Context) -> Iterator["Experiment"]:
    """From a command that has the options above, under the names of `Setup`'s fields."""
    from papertide.tasks import Experiment
    from papertide.tasks.dataset import Setup

    given = context.params
    setup = {name: given[name] for name in Setup.model_fields if name in given}
    files = [typed_path(file) for file in given["files"] or ()]
    with (
        open_library() as library,
        Experiment(
            library, given["name"], files=files, progress=TerminalProgress(), **setup
        ) as made,
    ):
        yield made
