"""Requests to one Zotero library, at zotero.org or in the Zotero that runs on this machine."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from itertools import count
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit
from urllib.request import url2pathname

from papertide.core.config import Settings
from papertide.core.errors import InputError, ServiceError
from papertide.core.files import read_bytes
from papertide.core.formats import json_text, parse_json
from papertide.core.http.client import HttpClient
from papertide.core.http.service import (
    JSON,
    LONGEST_WAIT,
    HttpReply,
    Outage,
    RefusedError,
    Service,
    SourcePolicy,
    StatusError,
    TransportFault,
    UnavailableError,
)

T = TypeVar("T")
Json = dict[str, Any]

MOST_KEYS = MOST_WRITTEN = 50
KEYS_PAGE = "https://www.zotero.org/settings/keys"
_WEB_PAGE, _LOCAL_PAGE = 100, 500
_MOST_OBJECTS = 1_000_000
_ALL_ITEMS = {"includeTrashed": "1"}
_NO_ANNOTATIONS = _ALL_ITEMS | {"itemType": "-annotation"}
NOT_RUNNING = "does not seem to be running"
_NOT_ALLOWED = (
    "Zotero keeps other programs out. In its Settings, under Advanced, turn on “Allow other "
    "applications on this computer to communicate with Zotero”."
)
_NO_FILE = (
    "zotero.org does not have the file: it is linked, kept on WebDAV, or not synced yet. "
    "The Zotero on your machine can read it; connect without a key."
)
_BAD_KEY = (
    "Zotero refused the key: it is wrong, was revoked, or lacks the right to {} this library. "
    f"Check it at {KEYS_PAGE}, or connect with a new one."
)


class ZoteroClosedError(UnavailableError):
    """No Zotero runs on this machine at present."""


class UnsureWriteError(ServiceError):
    """A write got no clear answer, so it may or may not have been made."""


class ChangedMeanwhileError(ServiceError):
    """The library is not at the version that a write was planned for, and nothing was written."""


class NeedsConsentError(ServiceError):
    """A local Zotero must first ask its user."""


@dataclass(frozen=True, slots=True)
class ZoteroPage:
    objects: list[Json]
    version: int
    """Of the library."""
    total: int


@dataclass(frozen=True, slots=True)
class Refusal:
    """Why one object of a write was not saved."""

    is_conflict: bool
    cause: str


class _ZoteroPolicy(SourcePolicy):
    """What a status means depends on the request, so most are left to the caller."""

    def __init__(self, settings: Settings, *, is_local: bool, may_repeat: bool) -> None:
        super().__init__(settings)
        self._is_local, self._may_repeat = is_local, may_repeat
        self.quiet_until = 0.0
        self.is_unsure = False

    def check(self, service: Service, reply: HttpReply) -> None:
        backoff = reply.headers.get("backoff", "").strip()
        wait = max(float(backoff[:6]) if backoff.isdecimal() else 0, reply.retry_after)
        self.quiet_until = max(self.quiet_until, time.monotonic() + wait)
        if reply.status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
            super().check(service, reply)
        elif reply.is_success or reply.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            try:
                super().check(service, reply)
            except Outage as outage:
                raise self._after_sending(outage) from None

    def outage(self, service: Service, fault: TransportFault) -> Outage:
        if fault is TransportFault.NO_CONNECTION and self._is_local:
            return Outage(NOT_RUNNING)
        outage = super().outage(service, fault)
        is_unsent = fault in (TransportFault.NO_CONNECTION, TransportFault.UNKNOWN_HOST)
        return outage if is_unsent else self._after_sending(outage)

    def _after_sending(self, outage: Outage) -> Outage:
        """Were a write repeated, a conflict could not be told from its own first success."""
        self.is_unsure = not self._may_repeat
        return Outage(outage.cause) if self.is_unsure else outage


class ZoteroApi:
    """`library` is `users/ID` or `groups/ID`. `quiet_for` is what is left of an earlier wait."""

    def __init__(
        self, settings: Settings, library: str, key: str, *, is_local: bool, quiet_for: float = 0
    ) -> None:
        self.library, self.key, self._is_local = library, key, is_local
        self._url = settings.sources.zotero_local_url if is_local else settings.sources.zotero_url
        self._reading = _ZoteroPolicy(settings, is_local=is_local, may_repeat=True)
        self._writing = _ZoteroPolicy(settings, is_local=is_local, may_repeat=False)
        self._reading.quiet_until = time.monotonic() + quiet_for
        self._reader, self._writer = HttpClient(self._reading), HttpClient(self._writing)
        self._wanted = _NO_ANNOTATIONS

    def close(self) -> None:
        self._reader.close()
        self._writer.close()

    @property
    def quiet_for(self) -> float:
        """The seconds for which Zotero still wants to be left alone."""
        until = max(self._reading.quiet_until, self._writing.quiet_until)
        return max(until - time.monotonic(), 0)

    # Reading

    def server_id(self) -> str:
        """Of a local Zotero. For the web API, this only shows that the library can be read."""
        reply = self._request(f"{self.library}/collections", {"limit": "1"})
        _parsed(reply, list)
        found = reply.headers.get("zotero-server-id", "") if self._is_local else ""
        found = found if found.isascii() and found.isprintable() else ""
        # Locally, any filter hides the trash. Whoever writes there must know what is in it.
        self._wanted = _ALL_ITEMS if found else _NO_ANNOTATIONS
        return found

    def account(self) -> Json:
        """Whose the key is, and what it may do."""
        return _parsed(self._request("keys/current"), dict)

    def groups(self) -> list[Json]:
        return self._all(f"{self.library}/groups")

    def collections(self) -> list[Json]:
        return self._all(f"{self.library}/collections")

    def items(self, since: int | None) -> Iterator[ZoteroPage]:
        """Those changed since that version, newest first. An unchanged library has no page."""
        query = self._wanted | {"sort": "dateAdded", "direction": "desc"}
        if since is None:
            return self._pages(f"{self.library}/items", query)
        unless = {"If-Modified-Since-Version": str(since)}
        return self._pages(f"{self.library}/items", query | {"since": str(since)}, unless)

    def item_keys(self) -> list[str]:
        reply = self._request(f"{self.library}/items", self._wanted | {"format": "keys"})
        keys = reply.text.split()
        # A list that was cut short would look like deletions.
        if len(keys) < _number(reply, "total-results", 0) or not all(map(str.isalnum, keys)):
            raise ServiceError("Zotero sent no whole list of its items.")
        return keys

    def items_with(self, keys: Sequence[str]) -> list[Json]:
        """A local Zotero leaves out those in the trash."""
        query = self._wanted | {"itemKey": ",".join(keys)}
        return self._all(f"{self.library}/items", query)

    def deleted(self, since: int) -> list[str]:
        reply = self._request(f"{self.library}/deleted", {"since": str(since)})
        return list(map(json_text, _parsed(reply, dict).get("items") or ()))

    def file(self, key: str, limit: int) -> bytes:
        """An attachment's. A local Zotero says where on the disk it is."""
        path = f"{self.library}/items/{key}/file"
        if not self._is_local:
            try:
                return self._request(path, limit=limit).body
            except StatusError as error:
                if error.status == HTTPStatus.NOT_FOUND:
                    raise ServiceError(_NO_FILE) from None
                raise
        place = urlsplit(self._request(f"{path}/view/url").text.strip())
        if place.scheme != "file":
            raise ServiceError("Zotero has no file for it on this machine.")
        return read_bytes(Path(url2pathname(place.path)), limit)

    # Writing

    def authorise(self, server_id: str) -> None:
        """Have a local Zotero ask its user. Unless they always allow it, the key serves once."""
        reply = self._request("local/authorize", post={"appName": "Papertide"}, server=server_id)
        self.key = json_text(_parsed(reply, dict).get("key"))

    def write(
        self, kind: str, objects: Sequence[Json], version: int, server_id: str
    ) -> dict[int, Refusal]:
        """Save items or collections, unless the library has changed since that version.

        Returns those that were not saved, by their places.
        """
        if self._is_local and not self.key:
            raise NeedsConsentError
        headers = {"If-Unmodified-Since-Version": str(version)}
        self._writing.is_unsure = False
        try:
            reply = self._request(f"{self.library}/{kind}", None, headers, objects, server_id)
            self._writing.is_unsure = True
            return _refusals(_parsed(reply, dict), len(objects))
        except ServiceError as error:
            if self._writing.is_unsure:
                raise UnsureWriteError(str(error)) from None
            raise

    def _all(self, path: str, query: Mapping[str, str] | None = None) -> list[Json]:
        return [one for page in self._pages(path, query or {}) for one in page.objects]

    def _pages(
        self, path: str, query: Mapping[str, str], first_headers: Mapping[str, str] | None = None
    ) -> Iterator[ZoteroPage]:
        # The address of the next page is made here, so that the key goes to no other.
        size, start = _LOCAL_PAGE if self._is_local else _WEB_PAGE, 0
        for number in count():
            place = {**query, "limit": str(size), "start": str(start)}
            reply = self._request(path, place, None if number else first_headers)
            if reply.status == HTTPStatus.NOT_MODIFIED:
                return
            found = _parsed(reply, list)
            start += len(found)
            total = _number(reply, "total-results", start)
            if total > _MOST_OBJECTS:
                raise ServiceError(f"The Zotero library has more than {_MOST_OBJECTS:,} items.")
            objects = [one for one in found if isinstance(one, dict)]
            yield ZoteroPage(objects, _number(reply, "last-modified-version", 0), total)
            if not found or start >= total:
                return

    def _request(
        self,
        path: str,
        query: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        post: object = None,
        server: str = "",
        limit: int = Service("", "").reply_limit,
    ) -> HttpReply:
        if (wait := self.quiet_for) > LONGEST_WAIT:
            raise RefusedError(f"Zotero asks for a wait of {wait:,.0f} s; try again later.")
        time.sleep(wait)
        sends_key = self.key and (post is not None or not self._is_local)
        credentials = {"Zotero-API-Key": self.key} if sends_key else {}
        service = Service("Zotero", self._url, JSON, reply_limit=limit, credentials=credentials)
        headers = {"Zotero-API-Version": "3", **(headers or {})}
        headers |= {"Zotero-Server-ID": server} if server else {}
        body = None if post is None else json.dumps(post).encode()
        client = self._reader if body is None else self._writer
        try:
            reply = client.reply(service, path, query, post=body, headers=headers)
        except ServiceError as error:
            if NOT_RUNNING in str(error):
                raise ZoteroClosedError(str(error)) from None
            raise
        if reply.is_success or reply.status == HTTPStatus.NOT_MODIFIED:
            return reply
        raise self._refusal(reply, is_write=body is not None)

    def _refusal(self, reply: HttpReply, *, is_write: bool) -> ServiceError:
        match reply.status:
            case HTTPStatus.PRECONDITION_FAILED:
                return ChangedMeanwhileError("The Zotero library keeps changing; try again later.")
            case HTTPStatus.UNAUTHORIZED if self._is_local:
                return NeedsConsentError("Zotero did not take the permission that it gave.")
            case HTTPStatus.FORBIDDEN if not self._is_local:
                return ServiceError(_BAD_KEY.format("write to" if is_write else "read"))
            case HTTPStatus.FORBIDDEN if is_write:
                return ServiceError("Zotero did not allow Papertide to write to this library.")
            case HTTPStatus.FORBIDDEN:
                return ServiceError(_NOT_ALLOWED)
            case HTTPStatus.CONFLICT:
                return ServiceError("Zotero has locked the library for now; try again later.")
        return StatusError(f"Zotero {reply.answered}.", reply.status, b"")


