"""`papertide graph`."""

import typer

from papertide.frontends.cli.graph import building, enrich, showing

app = typer.Typer(
    help="Build, explore and export the academic graph.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

app.command()(building.ingest)
app.command()(building.crawl)
app.command()(building.failures)
app.command()(building.link)
app.command("import")(building.import_files)
app.command()(showing.export)
app.command()(showing.stats)
app.command()(showing.trends)
for command in (showing.show_node, showing.neighbours, showing.diff, enrich.enrich):
    # OpenReview's ids can begin with a dash.
    settings = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
    app.command(command.__name__.removesuffix("_node"), context_settings=settings)(command)
