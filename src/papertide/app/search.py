"""Searching a home, whose index is brought up to date first."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from papertide.app import fetch
from papertide.app.home import Home
from papertide.core.categories import known_category
from papertide.core.errors import InputError, ServiceError
from papertide.core.records.graph import Citation, Submission
from papertide.core.records.kinds import kind_of
from papertide.core.records.paper import forum_id
from papertide.core.records.search import Hit, IndexSize, Related, Scope
from papertide.core.text import counted, tidy
from papertide.graph import versions
from papertide.graph.linking import link_pending
from papertide.graph.search import hybrid
from papertide.graph.search.hybrid import read_query
from papertide.graph.search.indexing import BinaryVectors, SearchContext, catch_up
from papertide.graph.search.similar import similar as related_papers
from papertide.store import papers
from papertide.store.graph import queries
from papertide.store.search_index import Index, with_index

T = TypeVar("T")

INDEX_FILE = "cache/search.db"
MOST_RESULTS = 200


def search(home: Home, typed: str, scope: Scope, limit: int, *, paragraphs: bool) -> list[Hit]:
    _check_limit(limit)
    query, author = read_query(typed), tidy(scope.author)
    if not query.terms and (paragraphs or not author):
        raise InputError("Type some words to search for.")
    if scope.since and scope.until and scope.since > scope.until:
        raise InputError(f"No day is both since {scope.since} and until {scope.until}.")
    scope = replace(scope, author=author, categories=tuple(map(known_category, scope.categories)))
    return _with_current_index(
        home, lambda context: hybrid.search(context, query, scope, limit, paragraphs=paragraphs)
    )


def papers_about(home: Home, passage: str, scope: Scope, limit: int) -> list[Hit]:
    """The papers that best fit a passage of prose, of which nothing is stored."""
    _check_limit(limit)
    if not (query := hybrid.passage_query(passage)).terms:
        return []
    return _with_current_index(home, lambda context: hybrid.about(context, query, scope, limit))


def similar(home: Home, typed: str, scope: Scope, limit: int) -> list[Related]:
    _check_limit(limit)
    name = forum_id(typed) or tidy(typed)
    with home.database.reading() as connection:
        stored = versions.papers_or_submissions(connection, [name]).get(name)
        has_links = any(queries.count(connection, kind_of(row)) for row in (Citation, Submission))
    paper = stored or fetch.find_paper(home, typed)
    if has_links:
        link_pending(home.database, home.progress)
    return _with_current_index(home, lambda context: related_papers(context, paper, scope, limit))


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

    return _with_current_index(home, build, thorough=True)


def drop_from_index(home: Home, ids: Sequence[str]) -> None:
    """Take out deleted papers now. Otherwise the next search would."""
    if (home.path / INDEX_FILE).exists():
        with_index(home.path / INDEX_FILE, home.progress, lambda file: Index(file).replace(ids, ()))


def _with_current_index(
    home: Home, work: Callable[[SearchContext], T], *, thorough: bool = False
) -> T:
    def when_current(index: Index) -> T:
        context = SearchContext(home.database, index, home.embeddings, home.progress)
        catch_up(context, thorough=thorough)
        with home.database.reading() as connection:
            index.hide(papers.hidden_ids(connection))
        return work(context)

    return with_index(home.path / INDEX_FILE, home.progress, lambda file: when_current(Index(file)))


def _check_limit(limit: int) -> None:
    if not 1 <= limit <= MOST_RESULTS:
        raise InputError(f"The limit must be from 1 to {MOST_RESULTS}.")
