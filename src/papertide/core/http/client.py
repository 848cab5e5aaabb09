"""The one HTTP client. It owns time-outs, retries, pacing and the limits on a reply."""

import logging
import socket
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cached_property
from importlib.metadata import version
from typing import Self, TypeVar

import httpx2
import stamina

from papertide.core.config import Settings
from papertide.core.errors import InputError, ServiceError
from papertide.core.files import MEGABYTE
from papertide.core.http.service import Service
from papertide.core.http.url_guard import PrivateAddressError, PublicTransport, is_marked
from papertide.core.markup import is_web_page

T = TypeVar("T")

LONGEST_WAIT = 30
"""Seconds. A service that asks for more is left until the next run."""
_REST_AFTER_FAILURE = 300
_CONNECT_TIMEOUT = 10
_TIMEOUTS_PER_REPLY = 5
_MOST_REDIRECTS = 10
_MOST_ITEMS_FAILING_IN_A_ROW = 5
_EXPLANATION_LIMIT = 8192

# Without a handler, retries would be printed; and httpx2 logs addresses, which may hold keys.
logging.getLogger("stamina").addHandler(logging.NullHandler())
logging.getLogger("httpx2").setLevel(logging.WARNING)


class StatusError(ServiceError):
    """The service works, but refused this request."""

    def __init__(self, service: Service, status: int, explanation: bytes = b"") -> None:
        super().__init__(f"{service.name} {_answered(status)}.")
        self.status = status
        self.explanation = explanation
        """The reply's beginning, in lower case. It may quote secrets, so it is never shown."""


class UnavailableError(ServiceError):
    """Further requests to this service would fail too, so they are best left for a later run."""


@dataclass
class _Outage(Exception):
    """A failure that the next request would probably meet too."""

    cause: str
    retry: bool | float = True
    """Whether to try again, or after how many seconds."""
    scope: object = None
    """What is down for certain: the service, its host or its operator."""


class Http:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._free_at: dict[str, float] = {}
        self._outages: dict[object, tuple[float, str]] = {}
        self._failures_in_a_row: Counter[Service] = Counter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for name in vars(self).keys() & {"_client", "_public_client"}:
            getattr(self, name).close()

    def get(
        self, service: Service, path: str = "", query: Mapping[str, str] | None = None
    ) -> bytes:
        return self._send(service, self._request(service, path, query, None))

    def read(
        self,
        service: Service,
        parse: Callable[[bytes], T],
        path: str = "",
        query: Mapping[str, str] | None = None,
        post: Mapping[str, object] | None = None,
    ) -> T:
        """Get and parse a reply. One that cannot be parsed is the service's failure.

        `post` is sent as JSON. It may be sent again, so it must be safe to repeat.
        """
        body = self._send(service, self._request(service, path, query, post))
        try:
            return parse(body)
        except InputError as error:
            raise ServiceError(f"{service.name} sent a reply of no use: {error}.") from error

    @cached_property
    def _client(self) -> httpx2.Client:
        return self._new_client(None)

    @cached_property
    def _public_client(self) -> httpx2.Client:
        return self._new_client(PublicTransport())

    def _new_client(self, transport: httpx2.BaseTransport | None) -> httpx2.Client:
        timeout = self.settings.sources.timeout
        return httpx2.Client(
            headers={"User-Agent": f"papertide/{version('papertide')}"},
            timeout=httpx2.Timeout(timeout, connect=min(timeout, _CONNECT_TIMEOUT)),
            transport=transport,
        )

    def _request(
        self,
        service: Service,
        path: str,
        query: Mapping[str, str] | None,
        post: Mapping[str, object] | None,
    ) -> httpx2.Request:
        if self.settings.offline:
            cause = "was not contacted: Papertide is set to offline"
            raise UnavailableError(f"{service.name} {cause}.")
        if not all(each.isascii() and each.isprintable() for each in service.credentials.values()):
            raise UnavailableError(f"The key for {service.name} holds characters that no key has.")
        method, url = "GET" if post is None else "POST", _address(service, path, query)
        return self._client.build_request(method, url, headers=service.headers, json=post)

    def _send(self, service: Service, request: httpx2.Request) -> bytes:
        for scope in (service, service.operator, request.url.netloc):
            until, cause = self._outages.get(scope, (0, ""))
            if cause and time.monotonic() < until:
                raise UnavailableError(f"{service.name} {cause}.")
        retrying = stamina.retry(
            on=lambda error: error.retry if isinstance(error, _Outage) else False,
            attempts=self.settings.sources.attempts,
            timeout=None,
            wait_initial=0.5,
            wait_max=8,
            wait_jitter=0.5,
        )
        try:
            body = retrying(lambda: self._attempt(service, request))()
        except _Outage as outage:
            raise self._give_up(service, outage) from None
        del self._failures_in_a_row[service]
        return body

    def _give_up(self, service: Service, outage: _Outage) -> ServiceError:
        message = f"{service.name} {outage.cause}."
        if service.per_item and outage.scope is None:
            self._failures_in_a_row[service] += 1
            if self._failures_in_a_row[service] < _MOST_ITEMS_FAILING_IN_A_ROW:
                return ServiceError(message)
        until = time.monotonic() + _REST_AFTER_FAILURE
        self._outages[outage.scope or service] = until, outage.cause
        return UnavailableError(message)

    def _attempt(self, service: Service, request: httpx2.Request) -> bytes:
        with self._turn(service), _transport_errors(service, request):
            response = self._follow(service, request)
            try:
                _check_status(service, response)
                body = self._body(service, response)
            finally:
                response.close()
        if body[:100].strip().startswith(b"Rate exceeded"):
            raise _Outage("answered that its rate limit is exceeded", scope=service)
        if "html" not in service.accept and is_web_page(body):
            raise _Outage("answered with a web page instead of data")
        return body

    def _follow(self, service: Service, request: httpx2.Request) -> httpx2.Response:
        # Left to itself, the library would take a key header or a posted password anywhere.
        origin = request.url.origin
        client = self._public_client if is_marked(service.url) else self._client
        for _ in range(_MOST_REDIRECTS + 1):
            response = client.send(request, stream=True)
            if response.next_request is None:
                return response
            response.close()
            request = response.next_request
            if request.url.origin != origin:
                if request.method == "POST":
                    raise ServiceError(f"{service.name} asks for the data to go to another host.")
                for name in service.credentials:
                    request.headers.pop(name, None)
        raise httpx2.TooManyRedirects("", request=request)

    @contextmanager
    def _turn(self, service: Service) -> Iterator[None]:
        time.sleep(max(self._free_at.get(service.operator, 0) - time.monotonic(), 0))
        try:
            yield
        finally:
            self._free_at[service.operator] = time.monotonic() + service.pause

    def _body(self, service: Service, response: httpx2.Response) -> bytes:
        # The time-out applies to each read, so alone it would never end a reply that trickles.
        deadline = time.monotonic() + _TIMEOUTS_PER_REPLY * self.settings.sources.timeout
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > service.reply_limit:
                limit = service.reply_limit // MEGABYTE
                raise ServiceError(f"{service.name} sent more than the limit of {limit} MB.")
            if time.monotonic() > deadline:
                raise _Outage("took too long to send its reply", retry=False)
        return bytes(body)


