"""The commands, in the order that help lists them."""

import typer

app = typer.Typer(
    help="The few new papers worth reading each day, with reasons.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def options() -> None:
    pass
