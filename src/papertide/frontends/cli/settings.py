"""Commands about the home itself: config, readers and categories."""

import os
from typing import Annotated

import typer

from papertide.frontends.cli.common import open_library
from papertide.frontends.cli.output import JsonFlag, show, show_json, show_table, warn

app = typer.Typer(rich_markup_mode=None)


def _keys(incomplete: str) -> list[str]:
    from papertide.core.config import KEYS

    return [key for key in KEYS if key.startswith(incomplete)]


Key = Annotated[str, typer.Argument(help="Such as digest.size.", autocompletion=_keys)]


@app.callback(invoke_without_command=True)
def settings(context: typer.Context, as_json: JsonFlag = False) -> None:
    """Show the settings, or change one."""
    if context.invoked_subcommand:
        return
    from papertide.core import config

    home = config.default_home()
    rows = list(config.describe(config.load_settings(home)))
    if as_json:
        show_json({key: value for key, value, _ in rows})
    else:
        show(f"Settings file: {home / config.SETTINGS_FILE}")
        show_table(["Setting", "Value", "Meaning"], rows)


@app.command()
def get(key: Key, as_json: JsonFlag = False) -> None:
    """Print one setting."""
    from papertide.core import config

    values = {
        k: value for k, value, _ in config.describe(config.load_settings(config.default_home()))
    }
    (show_json if as_json else print)(values[config.known_key(key)])


@app.command("set")
def set_value(key: Key, value: Annotated[str, typer.Argument(help="Such as 15.")]) -> None:
    """Change a setting in the file."""
    from papertide.core import config

    config.save_setting(config.default_home(), key, value)
    key = config.known_key(key)
    show(f"Saved {key}.")
    if os.environ.get(config.variable(key), "").strip():
        warn(f"{config.variable(key)} is set, and overrides the file.")


@app.command()
def unset(key: Key) -> None:
    """Return a setting to its default."""
    from papertide.core import config

    config.save_setting(config.default_home(), key, None)
    show("Removed it from the file.")


def readers(as_json: JsonFlag = False) -> None:
    """List the readers who share this home."""
    with open_library() as library:
        names = library.readers()
    if as_json:
        show_json(names)
    else:
        show(*names or ["There is no reader yet."])


def categories(
    words: Annotated[str, typer.Argument(help="List only those that mention this.")] = "",
    as_json: JsonFlag = False,
) -> None:
    """List the categories of arXiv, bioRxiv and medRxiv."""
    from papertide.core.categories import CATEGORIES

    found = {
        code: each.name
        for code, each in CATEGORIES.items()
        if words.strip().lower() in f"{code} {each.name} {each.keywords}".lower()
    }
    if as_json:
        show_json(found)
    else:
        show_table(["Category", "Name"], found.items())
