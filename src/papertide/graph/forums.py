"""Keeping an OpenReview forum. An older copy never overwrites a newer one."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from papertide.core.errors import InputError
from papertide.core.records import forum as wire
from papertide.core.records.forum import Forum
from papertide.core.records.graph import Author, Review, Submission, SubmissionAuthor, Version
from papertide.graph.revisions import link_reviews, record_revisions
from papertide.graph.versions import free_id, in_order
from papertide.store.database import Connection
from papertide.store.graph import queries, writing

_LONGEST_ID = 100


def keep_forum(connection: Connection, forum: Forum) -> bool:
    """Returns whether the graph gained anything."""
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
        join_versions(connection, forum.submission.id)
    return any(gains)


def join_versions(
    connection: Connection, submission_id: str, rewritten: Collection[str] = ()
) -> None:
    chain: list[Version] = []
    for version in in_order(list(queries.find(connection, Version, submission_id=submission_id))):
        if not chain or _state(version) != _state(chain[-1]):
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
    if given.authors and row.modified == given.modified:
        _keep_authors(connection, row, given.authors, forum.profiles)
    return row != stored


def _keep_authors(
    connection: Connection,
    submission: Submission,
    listed: Sequence[wire.ForumAuthor],
    profiles: Sequence[wire.AuthorProfile],
) -> None:
    by_id = {name: profile for profile in profiles for name in (profile.id, *profile.aliases)}
    public_by = max(filter(None, (submission.modified, submission.decided)))
    old = queries.find(connection, SubmissionAuthor, submission_id=submission.id)
    times = {edge.author_id: edge.time for edge in old}
    writing.remove(connection, SubmissionAuthor, submission_id=submission.id)
    rows: list[object] = []
    for position, person in enumerate(listed):
        id = person.profile_id or f"{submission.id}/a{position}"
        author = Author(id, person.name, "openreview", venue=submission.venue)
        if profile := by_id.get(id):
            shared = ("id", "homepage", "email", "affiliation", "dblp", "modified")
            author = replace(author, **{name: getattr(profile, name) for name in shared})
            writing.put(connection, [author])
        time = times.get(author.id) or public_by
        rows += (author, SubmissionAuthor(submission.id, author.id, position, person.name, time))
    writing.add_missing(connection, rows)


def _keep_notes(connection: Connection, forum: Forum) -> bool:
    stored = queries.find(connection, Review, id=[note.id for note in forum.notes])
    modified = {row.id: row.modified for row in stored}
    rows = [
        _review(note, forum.submission.id)
        for note in forum.notes
        if (known := modified.get(note.id)) is None or note.modified > known
    ]
    parents = sorted({row.parent_id for row in rows if row.parent_id})
    writing.add_missing(connection, (Review(id, placeholder=True) for id in parents))
    writing.put(connection, rows)
    return bool(rows)


def _review(note: wire.ForumNote, submission_id: str) -> Review:
    score, confidence = (each or wire.ForumScore("") for each in (note.score, note.confidence))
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
    is_known = given.id in stored and _state(current) in map(_state, [*stored.values(), *rows])
    if not (forum.partial or is_known):
        # The first reference of API v1 has the id of its submission.
        rows.append(replace(current, id=free_id(given.id, {*stored, *(row.id for row in rows)})))
    writing.put(connection, rows)
    return bool(rows)


def _uploads(forum: Forum) -> Iterator[Version]:
    """One for each revision that changed something. What it left out stays as it was."""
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
        if _state(version) != _state(last):
            yield (last := version)


def _state(version: Version) -> tuple[str, ...]:
    return version.title, version.abstract, version.fingerprint
