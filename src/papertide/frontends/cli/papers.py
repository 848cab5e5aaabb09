"""Commands that read papers or find them: read, ask, parse, search, similar, unread and index."""

import shlex
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from papertide import app, frontends
from papertide.core.errors import InputError
from papertide.core.files import typed_path
from papertide.core.text import counted
from papertide.frontends.cli import common, terminal
from papertide.frontends.cli.common import JsonFlag, ReaderName, show, show_json, show_result, warn

InLibrary = Annotated[
    bool, typer.Option("--library", help="Only papers that you brought, selected or read.")
]
Beyond = Annotated[
    bool, typer.Option("--beyond", help="Look beyond the store: send the query to OpenAlex.")
]
Limit = Annotated[int, typer.Option("--limit", "-n", metavar="N", help="The most results.")]


class ReportFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    HTML = "html"


def read(
    papers: Annotated[
        list[str] | None,
        typer.Argument(metavar="PAPER", help="Numbers in the last digest, ids, links or files."),
    ] = None,
    form: Annotated[
        ReportFormat, typer.Option("--format", case_sensitive=False, help="How to print it.")
    ] = ReportFormat.TEXT,
    folder: Annotated[
        str | None,
        typer.Option("--save", metavar="FOLDER", help="Also save a Markdown note of each there."),
    ] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Look for a newer version of the paper.")
    ] = False,
    no_learn: Annotated[
        bool, typer.Option("--no-learn", help="Leave your profile and reading list as they are.")
    ] = False,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Write a reading report on each paper, or on those that you just selected.

    The paper enters the graph, and counts as read: strong evidence of your interests.
    """
    form = ReportFormat.JSON if as_json else form
    with common.open_library() as library:
        wanted, write = app.reports.choose_reports(
            library, papers or (), name, refresh=refresh, learn=not no_learn
        )
        if form == ReportFormat.HTML and len(wanted) > 1:
            raise InputError("An HTML page holds one report. Name one paper.")
        is_single = len(wanted) == 1 and bool(papers)
        if is_single:
            reports = [write(wanted[0])]
        else:
            reports = app.reports.write_all(write, wanted, common.PROGRESS)
        folder = folder or library.settings.reports.folder
    if form == ReportFormat.JSON:
        values = list(map(frontends.views.report_json, reports))
        show_json(values[0] if is_single else values)
    else:
        terminal.papers.show_reports(reports, form)
    if folder:
        terminal.papers.save_notes(reports, typed_path(folder))
    if len(reports) < len(wanted):
        raise typer.Exit(1)


def remove_text(
    paper: common.PaperArgument, name: ReaderName = None, as_json: JsonFlag = False
) -> None:
    """Delete a paper's full text, or one version, with the reports on it. The paper stays."""
    with common.open_reader(name) as reader:
        change = reader.remove_text(paper)
    show_result(as_json, {"changes": [change]}, f"{change}.")


