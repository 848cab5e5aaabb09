"""Forums from OpenReview's API, with their authors' profiles, revisions and PDFs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from papertide.core.http.service import StatusError
from papertide.core.records.document import Document
from papertide.core.records.forum import Forum, ForumRevision, ForumSubmission
from papertide.core.records.graph import Version
from papertide.core.records.ids import FORUM_PREFIX
from papertide.graph import fulltext
from papertide.graph.forums import join_versions, keep_forum
from papertide.graph.ingest.pipeline import ONE_ITEMS_FAULTS, IngestRun, IngestTask
from papertide.graph.versions import StoredVersion
from papertide.sources.downloads import DownloadCache
from papertide.sources.openreview.client import OpenReview
from papertide.sources.openreview.venues import venue_id
from papertide.store.database import Connection
from papertide.store.graph import bookkeeping, queries


class OpenReviewIngest:
    """A page of forums costs two requests; revisions and PDFs two or more for each forum."""

    def __init__(self, run: IngestRun) -> None:
        self._run, self._home = run, run.home
        cache = DownloadCache.in_home(run.home.path, run.home.settings)
        self._client = OpenReview(run.home.http, cache)
        self.touched: set[str] = set()

    def venue(self, venue: str) -> None:
        name = venue_job(venue)
        with self._home.database.reading() as connection:
            job = bookkeeping.get_jobs(connection, [name]).get(name)

        def forums() -> Iterator[Forum]:
            for batch in self._client.forums(venue, job.detail if job else ""):
                for problem in batch.problems:
                    self._run.report(problem)
                yield from self._with_profiles(batch.forums)
                self._run.record("cursor", [name], batch.cursor)

        for forum in self._home.progress.track(forums(), f"Ingesting {venue_id(venue)}"):
            self._ingest(forum)
        self._run.record("cursor", [name])  # The next run starts over, to find what changed.

    def by_id(self, forum_ids: Sequence[str]) -> None:
        for forum_id in self._home.progress.track(forum_ids, "Ingesting forums", len(forum_ids)):
            try:
                [forum] = self._with_profiles([self._client.forum(forum_id)])
            except ONE_ITEMS_FAULTS as error:
                self._run.fail(FORUM_PREFIX + forum_id, error)
            else:
                self._ingest(forum)

    def _with_profiles(self, forums: Sequence[Forum]) -> list[Forum]:
        ids = (author.profile_id for forum in forums for author in forum.submission.authors)
        try:
            profiles = self._client.profiles(ids)
        except StatusError as error:
            self._run.report(f"Authors' profiles were left out. {error}")
            profiles = ()
        return [replace(forum, profiles=profiles) for forum in forums]

    def _ingest(self, forum: Forum) -> None:
        submission = forum.submission
        source, stamp = FORUM_PREFIX + submission.id, submission.modified.isoformat()
        with self._home.database.reading() as connection:
            job = bookkeeping.get_jobs(connection, [source]).get(source)
        is_done = job is not None and (job.state, job.detail) == ("done", stamp)
        wants_files = not (is_done or self._run.options.get("skip_pdfs"))
        try:
            if wants_files:
                forum = replace(forum, revisions=self._client.revisions(submission))
            with self._home.database.writing() as connection:
                self._run.tally.count(is_new=keep_forum(connection, forum))
        except ONE_ITEMS_FAULTS as error:
            self._run.fail(source, error)
            return
        self.touched.add(submission.id)
        if wants_files:
            failed = self._run.tally.failed
            self._run.perform(self._tasks(forum))
            if self._run.tally.failed == failed:
                self._run.record("done", [source], stamp)

    def _tasks(self, forum: Forum) -> Iterator[IngestTask]:
        """One for each distinct file that has not been read."""
        uploads: list[ForumSubmission | ForumRevision] = [*forum.revisions, forum.submission]
        files = {upload.pdf: upload for upload in uploads if upload.pdf}
        with self._home.database.reading() as connection:
            versions = queries.find(connection, Version, submission_id=forum.submission.id)
            unread = {version.fingerprint for version in versions if not version.format}
        for pdf, upload in files.items():
            if pdf in unread:
                source = f"{FORUM_PREFIX}{forum.submission.id}/{upload.id}"
                keep = partial(_keep_pdf, forum.submission.id, pdf)
                yield IngestTask(source, partial(self._client.pdf, upload), keep)


def venue_job(venue: str) -> str:
    return f"venue:{venue_id(venue)}"


def _keep_pdf(
    submission_id: str, pdf: str, connection: Connection, document: Document
) -> StoredVersion:
    versions = list(queries.find(connection, Version, submission_id=submission_id, fingerprint=pdf))
    for version in versions:
        fulltext.write(connection, version, document)
    join_versions(connection, submission_id, rewritten={version.id for version in versions})
    return StoredVersion(versions[-1].id, is_new=True)
