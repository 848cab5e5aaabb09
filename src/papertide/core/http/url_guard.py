"""Addresses that a stranger supplied, which may lead to the public internet and nowhere else.

The mark is the address's fragment. It thus stays with a feed through the log, exports and later
runs, and no server is ever sent it.
"""

import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

import httpx2

from papertide.core.errors import InputError
from papertide.core.http.service import is_address

_MARK = "#public-only"
_TRANSLATED = ip_network("64:ff9b::/96")


class PrivateAddressError(httpx2.RequestError):
    """Raised before any connection is made."""


def public_only(typed: str) -> str:
    """The address, marked. One that is plainly private is refused at once."""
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
    return marked(url)


def marked(url: str) -> str:
    return url and url.partition("#")[0] + _MARK


def is_marked(url: str) -> bool:
    return url.endswith(_MARK)


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _TRANSLATED else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not (address.is_multicast or address.is_reserved)


class PublicTransport(httpx2.HTTPTransport):
    """Connects to the very address that it checked, so a name cannot change its answer between."""

    def __init__(self) -> None:
        # Connections are pooled by address, and two names at one address must not share one.
        super().__init__(limits=httpx2.Limits(max_keepalive_connections=0))

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        *others, last = _public_addresses(request)
        for address in others:
            with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
                return super().handle_request(_sent_to(address, request))
        return super().handle_request(_sent_to(last, request))


def _public_addresses(request: httpx2.Request) -> list[str]:
    try:
        answers = socket.getaddrinfo(request.url.raw_host, None, type=socket.SOCK_STREAM)
    except OSError as error:
        raise httpx2.ConnectError("", request=request) from error
    addresses = [str(answer[4][0]) for answer in answers]
    if not all(is_public(ip_address(each)) for each in addresses):
        raise PrivateAddressError("", request=request)
    return addresses


def _sent_to(address: str, request: httpx2.Request) -> httpx2.Request:
    """The Host header, and the name that the certificate must have, stay as they were."""
    return httpx2.Request(
        request.method,
        request.url.copy_with(host=address),
        headers=request.headers,
        stream=request.stream,
        extensions={**request.extensions, "sni_hostname": request.url.raw_host.decode("ascii")},
    )
