"""The commands, in the order that help lists them."""

from typing import Annotated

import typer

from papertide.frontends.cli import (
    bench,
    delivery,
    graph,
    loop,
    parse,
    pilot,
    profile,
    reports,
    search,
    serve,
    settings,
    start,
    task,
    upkeep,
    usage,
)
from papertide.frontends.cli.common import ReaderName
from papertide.frontends.cli.help import Commands
from papertide.frontends.cli.output import JsonFlag

cli = typer.Typer(
    cls=Commands,
    help="The few new papers worth reading each day, with reasons.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"papertide {version('papertide')}")
        raise typer.Exit


@cli.callback()
def options(
    name: ReaderName = None,
    as_json: JsonFlag = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """The options' own callbacks hand them on to the command."""


cli.command()(start.demo)
cli.command()(start.init)
cli.command("import")(start.import_listings)
cli.command()(loop.digest)
cli.command(context_settings={"ignore_unknown_options": True})(loop.feedback)
cli.command()(loop.undo)
cli.command()(loop.why)
cli.command()(reports.read)
cli.command("open")(loop.open_paper)
cli.command("list")(loop.reading_list)
cli.command()(loop.week)
cli.command()(parse.parse)
cli.command()(pilot.rate)
cli.command()(pilot.stats)
cli.command()(settings.categories)
for commands in (search, serve, delivery, upkeep, usage):
    cli.add_typer(commands.app)
cli.add_typer(graph.app, name="graph")
cli.add_typer(profile.app, name="profile")
cli.add_typer(settings.app, name="config")
cli.add_typer(task.app, name="task")
cli.add_typer(bench.app, name="bench")
