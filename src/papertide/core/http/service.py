"""What the HTTP client knows of a service: its address, how far that is trusted, and its policy.

Each kind of service has a `Policy`. That of paper sources is here; those of model endpoints and of
chat services stand beside the code that speaks to them.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from http import HTTPStatus
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Literal, Self
from urllib.parse import urlsplit

from papertide.core.config import Settings
from papertide.core.errors import InputError, ServiceError
from papertide.core.files import MEGABYTE
from papertide.core.formats import is_web_page
from papertide.core.text import tidy

_HOST_AND_PATH = re.compile(r"https?://(?:[^/?#]*@)?([^/?#]*)([^?#;]*)", re.IGNORECASE)
_SHAPED_LIKE_A_KEY = re.compile(r"(?=[\w=-]*\d)[\w=-]{20,}")
_PUBLIC_ONLY = "#public-only"
_NAT64 = ip_network("64:ff9b::/96")

XML = "application/atom+xml, application/rss+xml, application/xml, text/xml, */*;q=0.5"
JSON = "application/json"
LONGEST_WAIT = 30
"""Seconds. A service that asks for more is left until the next run."""
UNTRUSTED = (
    "has a certificate that cannot be trusted. If your network signs with one of its own, "
    "add that to the system's, or name a file that holds it in SSL_CERT_FILE"
)


@dataclass(frozen=True, slots=True)
class Address:
    """An address, and how far it is trusted.

    It is stored as one text, with the mark as its fragment. The mark thus stays with a feed through
    the log, exports and later runs.
    """

    url: str = field(repr=False)
    is_public_only: bool = False
    """A stranger supplied it, so it may lead to the public internet and nowhere else."""

    @classmethod
    def parse(cls, stored: str) -> Self:
        return cls(stored.removesuffix(_PUBLIC_ONLY), stored.endswith(_PUBLIC_ONLY))

    @property
    def stored(self) -> str:
        return self.url + _PUBLIC_ONLY if self.is_public_only else self.url


def is_address(text: str) -> bool:
    return bool(_HOST_AND_PATH.match(text))


def public_address(url: str) -> str:
    """An address that is safe to show: no password, no query, nothing shaped like a key."""
    if not (parts := _HOST_AND_PATH.match(url)):
        return ""
    host, path = parts.groups()
    return tidy(host + _SHAPED_LIKE_A_KEY.sub("…", path[:200]).rstrip("/"))


def public_only(typed: str) -> str:
    """Mark an address that a stranger typed. One that is plainly private is refused at once."""
    url = typed.strip().partition("#")[0]
    try:
        host = urlsplit(url).hostname if is_address(url) else None
    except ValueError:
        host = None
    if not host:
        raise InputError("An address begins with http:// or https://.")
    is_private = host == "localhost"
    with suppress(ValueError):  # A name is checked each time that it is fetched.
        is_private = not is_public(ip_address(host))
    if is_private:
        raise InputError(f"{host} is a private address. Only the command line may use one.")
    return marked_public_only(url)


def marked_public_only(url: str) -> str:
    """The stored form of the address, marked as public only. An empty one stays empty."""
    return url and Address(url.partition("#")[0], is_public_only=True).stored


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not (address.is_multicast or address.is_reserved)


@dataclass(frozen=True, slots=True)
class Service:
    name: str
    """Begins the sentence that reports a failure."""
    url: str = field(repr=False)
    """In the form in which an `Address` is stored."""
    accept: str = XML
    operator: str = ""
    """Services of one operator share a pause, and all stop when one denies access."""
    pause: float = 0
    """Seconds between requests."""
    reply_limit: int = 50 * MEGABYTE
    per_item: bool = False
    """Whether one item can be forbidden or broken while the others can still be had."""
    credentials: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    """Headers that are sent to this service's host and to no other."""

    @property
    def address(self) -> Address:
        return Address.parse(self.url)

    @property
    def has_valid_credentials(self) -> bool:
        return all(key.isascii() and key.isprintable() for key in self.credentials.values())


