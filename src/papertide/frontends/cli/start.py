"""Commands for getting started: demo, init, import and categories."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import papertide
from papertide import app, core, frontends
from papertide.core.errors import InputError, NotFoundError, ServiceError
from papertide.core.files import typed_path
from papertide.core.text import counted
from papertide.frontends.cli import common, terminal
from papertide.frontends.cli.common import JsonFlag, ReaderName, show, show_json, show_result, warn

if TYPE_CHECKING:
    from papertide.core.records.author import AuthorRecord


def _repeatable(flag: str, metavar: str, about: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=f"{about} Repeatable.")


def demo(
    days: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Real listings to play instead of the sample."),
    ] = None,
) -> None:
    """Play a few days with feedback in a scratch home. No paper service is contacted."""
    if days is None:
        show("These papers are a model-written sample. None of them exists.")
    for step in frontends.demo.play(days, common.PROGRESS):
        match step:
            case frontends.demo.Command(line):
                show("", f"$ papertide {line}")
            case papertide.Digest():
                terminal.digests.show_digest(step, top=frontends.demo.PAPERS_SHOWN)
            case papertide.Profile():
                terminal.profile.show_profile("demo", step)
            case _:
                terminal.digests.show_reply(step)
    show("", 'Your turn: papertide init --about "what you work on"')


def init(
    about: Annotated[
        str, typer.Option(metavar="TEXT", help="What you work on, in your words.")
    ] = "",
    author: Annotated[
        str,
        typer.Option(
            metavar="NAME_OR_ORCID", help="Yours: start from your papers, and hear who cites them."
        ),
    ] = "",
    categories: Annotated[
        list[str] | None, _repeatable("--category", "C", "Such as cs.CL or biorxiv:ecology.")
    ] = None,
    papers: Annotated[
        list[str] | None, _repeatable("--paper", "ID", "A paper that you like.")
    ] = None,
    libraries: Annotated[
        list[str] | None,
        _repeatable(
            "--library", "FILE", "An export, such as BibTeX, RIS or CSV, or feeds as OPML."
        ),
    ] = None,
    pdfs: Annotated[
        list[str] | None, _repeatable("--pdf", "FILE", "A paper that you like.")
    ] = None,
    pages: Annotated[
        list[str] | None, _repeatable("--page", "URL_OR_FILE", "Your home page or profile page.")
    ] = None,
    feeds: Annotated[list[str] | None, _repeatable("--feed", "URL", "An RSS or Atom feed.")] = None,
    journals: Annotated[
        list[str] | None, _repeatable("--journal", "NAME", "A journal's name or ISSN.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Start over, instead of adding.")
    ] = False,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Make a profile from a description, your name, papers, a library or a page. With none, ask."""
    asks = not (about.strip() or author.strip() or papers or libraries or pdfs or pages)
    if asks and not common.is_interactive():
        raise InputError(
            "Say what you work on with --about, --author, --paper, --library, --pdf or --page."
        )
    if asks:
        question = "What do you work on? A sentence is enough (Enter to start from your name)"
        about = typer.prompt(question, "", show_default=False)
        author = "" if about.strip() else typer.prompt("Your name or ORCID, for OpenAlex")
        export = typer.prompt(
            "A library export to learn from (Enter for none)", "", show_default=False
        )
        libraries = [export.strip(" '\"")] if export.strip() else []
    with common.open_library() as library:
        if author and app.own_papers.is_name(author):
            author = _chosen_authors(library.find_authors(author))
        reader = library.start(
            about,
            name=name,
            categories=categories or (),
            feeds=feeds or (),
            journals=journals or (),
            papers=papers or (),
            libraries=map(typed_path, libraries or ()),
            pdfs=map(typed_path, pdfs or ()),
            pages=pages or (),
            author=author,
            replace=replace,
        )
        if asks:
            _offer_papers(reader)
        profile = reader.profile()
    if as_json:
        show_json(frontends.views.profile_json(reader.name, profile))
    else:
        terminal.profile.show_profile(reader.name, profile)
        show("", "Next: papertide digest")


def _chosen_authors(found: "Sequence[AuthorRecord]") -> str:
    """The ids of those who are the reader. Even the only bearer of a name may be somebody else."""
    ids = {str(number): one.id for number, one in enumerate(found, 1)}
    for number, one in enumerate(found, 1):
        warn(f"{number}. {one.name} ({one.id}): {one.description}")
    if not common.is_interactive():
        raise InputError(
            "Which of these are you? Run it again with that id, or with your ORCID, after "
            "--author. If several are you, put commas between their ids."
        )
    while True:
        answer = typer.prompt('Which are you? Such as "2", "1 3" or "none"', err=True)
        numbers = answer.lower().replace(",", " ").split()
        if numbers == ["none"]:
            return ""
        if numbers and set(numbers) <= ids.keys():
            return ",".join(ids[number] for number in numbers)
        warn(f"Answer with numbers from 1 to {len(found)}, or none.")


def _offer_papers(reader: "app.reader.Reader") -> None:
    try:
        entries = reader.suggestions()
    except (NotFoundError, ServiceError) as error:
        warn(f"There are no papers to pick from. {error}")
        return
    if entries:
        show("")
        terminal.digests.show_entries(entries, blind=True)
    while entries:
        answer = typer.prompt('Which would you read? Such as "1 3 5-7"', "none")
        picked = app.onboarding.picks_in(answer, entries, reader.profile())
        if picked is not None:
            app.feedback.select_first_papers(app.reader.log_of(reader), picked)
            return
        warn(f"Answer with numbers from 1 to {len(entries)}, or none.")


def import_listings(
    paths: Annotated[list[str], typer.Argument(metavar="PATH", help="Files or folders.")],
    as_json: JsonFlag = False,
) -> None:
    """Add papers from day files, the Kaggle arXiv snapshot or saved feeds."""
    with common.open_library() as library:
        result = library.import_listings(*map(typed_path, paths))
    if result.problems and not (result.added or result.known):
        raise InputError("Nothing could be imported.")
    line = f"Added {counted(result.added, 'paper')}; {result.known:,} were not new."
    if result.problems:
        line += f" {counted(len(result.problems), 'problem')}, named above."
    show_result(as_json, result, line)


def categories(
    words: Annotated[
        str, typer.Argument(metavar="WORDS", help="List only those that mention this.")
    ] = "",
    as_json: JsonFlag = False,
) -> None:
    """List the categories of arXiv, bioRxiv and medRxiv."""
    found = {
        code: category.name
        for code, category in core.categories.CATEGORIES.items()
        if words.strip().lower() in f"{code} {category.name} {category.keywords}".lower()
    }
    if as_json:
        show_json(found)
    else:
        common.show_table(["Category", "Name"], found.items())
