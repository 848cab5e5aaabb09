"""Forums of OpenReview: fetching them with their profiles, revisions and PDFs, and storing them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

from papertide.core.errors import InputError, ServiceError
from papertide.core.http.service import UnavailableError
from papertide.core.records.document import Document
from papertide.core.records.forum import (
    Forum,
    ForumNote,
    ForumRevision,
    ForumScore,
    ForumSubmission,
)
from papertide.core.records.graph import Author, Review, Submission, SubmissionAuthor, Version
from papertide.core.records.paper import FORUM_PREFIX
from papertide.graph.document_rows import write_document
from papertide.graph.graph_view import GraphHost
from papertide.graph.ingest.pipeline import IngestRun, IngestTask, open_run, record_jobs
from papertide.graph.linking import link_pending
from papertide.graph.revisions import link_reviews, record_revisions
from papertide.graph.versions import StoredVersion, free_id, in_order
from papertide.sources.downloads import DownloadCache
from papertide.sources.openreview.client import NoPdfsError, OpenReview
from papertide.sources.openreview.venues import venue_id
from papertide.store.database import Connection
from papertide.store.graph import authors, queries, sketches, writing

_LONGEST_ID = 100


def ingest_forum(home: GraphHost, forum_id: str) -> None:
    """Fetch and store one forum, and parse its PDFs. A PDF that fails is only a notice.

    Raises an `InputError`, `NotFoundError` or `ServiceError` that names the cause.
    """
    with open_run(home, {"workers": 1}) as run:
        OpenReviewIngest(run).by_id([forum_id], reraise=True)
    link_pending(home.database, home.progress)


class OpenReviewIngest:
    """A page of forums costs two requests; a forum's revisions and PDFs cost two or more."""

    def __init__(self, run: IngestRun) -> None:
        self._run, self._home = run, run.home
        cache = DownloadCache.in_home(run.home.path, run.home.settings)
        self._client = OpenReview(run.home.http, cache)
        self._has_pdfs = True

    def venue(self, venue: str) -> None:
        name = venue_job(venue)
        with self._home.database.reading() as connection:
            job = writing.get_jobs(connection, [name]).get(name)

        def forums() -> Iterator[Forum]:
            for batch in self._client.forums(venue, job.detail if job else ""):
                for problem in batch.problems:
                    self._run.report(problem)
                yield from self._with_profiles(batch.forums)
                record_jobs(self._home, "cursor", [name], batch.cursor)

        for forum in self._home.progress.track(forums(), f"Ingesting {venue_id(venue)}"):
            with self._run.attempting(FORUM_PREFIX + forum.submission.id):
                self._ingest(forum)
        record_jobs(self._home, "cursor", [name])  # The next run starts over, to find what changed.

    def by_id(self, forum_ids: Sequence[str], *, reraise: bool = False) -> None:
        for forum_id in self._home.progress.track(forum_ids, "Ingesting forums", len(forum_ids)):
            with self._run.attempting(FORUM_PREFIX + forum_id, reraise=reraise):
                [forum] = self._with_profiles([self._client.forum(forum_id)])
                self._ingest(forum)

    def _with_profiles(self, forums: Sequence[Forum]) -> list[Forum]:
        ids = (author.profile_id for forum in forums for author in forum.submission.authors)
        try:
            profiles = self._client.profiles(ids)
        except UnavailableError:
            raise
        except ServiceError as error:
            self._run.report(f"Authors' profiles were left out. {error}")
            profiles = ()
        return [replace(forum, profiles=profiles) for forum in forums]

    def _ingest(self, forum: Forum) -> None:
        """A forum's job is done when all its PDFs are read, until the submission changes."""
        submission, result = forum.submission, self._run.result
        source, stamp = FORUM_PREFIX + submission.id, submission.modified.isoformat()
        with self._home.database.reading() as connection:
            job = writing.get_jobs(connection, [source]).get(source)
        is_done = job is not None and (job.state, job.detail) == ("done", stamp)
        wants_pdfs = not (is_done or self._run.options.get("skip_pdfs"))
        if wants_pdfs and self._has_pdfs:
            forum = replace(forum, revisions=self._client.revisions(submission))
        with self._home.database.writing() as connection:
            result.count(is_new=keep_forum(connection, forum))
        failed_before = result.failed
        if wants_pdfs and self._has_pdfs:
            self._read_pdfs(forum)
        if wants_pdfs and not self._has_pdfs:
            record_jobs(self._home, "waiting", [source])
        elif wants_pdfs and result.failed == failed_before:
            record_jobs(self._home, "done", [source], stamp)

    def _read_pdfs(self, forum: Forum) -> None:
        try:
            self._run.perform_all(self._pdf_tasks(forum))
        except NoPdfsError as error:
            self._has_pdfs = False
            self._run.report(f"{error} This run goes on without PDFs; the next one fetches them.")

    def _pdf_tasks(self, forum: Forum) -> Iterator[IngestTask]:
        """One task for each distinct file that has not been read."""
        uploads: list[ForumSubmission | ForumRevision] = [*forum.revisions, forum.submission]
        files = {upload.pdf: upload for upload in uploads if upload.pdf}
        with self._home.database.reading() as connection:
            versions = queries.find(connection, Version, submission_id=forum.submission.id)
            unread = {version.fingerprint for version in versions if not version.format}
        for pdf, upload in files.items():
            if pdf in unread:
                source = f"{FORUM_PREFIX}{forum.submission.id}/{upload.id}"
                keep = partial(_keep_pdf_text, forum.submission.id, pdf)
                yield IngestTask(source, partial(self._client.pdf, upload), keep)