def ask(
    words: Annotated[list[str], typer.Argument(metavar="QUESTION", help="In English.")],
    papers: Annotated[
        list[str] | None,
        typer.Option(
            "--paper",
            metavar="PAPER",
            help="A number in the last digest, an id, a link or a file. Repeatable.",
        ),
    ] = None,
    in_library: InLibrary = False,
    limit: Annotated[
        int, typer.Option("--limit", "-n", metavar="N", help="The most passages.")
    ] = 5,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Ask a question of some papers, of your library, or of all that are stored."""
    if papers and in_library:
        raise InputError("Ask either named papers or your library: use --paper or --library.")
    with common.open_library() as library:
        reader = library.reader(name) if in_library or (name and papers) else None
        answer = library.ask(" ".join(words), papers=papers or (), reader=reader, limit=limit)
    if as_json:
        show_json(answer.model_dump(mode="json"))
    else:
        terminal.answers.show_answer(answer)


def parse(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="A PDF, JATS XML, or LaTeX as an archive, a file or a folder."
        ),
    ],
    as_json: JsonFlag = False,
) -> None:
    """Read a paper's source or PDF and show its parts. Nothing is stored."""
    document = app.parse.parse(file, common.PROGRESS)
    if as_json:
        show_json(frontends.views.document_json(document))
    else:
        terminal.documents.show_document(document)


def search(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="QUERY", help="""Words; a phrase that must occur as '"a b"'."""),
    ] = None,
    in_library: InLibrary = False,
    paragraphs: Annotated[
        bool, typer.Option("--paragraphs", help="List paragraphs of full texts, not papers.")
    ] = False,
    since: Annotated[str | None, typer.Option(metavar="DAY", help="From this day on.")] = None,
    until: Annotated[str | None, typer.Option(metavar="DAY", help="Through this day.")] = None,
    category: Annotated[
        list[str] | None, typer.Option(metavar="CODE", help="Such as cs.CL or math. Repeatable.")
    ] = None,
    author: Annotated[str, typer.Option(metavar="NAME", help="A full or family name.")] = "",
    full_text: Annotated[
        bool, typer.Option("--full-text", help="Only papers whose full text is stored.")
    ] = False,
    beyond: Beyond = False,
    limit: Limit = 10,
    page: Annotated[int, typer.Option(metavar="N", help="2 for the next results, and so on.")] = 1,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Find stored papers or paragraphs, by words and by meaning, by author or by id."""
    query = " ".join(words or ())
    with common.open_library() as library:
        find = partial(
            library.search,
            query,
            reader=library.reader(name) if in_library else None,
            paragraphs=paragraphs,
            since=common.typed_day(since),
            until=common.typed_day(until),
            categories=category or (),
            author=author,
            full_text=full_text,
            limit=limit,
            page=page,
            beyond=beyond,
        )
        hits = find()
        may_ask = common.is_interactive() and not (as_json or library.settings.offline)
        unstored = {} if beyond else app.search.unstored(library, query)
        for id, can_be_fetched in unstored.items():
            if not can_be_fetched:
                warn(f"{id} is not stored, and cannot be fetched. `papertide read` takes its PDF.")
            elif may_ask and typer.confirm(f"{id} is not stored. Fetch it?", True, err=True):
                library.report(id)
                hits = find()
            else:
                warn(f"{id} is not stored. `papertide read {shlex.quote(id)}` fetches it.")
    if as_json:
        show_json(list(map(frontends.views.hit_json, hits)))
    elif hits:
        terminal.papers.show_hits(hits)
        if len(hits) == limit > 1:
            warn(f"--page {page + 1} goes on from here.")
    elif page > 1:
        show("There are no more hits.")
    else:
        place = " in your library" if in_library else " at OpenAlex" if beyond else ""
        hint = " Paragraphs come from papers that were read or ingested." if paragraphs else ""
        show(f"Nothing was found{place}.{hint}")


def similar(
    paper: common.PaperArgument,
    in_library: InLibrary = False,
    works: Annotated[
        bool, typer.Option("--works", help="Also list cited works that are not stored.")
    ] = False,
    beyond: Beyond = False,
    limit: Limit = 10,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """List the stored papers that are related to one, and say how."""
    with common.open_library() as library:
        paper = library.resolve_number(paper, name=name)
        reader = library.reader(name) if in_library else None
        related = library.similar(paper, reader=reader, limit=limit, beyond=beyond, works=works)
    if as_json:
        show_json(list(map(frontends.views.related_json, related)))
    elif related:
        terminal.papers.show_related(related)
    else:
        show("OpenAlex has no related paper." if beyond else "No related paper is stored.")


def unread(
    fetch: Annotated[
        bool, typer.Option("--fetch", help="First ask OpenAlex and arXiv for missing references.")
    ] = False,
    known: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Take a work off the list. Repeatable.")
    ] = None,
    save: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Put it in your reading list. Repeatable."),
    ] = None,
    limit: Limit = 10,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """List the works that your library cites most and you have not read."""
    with common.open_library() as library:
        reader = library.reader(name)
        for act, works in ((reader.mark_known, known), (reader.save, save)):
            for work in works or ():
                warn(f"{'. '.join(act(work))}.")
        found = reader.unread_works(limit, fetch=fetch)
    if as_json:
        show_json(frontends.views.unread_json(found))
    else:
        terminal.papers.show_unread(found)


def index(
    embed: Annotated[
        bool, typer.Option("--embed", help="Embed every paper, for search by meaning alone.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Bring the search index up to date now. A search does that too, when it must."""
    with common.open_library() as library:
        size = library.index(embed=embed)
    line = f"{counted(size.papers, 'paper')} indexed, {size.embedded:,} embedded."
    show_result(as_json, {"papers": size.papers, "embedded": size.embedded}, line)
