"""OpenReview's API, versions 1 and 2."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from http import HTTPStatus
from typing import Any

from pydantic import AliasChoices, Field

from papertide.core.errors import InputError, NotFoundError, ServiceError
from papertide.core.http.client import Http, StatusError
from papertide.core.markup import json_text
from papertide.core.records.forum import (
    AuthorProfile,
    Forum,
    ForumBatch,
    ForumRevision,
    ForumSubmission,
)
from papertide.sources.downloads import DownloadCache
from papertide.sources.file_type import payload_kind
from papertide.sources.json_models import Shape
from papertide.sources.openreview.forums import (
    build_forum,
    dated_note,
    dated_notes,
    revisions_among,
)
from papertide.sources.openreview.profiles import read_profile
from papertide.sources.openreview.session import Session
from papertide.sources.openreview.venues import known_api, venue_id
from papertide.sources.openreview.wire import WireNote

FORUMS_PER_PAGE = 250
"""The service allows 1,000, but so many with their replies can exceed the limit on a reply."""
_PROFILES_PER_REQUEST = 500
# Of each group, a venue has its public papers under the first name that lists any.
_V1_INVITATIONS = (
    ("Blind_Submission", "Submission", "submission"),
    ("Withdrawn_Submission",),
    ("Desk_Rejected_Submission",),
)


class _Listing(Shape):
    items: list[Any] = Field(
        validation_alias=AliasChoices("notes", "edits", "references", "profiles", "groups")
    )


class OpenReview:
    """An `UnavailableError` means that the rest is best left for a later run: the login was
    refused, or the service asks for a long wait. Any other error concerns one request."""

    def __init__(self, http: Http, cache: DownloadCache) -> None:
        settings = http.settings.sources
        self._cache = cache
        self._sessions = {
            1: Session(http, settings.openreview_v1_url),
            2: Session(http, settings.openreview_url),
        }

    def forums(self, venue: str, cursor: str = "") -> Iterator[ForumBatch]:
        """A venue's submissions with their notes, a page at a time, after a batch's `cursor`.

        `venue` is whatever `venues.venue_id` takes. Revisions, profiles and PDFs cost further
        requests, so they are asked for separately. Pages are in the order of ids, not of time:
        to find what is new in a venue, start without a cursor.
        """
        venue = venue_id(venue)
        api, groups = self._invitations(venue)
        resumed, _, after = cursor.partition(" ")
        while cursor and groups and resumed not in groups[0]:
            groups.pop(0)
        if not groups:
            raise InputError(f"The cursor {cursor!r} does not belong to {venue}.")
        found_any = bool(cursor)
        for group in groups:
            batches = (
                self._pages(api, resumed, after)
                if resumed in group
                else self._first_in_use(api, group)
            )
            for batch in batches:
                found_any = True
                yield batch
        if not found_any:
            raise NotFoundError(f"OpenReview shows no submissions for {venue}.")

    def forum(self, forum_id: str) -> Forum:
        """One submission with its notes, from whichever API has it."""
        for api in (2, 1):
            with _unless_hidden():
                batch = _batch(self._list(api, "notes", {"id": forum_id, "details": "replies"}))
                if batch.forums:
                    return batch.forums[0]
        raise NotFoundError(f"OpenReview shows no submission {forum_id}.")

    def revisions(self, submission: ForumSubmission) -> tuple[ForumRevision, ...]:
        """Those that the account may see, oldest first. Often there are none."""
        if submission.api == 1:
            path, query = "references", {"referent": submission.id, "original": "true"}
        else:
            path, query = "notes/edits", {"note.id": submission.id}
        with _unless_hidden():
            return revisions_among(dated_notes(self._list(submission.api, path, query), []))
        return ()

    def profiles(self, profile_ids: Iterable[str]) -> tuple[AuthorProfile, ...]:
        """Those that exist and can be read. An id may be answered by a profile's `aliases`."""
        wanted = list(dict.fromkeys(filter(None, profile_ids)))
        found: dict[str, AuthorProfile] = {}
        for start in range(0, len(wanted), _PROFILES_PER_REQUEST):
            post = {"ids": wanted[start : start + _PROFILES_PER_REQUEST]}
            for item in self._sessions[2].read(_Listing.parse, "profiles/search", post=post).items:
                with suppress(InputError):
                    profile = read_profile(item)
                    found[profile.id] = profile
        return tuple(found.values())

    def pdf(self, paper: ForumSubmission | ForumRevision) -> bytes | None:
        """A submission's current PDF, or a revision's. None if there is none or it is hidden."""
        if not paper.pdf:
            return None
        query = {"id": paper.id}
        if isinstance(paper, ForumSubmission):
            path = "pdf"
        elif paper.api == 1:
            path = "references/pdf"
        else:
            path, query = "notes/edits/attachment", query | {"name": "pdf"}
        session = self._sessions[paper.api]
        with _unless_hidden():
            key = f"openreview {paper.id} {paper.pdf}"
            return self._cache.fetch(key, lambda: session.read(_whole_pdf, path, query))
        return None

    def _invitations(self, venue: str) -> tuple[int, list[list[str]]]:
        """The venue's API, and the invitations under which it may list submissions."""
        api, invitation = known_api(venue), ""
        if api is None:
            api = 1
            with _unless_hidden(), suppress(InputError):
                for group in map(WireNote.of, self._list(2, "groups", {"id": venue})):
                    api, invitation = 2 if group.domain else 1, group.text("submission_id")
        if api == 2:
            return api, [[invitation or f"{venue}/-/Submission"]]
        return api, [[f"{venue}/-/{name}" for name in names] for names in _V1_INVITATIONS]

    def _first_in_use(self, api: int, invitations: list[str]) -> Iterator[ForumBatch]:
        for invitation in invitations:
            pages = self._pages(api, invitation, "")
            if first := next(pages, None):
                yield first
                yield from pages
                return

    def _pages(self, api: int, invitation: str, after: str) -> Iterator[ForumBatch]:
        query = {"invitation": invitation, "details": "replies", "sort": "id"}
        query["limit"] = str(FORUMS_PER_PAGE)
        passed = {"", after}
        while items := self._list(api, "notes", query | ({"after": after} if after else {})):
            ids = [json_text(item.get("id")) for item in items if isinstance(item, dict)]
            after = next(filter(None, reversed(ids)), "")
            if after in passed:
                raise ServiceError("OpenReview sent a list that does not end.")
            passed.add(after)
            yield _batch(items, cursor=f"{invitation} {after}")

    def _list(self, api: int, path: str, query: Mapping[str, str]) -> list[Any]:
        return self._sessions[api].read(_Listing.parse, path, query).items


def _batch(items: list[Any], cursor: str = "") -> ForumBatch:
    forums, problems = [], []
    for item in items:
        faults: list[str] = []
        try:
            forums.append(build_forum([dated_note(item)], faults))
        except InputError as error:
            faults.append(str(error))
        name = json_text(item.get("id")) if isinstance(item, dict) else ""
        problems += [f"OpenReview, forum {name or 'without an id'}: {each}." for each in faults]
    return ForumBatch(tuple(forums), tuple(problems), cursor)


def _whole_pdf(data: bytes) -> bytes:
    if payload_kind(data) != "pdf":
        raise InputError("it is not a whole PDF")
    return data


@contextmanager
def _unless_hidden() -> Iterator[None]:
    try:
        yield
    except StatusError as error:
        if error.status not in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND):
            raise
