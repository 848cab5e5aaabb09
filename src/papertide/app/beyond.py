"""Searching OpenAlex in place of the store. What it finds is shown, and not stored."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from papertide.app import fetch
from papertide.app.home import Home
from papertide.core.errors import InputError, ServiceError
from papertide.core.records.paper import Paper, arxiv_id
from papertide.core.records.search import Hit, Related, Relation, Scope
from papertide.core.text import tidy, title_key, words
from papertide.graph.search.hits import hits_among
from papertide.graph.search.query import Query, split_ids
from papertide.graph.search.similar import similar_among
from papertide.nlp.search_words import search_words
from papertide.nlp.terms import has_phrase
from papertide.sources.openalex.citations import cited_by, citing, dois_of, with_dois, works_of
from papertide.sources.openalex.client import OpenAlex, WorksPage
from papertide.sources.openalex.records import ID_PREFIX, OpenAlexWork
from papertide.store import papers, privacy

_PROPOSED = 25
"""By each way of being related, and by each query of a draft. All of them are embedded."""
_FEW = 10
_MOST_QUERIES, _LONGEST_QUERY = 20, 200
_STANDING = {"is_retracted": "false"}


def search(home: Home, query: Query, scope: Scope, places: range, *, paragraphs: bool) -> list[Hit]:
    """In OpenAlex's order, among its first hundred. A page costs as much as all of them."""
    if paragraphs or replace(scope, since=None, until=None) != Scope():
        raise InputError("A search beyond the store takes words and dates, and no other limit.")
    client = _client(home)
    if ids := split_ids(query.text)[0]:
        dois = [name for id in ids for name in dois_of(Paper(id, ""))]
        found = _papers_on(home, with_dois(client, dois))
    else:
        dates = {"from_publication_date": scope.since, "to_publication_date": scope.until}
        filters = _STANDING | {name: str(day) for name, day in dates.items() if day}
        found = [
            paper
            for paper in _papers_on(home, client.works(filters, search=query.text))
            if all(has_phrase(paper.text, phrase) for phrase in query.required)
        ]
    return hits_among(list(_each_once(found)), query)[places.start : places.stop]


def similar(home: Home, typed: str, scope: Scope, limit: int) -> list[Related]:
    """Of the papers that cite it, those that it cites, and those on its topics."""
    _check_unlimited(scope)
    client, paper = _client(home), fetch.find_paper(home, typed)
    with home.database.reading() as connection:
        if paper.id in privacy.private_ids(connection):
            raise InputError(
                "That is a private manuscript, so nothing of it was sent. Search for related work "
                "on its file, which first shows what would be sent."
            )
    topics = search_words(paper.abstract, paper.title) or paper.title
    names = " and its DOI" if dois_of(paper) else ""
    home.progress.notice(f"OpenAlex is sent the words “{topics}”{names}.")
    works = [work for _, work in works_of(client, [paper])]
    proposed: Mapping[Relation | None, list[Paper]] = {
        Relation("cites", "cites it"): _papers_on(home, citing(client, works, _PROPOSED)),
        Relation("cited-by", "cited by it"): _papers_on(home, cited_by(client, works, _PROPOSED)),
        None: _on_topics(home, client, topics),
    }
    links: dict[str, list[Relation]] = {}
    for relation, found in proposed.items():
        for key in {title_key(other.title) for other in found}:
            links.setdefault(key, []).extend(filter(None, [relation]))
    others = _each_once((other for found in proposed.values() for other in found), besides=[paper])
    linked = {other: links[title_key(other.title)] for other in others}
    return similar_among(home.embeddings, paper, linked)[:limit]


def papers_for(home: Home, typed: Sequence[str], scope: Scope) -> list[Paper]:
    """One search for each query. If OpenAlex stops answering, what it has found is kept."""
    _check_unlimited(scope)
    lines = [typed] if isinstance(typed, str) else typed
    queries = list(dict.fromkeys(tidy(line) for line in lines if words(line)))
    if not queries:
        raise InputError("There is no query to send. A draft without topics gives none.")
    if len(queries) > _MOST_QUERIES or max(map(len, queries)) > _LONGEST_QUERY:
        raise InputError(f"Send at most {_MOST_QUERIES} queries of {_LONGEST_QUERY} characters.")
    client = _client(home)
    found: list[Paper] = []
    for done, query in enumerate(home.progress.track(queries, "Asking OpenAlex", len(queries))):
        try:
            found += _papers_on(home, client.works(_STANDING, search=query, most=_PROPOSED))
        except ServiceError as error:
            if not found:
                raise
            home.progress.notice(f"{error} It answered only {done} of {len(queries)} queries.")
            break
    return list(_each_once(found))


def _on_topics(home: Home, client: OpenAlex, topics: str) -> list[Paper]:
    """If few papers have all the topics, the first will do."""
    found: list[Paper] = []
    for query in dict.fromkeys([topics, topics.partition(", ")[0]]):
        if len(found) < _FEW:
            found += _papers_on(home, client.works(_STANDING, search=query, most=_PROPOSED))
    return found


def _check_unlimited(scope: Scope) -> None:
    if scope != Scope():
        raise InputError("Look either in your library or beyond the store.")


def _client(home: Home) -> OpenAlex:
    if home.settings.offline:
        raise ServiceError("Papertide is set to offline, so it cannot look beyond the store.")
    home.http.forget_outages()
    return OpenAlex(home.http)


def _papers_on(home: Home, pages: Iterable[WorksPage]) -> list[Paper]:
    """Each under an id by which it can be read: the store's, arXiv's, or else OpenAlex's.

    A DOI would be looked up at Crossref, which lacks many of them, and many abstracts.
    """
    pairs = [pair for page in pages for pair in page.scholarly]
    with home.database.reading() as connection:
        stored = papers.resolve(connection, (paper.id for _, paper in pairs))

    def readable_id(work: OpenAlexWork, paper: Paper) -> str:
        return stored.get(paper.id) or arxiv_id(paper.id) or ID_PREFIX + work.id

    return [replace(paper, id=readable_id(work, paper)) for work, paper in pairs]


def _each_once(found: Iterable[Paper], besides: Sequence[Paper] = ()) -> Iterator[Paper]:
    """OpenAlex often has a preprint and its journal version as two works."""
    seen = {name for paper in besides for name in (paper.id, title_key(paper.title))}
    for paper in found:
        if seen.isdisjoint(names := (paper.id, title_key(paper.title))):
            yield paper
        seen.update(names)