@dataclass(frozen=True, slots=True)
class HttpReply:
    status: int
    phrase: str
    """The standard words for the status, never the server's own."""
    retry_after: float
    """The seconds that the service asks to be left alone; zero if it does not say."""
    body: bytes = field(repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    @property
    def answered(self) -> str:
        """Such as "answered HTTP 404 Not Found"."""
        return f"answered HTTP {self.status} {self.phrase}".rstrip()


class TransportFault(Enum):
    """Why a request got no whole reply."""

    INVALID_ADDRESS = auto()
    PRIVATE_ADDRESS = auto()
    UNUSABLE_ADDRESS = auto()
    UNKNOWN_HOST = auto()
    NO_CONNECTION = auto()
    NO_ANSWER = auto()
    TOO_SLOW = auto()
    TOO_LARGE = auto()
    BROKEN_OFF = auto()


@dataclass
class Outage(Exception):
    """A policy's verdict on a failure. The client acts on it, and raises a `ServiceError`."""

    cause: str
    """Follows the service's name. It never holds a key or an address."""
    retry: bool | float = False
    """Whether to try again, or after how many seconds."""
    affects: Literal["request", "unknown", "service", "operator", "host"] = "request"
    """What is out of order. All that is wider than the request is left alone for a while."""
    refusal: "type[RefusedError] | None" = None
    """The error to raise, if the service itself asked to be left alone."""


class UnavailableError(ServiceError):
    """Further requests to this service would fail too, so they are best left for a later run."""


class RefusedError(UnavailableError):
    """The service asked to be left alone."""


class DeniedError(RefusedError):
    """The service denies access, which waiting is unlikely to change."""


class StatusError(ServiceError):
    """The service works, but refused this request."""

    def __init__(self, message: str, status: int, explanation: bytes) -> None:
        super().__init__(message)
        self.status = status
        self.explanation = explanation
        """The reply's beginning, in lower case. It may quote secrets, so it is never shown."""


class Policy(ABC):
    """How patient the client is with one kind of service, and what it makes of a failure."""

    connect_timeout: float = 10
    timeouts_per_reply = 5
    """The time-out applies to each read, so alone it would never end a reply that trickles."""
    first_wait = 0.5
    """Seconds before the second attempt. Each wait is twice the last."""
    failures_in_a_row = 5
    """After so many outages of unknown extent, the service is taken to be down."""
    follows_redirects = False
    error: type[ServiceError] = ServiceError
    unavailable_error: type[ServiceError] = UnavailableError

    def __init__(self, timeout: float, attempts: int) -> None:
        self.timeout, self.attempts = timeout, attempts

    def permit(self, service: Service) -> None:  # noqa: B027
        """Raise a `ServiceError` if the service may not be contacted. By default, any may."""

    @abstractmethod
    def check(self, service: Service, reply: HttpReply) -> None:
        """Raise an `Outage` or a `ServiceError` unless the reply is what was asked for."""

    @abstractmethod
    def outage(self, service: Service, fault: TransportFault) -> Outage:
        """The verdict on a request that got no whole reply."""


class SourcePolicy(Policy):
    """For sources of papers, whose requests are all safe to repeat."""

    follows_redirects = True

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings.sources.timeout, settings.sources.attempts)
        self._is_offline = settings.offline

    def permit(self, service: Service) -> None:
        if self._is_offline:
            cause = "was not contacted: Papertide is set to offline"
            raise UnavailableError(f"{service.name} {cause}.")
        if not service.has_valid_credentials:
            raise UnavailableError(f"The key for {service.name} holds characters that no key has.")

    def check(self, service: Service, reply: HttpReply) -> None:
        if not reply.is_success:
            raise self._refusal(service, reply)
        if reply.body[:100].strip().startswith(b"Rate exceeded"):
            cause = "answered that its rate limit is exceeded"
            raise Outage(cause, retry=True, affects="service", refusal=RefusedError)
        if "html" not in service.accept and is_web_page(reply.body):
            raise self._passing(service, "answered with a web page instead of data")

    def outage(self, service: Service, fault: TransportFault) -> Outage:
        match fault:
            case TransportFault.INVALID_ADDRESS:
                return Outage("has no valid http or https address")
            case TransportFault.PRIVATE_ADDRESS:
                return Outage("leads to a private address, which is refused")
            case TransportFault.UNUSABLE_ADDRESS:
                return Outage("leads to an address that cannot be used")
            case TransportFault.UNKNOWN_HOST:
                return Outage("cannot be reached: its name does not resolve", affects="host")
            case TransportFault.NO_CONNECTION:
                cause = "cannot be reached: no connection could be made"
                return Outage(cause, retry=True, affects="host")
            case TransportFault.NO_ANSWER:
                return self._passing(service, "did not answer in time")
            case TransportFault.TOO_SLOW:
                return self._passing(service, "took too long to send its reply", retry=False)
            case TransportFault.TOO_LARGE:
                return Outage(f"sent more than the limit of {service.reply_limit // MEGABYTE} MB")
            case TransportFault.BROKEN_OFF:
                return self._passing(service, "broke off its reply")

    def _refusal(self, service: Service, reply: HttpReply) -> Exception:
        wait, is_server_error = reply.retry_after, 500 <= reply.status < 600
        # arXiv's edge answers 406 where others answer 429.
        is_throttled = reply.status == HTTPStatus.NOT_ACCEPTABLE and service.operator == "arXiv"
        if is_server_error or is_throttled or reply.status == HTTPStatus.TOO_MANY_REQUESTS:
            if wait > LONGEST_WAIT:
                cause = f"{reply.answered} and asks for a wait of {wait:,.0f} s; try again later"
                return Outage(cause, affects="service", refusal=RefusedError)
            if is_server_error:
                return self._passing(service, reply.answered, retry=wait or True)
            cause = f"{reply.answered}; it wants fewer requests, so try again in a few minutes"
            return Outage(cause, retry=wait or True, affects="service", refusal=RefusedError)
        explanation = reply.body[:8192].lower()
        only_this_item = service.per_item and b"access denied" not in explanation
        if reply.status == HTTPStatus.FORBIDDEN and not only_this_item:
            cause = f"denied access (HTTP {reply.status})"
            return Outage(cause, affects="operator", refusal=DeniedError)
        return StatusError(f"{service.name} {reply.answered}.", reply.status, explanation)

    def _passing(self, service: Service, cause: str, *, retry: bool | float = True) -> Outage:
        """A failure that, where the service has separate items, may be this item's alone."""
        return Outage(cause, retry, "unknown" if service.per_item else "service")
