"""Nodes of the graph under the names that people type: a title, a person's name, or any id."""

import datetime as dt
from contextlib import suppress

from papertide.app.home import Home
from papertide.app.library import Library, home_of
from papertide.core.errors import NotFoundError
from papertide.core.records.graph import Author, GraphNode, Submission, Work
from papertide.core.records.graph_results import label
from papertide.core.records.kinds import NodeId, kind_of
from papertide.core.records.paper import Paper
from papertide.core.text import short_title, tidy
from papertide.graph.citation_links import id_of_cited, papers_or_works
from papertide.graph.graph_view import GraphView
from papertide.store.graph import queries

_NAMING_FIELDS: dict[type[Paper | GraphNode], str] = {
    Paper: "title",
    Work: "title",
    Submission: "title",
    Author: "name",
}
_FEWEST_LETTERS, _MOST_OFFERED = 3, 5


def located(library: Library, typed: str, day: dt.date | None) -> tuple[GraphView, NodeId]:
    """The graph as it stood on a day, and the node in it."""
    graph = library.graph.as_of(day)
    return graph, node_named(home_of(library), graph, typed)


def node_named(home: Home, graph: GraphView, typed: str) -> NodeId:
    """Also in a past view, a node goes by the names that it has today."""
    with suppress(NotFoundError):
        return graph.locate(typed)
    try:
        node = GraphView(home).locate(typed)
    except NotFoundError as unknown:
        node = _only_one_called(home, tidy(typed), unknown)
    try:
        return graph.locate(node)
    except NotFoundError:
        said = f"{node.id} is in the graph, but was not known there by {graph.moment:%Y-%m-%d}."
        raise NotFoundError(said) from None


def only_cited(home: Home, typed: str) -> str:
    """Why the id of a cited work gives no paper, and what would. Empty for any other id."""
    with home.database.reading() as connection:
        if not (id := id_of_cited(connection, typed)):
            return ""
        work = papers_or_works(connection, [id])[id]
    title = f"“{short_title(work.title)}”"
    if work.id != typed:
        return f"{typed} names the cited work {title}. Its paper has the id {work.id}."
    return f"{title} is known only from references, which give no arXiv id or DOI. It needs a PDF."


def _only_one_called(home: Home, name: str, unknown: NotFoundError) -> NodeId:
    """The one with just this title or name. Those that have it as a part are only offered."""
    if len(name) < _FEWEST_LETTERS:
        raise unknown
    with home.database.reading() as connection:
        rows = [
            row
            for record, field in _NAMING_FIELDS.items()
            for row in queries.containing(connection, record, field, name, _MOST_OFFERED + 1)
        ]
    # A paper stands for its work and its submissions.
    papers = {row.id for row in rows if isinstance(row, Paper)}
    found = {
        NodeId(kind_of(type(row)).name, row.id): label(row)
        for row in sorted(rows, key=lambda row: len(label(row)))
        if getattr(row, "paper_id", None) not in papers
    }
    exact = [node for node, text in found.items() if text.casefold() == name.casefold()]
    if len(exact) == 1:
        return exact[0]
    if not (fitting := exact or list(found)):
        raise unknown
    offers = [f"{node.id} for “{short_title(found[node])}”" for node in fitting[:_MOST_OFFERED]]
    more = " Others fit too." if fitting[_MOST_OFFERED:] else ""
    opening = f"More than one node is called {name!r:.200}." if exact else str(unknown)
    raise NotFoundError(f"{opening} Give an id: {'; '.join(offers)}.{more}")
