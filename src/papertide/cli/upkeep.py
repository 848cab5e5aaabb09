"""`doctor`, `backup` and `restore`."""

import typer

app = typer.Typer(rich_markup_mode=None)