def keep_forum(connection: Connection, forum: Forum) -> bool:
    """Store a forum; an older copy never overwrites a newer. True if the graph gained anything."""
    ids = [forum.submission.id, *(note.id for note in forum.notes)]
    ids += (revision.id for revision in forum.revisions)
    if max(map(len, ids)) > _LONGEST_ID:
        raise InputError(f"Forum {ids[0][:40]} has an id of over {_LONGEST_ID} characters.")
    gains = [
        _keep_submission(connection, forum),
        _keep_notes(connection, forum),
        _keep_versions(connection, forum),
    ]
    if any(gains):
        _join_versions(connection, forum.submission.id)
    return any(gains)


def venue_job(venue: str) -> str:
    """The name of the job that records how far a venue has been listed."""
    return f"venue:{venue_id(venue)}"


def _keep_pdf_text(
    submission_id: str, pdf: str, connection: Connection, document: Document
) -> StoredVersion:
    versions = list(queries.find(connection, Version, submission_id=submission_id, fingerprint=pdf))
    for version in versions:
        write_document(connection, version, document)
    _join_versions(connection, submission_id, rewritten={version.id for version in versions})
    return StoredVersion(versions[-1].id, is_new=True)


def _join_versions(
    connection: Connection, submission_id: str, rewritten: Collection[str] = ()
) -> None:
    """Record the revisions between a submission's distinct versions, and the notes between."""
    chain: list[Version] = []
    for version in in_order(list(queries.find(connection, Version, submission_id=submission_id))):
        if not chain or _content(version) != _content(chain[-1]):
            chain.append(version)
    if len(chain) > 1:
        record_revisions(connection, chain, rewritten)
        notes = list(queries.find(connection, Review, submission_id=submission_id))
        link_reviews(connection, chain, notes)


def _keep_submission(connection: Connection, forum: Forum) -> bool:
    given = forum.submission
    stored = queries.get(connection, Submission, given.id)
    row = old = stored or Submission(given.id)
    is_latest = old.modified is None or (not forum.partial and given.modified >= old.modified)
    # What revisions alone say gives way to a complete record, even an older one.
    if is_latest or (not forum.partial and not old.time):
        shared = ("venue", "title", "abstract", "keywords", "area", "pdf", "modified")
        row = replace(row, placeholder=False, **{name: getattr(given, name) for name in shared})
    if not forum.partial:
        row = replace(row, time=given.created)
    if (decision := given.decision) and not forum.partial:
        decided = decision.time or given.modified
        if old.decided is None or decided >= old.decided:
            row = replace(row, decision=decision.raw, outcome=decision.outcome)
            row = replace(row, presentation=decision.presentation, decided=decided)
    if row != stored:
        writing.put(connection, [row])
    if (row.title, row.abstract) != (old.title, old.abstract):
        sketches.queue(connection, [row.id])
    if given.authors and row.modified == given.modified:
        _keep_authors(connection, row, forum)
    return row != stored


