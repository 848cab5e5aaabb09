"""Web addresses: showing them without secrets, and keeping a stranger's off private networks."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Self
from urllib.parse import urlsplit

from papertide.core.errors import InputError
from papertide.core.text import tidy

_HOST_AND_PATH = re.compile(r"https?://(?:[^/?#]*@)?([^/?#]*)([^?#;]*)", re.IGNORECASE)
_SHAPED_LIKE_A_KEY = re.compile(r"(?=[\w=-]*\d)[\w=-]{20,}")
_PUBLIC_ONLY = "#public-only"
_NAT64 = ip_network("64:ff9b::/96")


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
    return marked(url)


def marked(url: str) -> str:
    """The stored form of the address, marked as public only. An empty one stays empty."""
    return url and Address(url.partition("#")[0], is_public_only=True).stored


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not (address.is_multicast or address.is_reserved)
