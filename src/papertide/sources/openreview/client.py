"""OpenReview's API, versions 1 and 2."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from http import HTTPStatus
from typing import Any, TypeVar

from pydantic import AliasChoices, Field

from papertide.core.config import variable
from papertide.core.errors import InputError, NotFoundError, ServiceError
from papertide.core.formats import json_text, web_link
from papertide.core.http.client import Http
from papertide.core.http.service import Service, StatusError, UnavailableError
from papertide.core.records.base import Text
from papertide.core.records.forum import (
    AuthorProfile,
    Forum,
    ForumBatch,
    ForumRevision,
    ForumSubmission,
)
from papertide.core.text import tidy
from papertide.sources.downloads import PAPER_LIMIT, DownloadCache, download_kind
from papertide.sources.json_models import JsonModel
from papertide.sources.openreview import forums
from papertide.sources.openreview.forums import WireNote, dated_note, dated_notes, revisions_among
from papertide.sources.openreview.venues import known_api, venue_id

T = TypeVar("T")

_NAME = "OpenReview"
_TOKEN_SECONDS = 24 * 3600
_LOGIN_SETTINGS = " and ".join(
    variable(f"sources.openreview_{name}") for name in ("user", "password")
)
_IMPORT_HINT = "Forums that were saved earlier can still be imported."
_FORUMS_PER_PAGE = 250
"""The service allows 1,000, but so many with their replies can exceed the limit on a reply."""
_PROFILES_PER_REQUEST = 500
_PUBLIC_INVITATION = "ICLR.cc/2024/Conference/-/Submission"
# Of each group, a venue has its public papers under the first name that lists any.
_V1_INVITATIONS = (
    ("Blind_Submission", "Submission", "submission"),
    ("Withdrawn_Submission",),
    ("Desk_Rejected_Submission",),
)


class _Listing(JsonModel):
    items: list[Any] = Field(
        validation_alias=AliasChoices("notes", "edits", "references", "profiles", "groups")
    )


class NoPdfsError(UnavailableError):
    """No further PDF can be had for now, though forums may be: PDFs have a lower rate limit."""


class OpenReview:
    """Forums, revisions, profiles and PDFs, from whichever API has them.

    An `UnavailableError` means that the rest is best left for a later run: the login was refused,
    or the service asks for a long wait. Any other error concerns one request.
    """

    def __init__(self, http: Http, cache: DownloadCache) -> None:
        settings = http.settings.sources
        self._cache = cache
        self._sessions = {
            1: _Session(http, settings.openreview_v1_url),
            2: _Session(http, settings.openreview_url),
        }

    def forums(self, venue: str, cursor: str = "") -> Iterator[ForumBatch]:
        """A venue's submissions with their notes, a page at a time, after a batch's `cursor`.

        `venue` is whatever `venue_id` takes. Revisions, profiles and PDFs cost further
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

    def one_forum(self) -> ForumBatch:
        """Any one, to see whether the service can be read."""
        query = {"invitation": _PUBLIC_INVITATION, "details": "replies", "limit": "1"}
        return _batch(self._list(2, "notes", query))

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
                    profile = _read_profile(item)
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
            return self._cache.fetch(key, lambda: session.pdf(path, query))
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
        query["limit"] = str(_FORUMS_PER_PAGE)
        passed = {"", after}
        while items := self._list(api, "notes", query | ({"after": after} if after else {})):
            after = next(filter(None, map(_id_of, reversed(items))), "")
            if after in passed:
                raise ServiceError("OpenReview sent a list that does not end.")
            passed.add(after)
            yield _batch(items, cursor=f"{invitation} {after}")

    def _list(self, api: int, path: str, query: Mapping[str, str]) -> list[Any]:
        return self._sessions[api].read(_Listing.parse, path, query).items


def _batch(items: list[Any], cursor: str = "") -> ForumBatch:
    found, problems = [], []
    for item in items:
        faults: list[str] = []
        try:
            found.append(forums.build_forum([dated_note(item)], faults))
        except InputError as error:
            faults.append(str(error))
        name = _id_of(item) or "without an id"
        problems += [f"OpenReview, forum {name}: {fault}." for fault in faults]
    return ForumBatch(tuple(found), tuple(problems), cursor)


def _id_of(item: object) -> str:
    return json_text(item.get("id")) if isinstance(item, dict) else ""


def _whole_pdf(data: bytes) -> bytes:
    if download_kind(data) != "pdf":
        raise InputError("it is not a whole PDF")
    return data


@contextmanager
def _unless_hidden() -> Iterator[None]:
    try:
        yield
    except StatusError as error:
        if error.status not in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND):
            raise


