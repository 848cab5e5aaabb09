"""`papertide profile`: show, edit, export and import."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from papertide.frontends.cli.common import ReaderName, open_library, open_reader
from papertide.frontends.cli.output import JsonFlag, show, show_json

app = typer.Typer(rich_markup_mode=None)


class Part(StrEnum):
    DIRECTION = "direction"
    TOPIC = "topic"
    AUTHOR = "author"
    INSTITUTION = "institution"
    MUST_READ = "must-read"
    METHOD = "method"
    APPLICATION = "application"
    PAPER_TYPE = "paper-type"
    MUTED = "muted"
    CATEGORY = "category"
    FEED = "feed"


PartArgument = Annotated[Part, typer.Argument(case_sensitive=False, help="A part of the profile.")]
Item = Annotated[str, typer.Argument(help="Its words, name, code or address.")]
NewDirection = Annotated[str, typer.Argument(help="By default, the one under observation.")]


@app.callback(invoke_without_command=True)
def profile(context: typer.Context, name: ReaderName = None, as_json: JsonFlag = False) -> None:
    """Show what Papertide knows about you, or change it."""
    if context.invoked_subcommand:
        return
    from papertide.frontends.cli.profile_view import profile_json, profile_terminal

    with open_reader(name) as reader:
        known = reader.profile()
    if as_json:
        show_json(profile_json(reader.name, known))
    else:
        show(profile_terminal(reader.name, known))


@app.command()
def add(
    part: PartArgument,
    value: Item,
    weight: Annotated[
        float | None, typer.Option(help="From 0 to 1. For a preference, down to -1 to avoid it.")
    ] = None,
    kind: Annotated[
        str, typer.Option(help="For must-read: author, institution, keyword, task or dataset.")
    ] = "",
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Add an item, or set its weight."""
    chosen: Any = part.value
    with open_reader(name) as reader:
        _tell(reader.add(chosen, value, weight=weight, detail=kind), as_json)


@app.command()
def remove(
    part: PartArgument, value: Item, name: ReaderName = None, as_json: JsonFlag = False
) -> None:
    """Remove an item."""
    chosen: Any = part.value
    with open_reader(name) as reader:
        _tell(reader.remove(chosen, value), as_json)


@app.command()
def rename(
    direction: Annotated[str, typer.Argument(help="Its present name.")],
    new_name: Annotated[str, typer.Argument(help="What to call it.")],
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Give a direction your own name."""
    with open_reader(name) as reader:
        _tell(reader.rename(direction, new_name), as_json)


@app.command()
def report(
    preference: Annotated[str, typer.Argument(help="length, focus or evidence.")],
    choice: Annotated[str, typer.Argument(help="Such as short, method or more.")],
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Set the length, focus or evidence that you want in reading reports."""
    with open_reader(name) as reader:
        _tell(reader.add("report", preference, detail=choice), as_json)


@app.command()
def confirm(
    direction: NewDirection = "", name: ReaderName = None, as_json: JsonFlag = False
) -> None:
    """Accept a new direction at once."""
    with open_reader(name) as reader:
        _tell(reader.confirm(direction), as_json)


@app.command()
def dismiss(
    direction: NewDirection = "", name: ReaderName = None, as_json: JsonFlag = False
) -> None:
    """Drop a new direction, for good."""
    with open_reader(name) as reader:
        _tell(reader.dismiss(direction), as_json)


@app.command()
def export(
    file: Annotated[Path | None, typer.Argument(help="By default, standard output.")] = None,
    name: ReaderName = None,
) -> None:
    """Write the whole profile, with its papers, as JSON that you can edit and import."""
    from papertide.core.files import write_text

    with open_reader(name) as reader:
        text = reader.export_profile()
    if file:
        write_text(file, text)
        show(f"Wrote {file}.")
    else:
        typer.echo(text.encode(), nl=False)  # As UTF-8, so that no letter is lost in a pipe.


@app.command("import")
def import_profile(
    file: Annotated[Path, typer.Argument(help="What `export` wrote.")],
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Replace the profile with an exported one. `undo` brings the old one back."""
    with open_library() as library:
        _tell([f"Imported the profile of {library.import_profile(file, name=name).name}"], as_json)


def _tell(changes: Sequence[str], as_json: bool) -> None:
    if as_json:
        show_json({"changes": changes})
    else:
        show(*(f"{change}." for change in changes))