def _parsed(reply: HttpReply, shape: type[T]) -> T:
    try:
        value = parse_json(reply.body)
    except InputError as error:
        raise ServiceError(f"Zotero sent a reply of no use: {error}.") from error
    if not isinstance(value, shape):
        raise ServiceError("Zotero sent a reply of no use: it is not what was asked for.")
    return value


def _number(reply: HttpReply, header: str, default: int) -> int:
    text = reply.headers.get(header, "").strip()
    return int(text) if text.isdecimal() and len(text) < 16 else default


def _refusals(result: Json, written: int) -> dict[int, Refusal]:
    """The status is 200 even if nothing was saved."""
    saved: set[str] = set()
    failed = {}
    for name in ("successful", "success", "unchanged", "failed"):
        if isinstance(part := result.get(name), dict):
            if name == "failed":
                failed = {place: why for place, why in part.items() if isinstance(why, dict)}
            else:
                saved |= part.keys()
    if not set(map(str, range(written))) <= saved | failed.keys():
        raise ServiceError("Zotero did not say what it has saved.")
    return {
        place: Refusal(
            why.get("code") == HTTPStatus.PRECONDITION_FAILED, json_text(why.get("message"))[:200]
        )
        for place in range(written)
        if (why := failed.get(str(place))) is not None
    }
