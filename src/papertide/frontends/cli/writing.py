"""Commands for someone who writes about papers: compare and related."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from papertide import app
from papertide.core.errors import InputError
from papertide.core.files import decode, typed_path, write_text
from papertide.frontends.cli import common, terminal
from papertide.frontends.cli.common import JsonFlag, ReaderName, show_json, warn
from papertide.frontends.cli.papers import InLibrary


class TableFormat(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    CSV = "csv"


def compare(
    papers: Annotated[
        list[str],
        typer.Argument(metavar="PAPER", help="Numbers in the last digest, ids, links or files."),
    ],
    questions: Annotated[
        list[str] | None,
        typer.Option("--ask", metavar="QUESTION", help="A further column. Repeatable."),
    ] = None,
    form: Annotated[
        TableFormat, typer.Option("--format", case_sensitive=False, help="How to print it.")
    ] = TableFormat.TEXT,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Set papers side by side: problem, method, data, main result and limitations."""
    with common.open_library() as library:
        reader = library.reader(name) if name else None
        table = library.compare(papers, questions=questions or (), reader=reader)
    if as_json:
        show_json(table.model_dump(mode="json"))
    else:
        terminal.comparisons.show_comparison(table, form)
    if as_json or form == TableFormat.CSV:  # Neither has a place where a person sees them.
        for remark in (*table.left_out, *table.notes):
            warn(remark)
    if table.left_out:
        raise typer.Exit(1)


def related(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE_OR_TEXT",
            help="LaTeX, a PDF, Markdown or plain text; the text itself; or - for standard input.",
        ),
    ],
    in_library: InLibrary = False,
    beyond: Annotated[
        bool,
        typer.Option("--beyond", help="Ask OpenAlex, once you have agreed to the queries."),
    ] = False,
    agreed: Annotated[
        bool, typer.Option("--yes", help="With --beyond: send the queries without asking.")
    ] = False,
    limit: Annotated[
        int, typer.Option("--limit", "-n", metavar="N", help="The most papers for a passage.")
    ] = 3,
    bibtex: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Save the papers' BibTeX in this new file."),
    ] = None,
    follow: Annotated[
        bool, typer.Option("--follow", help="Add the draft's main topics to your directions.")
    ] = False,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """List, for each passage of a draft, stored papers that it does not cite yet.

    The draft is not stored, and teaches your profile nothing unless you ask for that.
    """
    target = None if bibtex is None else typed_path(bibtex)
    if target and target.exists():
        raise InputError(f"{target} exists, and would be overwritten. Name a new file.")
    if beyond and in_library:
        raise InputError("Look either in your library or beyond the store.")
    with common.open_library() as library:
        reader = library.reader(name) if in_library or follow else None
        draft = app.drafts.read(_draft(words))
        queries = _with_consent(library.draft_queries(draft), agreed=agreed) if beyond else None
        own = reader if in_library else None
        found = library.related(draft, reader=own, limit=limit, beyond=queries)
        if as_json:
            show_json(found.model_dump(mode="json"))
        else:
            terminal.papers.show_related_work(found, with_bibtex=target is None)
        if target and found.passages:
            write_text(target, found.bibtex)
            warn(f"Saved {target}")
        if reader and follow:
            if not found.subject:
                raise InputError("No topic was recognised in the draft, so none was added.")
            for change in reader.add("direction", found.subject):
                warn(f"{change}.")


def _with_consent(queries: list[str], *, agreed: bool) -> list[str]:
    if not queries:
        raise InputError("No topic was recognised in the draft, so there is nothing to ask for.")
    warn("These are the queries for OpenAlex. It gets nothing else of the draft.")
    for query in queries:
        warn(f"• {query}")
    if not (agreed or common.is_interactive()):
        raise InputError("Nothing was sent. To send these, run it again with --yes.")
    if not (agreed or typer.confirm("Send them?", err=True)):
        raise InputError("Nothing was sent.")
    return queries


def _draft(words: list[str]) -> Path | str:
    if words == ["-"]:
        return decode(sys.stdin.buffer.read(app.drafts.LONGEST_TEXT + 1), "the draft")
    return app.drafts.file_or_text(" ".join(words))
