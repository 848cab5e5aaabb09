"""Joining submissions to their arXiv papers, whichever of them arrives first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from papertide.core.progress import Progress
from papertide.core.records.graph import Submission, SubmissionAuthor
from papertide.core.records.paper import Paper, arxiv_id
from papertide.graph.abstracts import Abstract, abstract_likeness, candidates, sketch
from papertide.graph.titles import Identity, best_match, paper_identity
from papertide.store import papers
from papertide.store.database import Connection, Database, touching
from papertide.store.graph import authors, queries, sketches, writing
from papertide.store.graph.schema import paper_sketches, submission_sketches


def link_new_papers(connection: Connection, arrived: Sequence[Paper]) -> None:
    """Look for the submissions of these new or changed papers."""
    ids = [paper.id for paper in arrived]
    for paper_id in queries.holders(connection, Submission, "arxiv_id", ids):
        writing.change(connection, Submission, {"arxiv_id": paper_id}, paper_id=paper_id)
    sketches.forget_papers(connection, ids)
    # One that waits may be another process's, which has sketched the other papers already.
    if arrived and (sketches.any_sought(connection) or sketches.any_waiting(connection)):
        new = _sketch_papers(connection, arrived)
        pairs = candidates(new, sketches.read(connection, submission_sketches))
        _link(connection, [(submission, paper) for paper, submission in pairs])


def link_new_submissions(database: Database, progress: Progress) -> int:
    """Look for the papers of the submissions that are new or changed. Returns the links made."""
    with database.reading() as connection:
        if not sketches.any_waiting(connection):
            return 0
    for _ in progress.track(_sketch_rest(database), "Preparing papers for linking, in batches"):
        pass

    def link_batch() -> int | None:
        with database.writing() as connection:
            if not (ids := sketches.take_waiting(connection)):
                return None
            waiting = filter(_is_open, queries.find(connection, Submission, id=ids))
            new = {row.id: sketch(row.title, row.abstract) for row in waiting}
            sketches.add(connection, submission_sketches, new)
            stored = sketches.read(connection, paper_sketches) if new else ()
            return _link(connection, candidates(new, stored))

    return sum(progress.track(iter(link_batch, None), "Linking submissions, in batches"))


def author_names(connection: Connection, submissions: Iterable[Submission]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {submission.id: [] for submission in submissions}
    for edge in queries.find(connection, SubmissionAuthor, submission_id=set(names)):
        names[edge.submission_id].append(edge.name)
    return names


def paper_of(submission: Abstract, near: Mapping[str, Abstract]) -> tuple[str, str] | None:
    """The id of the one among these papers that the submission is, and what shows it."""
    identities = {id: paper.identity for id, paper in near.items()}
    if by_title := best_match(submission.identity, identities):
        return by_title, "title"
    likeness = {id: abstract_likeness(submission, near[id]) for id in sorted(near)}
    best = max(likeness, key=likeness.__getitem__, default=None)
    return (best, "abstract") if best and likeness[best] else None


def _is_open(submission: Submission) -> bool:
    """A link by abstract gives way to a paper that fits better."""
    return submission.linked_by == "abstract" or not (submission.paper_id or submission.arxiv_id)


def _sketch_rest(database: Database) -> Iterator[None]:
    """A home without submissions never pays for sketches, so the first of them must catch up."""
    last = ""
    while True:
        with database.writing() as connection:
            if not (ids := sketches.papers_without(connection, after=last)):
                return
            _sketch_papers(connection, papers.get(connection, ids).values())
        last = ids[-1]
        yield


def _sketch_papers(connection: Connection, rows: Iterable[Paper]) -> dict[str, bytes]:
    new = {row.id: sketch(row.title, row.abstract) if arxiv_id(row.id) else b"" for row in rows}
    sketches.add(connection, paper_sketches, new)
    return new


def _link(connection: Connection, pairs: Iterable[tuple[str, str]]) -> int:
    """Link the submissions that are one of the papers paired with them. Returns how many."""
    near = defaultdict(set)
    for submission_id, paper_id in pairs:
        near[submission_id].add(paper_id)
    rows = list(filter(_is_open, queries.find(connection, Submission, id=set(near))))
    for row in rows:
        near[row.id].update(filter(None, [row.paper_id]))
    names = author_names(connection, rows)
    abstracts = {
        id: Abstract(paper_identity(paper), paper.abstract)
        for id, paper in papers.get(connection, set().union(*near.values())).items()
    }
    linked = set()
    for row in rows:
        year = row.time.year if row.time else None
        own = Abstract(Identity(row.title, names[row.id], year), row.abstract)
        found = paper_of(own, {id: abstracts[id] for id in near[row.id]})
        if found and found != (row.paper_id, row.linked_by):
            paper_id, way = found
            link = {"paper_id": paper_id, "arxiv_id": paper_id, "linked_by": way}
            with touching(connection, [row.id]):
                writing.change(connection, Submission, {"id": row.id}, **link)
            linked.add(row.id)
    edges = queries.find(connection, SubmissionAuthor, submission_id=linked)
    authors.queue(connection, [edge.author_id for edge in edges])
    return len(linked)
