"""`daily`, `deliver` and `schedule`."""

import typer

app = typer.Typer(rich_markup_mode=None)
