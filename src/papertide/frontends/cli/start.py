"""Commands for getting started: init, import and demo."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from papertide.core.errors import InputError, NotFoundError
from papertide.core.text import counted
from papertide.frontends.cli.common import ReaderName, is_interactive, open_library, typed_path
from papertide.frontends.cli.output import JsonFlag, TerminalProgress, show, show_json, warn

if TYPE_CHECKING:
    from papertide.app.library import Library
    from papertide.app.reader import Reader


def _repeatable(flag: str, metavar: str, about: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(
        flag, metavar=metavar, help=f"{about} Repeatable."
    )
    return option


def init(
    about: Annotated[
        str, typer.Option(metavar="TEXT", help="What you work on, in your words.")
    ] = "",
    categories: Annotated[
        list[str] | None, _repeatable("--category", "C", "Such as cs.CL or biorxiv:ecology.")
    ] = None,
    papers: Annotated[
        list[str] | None, _repeatable("--paper", "ID", "A paper that you like.")
    ] = None,
    libraries: Annotated[
        list[str] | None, _repeatable("--library", "FILE", "BibTeX, RIS, CSL-JSON or Zotero CSV.")
    ] = None,
    pdfs: Annotated[
        list[str] | None, _repeatable("--pdf", "FILE", "A paper that you like.")
    ] = None,
    pages: Annotated[
        list[str] | None, _repeatable("--page", "URL_OR_FILE", "Your home page or profile page.")
    ] = None,
    feeds: Annotated[list[str] | None, _repeatable("--feed", "URL", "An RSS or Atom feed.")] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Start over, instead of adding.")
    ] = False,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Make a profile from a description, papers, a library or a page. With none, ask."""
    from papertide.frontends.cli.profile_view import profile_json, profile_terminal

    asks = not (about.strip() or papers or libraries or pdfs or pages)
    if asks and not is_interactive():
        raise InputError("Say what you work on with --about, --paper, --library, --pdf or --page.")
    if asks:
        about = typer.prompt("What do you work on? A sentence is enough")
        export = typer.prompt(
            "A library export to learn from (Enter for none)", "", show_default=False
        )
        libraries = [export.strip(" '\"")] if export.strip() else []
    with open_library() as library:
        reader = library.start(
            about,
            name=name,
            categories=categories or (),
            feeds=feeds or (),
            papers=papers or (),
            libraries=map(typed_path, libraries or ()),
            pdfs=map(typed_path, pdfs or ()),
            pages=pages or (),
            replace=replace,
        )
        if asks:
            _offer_papers(library, reader)
        profile = reader.profile()
    if as_json:
        show_json(profile_json(reader.name, profile))
    else:
        show(profile_terminal(reader.name, profile), "", "Next: papertide digest")


def _offer_papers(library: "Library", reader: "Reader") -> None:
    from papertide.frontends.cli.digest_view import entries_terminal
    from papertide.recommend.commands.parse import read_reply

    try:
        entries = reader.suggestions()
    except NotFoundError as error:
        warn(f"There are no papers to pick from. {error}")
        return
    if entries:
        show("", entries_terminal(entries, blind=True))
    while entries:
        answer = typer.prompt('Which would you read? Such as "1 3 5-7"', "none")
        reply, unclear = read_reply(answer, [entry.paper.id for entry in entries], reader.profile())
        if not unclear and not reply.edits:
            if reply.selected:
                library.start(name=reader.name, papers=reply.selected)
            return
        warn(f"Answer with numbers from 1 to {len(entries)}, or none.")


def import_listings(
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Files or folders.")],
    as_json: JsonFlag = False,
) -> None:
    """Add papers from day files, the Kaggle arXiv snapshot or saved feeds."""
    with open_library() as library:
        intake = library.import_listings(*map(typed_path, paths))
    if intake.problems and not (intake.added or intake.known):
        raise InputError("Nothing could be imported.")
    if as_json:
        show_json({"added": intake.added, "known": intake.known, "problems": intake.problems})
    else:
        problems = f" {counted(len(intake.problems), 'problem')}, named above." * bool(
            intake.problems
        )
        show(f"Added {counted(intake.added, 'paper')}; {intake.known:,} were not new.{problems}")


def demo(
    days: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Real listings to play instead of the sample."),
    ] = None,
) -> None:
    """Play a few days with feedback in a scratch home. No paper service is contacted."""
    from papertide.app.reader import Reply
    from papertide.core.records.digest import Digest
    from papertide.core.records.profile import Profile
    from papertide.frontends.cli.digest_view import digest_terminal
    from papertide.frontends.cli.loop import reply_lines
    from papertide.frontends.cli.profile_view import profile_terminal
    from papertide.frontends.demo import Command, play

    if days is None:
        show("These papers are a model-written sample. None of them exists.")
    for step in play(days, TerminalProgress()):
        match step:
            case Command(line):
                show("", f"$ papertide {line}")
            case Digest():
                show(digest_terminal(step, top=5))
                if len(step.entries) > 5:
                    show(f"… and {len(step.entries) - 5} more")
            case Reply():
                show(*reply_lines(step))
            case Profile():
                show(profile_terminal("demo", step))
    show("", 'Your turn: papertide init --about "what you work on"')
