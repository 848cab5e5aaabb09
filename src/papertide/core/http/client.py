"""The one HTTP client. It owns time-outs, retries, pacing and the limits on a reply."""

import json
import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import Self, TypeVar

import httpx2
import stamina
from httpx2 import URL as URL
from httpx2 import InvalidURL as InvalidURL

from papertide.core.config import Settings
from papertide.core.errors import InputError, ServiceError
from papertide.core.files import MEGABYTE
from papertide.core.http.service import (
    JSON,
    HttpReply,
    Outage,
    Policy,
    Service,
    SourcePolicy,
    TransportFault,
)
from papertide.core.http.transport import PublicTransport, Transport, fault_of

T = TypeVar("T")
_REST_AFTER_FAILURE = 300
_LONGEST_BACKOFF = 8
_MOST_REDIRECTS = 10
_REFUSAL_LIMIT = MEGABYTE

# Without a handler, retries would be printed; and httpx2 logs addresses, which may hold keys.
logging.getLogger("stamina").addHandler(logging.NullHandler())
logging.getLogger("httpx2").setLevel(logging.WARNING)


class HttpClient:
    """Sends requests under one policy. It connects on demand, also after it was closed."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._breaker = _Breaker(policy)
        self._free_at: dict[str, float] = {}
        self._pools: dict[bool, httpx2.Client] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._pools:
            self._pools.popitem()[1].close()

    def forget_outages(self) -> None:
        """Try again what was down, but not what asked to be left alone."""
        self._breaker.forget_outages()

    def send(
        self,
        service: Service,
        path: str = "",
        query: Mapping[str, str] | None = None,
        *,
        post: bytes | None = None,
        content_type: str = JSON,
    ) -> bytes:
        """The body of a reply that the policy accepts. Any failure is a `ServiceError`."""
        return self.reply(service, path, query, post=post, content_type=content_type).body

    def reply(
        self,
        service: Service,
        path: str = "",
        query: Mapping[str, str] | None = None,
        *,
        post: bytes | None = None,
        content_type: str = JSON,
        headers: Mapping[str, str] | None = None,
    ) -> HttpReply:
        """As `send`, for a service that also speaks through headers and statuses."""
        self._policy.permit(service)
        base = service.address.url
        url = _parse_url(f"{base.rstrip('/')}/{path}" if path else base, query)
        if url is None:
            invalid = self._policy.outage(service, TransportFault.INVALID_ADDRESS)
            raise self._breaker.failed(service, None, invalid)
        self._breaker.check(service, url.netloc)
        headers = {"Accept": service.accept, **(headers or {}), **service.credentials}
        if post is not None:
            headers["Content-Type"] = content_type
        method = "GET" if post is None else "POST"
        request = self._pool(service).build_request(method, url, headers=headers, content=post)
        with_retries = stamina.retry(
            on=lambda error: isinstance(error, Outage) and error.retry,
            attempts=self._policy.attempts,
            timeout=None,
            wait_initial=self._policy.first_wait,
            wait_jitter=self._policy.first_wait,
            wait_max=_LONGEST_BACKOFF,
        )
        try:
            # Through a lambda, because stamina logs the arguments of what it retries.
            reply = with_retries(lambda: self._attempt(service, request))()
        except Outage as outage:
            raise self._breaker.failed(service, url.netloc, outage) from None
        self._breaker.succeeded(service)
        return reply

    def _pool(self, service: Service) -> httpx2.Client:
        is_public_only, timeout = service.address.is_public_only, self._policy.timeout
        if is_public_only not in self._pools:
            self._pools[is_public_only] = httpx2.Client(
                headers={"User-Agent": f"papertide/{version('papertide')}"},
                timeout=httpx2.Timeout(timeout, connect=min(timeout, self._policy.connect_timeout)),
                transport=PublicTransport() if is_public_only else Transport(),
            )
        return self._pools[is_public_only]

    def _attempt(self, service: Service, request: httpx2.Request) -> HttpReply:
        try:
            with self._paced(service):
                reply = self._exchange(service, request)
        except (httpx2.RequestError, InvalidURL, UnicodeError) as error:
            # The library's own message is not passed on, since it may quote the address.
            raise self._policy.outage(service, fault_of(error)) from None
        self._policy.check(service, reply)
        return reply

    @contextmanager
    def _paced(self, service: Service) -> Iterator[None]:
        time.sleep(max(self._free_at.get(service.operator, 0) - time.monotonic(), 0))
        try:
            yield
        finally:
            self._free_at[service.operator] = time.monotonic() + service.pause

    def _exchange(self, service: Service, request: httpx2.Request) -> HttpReply:
        deadline = time.monotonic() + self._policy.timeouts_per_reply * self._policy.timeout
        with closing(self._follow(service, request)) as response:
            if response.is_success:
                body = self._whole_body(service, response, deadline)
            else:
                body = _refusal_body(response, deadline)
        phrase = httpx2.codes.get_reason_phrase(response.status_code)
        wait = _retry_after(response.headers)
        return HttpReply(response.status_code, phrase, wait, body, response.headers)

    def _follow(self, service: Service, request: httpx2.Request) -> httpx2.Response:
        # Left to itself, the library would take a key header or a posted password anywhere.
        origin = request.url.origin
        for _ in range(_MOST_REDIRECTS + 1):
            response = self._pool(service).send(request, stream=True)
            if response.next_request is None or not self._policy.follows_redirects:
                return response
            response.close()
            request = response.next_request
            if request.url.origin != origin:
                if request.method == "POST":
                    raise Outage("asks for the data to go to another host")
                for name in service.credentials:
                    request.headers.pop(name, None)
        raise httpx2.TooManyRedirects("", request=request)

    def _whole_body(self, service: Service, response: httpx2.Response, deadline: float) -> bytes:
        body = bytearray()
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > service.reply_limit:
                raise self._policy.outage(service, TransportFault.TOO_LARGE)
            if time.monotonic() > deadline:
                raise self._policy.outage(service, TransportFault.TOO_SLOW)
        return bytes(body)


class Http(HttpClient):
    """The client as the sources of papers use it."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(SourcePolicy(settings))
        self.settings = settings

    def get(
        self, service: Service, path: str = "", query: Mapping[str, str] | None = None
    ) -> bytes:
        return self.send(service, path, query)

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
        content = None if post is None else json.dumps(post).encode()
        body = self.send(service, path, query, post=content)
        try:
            return parse(body)
        except InputError as error:
            raise ServiceError(f"{service.name} sent a reply of no use: {error}.") from error


