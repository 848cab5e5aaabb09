"""Joining citations and submissions to papers, whichever of them arrives first."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from papertide.core.progress import Progress
from papertide.core.records.graph import Citation, Submission, SubmissionAuthor, Version
from papertide.core.records.paper import Paper, arxiv_id
from papertide.graph.titles import (
    Identity,
    best_match,
    citation_identity,
    paper_identity,
    title_index_key,
    title_keys,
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
        unlinked = _Unlinked(connection)

    def link_batch() -> bool:
        """Returns whether more papers are waiting."""
        with database.writing() as connection:
            arrived = writing.take_arrivals(connection)
            _resolve_citations_of(connection, arrived)
            _attach_named_submissions(connection, [paper.id for paper in arrived])
            unlinked.link(connection, unlinked.matches(arrived))
            return writing.any_arrivals(connection)

    for _ in progress.track(iter(link_batch, False), "Linking new papers, in batches"):
        pass


def link_submissions(
    database: Database, progress: Progress, ids: Collection[str] | None = None
) -> int:
    """Look among all arXiv papers for these submissions, or for all. Returns the links made."""
    with database.reading() as connection:
        unlinked = _Unlinked(connection, ids)
        stored = progress.track(queries.find(connection, Paper), "Matching titles")
        matches = unlinked.matches(stored)
    with database.writing() as connection:
        unlinked.link(connection, matches)
    return len(matches)


def author_names(connection: Connection, submissions: Iterable[Submission]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {submission.id: [] for submission in submissions}
    for edge in queries.find(connection, SubmissionAuthor, submission_id=set(names)):
        names[edge.submission_id].append(edge.name)
    return names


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


def _attach_named_submissions(connection: Connection, paper_ids: Sequence[str]) -> None:
    for paper_id in queries.holders(connection, Submission, "arxiv_id", paper_ids):
        writing.change(connection, Submission, {"arxiv_id": paper_id}, paper_id=paper_id)


class _Unlinked:
    """Submissions without an arXiv paper, by the keys of their titles."""

    def __init__(self, connection: Connection, ids: Collection[str] | None = None) -> None:
        self._works: dict[str, Identity] = {}
        self._by_key: Mapping[str, list[str]] = defaultdict(list)
        rows = [
            row
            for row in queries.find(connection, Submission, arxiv_id="", paper_id=None)
            if ids is None or row.id in ids
        ]
        names = author_names(connection, rows)
        for row in rows:
            year = row.time.year if row.time else None
            self._works[row.id] = Identity(row.title, names[row.id], year)
            for key in title_keys(row.title):
                self._by_key[key].append(row.id)

    def matches(self, candidates: Iterable[Paper]) -> dict[str, str]:
        near: Mapping[str, dict[str, Identity]] = defaultdict(dict)
        for paper in candidates if self._works else ():
            for key in title_keys(paper.title) if arxiv_id(paper.id) else ():
                for submission_id in self._by_key.get(key, ()):
                    near[submission_id][paper.id] = paper_identity(paper)
        found = {id: best_match(self._works[id], works) for id, works in near.items()}
        return {id: paper_id for id, paper_id in found.items() if paper_id}

    def link(self, connection: Connection, matches: Mapping[str, str]) -> None:
        for id, paper_id in matches.items():
            where = {"id": id, "arxiv_id": ""}
            writing.change(connection, Submission, where, paper_id=paper_id, arxiv_id=paper_id)
