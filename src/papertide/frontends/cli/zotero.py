"""`zotero`: connecting a library, choosing its collections, and syncing with it."""

import sys
from typing import Annotated

import typer

from papertide import core
from papertide.core.errors import InputError
from papertide.core.text import counted, short_title
from papertide.frontends.cli import common
from papertide.frontends.cli.common import JsonFlag, ReaderName, show, show_json, show_result, warn

Interests = Annotated[
    list[str] | None,
    typer.Option("--interest", metavar="COLLECTION", help="Make it an interest. Repeatable."),
]
SendTo = Annotated[
    str | None,
    typer.Option(metavar="COLLECTION", help="Write your selected papers there, with reports."),
]


def connect(
    key: Annotated[
        str | None,
        typer.Option(
            "--key", metavar="KEY", help="For zotero.org. With -, it is asked for and not shown."
        ),
    ] = None,
    group: Annotated[
        str, typer.Option(metavar="NAME_OR_NUMBER", help="A group's library, in place of yours.")
    ] = "",
    interests: Interests = None,
    send_to: SendTo = None,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Learn from the Zotero that runs on this machine or, with a key, from zotero.org."""
    if key == "-":
        is_typed = sys.stdin.isatty()
        key = typer.prompt("Key", hide_input=True, err=True) if is_typed else sys.stdin.readline()
    if key is not None and not key.strip():
        raise InputError("The key is empty.")
    with common.open_library() as library:
        zotero = library.zotero(name)
        found = zotero.connect(key or "", group=group, interests=interests, send_to=send_to)
        directions = [direction.name for direction in library.reader(name).profile().directions]
    _show_status(found, as_json)
    if not directions:
        warn('The library has no papers yet. Start with `papertide init --about "..."`.')
    elif not as_json:
        show("", f"Your directions: {'; '.join(directions)}.", "Next: papertide digest")


def choose(
    interests: Interests = None,
    no_interests: Annotated[
        bool, typer.Option("--no-interests", help="Make no collection an interest.")
    ] = False,
    send_to: SendTo = None,
    no_sending: Annotated[
        bool, typer.Option("--no-sending", help="Write nothing to Zotero.")
    ] = False,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Choose the collections that are interests, in place of earlier ones, or one to send to."""
    if (interests and no_interests) or (send_to and no_sending):
        raise InputError("Either name a collection or turn that choice off.")
    if not (interests or no_interests or no_sending) and send_to is None:
        raise InputError("Name a collection with --interest or --send-to.")
    with common.open_library() as library:
        found = library.zotero(name).choose(
            interests=[] if no_interests else interests, send_to="" if no_sending else send_to
        )
    _show_status(found, as_json)


def sync(
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only list what would be sent.")
    ] = False,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Learn what has changed in Zotero, and send selected papers if you have chosen to."""
    with common.open_library() as library:
        done = library.zotero(name).sync(dry_run=dry_run)
        target = library.zotero(name).status().send_to
    summary = f"{done.words}."
    if dry_run:
        where = f"to “{target}”" if target else "if you chose a collection with --send-to"
        summary = f"Dry run: {counted(len(done.writes), 'paper')} would be sent {where}."
    lines = (f"{w.paper.id}  {short_title(w.paper.title)}: {w.words}" for w in done.writes)
    show_result(as_json, done, *lines, summary)
    for problem in done.problems:
        warn(problem)
    if done.problems:
        raise typer.Exit(1)


def status(name: ReaderName = None, as_json: JsonFlag = False) -> None:
    """Show the library, its collections and your choices, as the last sync left them."""
    with common.open_library() as library:
        _show_status(library.zotero(name).status(), as_json)


def disconnect(name: ReaderName = None) -> None:
    """Forget the key and the library. Your profile keeps what it has learned."""
    with common.open_library() as library:
        library.zotero(name).disconnect()
    show("Disconnected. Nothing was changed in Zotero.")


def _show_status(found: "core.records.zotero.ZoteroStatus", as_json: bool) -> None:
    if as_json:
        show_json(found)
        return
    synced = f"{found.synced_at:%Y-%m-%d %H:%M}" if found.synced_at else "never"
    show(f"Connected to {found.library}. Last read: {synced}.", found.papers_in_words)
    if found.collections:
        none = "none. `papertide zotero choose --interest NAME` makes a collection one."
        show(f"Collections: {'; '.join(found.collections)}")
        show(f"Interests: {'; '.join(found.interests) or none}")
    if not found.send_to:
        show("Nothing is written to Zotero. `papertide zotero choose --send-to NAME` turns it on.")
    else:
        waiting = f" The next sync sends {found.unsent:,}; --dry-run lists them."
        show(f"Selected papers go to “{found.send_to}”.{waiting if found.unsent else ''}")
    for problem in found.problems:
        show(f"The last sync failed. {problem}")
