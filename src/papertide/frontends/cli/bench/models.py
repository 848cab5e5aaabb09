"""`bench models`."""

from typing import Annotated

import typer

from papertide.core.errors import ModelError
from papertide.frontends.cli.bench.shared import open_home
from papertide.frontends.cli.bench.simulated import Out, PackageDir
from papertide.frontends.cli.output import JsonFlag, print_table, show_json


def models(
    package: PackageDir,
    out: Out,
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="A model at the llm endpoint, or none. Repeatable. [default: none and llm.model]",
        ),
    ] = None,
    length: Annotated[int | None, typer.Option(min=1, help="Only the first days.")] = None,
    users: Annotated[int | None, typer.Option(min=1, help="Only the first users.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Compare language models with all else fixed. A run that was stopped resumes."""
    from papertide.bench.simulation.package import Package
    from papertide.bench.simulation.running import NO_MODEL, compare_models

    opened = Package(package)
    opened.keep_first(length, users)
    with open_home() as home:
        typed = model or [NO_MODEL, home.settings.llm.model or NO_MODEL]
        names = [name.strip() for each in typed for name in each.split(",")]
        rows = compare_models(opened, names, out, home)
    if as_json:
        show_json(rows)
    else:
        print_table("Model", rows)
    if all(rows[name]["status"] == "incomplete" for name in names):
        raise ModelError("No model completed its run.")
