"""Searching a home, whose index is brought up to date first."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from papertide import app, sources
from papertide.app import fetch
from papertide.app.home import Home
from papertide.core.categories import known_category
from papertide.core.errors import InputError, NotFoundError, ServiceError
from papertide.core.records.graph import Citation, Submission
from papertide.core.records.kinds import kind_of
from papertide.core.records.paper import CITED_ONLY, Paper, forum_id
from papertide.core.records.search import Hit, IndexSize, Related, Scope
from papertide.core.text import counted, tidy
from papertide.graph import versions
from papertide.graph.citation_links import id_of_cited, papers_or_works
from papertide.graph.linking import link_pending
from papertide.graph.search import lookup
from papertide.graph.search.citable import Citable, citable_papers
from papertide.graph.search.indexing import SearchContext, catch_up
from papertide.graph.search.query import read_query, split_ids
from papertide.graph.search.similar import similar as related_papers
from papertide.graph.search.vectors import BinaryVectors
from papertide.nlp.embedding import Embeddings
from papertide.store import papers
from papertide.store.graph import queries
from papertide.store.search_index import Index, with_index

if TYPE_CHECKING:
    from papertide.app.library import Library

T = TypeVar("T")

INDEX_FILE = "cache/search.db"
MOST_RESULTS, MOST_PAGES = 200, 1_000
_LONGEST_QUERY = 1_000


def search(
    home: Home,
    typed: str,
    scope: Scope,
    limit: int,
    *,
    paragraphs: bool,
    page: int = 1,
    quick: bool = False,
    beyond: bool = False,
) -> list[Hit]:
    """A `quick` one waits for nothing: it goes by words alone, in the index as it stands."""
    _check_limit(limit)
    if not 1 <= page <= MOST_PAGES:
        raise InputError(f"The page must be from 1 to {MOST_PAGES:,}.")
    if len(typed) > _LONGEST_QUERY:
        raise InputError(
            f"A query can have {_LONGEST_QUERY:,} characters; this has {len(typed):,}."
        )
    query, author = read_query(typed), tidy(scope.author)
    if not query.terms and (paragraphs or not author):
        raise InputError("Type some words to search for.")
    if scope.since and scope.until and scope.since > scope.until:
        raise InputError(f"No day is both since {scope.since} and until {scope.until}.")
    scope = replace(scope, author=author, categories=tuple(map(known_category, scope.categories)))
    places = range((page - 1) * limit, page * limit)
    if beyond:
        return app.beyond.search(home, query, scope, places, paragraphs=paragraphs)
    find = partial(lookup.search, query=query, scope=scope, places=places, paragraphs=paragraphs)
    return _with_index(home, find, quick=quick)


def unstored(library: "Library", typed: str) -> dict[str, bool]:
    """After a search, the ids in its query that are no stored paper's: can each be fetched?"""
    ids = (id for id in split_ids(typed)[0] if not library.search(id, quick=True))
    return {id: bool(forum_id(id)) or sources.registry.can_look_up(id) for id in ids}


def citable(home: Home, passages: Sequence[str], scope: Scope) -> list[list[Citable]]:
    """The papers that fit each passage of a draft, of which nothing is stored."""
    return _with_index(home, lambda context: citable_papers(context, passages, scope))


def similar(
    home: Home, typed: str, scope: Scope, limit: int, *, beyond: bool = False, works: bool = False
) -> list[Related]:
    _check_limit(limit)
    if beyond:
        return app.beyond.similar(home, typed, scope, limit)
    id, paper = _paper_or_work(home, typed)
    with home.database.reading() as connection:
        has_links = any(queries.count(connection, kind_of(row)) for row in (Citation, Submission))
    if has_links:
        link_pending(home.database, home.progress)
    works |= paper.source == CITED_ONLY
    find = partial(related_papers, id=id, paper=paper, scope=scope, limit=limit, works=works)
    return _with_index(home, find)


def index(home: Home, *, embed: bool) -> IndexSize:
    if embed and not home.embeddings.model:
        raise InputError("Nothing can be embedded while embedder.enabled is false.")

    def build(context: SearchContext) -> IndexSize:
        size = context.index.size()
        if not home.embeddings.model:
            return IndexSize(size, 0)
        vectors = BinaryVectors(context)
        if embed:
            vectors.complete()
            if left := vectors.missing():
                raise ServiceError(f"The embedder failed with {counted(left, 'paper')} to go.")
        return IndexSize(size, size - vectors.missing())

    return _with_index(home, build, thorough=True)


def drop_from_index(home: Home, ids: Sequence[str]) -> None:
    """Take out deleted papers now. Otherwise the next search would."""
    if (home.path / INDEX_FILE).exists():
        with_index(home.path / INDEX_FILE, home.progress, lambda file: Index(file).replace(ids, ()))


def embed_newest(home: Home, most: int) -> int:
    """Embed some of the papers that only words can find, and return how many are left."""

    def embed(context: SearchContext) -> int:
        vectors = BinaryVectors(context)
        vectors.complete(most=most)
        return vectors.missing()

    return _with_index(home, embed)


def _paper_or_work(home: Home, typed: str) -> tuple[str, Paper]:
    """With its id in the graph. A cited work will do if its paper cannot be had."""
    name = forum_id(typed) or tidy(typed)
    with home.database.reading() as connection:
        stored = versions.papers_or_submissions(connection, [name]).get(name)
    try:
        paper = stored or fetch.find_paper(home, typed)
    except NotFoundError:
        with home.database.reading() as connection:
            if id := id_of_cited(connection, typed):
                return id, papers_or_works(connection, [id])[id]
        raise
    return paper.id, paper


def _with_index(
    home: Home, work: Callable[[SearchContext], T], *, thorough: bool = False, quick: bool = False
) -> T:
    def on_index(index: Index) -> T:
        embeddings = Embeddings() if quick else home.embeddings
        context = SearchContext(home.database, index, embeddings, home.progress)
        if not quick:
            catch_up(context, thorough=thorough)
        with home.database.reading() as connection:
            index.hide(papers.hidden_ids(connection))
        return work(context)

    return with_index(home.path / INDEX_FILE, home.progress, lambda file: on_index(Index(file)))


def _check_limit(limit: int) -> None:
    if not 1 <= limit <= MOST_RESULTS:
        raise InputError(f"The limit must be from 1 to {MOST_RESULTS}.")