class _Breaker:
    """Leaves what is down alone for a while, so that a batch waits once and not for each item."""

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._down: dict[object, tuple[float, Outage]] = {}
        self._failures_in_a_row: Counter[Service] = Counter()

    def check(self, service: Service, host: bytes) -> None:
        for scope in (service, service.operator, host):
            until, outage = self._down.get(scope, (0, None))
            if outage and time.monotonic() < until:
                raise self._unavailable(service, outage)

    def forget_outages(self) -> None:
        self._down = {scope: down for scope, down in list(self._down.items()) if down[1].refusal}

    def succeeded(self, service: Service) -> None:
        del self._failures_in_a_row[service]

    def failed(self, service: Service, host: bytes | None, outage: Outage) -> ServiceError:
        """Note the outage, and return the error that reports it."""
        message = f"{service.name} {outage.cause}."
        if outage.affects == "request":
            return self._policy.error(message)
        if outage.affects == "unknown":
            self._failures_in_a_row[service] += 1
            if self._failures_in_a_row[service] < self._policy.failures_in_a_row:
                return self._policy.error(message)
        scope = {"host": host, "operator": service.operator}.get(outage.affects) or service
        self._down[scope] = time.monotonic() + _REST_AFTER_FAILURE, outage
        return self._unavailable(service, outage)

    def _unavailable(self, service: Service, outage: Outage) -> ServiceError:
        error = outage.refusal or self._policy.unavailable_error
        return error(f"{service.name} {outage.cause}.")


def _parse_url(text: str, query: Mapping[str, str] | None = None) -> URL | None:
    """An http or https address, with the query added to it; None for any other text."""
    with suppress(InvalidURL, ValueError):
        url = URL(text)
        if url.scheme in ("http", "https") and url.host:
            return url.copy_merge_params(query) if query else url
    return None


def _refusal_body(response: httpx2.Response, deadline: float) -> bytes:
    """As much of it as arrives within the limits: the status says enough without the rest."""
    body = bytearray()
    with suppress(httpx2.RequestError):
        for chunk in response.iter_bytes():
            body += chunk
            if len(body) > _REFUSAL_LIMIT or time.monotonic() > deadline:
                break
    return bytes(body)


def _retry_after(headers: httpx2.Headers) -> float:
    asked = headers.get("Retry-After", "").strip()
    if asked.isdecimal():
        return float(asked)
    try:
        wait = parsedate_to_datetime(asked) - parsedate_to_datetime(headers.get("Date", ""))
    except (ValueError, TypeError, OverflowError):
        return 0
    return max(wait.total_seconds(), 0)
