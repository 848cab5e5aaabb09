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

app = typer.Typer(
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


@app.callback()
def options(
    name: ReaderName = None,
    as_json: JsonFlag = False,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """The options' own callbacks hand them on to the command."""


app.command()(start.demo)
app.command()(start.init)
app.command("import")(start.import_listings)
app.command()(loop.digest)
app.command(context_settings={"ignore_unknown_options": True})(loop.feedback)
app.command()(loop.undo)
app.command()(loop.why)
app.command()(reports.read)
app.command("open")(loop.open_paper)
app.command("list")(loop.reading_list)
app.command()(loop.week)
app.command()(parse.parse)
app.command()(pilot.rate)
app.command()(pilot.stats)
app.command()(settings.categories)
for commands in (search, serve, delivery, upkeep, usage):
    app.add_typer(commands.app)
app.add_typer(graph.app, name="graph")
app.add_typer(profile.app, name="profile")
app.add_typer(settings.app, name="config")
app.add_typer(task.app, name="task")
app.add_typer(bench.app, name="bench")
