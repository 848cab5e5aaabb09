"""`papertide profile`: show, edit, export and import."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from papertide import frontends
from papertide.core.files import write_text
from papertide.frontends.cli import common, terminal
from papertide.frontends.cli.common import JsonFlag, ReaderName, show, show_json, show_result


class ProfilePart(StrEnum):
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
    JOURNAL = "journal"
    ALERT = "alert"
    DIGEST_SIZE = "digest-size"


PartArgument = Annotated[
    ProfilePart, typer.Argument(metavar="PART", case_sensitive=False, help="A part of the profile.")
]
Item = Annotated[str, typer.Argument(metavar="VALUE", help="Its words, name, code or address.")]
NewDirection = Annotated[
    str, typer.Argument(metavar="DIRECTION", help="By default, the one under observation.")
]


def profile(context: typer.Context, name: ReaderName = None, as_json: JsonFlag = False) -> None:
    """Show what Papertide knows about you, or change it."""
    if context.invoked_subcommand:
        return
    with common.open_reader(name) as reader:
        known = reader.profile()
    if as_json:
        show_json(frontends.views.profile_json(reader.name, known))
    else:
        terminal.profile.show_profile(reader.name, known)


def add(
    part: PartArgument,
    value: Item,
    weight: Annotated[
        float | None, typer.Option(help="From 0 to 1. For a preference, down to -1 to avoid it.")
    ] = None,
    kind: Annotated[
        str,
        typer.Option(
            help="For must-read: author, institution, keyword, task or dataset. "
            "For alert: topic, keywords, author, institution or europepmc."
        ),
    ] = "",
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Add an item, or set its weight."""
    with common.open_reader(name) as reader:
        _show_changes(reader.add(part.value, value, weight=weight, detail=kind), as_json)


def remove(
    part: PartArgument, value: Item, name: ReaderName = None, as_json: JsonFlag = False
) -> None:
    """Remove an item."""
    with common.open_reader(name) as reader:
        _show_changes(reader.remove(part.value, value), as_json)


def rename(
    direction: Annotated[str, typer.Argument(metavar="DIRECTION", help="Its present name.")],
    new_name: Annotated[str, typer.Argument(metavar="NEW_NAME", help="What to call it.")],
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Give a direction your own name."""
    with common.open_reader(name) as reader:
        _show_changes(reader.rename(direction, new_name), as_json)


def report(
    preference: Annotated[
        str, typer.Argument(metavar="PREFERENCE", help="length, focus or evidence.")
    ],
    choice: Annotated[str, typer.Argument(metavar="CHOICE", help="Such as short, method or more.")],
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Set the length, focus or evidence that you want in reading reports."""
    with common.open_reader(name) as reader:
        _show_changes(reader.add("report", preference, detail=choice), as_json)


def confirm(
    direction: NewDirection = "", name: ReaderName = None, as_json: JsonFlag = False
) -> None:
    """Accept a new direction at once."""
    with common.open_reader(name) as reader:
        _show_changes(reader.confirm(direction), as_json)


def dismiss(
    direction: NewDirection = "", name: ReaderName = None, as_json: JsonFlag = False
) -> None:
    """Drop a new direction, for good."""
    with common.open_reader(name) as reader:
        _show_changes(reader.dismiss(direction), as_json)


def export(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="By default, standard output.")
    ] = None,
    name: ReaderName = None,
) -> None:
    """Write the whole profile, with its papers, as JSON that you can edit and import."""
    with common.open_reader(name) as reader:
        text = reader.export_profile()
    if file:
        write_text(file, text)
        show(f"Wrote {file}.")
    else:
        typer.echo(text.encode(), nl=False)  # As UTF-8, so that no letter is lost in a pipe.


def import_profile(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="What `export` wrote.")],
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Replace the profile with an exported one. `undo` brings the old one back."""
    with common.open_library() as library:
        reader = library.import_profile(file, name=name)
    _show_changes([f"Imported the profile of {reader.name}"], as_json)


def _show_changes(changes: Sequence[str], as_json: bool) -> None:
    show_result(as_json, {"changes": changes}, *(f"{change}." for change in changes))
