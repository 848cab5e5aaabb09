"""Forums from OpenReview's API, with their authors' profiles, revisions and PDFs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from papertide.core.http.service import StatusError, UnavailableError
from papertide.core.records.document import Document
from papertide.core.records.forum import Forum, ForumRevision, ForumSubmission
from papertide.core.records.graph import Version
from papertide.core.records.ids import FORUM_PREFIX
from papertide.graph import fulltext
from papertide.graph.forums import join_versions, keep_forum
from papertide.graph.graph_view import GraphHost
from papertide.graph.ingest.pipeline import (
    ONE_ITEMS_FAULTS,
    IngestRun,
    IngestTask,
    perform,
    record_jobs,
    recording_failure,
)
from papertide.graph.linking import link_pending, link_submissions
from papertide.graph.versions import StoredVersion
from papertide.sources.downloads import DownloadCache
from papertide.sources.openreview.client import OpenReview
from papertide.sources.openreview.venues import venue_id
from papertide.store.database import Connection
from papertide.store.graph import bookkeeping, queries

_PROGRESS = "Ingesting forums"


def ingest_forum(home: GraphHost, forum_id: str) -> None:
    """Fetch and store one forum, and parse its PDFs. A PDF that fails is only a notice.

    Raises an `InputError`, `NotFoundError` or `ServiceError` that names the cause.
    """
    client = _client(home)
    with recording_failure(home, FORUM_PREFIX + forum_id):
        [forum] = _with_profiles(client, [client.forum(forum_id)], home.progress.notice)
        wants_pdfs = not _is_done(home, forum)
        if wants_pdfs:
            forum = replace(forum, revisions=client.revisions(forum.submission))
        with home.database.writing() as connection:
            keep_forum(connection, forum)
    link_submissions(home.database, home.progress, [forum.submission.id])
    link_pending(home.database, home.progress)
    if not wants_pdfs:
        return
    has_failed = False
    for task in home.progress.track(_pdf_tasks(home, client, forum), _PROGRESS):
        try:
            with recording_failure(home, task.source):
                perform(home, task)
        except UnavailableError:
            raise
        except ONE_ITEMS_FAULTS:
            has_failed = True
    if not has_failed:
        _record_done(home, forum)


class OpenReviewIngest:
    """Many forums. A page of them costs two requests; a forum's revisions and PDFs two or more."""

    def __init__(self, run: IngestRun) -> None:
        self._run, self._home, self._client = run, run.home, _client(run.home)
        self.submission_ids: set[str] = set()
        """Those that were stored, or found to be stored already."""

    def venue(self, venue: str) -> None:
        name = venue_job(venue)
        with self._home.database.reading() as connection:
            job = bookkeeping.get_jobs(connection, [name]).get(name)

        def forums() -> Iterator[Forum]:
            for batch in self._client.forums(venue, job.detail if job else ""):
                for problem in batch.problems:
                    self._run.report(problem)
                yield from _with_profiles(self._client, batch.forums, self._run.report)
                record_jobs(self._home, "cursor", [name], batch.cursor)

        for forum in self._home.progress.track(forums(), f"Ingesting {venue_id(venue)}"):
            self._ingest(forum)
        record_jobs(self._home, "cursor", [name])  # The next run starts over, to find what changed.

    def by_id(self, forum_ids: Sequence[str]) -> None:
        for forum_id in self._home.progress.track(forum_ids, _PROGRESS, len(forum_ids)):
            try:
                fetched = self._client.forum(forum_id)
                [forum] = _with_profiles(self._client, [fetched], self._run.report)
            except ONE_ITEMS_FAULTS as error:
                self._run.fail(FORUM_PREFIX + forum_id, error)
            else:
                self._ingest(forum)

    def _ingest(self, forum: Forum) -> None:
        result = self._run.result
        wants_pdfs = not (self._run.options.get("skip_pdfs") or _is_done(self._home, forum))
        try:
            if wants_pdfs:
                forum = replace(forum, revisions=self._client.revisions(forum.submission))
            with self._home.database.writing() as connection:
                result.count(is_new=keep_forum(connection, forum))
        except ONE_ITEMS_FAULTS as error:
            self._run.fail(FORUM_PREFIX + forum.submission.id, error)
            return
        self.submission_ids.add(forum.submission.id)
        if wants_pdfs:
            failed_before = result.failed
            self._run.perform(_pdf_tasks(self._home, self._client, forum))
            if result.failed == failed_before:
                _record_done(self._home, forum)


def venue_job(venue: str) -> str:
    """The name of the job that records how far a venue has been listed."""
    return f"venue:{venue_id(venue)}"


def _client(home: GraphHost) -> OpenReview:
    return OpenReview(home.http, DownloadCache.in_home(home.path, home.settings))


def _with_profiles(
    client: OpenReview, forums: Sequence[Forum], report: Callable[[str], None]
) -> list[Forum]:
    ids = (author.profile_id for forum in forums for author in forum.submission.authors)
    try:
        profiles = client.profiles(ids)
    except StatusError as error:
        report(f"Authors' profiles were left out. {error}")
        profiles = ()
    return [replace(forum, profiles=profiles) for forum in forums]


def _is_done(home: GraphHost, forum: Forum) -> bool:
    """Whether all its PDFs were read, and the submission has not changed since."""
    source, stamp = FORUM_PREFIX + forum.submission.id, forum.submission.modified.isoformat()
    with home.database.reading() as connection:
        job = bookkeeping.get_jobs(connection, [source]).get(source)
    return job is not None and (job.state, job.detail) == ("done", stamp)


def _record_done(home: GraphHost, forum: Forum) -> None:
    submission = forum.submission
    record_jobs(home, "done", [FORUM_PREFIX + submission.id], submission.modified.isoformat())


def _pdf_tasks(home: GraphHost, client: OpenReview, forum: Forum) -> Iterator[IngestTask]:
    """One task for each distinct file that has not been read."""
    uploads: list[ForumSubmission | ForumRevision] = [*forum.revisions, forum.submission]
    files = {upload.pdf: upload for upload in uploads if upload.pdf}
    with home.database.reading() as connection:
        versions = queries.find(connection, Version, submission_id=forum.submission.id)
        unread = {version.fingerprint for version in versions if not version.format}
    for pdf, upload in files.items():
        if pdf in unread:
            source = f"{FORUM_PREFIX}{forum.submission.id}/{upload.id}"
            keep = partial(_keep_pdf, forum.submission.id, pdf)
            yield IngestTask(source, partial(client.pdf, upload), keep)


def _keep_pdf(
    submission_id: str, pdf: str, connection: Connection, document: Document
) -> StoredVersion:
    versions = list(queries.find(connection, Version, submission_id=submission_id, fingerprint=pdf))
    for version in versions:
        fulltext.write(connection, version, document)
    join_versions(connection, submission_id, rewritten={version.id for version in versions})
    return StoredVersion(versions[-1].id, is_new=True)
