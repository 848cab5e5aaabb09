"""The one HTTP client. It owns time-outs, retries, pacing and the limits on a reply."""

import logging
import socket
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cached_property
from importlib.metadata import version
from typing import Self, TypeVar

import httpx2
import stamina

from papertide.config import Settings
from papertide.errors import InputError, ServiceError
from papertide.files import MEGABYTE
from papertide.sources.markup import is_web_page
from papertide.sources.service import Service

T = TypeVar("T")

LONGEST_WAIT = 30
"""Seconds. A service that asks for more is left until the next run."""
_REST_AFTER_FAILURE = 300
_CONNECT_TIMEOUT = 10
_TIMEOUTS_PER_REPLY = 5

# Without a handler, retries would be printed; and httpx2 logs addresses, which may hold keys.
logging.getLogger("stamina").addHandler(logging.NullHandler())
logging.getLogger("httpx2").setLevel(logging.WARNING)


class StatusError(ServiceError):
    """The service works, but refused this request."""

    def __init__(self, service: Service, status: int) -> None:
        super().__init__(f"{service.name} {_answered(status)}.")
        self.status = status


@dataclass
class _Outage(Exception):
    """A failure that the next request would probably meet too."""

    cause: str
    retry: bool | float = True
    """Whether to try again, or after how many seconds."""
    scope: object = None
    """What is down, if that is more than the service: its host or its operator."""


class Http:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._free_at: dict[str, float] = {}
        self._outages: dict[object, tuple[float, str]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "_client" in vars(self):
            self._client.close()

    def get(
        self, service: Service, path: str = "", query: Mapping[str, str] | None = None
    ) -> bytes:
        if self.settings.offline:
            raise ServiceError(f"{service.name} was not contacted: Papertide is set to offline.")
        url = _address(service, path, query)
        return self._send(service, self._client.build_request("GET", url, headers=service.headers))

    def read(
        self,
        service: Service,
        parse: Callable[[bytes], T],
        path: str = "",
        query: Mapping[str, str] | None = None,
    ) -> T:
        """Get and parse a reply. One that cannot be parsed is the service's failure."""
        body = self.get(service, path, query)
        try:
            return parse(body)
        except InputError as error:
            raise ServiceError(f"{service.name} sent a reply of no use: {error}.") from error

    @cached_property
    def _client(self) -> httpx2.Client:
        timeout = self.settings.sources.timeout
        return httpx2.Client(
            headers={"User-Agent": f"papertide/{version('papertide')}"},
            timeout=httpx2.Timeout(timeout, connect=min(timeout, _CONNECT_TIMEOUT)),
            follow_redirects=True,
            max_redirects=10,
        )

    def _send(self, service: Service, request: httpx2.Request) -> bytes:
        for scope in (service, service.operator, request.url.netloc):
            until, cause = self._outages.get(scope, (0, ""))
            if cause and time.monotonic() < until:
                raise ServiceError(f"{service.name} {cause}.")
        retrying = stamina.retry(
            on=lambda error: error.retry if isinstance(error, _Outage) else False,
            attempts=self.settings.sources.attempts,
            timeout=None,
            wait_initial=0.5,
            wait_max=8,
            wait_jitter=0.5,
        )
        try:
            return retrying(lambda: self._attempt(service, request))()
        except _Outage as outage:
            until = time.monotonic() + _REST_AFTER_FAILURE
            self._outages[outage.scope or service] = until, outage.cause
            raise ServiceError(f"{service.name} {outage.cause}.") from None

    def _attempt(self, service: Service, request: httpx2.Request) -> bytes:
        with self._turn(service), _transport_errors(service, request):
            response = self._client.send(request, stream=True)
            try:
                _check_status(service, response)
                body = self._body(service, response)
            finally:
                response.close()
        if body[:100].strip().startswith(b"Rate exceeded"):
            raise _Outage("answered that its rate limit is exceeded")
        if "html" not in service.accept and is_web_page(body):
            raise _Outage("answered with a web page instead of data")
        return body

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
    if status == httpx2.codes.FORBIDDEN:
        raise _Outage(f"denied access (HTTP {status})", retry=False, scope=service.operator)
    if status == httpx2.codes.TOO_MANY_REQUESTS or response.is_server_error:
        wait = _retry_after(response.headers)
        if wait > LONGEST_WAIT:
            cause = f"{_answered(status)} and asks for a wait of {wait:,.0f} s; try again later"
            raise _Outage(cause, retry=False)
        raise _Outage(_answered(status), retry=wait or True)
    if not response.is_success:
        raise StatusError(service, status)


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
