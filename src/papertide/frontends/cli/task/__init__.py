"""`papertide task`."""

import typer

from papertide.frontends.cli.task import results, running

app = typer.Typer(
    help="Run models on tasks over the academic graph.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

app.command("list")(running.list_tasks)
app.command()(running.run)
app.command()(running.export)
app.command()(results.predict)
app.command()(results.compare)
