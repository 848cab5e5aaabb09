"""`graph enrich`."""

from dataclasses import asdict
from typing import Annotated

import typer

from papertide.core.errors import ModelError
from papertide.frontends.cli.common import open_library
from papertide.frontends.cli.output import JsonFlag, show_json, show_table


def enrich(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID]...", help="Papers, submissions or versions. [default: all]"),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="PART", help="revisions, summaries or figures; may be repeated."),
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, help="Most rows of each part.")] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Also the rows that are done.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Categorise revisions, summarise papers and describe figures. Run it again to resume."""
    with open_library() as library:
        done = library.graph.enrich(*names or (), only=only or (), limit=limit, refresh=refresh)
    if as_json:
        show_json({part: asdict(tally) for part, tally in done.items()})
    else:
        show_table(
            ("Part", "Added", "There already", "Failed"),
            ((part, tally.added, tally.known, tally.failed) for part, tally in done.items()),
        )
    if stopped := next((tally.stopped for tally in done.values() if tally.stopped), ""):
        raise ModelError(f"{stopped} The same command resumes the work.")
    if any(t.failed for t in done.values()) and not any(t.added or t.known for t in done.values()):
        raise ModelError("Nothing that the model wrote could be used.")