def _keep_authors(connection: Connection, submission: Submission, forum: Forum) -> None:
    by_id = {name: profile for profile in forum.profiles for name in (profile.id, *profile.aliases)}
    public_by = max(filter(None, (submission.modified, submission.decided)))
    old = list(queries.find(connection, SubmissionAuthor, submission_id=submission.id))
    times = {edge.author_id: edge.time for edge in old}
    writing.remove(connection, SubmissionAuthor, submission_id=submission.id)
    rows: list[object] = []
    ids = _author_ids(forum.submission, old)
    for position, (id, person) in enumerate(zip(ids, forum.submission.authors, strict=True)):
        profile = by_id.get(id)
        time = times.get(profile.id if profile else id) or public_by
        author = Author(id, person.name, "openreview", venue=submission.venue, met=time)
        if profile:
            shared = ("id", "homepage", "email", "affiliation", "dblp", "modified")
            author = replace(author, **{name: getattr(profile, name) for name in shared})
            writing.put(connection, [author])
        rows += (author, SubmissionAuthor(submission.id, author.id, position, person.name, time))
    writing.add_missing(connection, rows)
    authors.queue(connection, (row.id for row in rows if isinstance(row, Author)))


def _author_ids(given: ForumSubmission, old: Sequence[SubmissionAuthor]) -> Iterator[str]:
    """One without a profile stays the author that they were, wherever the list has them now."""
    profiles = {person.profile_id for person in given.authors}
    left = {edge.author_id: edge.name for edge in old if edge.author_id not in profiles}
    taken = set(left)
    for position, person in enumerate(given.authors):
        former = (id for id, name in left.items() if name == person.name)
        id = person.profile_id or next(former, "") or free_id(f"{given.id}/a{position}", taken)
        left.pop(id, None)
        yield id


def _keep_notes(connection: Connection, forum: Forum) -> bool:
    stored = queries.find(connection, Review, id=[note.id for note in forum.notes])
    modified = {row.id: row.modified for row in stored}
    rows = [
        review_row(note, forum.submission.id)
        for note in forum.notes
        if (known := modified.get(note.id)) is None or note.modified > known
    ]
    parents = sorted({row.parent_id for row in rows if row.parent_id})
    writing.add_missing(connection, (Review(id, placeholder=True) for id in parents))
    writing.put(connection, rows)
    return bool(rows)


def review_row(note: ForumNote, submission_id: str) -> Review:
    score, confidence = (given or ForumScore("") for given in (note.score, note.confidence))
    return Review(
        note.id,
        submission_id,
        note.kind,
        parent_id=None if note.reply_to in ("", submission_id) else note.reply_to,
        writer=note.writer,
        title=note.title,
        text=note.text,
        content=dict(note.content),
        raw_score=score.raw,
        score=score.value,
        normalised_score=score.normalised,
        raw_confidence=confidence.raw,
        normalised_confidence=confidence.normalised,
        time=note.created,
        modified=note.modified,
    )


def _keep_versions(connection: Connection, forum: Forum) -> bool:
    given = forum.submission
    stored = {row.id: row for row in queries.find(connection, Version, submission_id=given.id)}
    rows = [version for version in _uploads(forum) if version.id not in stored]
    current = Version(
        free_id(given.id, stored),
        submission_id=given.id,
        title=given.title,
        abstract=given.abstract,
        time=given.modified,
        fingerprint=given.pdf,
    )
    is_known = given.id in stored and _content(current) in map(_content, [*stored.values(), *rows])
    if not (forum.partial or is_known):
        # The first reference of API v1 has the id of its submission.
        rows.append(replace(current, id=free_id(given.id, {*stored, *(row.id for row in rows)})))
    writing.put(connection, rows)
    return bool(rows)


def _uploads(forum: Forum) -> Iterator[Version]:
    """A version for each revision that changed something. What it left out stays as it was."""
    last = Version("")
    for upload in forum.revisions:
        version = Version(
            upload.id,
            submission_id=forum.submission.id,
            title=upload.title or last.title,
            abstract=upload.abstract or last.abstract,
            time=upload.time,
            fingerprint=upload.pdf or last.fingerprint,
        )
        if _content(version) != _content(last):
            last = version
            yield version


def _content(version: Version) -> tuple[str, ...]:
    return version.title, version.abstract, version.fingerprint
