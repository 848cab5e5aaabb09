"""What Semantic Scholar adds: who the authors are, and which papers the references mean."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from papertide.core.errors import ServiceError
from papertide.core.records.graph import Author, Citation, SubmissionAuthor, Version, VersionAuthor
from papertide.core.records.paper import arxiv_id, doi
from papertide.core.text import words
from papertide.graph.authors.merging import is_made_up
from papertide.graph.graph_view import GraphHost
from papertide.graph.linking import link_pending
from papertide.graph.titles import Identity, best_match, citation_identity, title_keys
from papertide.graph.works.spelling import BY_SCHOLAR
from papertide.sources.semantic_scholar import IDS_PER_REQUEST, ScholarPaper, SemanticScholar
from papertide.store.database import Connection
from papertide.store.graph import authors, queries, writing

_AUTHOR_PAGE = "https://www.semanticscholar.org/author/"


def ask_scholar(home: GraphHost, version_ids: Sequence[str] | None = None) -> None:
    """Ask about these versions, or all that have no answer yet. A failure is only a notice."""
    if home.settings.offline:
        return
    with home.database.reading() as connection:
        chosen = {"counted": None} if version_ids is None else {"id": list(version_ids)}
        wanted = {
            version.id: paper_id
            for version in queries.find(connection, Version, None, placeholders=False, **chosen)
            if (paper_id := version.paper_id) and (arxiv_id(paper_id) or doi(paper_id))
        }
    scholar = SemanticScholar(home.http)
    paper_ids = list(wanted.values())
    answers: dict[str, ScholarPaper] = {}
    try:
        tracked = home.progress.track(wanted.items(), "Asking Semantic Scholar", len(wanted))
        for place, (version_id, paper_id) in enumerate(tracked):
            if place % IDS_PER_REQUEST == 0:
                answers = scholar.papers(paper_ids[place : place + IDS_PER_REQUEST])
            if paper_id in answers:
                _store_answer(home, scholar, version_id, paper_id, answers[paper_id])
    except ServiceError as error:
        home.progress.notice(f"{error} `papertide graph link` asks again.")
    link_pending(home.database, home.progress)


def _store_answer(
    home: GraphHost, scholar: SemanticScholar, version_id: str, paper_id: str, answer: ScholarPaper
) -> None:
    with home.database.reading() as connection:
        citations = queries.find(connection, Citation, version_id=version_id, paper_id=None)
        unnamed = [citation for citation in citations if citation.title and not citation.arxiv_id]
    references = scholar.references(paper_id) if unnamed else []
    with home.database.writing() as connection:
        _identify_authors(connection, version_id, answer)
        for citation in _with_ids(unnamed, references):
            ids = {"arxiv_id": citation.arxiv_id, "doi": citation.doi}
            writing.change(connection, Citation, {"id": citation.id}, resolved_by=BY_SCHOLAR, **ids)
        counts = {"citation_count": answer.citations, "counted": home.now()}
        writing.change(connection, Version, {"id": version_id}, **counts)


def _with_ids(citations: Iterable[Citation], references: Sequence[ScholarPaper]) -> list[Citation]:
    """The citations whose title is in the service's list, with the ids that it gives them."""
    by_key: Mapping[str, dict[ScholarPaper, Identity]] = defaultdict(dict)
    for paper in references:
        work = Identity(paper.title, [author.name for author in paper.authors], paper.year)
        for key in title_keys(paper.title):
            by_key[key][paper] = work
    found = []
    for citation in citations:
        keys = title_keys(citation.title)
        near = {paper: work for key in keys for paper, work in by_key[key].items()}
        if match := best_match(citation_identity(citation), near):
            found.append(replace(citation, arxiv_id=match.arxiv_id, doi=citation.doi or match.doi))
    return found


def _identify_authors(connection: Connection, version_id: str, answer: ScholarPaper) -> None:
    """A name is paired only if no other, on either list, has its initial and family name."""
    edges = list(queries.find(connection, VersionAuthor, version_id=version_id))
    ours = Counter(_short_name(edge.name) for edge in edges)
    theirs = Counter(_short_name(person.name) for person in answer.authors)
    identified = {_short_name(person.name): person for person in answer.authors if person.id}
    for edge in edges:
        name = _short_name(edge.name)
        person = identified.get(name) if ours[name] == theirs[name] == 1 else None
        if person is None or person.id == edge.author_id:
            continue
        writing.remove(connection, VersionAuthor, version_id=version_id, author_id=edge.author_id)
        author = Author(person.id, edge.name, "semantic-scholar", _AUTHOR_PAGE + person.id)
        writing.put(connection, [author, replace(edge, author_id=person.id)])
        authors.queue(connection, [person.id])
        is_left = any(
            queries.holders(connection, record, "author_id", [edge.author_id])
            for record in (VersionAuthor, SubmissionAuthor)
        )
        if is_made_up(edge.author_id) and not is_left:
            authors.merge(connection, {edge.author_id: person.id})


def _short_name(name: str) -> str:
    parts = words(name)
    return f"{parts[0][0]} {parts[-1]}" if parts else ""