def _address(service: Service, path: str, query: Mapping[str, str] | None) -> httpx2.URL:
    try:
        url = httpx2.URL(f"{service.url.rstrip('/')}/{path}" if path else service.url)
        if url.scheme in ("http", "https") and url.host:
            return url.copy_merge_params(query) if query else url
    except (httpx2.InvalidURL, ValueError):
        pass
    raise ServiceError(f"{service.name} has no valid http or https address.")


@contextmanager
def _transport_errors(service: Service, request: httpx2.Request) -> Iterator[None]:
    """The library's own messages are not passed on, since they may quote the address."""
    try:
        yield
    except PrivateAddressError:
        raise ServiceError(
            f"{service.name} leads to a private address, which is refused."
        ) from None
    except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
        host = request.url.netloc
        if _is_unknown_host(error):
            raise _Outage("cannot be reached: its name does not resolve", False, host) from None
        raise _Outage("cannot be reached: no connection could be made", True, host) from None
    except httpx2.TimeoutException:
        raise _Outage("did not answer in time") from None
    except (httpx2.UnsupportedProtocol, httpx2.TooManyRedirects, httpx2.InvalidURL, UnicodeError):
        raise ServiceError(f"{service.name} leads to an address that cannot be used.") from None
    except httpx2.RequestError:
        raise _Outage("broke off its reply") from None


def _is_unknown_host(error: BaseException | None) -> bool:
    while error is not None and not isinstance(error, socket.gaierror):
        error = error.__cause__ or error.__context__
    return error is not None


def _check_status(service: Service, response: httpx2.Response) -> None:
    status = response.status_code
    if response.is_success:
        return
    if status == httpx2.codes.TOO_MANY_REQUESTS or response.is_server_error:
        wait = _retry_after(response.headers)
        if wait > LONGEST_WAIT:
            cause = f"{_answered(status)} and asks for a wait of {wait:,.0f} s; try again later"
            raise _Outage(cause, retry=False, scope=service)
        scope = None if response.is_server_error else service
        raise _Outage(_answered(status), retry=wait or True, scope=scope)
    explanation = next(response.iter_bytes(_EXPLANATION_LIMIT), b"").lower()
    only_this_item = service.per_item and b"access denied" not in explanation
    if status == httpx2.codes.FORBIDDEN and not only_this_item:
        scope_denied = service.operator or service
        raise _Outage(f"denied access (HTTP {status})", retry=False, scope=scope_denied)
    raise StatusError(service, status, explanation)


def _answered(status: int) -> str:
    return f"answered HTTP {status} {httpx2.codes.get_reason_phrase(status)}".rstrip()


def _retry_after(headers: httpx2.Headers) -> float:
    asked = headers.get("Retry-After", "").strip()
    if asked.isdecimal():
        return float(asked)
    try:
        wait = parsedate_to_datetime(asked) - parsedate_to_datetime(headers.get("Date", ""))
    except (ValueError, TypeError, OverflowError):
        return 0
    return max(wait.total_seconds(), 0)
