"""One paper as it stood at the time that a task looks at it, and the loading of its rows."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, Literal, TypeVar

from papertide.core.records.graph import (
    Author,
    Change,
    Citation,
    Figure,
    Paragraph,
    ParagraphCitation,
    Review,
    Revision,
    RevisionReview,
    Section,
    Submission,
    SubmissionAuthor,
    Table,
    Version,
    VersionAuthor,
    VersionCategory,
    Work,
)
from papertide.core.records.kinds import kind_of
from papertide.core.records.paper import Paper
from papertide.graph.exchange.manuscripts import SPLIT_CATEGORY
from papertide.graph.graph_view import GraphView
from papertide.graph.versions import in_order
from papertide.tasks import blinding

R = TypeVar("R")

Time = Literal["latest", "submitted", "before-revision"]

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_OWNERS: dict[str, type[Any]] = {
    "version_id": Version,
    "paragraph_id": Paragraph,
    "figure_id": Figure,
    "table_id": Table,
    "revision_id": Revision,
    "submission_id": Submission,
}
"""The fields by which a row belongs to a paper. The first that it has counts."""


@dataclass(frozen=True, slots=True)
class Venue:
    """Where a paper appeared: a venue of OpenReview, or a category of arXiv."""

    id: str


def is_venue(name: str) -> bool:
    """A data set's own split is stored as a category too."""
    return not name.startswith(SPLIT_CATEGORY)


class PaperLoader:
    """Reads the rows of a batch of papers and submissions, each table once and on first use."""

    def __init__(self, graph: GraphView, ids: Sequence[str]) -> None:
        self.graph = graph
        self.submissions = {row.id: row for row in graph.find(Submission, id=list(ids))}
        linked = (row.paper_id for row in self.submissions.values() if row.paper_id)
        self._paper_ids = {*ids, *linked} - self.submissions.keys()
        self._tables: dict[tuple[type, str], dict[str, list[Any]]] = {}

    def versions(self, id: str) -> list[Version]:
        """The versions of a paper or a submission, oldest first."""
        return in_order(self._versions.get(id, []))

    def rows(self, record: type[R], field: str, value: str) -> list[R]:
        """The rows whose `field` names this submission, version, revision or paragraph."""
        if (record, field) not in self._tables:
            table = self._tables[record, field] = defaultdict(list)
            ids = self._ids(kind_of(record).foreign_keys[field].table)
            for row in self.graph.find(record, **{field: list(ids)}):
                table[getattr(row, field)].append(row)
        return self._tables[record, field].get(value, [])

    def has_paragraphs(self, version: Version) -> bool:
        return bool(self.rows(Paragraph, "version_id", version.id))

    @cached_property
    def _versions(self) -> dict[str, list[Version]]:
        found = defaultdict(list)
        for field, ids in (("submission_id", self.submissions), ("paper_id", self._paper_ids)):
            for row in self.graph.find(Version, placeholders=True, **{field: list(ids)}):
                found[getattr(row, field)].append(row)
        return found

    def _ids(self, table: str) -> Collection[str]:
        if table == "submissions":
            return self.submissions
        versions = [row.id for rows in self._versions.values() for row in rows]
        if table == "revisions":
            return [row.id for id in versions for row in self.rows(Revision, "before_id", id)]
        if table != "versions":
            record = kind_of(table).record
            return [row.id for id in versions for row in self.rows(record, "version_id", id)]
        return versions


