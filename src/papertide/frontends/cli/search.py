"""`search`, `similar` and `index`."""

from typing import TYPE_CHECKING, Annotated

import typer

from papertide.core.text import counted
from papertide.frontends.cli.common import PaperArgument, ReaderName, open_library, typed_day
from papertide.frontends.cli.output import JsonFlag, show, show_json

if TYPE_CHECKING:
    from papertide.app.library import Library
    from papertide.app.reader import Reader

app = typer.Typer(rich_markup_mode=None)

InLibrary = Annotated[
    bool, typer.Option("--library", help="Only papers that you brought, selected or read.")
]
Limit = Annotated[int, typer.Option("--limit", "-n", metavar="N", help="The most results.")]


@app.command()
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
    limit: Limit = 10,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Find stored papers or paragraphs, by words and by meaning."""
    from papertide.frontends.cli.search_view import hit_json, hits_terminal

    with open_library() as library:
        hits = library.search(
            " ".join(words or ()),
            reader=_owner(library, name, in_library),
            paragraphs=paragraphs,
            since=typed_day(since),
            until=typed_day(until),
            categories=category or (),
            author=author,
            full_text=full_text,
            limit=limit,
        )
    if as_json:
        show_json(list(map(hit_json, hits)))
    elif hits:
        show(hits_terminal(hits))
    else:
        hint = " Paragraphs come from papers that were read or ingested." * paragraphs
        show(f"Nothing was found{' in your library' * in_library}.{hint}")


@app.command()
def similar(
    paper: PaperArgument,
    in_library: InLibrary = False,
    limit: Limit = 10,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """List the stored papers that are related to one, and say how."""
    from papertide.frontends.cli.search_view import related_json, related_terminal

    with open_library() as library:
        if paper.strip().removeprefix("#").isdecimal():
            paper = library.reader(name).why(paper).paper.id
        related = library.similar(paper, reader=_owner(library, name, in_library), limit=limit)
    if as_json:
        show_json(list(map(related_json, related)))
    else:
        show(related_terminal(related) if related else "No related paper is stored.")


@app.command()
def index(
    embed: Annotated[
        bool, typer.Option("--embed", help="Embed every paper, for search by meaning alone.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Bring the search index up to date now. A search does that too, when it must."""
    with open_library() as library:
        size = library.index(embed=embed)
    if as_json:
        show_json({"papers": size.papers, "embedded": size.embedded})
    else:
        show(f"{counted(size.papers, 'paper')} indexed, {size.embedded:,} embedded.")


def _owner(library: "Library", name: str | None, in_library: bool) -> "Reader | None":
    return library.reader(name) if in_library else None
