"""`papertide bench`."""

import typer

from papertide.frontends.cli.bench import models, real, simulated

app = typer.Typer(
    help="Measure ranking methods on real and on simulated readers.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
app.command()(real.replay)
app.command()(real.drift)
app.command()(real.coldstart)
app.command()(simulated.build)
app.command()(simulated.run)
app.command()(models.models)
app.command()(simulated.evaluate)
app.command()(simulated.cases)
app.command()(simulated.validity)
app.command()(simulated.packets)
app.command()(simulated.ratings)