class _Login(JsonModel):
    token: str = Field(default="", repr=False)
    wants_second_factor: bool = Field(default=False, alias="mfaPending")


class _Session:
    """Requests to one of the two APIs, logged in if there is an account.

    The token is kept in memory only. Once a login has failed, no other is tried.
    """

    def __init__(self, http: Http, url: str) -> None:
        settings = http.settings.sources
        self._http = http
        self._user = settings.openreview_user
        self._password = settings.openreview_password
        self._anonymous = self._service = Service(
            _NAME,
            url,
            "application/json, application/pdf",
            operator=_NAME,
            pause=settings.openreview_pause,
            reply_limit=PAPER_LIMIT,
            per_item=True,
        )
        self._refusal = ""

    def read(
        self,
        parse: Callable[[bytes], T],
        path: str,
        query: Mapping[str, str] | None = None,
        post: Mapping[str, object] | None = None,
        name: str = _NAME,
    ) -> T:
        """What fails under one `name` is rested under that name alone."""
        if self._refusal:
            raise UnavailableError(self._refusal)
        has_account = bool(self._user or self._password)
        for is_retry in (False, True) if has_account else (False,):
            if has_account and (is_retry or not self._service.credentials):
                self._log_in()
            try:
                return self._http.read(replace(self._service, name=name), parse, path, query, post)
            except StatusError as error:
                if not _wants_login(error):
                    raise
        if has_account:
            raise self._give_up(f"demands a browser check, even after a new login. {_IMPORT_HINT}")
        raise self._give_up(f"requires a login. Set {_LOGIN_SETTINGS}.")

    def pdf(self, path: str, query: Mapping[str, str]) -> bytes:
        try:
            return self.read(_whole_pdf, path, query, name="OpenReview's store of PDFs")
        except UnavailableError as error:
            if self._refusal:
                raise
            raise NoPdfsError(str(error)) from None

    def _log_in(self) -> None:
        if not (self._user and self._password):
            raise self._give_up(f"needs both {_LOGIN_SETTINGS}.")
        account = {
            "id": self._user.get_secret_value(),
            "password": self._password.get_secret_value(),
            "expiresIn": _TOKEN_SECONDS,
        }
        try:
            login = self._http.read(self._anonymous, _Login.parse, "login", post=account)
        except StatusError as error:
            cause = f"refused the login (HTTP {error.status}). Check {_LOGIN_SETTINGS}."
            if b"challenge" in error.explanation:
                cause = f"demands a browser check before the login. {_IMPORT_HINT}"
            raise self._give_up(cause) from None
        if login.wants_second_factor:
            raise self._give_up(
                f"asks for a second factor, which Papertide cannot give. {_IMPORT_HINT}"
            )
        if not login.token:
            raise self._give_up("answered the login without a token.")
        credentials = {"Authorization": f"Bearer {login.token}"}
        self._service = replace(self._anonymous, credentials=credentials)

    def _give_up(self, cause: str) -> UnavailableError:
        self._refusal = f"OpenReview {cause}"
        return UnavailableError(self._refusal)


def _wants_login(error: StatusError) -> bool:
    has_sign = b"challenge" in error.explanation or b"tokenexpired" in error.explanation
    return has_sign or error.status == HTTPStatus.UNAUTHORIZED


# An author's profile


class _Name(JsonModel):
    fullname: Text = ""
    first: Text = ""
    middle: Text = ""
    last: Text = ""
    username: Text = ""
    preferred: bool = False


class _Institution(JsonModel):
    name: Text = ""


class _Position(JsonModel):
    institution: _Institution = _Institution()
    end: Text = ""


class _ProfileContent(JsonModel):
    names: tuple[_Name, ...] = ()
    history: tuple[_Position, ...] = ()
    emails: tuple[Text, ...] = ()
    preferred_email: Text = Field(default="", alias="preferredEmail")
    homepage: Text = ""
    dblp: Text = ""


def _read_profile(value: object) -> AuthorProfile:
    profile = forums.Entity.of(value)
    content = _ProfileContent.of(profile.content)
    name = max(content.names, key=lambda name: name.preferred, default=_Name())
    # A position without an end is the present one.
    position = max(content.history, key=lambda post: (not post.end, post.end), default=_Position())
    usernames = dict.fromkeys(name.username for name in content.names)
    return AuthorProfile(
        profile.id,
        name.fullname or tidy(f"{name.first} {name.middle} {name.last}"),
        email=content.preferred_email or next(iter(content.emails), ""),
        affiliation=position.institution.name,
        homepage=web_link(content.homepage),
        dblp=web_link(content.dblp),
        aliases=tuple(alias for alias in usernames if alias and alias != profile.id),
        created=profile.created,
        modified=profile.modified,
    )
