"""From a typed query to hits that can be shown."""

from collections.abc import Mapping, Sequence

import numpy as np

from papertide.core.records.ids import normal_id
from papertide.core.records.search import Hit, Scope
from papertide.graph import works
from papertide.graph.search.context import SearchContext
from papertide.graph.search.facets import allowed
from papertide.graph.search.hybrid import Finder
from papertide.graph.search.query import Query
from papertide.graph.search.snippets import excerpt
from papertide.graph.search.spelling import respelled
from papertide.store import papers
from papertide.store.search.clauses import marked
from papertide.store.search.index import Rows, owners, position


def search(
    shelf: SearchContext, query: Query, scope: Scope, limit: int, *, paragraphs: bool
) -> list[Hit]:
    """A query without terms gives the newest papers of the scope."""
    among = allowed(shelf.index, scope)
    if not query.terms and among is not None:
        return _hits(shelf, dict.fromkeys(shelf.index.newest(among, limit), 1.0), ())
    if not paragraphs and (named := _named(shelf, query.text, among)):
        return _hits(shelf, named, ())
    query = respelled(shelf, query)
    return _hits(shelf, Finder(shelf, query, among, paragraphs=paragraphs).best(limit), query.terms)


def _named(shelf: SearchContext, text: str, among: Rows | None) -> dict[int, float]:
    """The paper whose id, DOI or link is all that was typed."""
    with shelf.database.reading() as connection:
        ids = [] if " " in text else papers.resolve(connection, [normal_id(text)]).values()
    numbers = shelf.index.numbers_of(ids).values()
    return {number: 1.0 for number in numbers if among is None or number in among}


def _hits(shelf: SearchContext, scores: Mapping[int, float], terms: Sequence[str]) -> list[Hit]:
    numbers = owners(np.array(list(scores), np.int64))
    ids, texts = shelf.index.ids_of(numbers), shelf.index.texts(scores)
    with shelf.database.reading() as connection:
        stored = works.get(connection, ids.values())
    # Another process may have deleted a paper by now.
    found = {
        row: paper
        for row, number in zip(scores, numbers.tolist(), strict=True)
        if row in texts and (paper := stored.get(ids.get(number, "")))
    }
    titles = marked([paper.title for paper in found.values()], terms)
    bodies = marked([texts[row].body for row in found], terms)
    return [
        Hit(paper, round(scores[row], 4), title, excerpt(body), position(row), texts[row].section)
        for (row, paper), title, body in zip(found.items(), titles, bodies, strict=True)
    ]
