"""Joining citations and submissions to papers, whichever of them arrives first."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from papertide.core.progress import Progress
from papertide.core.records.graph import Citation, Version
from papertide.core.records.paper import Paper, arxiv_id
from papertide.graph.submission_links import UnlinkedSubmissions, attach_named_submissions
from papertide.graph.titles import (
    best_match,
    citation_identity,
    paper_identity,
    title_index_key,
)
from papertide.store import papers
from papertide.store.database import Connection, Database
from papertide.store.graph import queries, writing


def resolved(
    connection: Connection, citations: Sequence[Citation], citing: str | None = None
) -> list[Citation]:
    """The citations, each with its paper if that is stored: by arXiv id, DOI, then title."""
    names = [name for row in citations for name in (row.arxiv_id, row.doi) if name]
    known = papers.resolve(connection, names)
    titled = writing.papers_titled(connection, {row.title_key for row in citations} - {""})

    def resolve(citation: Citation) -> Citation:
        for name, way in ((citation.arxiv_id, "arxiv-id"), (citation.doi, "doi")):
            if name in known:
                return replace(citation, paper_id=known[name], resolved_by=way)
        candidates = {
            paper.id: paper_identity(paper)
            for paper in titled.get(citation.title_key, ())
            # One that names an arXiv id cannot mean another arXiv paper.
            if paper.id != citing and not (citation.arxiv_id and arxiv_id(paper.id))
        }
        match = best_match(citation_identity(citation), candidates) if candidates else None
        return replace(citation, paper_id=match, resolved_by="title") if match else citation

    return [citation if citation.paper_id else resolve(citation) for citation in citations]


def resolve_stored(connection: Connection, citations: Iterable[Citation]) -> None:
    """Link these stored citations to their papers. A title never links a paper to itself."""
    waiting = [citation for citation in citations if not citation.paper_id]
    found = [citation for citation in resolved(connection, waiting) if citation.paper_id]
    citing = queries.find(connection, Version, id={row.version_id or "" for row in found})
    owners: dict[str | None, str | None] = {version.id: version.paper_id for version in citing}
    for citation in found:
        if citation.resolved_by != "title" or citation.paper_id != owners.get(citation.version_id):
            link = {"paper_id": citation.paper_id, "resolved_by": citation.resolved_by}
            writing.change(connection, Citation, {"id": citation.id}, **link)


def link_pending(database: Database, progress: Progress) -> None:
    """Link whatever was waiting for the papers that have arrived since the last time."""
    database = database.behind(None)  # Other readers' private texts wait for them too.
    with database.reading() as connection:
        if not writing.any_arrivals(connection):
            return
        unlinked = UnlinkedSubmissions(connection)

    def link_batch() -> bool:
        """Returns whether more papers are waiting."""
        with database.writing() as connection:
            arrived = writing.take_arrivals(connection)
            _resolve_citations_of(connection, arrived)
            attach_named_submissions(connection, [paper.id for paper in arrived])
            unlinked.link(connection, unlinked.matches(arrived))
            return writing.any_arrivals(connection)

    for _ in progress.track(iter(link_batch, False), "Linking new papers, in batches"):
        pass


def _resolve_citations_of(connection: Connection, arrived: Sequence[Paper]) -> None:
    keys = {paper.id: title_index_key(paper.title) for paper in arrived}
    writing.index_titles(connection, keys)
    dois = {name for paper in arrived for name in (paper.id, paper.doi)}
    waiting = {
        *queries.find(connection, Citation, arxiv_id=set(keys)),
        *queries.find(connection, Citation, doi=dois - {""}),
        *queries.find(connection, Citation, title_key=set(keys.values()) - {""}),
    }
    resolve_stored(connection, waiting)
