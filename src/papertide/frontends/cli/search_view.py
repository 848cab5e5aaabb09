"""Hits and related papers, for the terminal and as JSON."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from papertide.core.records.digest import paper_facts
from papertide.core.records.paper import Paper
from papertide.core.records.search import Hit, Related, Snippet
from papertide.core.text import tidy
from papertide.frontends.cli.digest_view import paper_json


def hit_json(hit: Hit) -> dict[str, Any]:
    return paper_json(hit.paper) | {
        "score": hit.score,
        "snippet": hit.snippet.text,
        "marks": hit.snippet.marks,
        "paragraph": hit.paragraph,
        "section": hit.section,
    }


def related_json(related: Related) -> dict[str, Any]:
    relations = list(map(asdict, related.relations))
    return paper_json(related.paper) | {"score": related.score, "relations": relations}


def hits_terminal(hits: Sequence[Hit]) -> RenderableType:
    return _listed(
        (_marked(hit.title, "bold"), _facts(hit.paper), _place(hit) + _marked(hit.snippet))
        for hit in hits
    )


def related_terminal(related: Sequence[Related]) -> RenderableType:
    return _listed(
        (
            Text(tidy(each.paper.title), "bold"),
            _facts(each.paper),
            Text(" ".join(f"{r.text[0].upper()}{tidy(r.text)[1:]}." for r in each.relations)),
        )
        for each in related
    )


def _listed(results: Iterable[Sequence[Text]]) -> RenderableType:
    """Without numbers, which other commands would take for those of the digest."""
    table = Table.grid(Column(), Column(overflow="fold"), padding=(0, 1))
    for lines in results:
        table.add_row("•", Text("\n").join([*filter(None, lines), Text()]))
    return table


def _facts(paper: Paper) -> Text:
    date = [str(paper.date)] if paper.date else []
    return Text(tidy(" · ".join(paper_facts(paper) + date)), "dim")


def _place(hit: Hit) -> Text:
    if hit.paragraph is None:
        return Text()
    place = ", ".join(filter(None, (tidy(hit.section), f"paragraph {hit.paragraph}")))
    return Text.assemble((f"{place}: ", "cyan"))


def _marked(snippet: Snippet, style: str = "") -> Text:
    pieces = ((text, "bold yellow" if is_match else "") for text, is_match in snippet.pieces())
    return Text.assemble(*pieces, style=style)