class PaperSnapshot:
    """A paper or a submission at one time, with the rows of the graph that belong to it.

    `all(Class)` gives its rows of any table, and `get(Class, id)` one of them. Its `Work`, `Author`
    and `Venue` rows are those that it is linked to.
    """

    def __init__(
        self,
        shelf: PaperLoader,  # The keyword is part of the released interface.
        id: str,
        version: Version,
        *,
        blind: bool = False,
        is_late: bool = False,
        revision: Revision | None = None,
    ) -> None:
        self._loader, self._version, self._blind, self._revision = shelf, version, blind, revision
        self.id = id
        self.submission = shelf.submissions.get(id)
        self.is_late = is_late
        """True if its text should predate the reviews, but is not known to."""
        self._rows: dict[type, list[Any]] = {}
        self._by_id: dict[type, dict[str, Any]] = {}

    @cached_property
    def version(self) -> Version:
        """The row with the title and the abstract, which stands for the paper in a question."""
        version = self._version
        # A submission has its latest wording, which must not fill the gaps of an earlier version.
        is_earlier = self._revision or (self._blind and not self.is_late)
        if self.submission and not is_earlier:
            title = version.title or self.submission.title
            abstract = version.abstract or self.submission.abstract
            version = replace(version, title=title, abstract=abstract)
        return blinding.blind_version(version, self._author_names) if self._blind else version

    @property
    def year(self) -> int | None:
        """The venue's year if it names one: a conference's papers are written the year before."""
        if self.submission and (found := _YEAR.search(self.submission.venue)):
            return int(found[0])
        time = (self.submission and self.submission.time) or self._version.time
        return time.year if time else None

    @property
    def time(self) -> dt.datetime | None:
        """When this text appeared, or should have. Other papers are seen as they stood then."""
        submitted = self.submission.time if self.submission else None
        return submitted if self.is_late else self._version.time or submitted

    def all(self, record: type[R]) -> list[R]:
        if record not in self._rows:
            self._rows[record] = self._read(record)
        return self._rows[record]

    def get(self, record: type[R], id: str | None) -> R | None:
        if record not in self._by_id:
            self._by_id[record] = {getattr(row, "id"): row for row in self.all(record)}  # noqa: B009
        return self._by_id[record].get(id or "")

    def work(self, edge: ParagraphCitation) -> Work | None:
        """What a paragraph cites by this edge, if the reference says enough to tell."""
        citation = self.get(Citation, edge.citation_id)
        return self.get(Work, citation.work_id) if citation else None

    def revised(self, change: Change) -> Paragraph | None:
        """What a paragraph became. The later version is never part of a neighbourhood."""
        return self._later_paragraphs.get(change.after_id or "")

    @cached_property
    def cited(self) -> dict[str, Paper]:
        """By citation, the cited papers that the graph had when this version appeared."""
        own = self._version.paper_id or (self.submission and self.submission.paper_id)
        citations = (row for row in self.all(Citation) if row.paper_id not in (None, own))
        ends = {row.id: row.paper_id for row in citations}
        past = self._loader.graph.as_of(self._version.time)
        papers = {row.id: row for row in past.find(Paper, id=set(ends.values()))}
        return {id: papers[end] for id, end in ends.items() if end in papers}

    @cached_property
    def categories(self) -> set[str]:
        """The categories of all its versions."""
        versions = self._loader.versions(self.id)
        edges = (self._loader.rows(VersionCategory, "version_id", row.id) for row in versions)
        return {edge.category_id for edge in chain.from_iterable(edges)}

    @cached_property
    def _later_paragraphs(self) -> dict[str, Paragraph]:
        after = (self._revision and self._revision.after_id) or ""
        return {row.id: row for row in self._loader.rows(Paragraph, "version_id", after)}

    @cached_property
    def _author_names(self) -> list[str]:
        listed = self._loader.rows(SubmissionAuthor, "submission_id", self.id)
        return [row.name for row in listed] + [author.name for author in self._version.byline]

    def _read(self, record: type[Any]) -> list[Any]:
        single = {Version: self.version, Submission: self.submission, Revision: self._revision}
        if record in single:
            return [single[record]] if single[record] else []
        if record is Review:
            return self._notes()
        if record in (Work, Author, Venue):
            return self._hubs(record)
        keys = kind_of(record).foreign_keys
        field = next((name for name in _OWNERS if name in keys), None)
        if field is None:
            return []
        rows = [
            row
            for owner in self.all(_OWNERS[field])
            for row in self._loader.rows(record, field, owner.id)
        ]
        if self._blind and record is Paragraph:
            sections = self._loader.rows(Section, "version_id", self._version.id)
            return blinding.blind_paragraphs(rows, sections, self._version, self._author_names)
        if self._blind:
            return [blinding.blind_caption(row, self._author_names) for row in rows]
        return rows

    def _hubs(self, record: type[Any]) -> list[Any]:
        """The works that it cites, its authors or its venues. Anonymous authors stay so."""
        if record is Venue:
            names = [self.submission.venue] if self.submission else []
            names += (edge.category_id for edge in self.all(VersionCategory))
            return [Venue(name) for name in names if name and is_venue(name)]
        if record is Work:
            ids = {row.work_id or "" for row in self.all(Citation)}
            return list(self._loader.graph.as_of(self.time).find(Work, id=ids))
        ids = {edge.author_id for edge in self.all(VersionAuthor)}
        for edge in self.all(SubmissionAuthor):
            if not self._blind or _is_no_later(edge.time, self.time):
                ids.add(edge.author_id)
        return list(self._loader.graph.find(Author, placeholders=True, id=ids))

    def _notes(self) -> list[Review]:
        notes = self._loader.rows(Review, "submission_id", self.id)
        if revision := self._revision:
            linked = {edge.review_id for edge in self.all(RevisionReview)}
            linked |= {note.id for note in notes if _is_no_later(note.time, revision.time)}
            notes = [note for note in notes if note.id in linked]
        return [blinding.without_afterword(note) for note in notes]


