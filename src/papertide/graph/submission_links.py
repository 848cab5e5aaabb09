"""Joining submissions to their arXiv papers, whichever of them arrives first."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from papertide.core.progress import Progress
from papertide.core.records.graph import Submission, SubmissionAuthor
from papertide.core.records.paper import Paper, arxiv_id
from papertide.graph.authors.merging import merge_authors
from papertide.graph.titles import (
    Identity,
    best_match,
    paper_identity,
    title_keys,
)
from papertide.store.database import Connection, Database
from papertide.store.graph import authors, queries, writing


def link_submissions(
    database: Database, progress: Progress, ids: Collection[str] | None = None
) -> int:
    """Look among all arXiv papers for these submissions, or for all. Returns the links made."""
    with database.reading() as connection:
        unlinked = UnlinkedSubmissions(connection, ids)
        stored = progress.track(queries.find(connection, Paper), "Matching titles")
        matches = unlinked.matches(stored)
    with database.writing() as connection:
        unlinked.link(connection, matches)
    merge_authors(database.behind(None), progress)
    return len(matches)


def author_names(connection: Connection, submissions: Iterable[Submission]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {submission.id: [] for submission in submissions}
    for edge in queries.find(connection, SubmissionAuthor, submission_id=set(names)):
        names[edge.submission_id].append(edge.name)
    return names


def attach_named_submissions(connection: Connection, paper_ids: Sequence[str]) -> None:
    for paper_id in queries.holders(connection, Submission, "arxiv_id", paper_ids):
        writing.change(connection, Submission, {"arxiv_id": paper_id}, paper_id=paper_id)


class UnlinkedSubmissions:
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
        edges = queries.find(connection, SubmissionAuthor, submission_id=set(matches))
        authors.queue(connection, [edge.author_id for edge in edges])
