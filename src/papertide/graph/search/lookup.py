"""From a query to hits: the papers that it names by id or by author, and then those that fit it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from papertide.core.records.graph import Submission
from papertide.core.records.paper import forum_id
from papertide.core.records.search import Hit, Scope
from papertide.core.text import counted
from papertide.graph.search.authors import authored
from papertide.graph.search.hits import hits
from papertide.graph.search.hybrid import Finder
from papertide.graph.search.indexing import SearchContext, papers_in_scope
from papertide.graph.search.query import Query, read_query, split_ids
from papertide.graph.search.slips import respelled
from papertide.store import papers
from papertide.store.graph import queries
from papertide.store.search_index import Rows, owner

_Ranked = Iterator[tuple[int, float]]
"""Rows of the index with their scores, best first. Each is found only when it is asked for."""


def search(
    context: SearchContext, query: Query, scope: Scope, places: range, *, paragraphs: bool
) -> list[Hit]:
    """The hits at these places of the whole list. No terms give the scope's newest papers."""
    among = papers_in_scope(context.index, scope)
    named: list[int] = []
    if not query.terms and among is not None:
        named = context.index.newest(among)
    elif not paragraphs:
        ids, words = split_ids(query.text)
        # Only the store can tell that a word of no known shape is an id.
        named = _with_ids(context, ids or [query.text], among)
        if ids or named:
            query = read_query(words if ids else "")
    query = respelled(context.index, query, context.progress)
    if not (paragraphs or query.required) and (by := authored(context.index, query.text, among)):
        count = counted(len(by.numbers), "paper")
        context.progress.notice(f"Listed first: {count} whose authors fit “{by.names}”.")
        named += by.numbers
        query = replace(query, required=(by.family,))
    rest = _fitting(context, query, among, named, paragraphs=paragraphs)
    ranked = chain(dict.fromkeys(named, 1.0).items(), rest)
    return _hits(context, query, islice(ranked, places.start, places.stop))


def _with_ids(context: SearchContext, names: Sequence[str], among: Rows | None) -> list[int]:
    """A link to a forum stands for its paper, if it has one."""
    ids = [forum_id(name) or name for name in names]
    with context.database.reading() as connection:
        known = papers.resolve(connection, ids)
        known |= {
            row.id: row.paper_id or row.id for row in queries.find(connection, Submission, id=ids)
        }
    numbers = context.index.numbers_of(known.values())
    found = (numbers[known[id]] for id in ids if known.get(id) in numbers)
    return [number for number in found if among is None or number in among]


def _fitting(
    context: SearchContext,
    query: Query,
    among: Rows | None,
    besides: Sequence[int],
    *,
    paragraphs: bool,
) -> _Ranked:
    if not query.terms:
        return
    finder = Finder(context, query, among, paragraphs=paragraphs)
    if finder.unembedded and not query.required:
        whole = context.index.size() if among is None else len(among)
        context.progress.notice(
            f"Meaning can find {whole - finder.unembedded:,} of {whole:,} papers so far; the "
            "others need a shared word. `papertide index --embed` adds them now."
        )
    yield from (each for each in finder.ranked() if owner(each[0]) not in besides)


def _hits(context: SearchContext, query: Query, ranked: Iterable[tuple[int, float]]) -> list[Hit]:
    return hits(context, dict(ranked), list(chain(*query.spellings().values())))