def paper_ids(graph: GraphView, *, only_submissions: bool) -> list[str]:
    """The ids of the submissions, and of the papers that have a version."""
    ids = {row.id for row in graph.find(Submission)}
    if not only_submissions:
        ids.update(row.paper_id for row in graph.find(Version, placeholders=True) if row.paper_id)
    return sorted(ids)


def snapshots(loader: PaperLoader, id: str, time: Time) -> Iterator[PaperSnapshot]:
    """A paper's snapshots: one, or one before each revision. A withdrawn submission has none."""
    submission, versions = loader.submissions.get(id), loader.versions(id)
    if submission and submission.withdrawn:
        return
    if time == "before-revision":
        for version in versions:
            for revision in loader.rows(Revision, "before_id", version.id):
                yield PaperSnapshot(loader, id, version, revision=revision)
    elif time == "latest":
        if versions:
            yield PaperSnapshot(loader, id, _first_with_text(loader, versions[::-1]))
    elif submission:
        yield _as_submitted(loader, submission, versions)


def _as_submitted(
    loader: PaperLoader, submission: Submission, versions: Sequence[Version]
) -> PaperSnapshot:
    """The text that reviewers saw. arXiv's is preferred, since it has figures and tables."""
    notes = loader.rows(Review, "submission_id", submission.id)
    review_times = (note.time for note in notes if note.time and note.kind == "review")
    deadline = min(review_times, default=None) or submission.time
    own = [row for row in versions if row.number == 1 or _is_no_later(row.time, deadline)]
    on_arxiv = loader.versions(submission.paper_id or "")
    in_time = (row for row in on_arxiv if _is_no_later(row.time, deadline))
    if early := [*own, *filter(loader.has_paragraphs, in_time)]:
        version = _first_with_text(loader, early[::-1])
        return PaperSnapshot(loader, submission.id, version, blind=True)
    version = _first_with_text(loader, versions) if versions else Version(submission.id)
    return PaperSnapshot(loader, submission.id, version, blind=True, is_late=True)


def _first_with_text(loader: PaperLoader, versions: Sequence[Version]) -> Version:
    """The first version that has paragraphs, or else the first."""
    if len(versions) == 1:
        return versions[0]
    return next(filter(loader.has_paragraphs, versions), versions[0])


def _is_no_later(time: dt.datetime | None, deadline: dt.datetime | None) -> bool:
    return time is not None and deadline is not None and time <= deadline
