"""What a caller from outside this machine may do and see, whichever front end they come through.

`Library` and `Reader` trust their caller as the command line does: with any file and any address.
The actions and views pass what an outsider gives, and gets, through these functions.
"""

import hashlib
from collections.abc import Sequence
from secrets import token_urlsafe

from papertide import sources
from papertide.app.event_log import event_log_of
from papertide.app.home import Home
from papertide.core.errors import NotFoundError
from papertide.core.http.service import is_address, public_address
from papertide.core.records.paper import arxiv_id, doi, forum_id
from papertide.core.records.profile import Profile
from papertide.core.text import counted
from papertide.store import readers


class Secrets:
    """What opens the readers' pages from other machines. Only hashes are kept.

    Get it from `Library.secrets`. A `reader` is a name, as `Reader.name` has it.
    """

    def __init__(self, home: Home) -> None:
        self._home = home

    def renew(self, reader: str) -> str:
        """Make a new secret. The old one stops working."""
        reader_id, secret = event_log_of(self._home, reader).reader_id, token_urlsafe(32)
        with self._home.database.writing() as connection:
            readers.put_web_secret(connection, reader_id, _hashed(secret), self._home.now())
        return secret

    def revoke(self, reader: str) -> None:
        reader_id = event_log_of(self._home, reader).reader_id
        with self._home.database.writing() as connection:
            readers.drop_web_secret(connection, reader_id)

    def owner(self, secret: str) -> str | None:
        return self._owners().get(_hashed(secret))

    def holders(self) -> list[str]:
        return list(self._owners().values())

    def _owners(self) -> dict[str, str]:
        with self._home.database.reading() as connection:
            return readers.web_secret_owners(connection)


def known_service_id(typed: str) -> str | None:
    """The id of a paper at a service, or a DOI. Any other link would be downloaded."""
    if forum_id(typed):
        return typed
    return arxiv_id(typed) or doi(typed) or (typed if sources.registry.can_look_up(typed) else None)


def without_feed_keys(profile: Profile) -> Profile:
    """A feed's address may hold a key, so only its harmless part is shown."""
    return profile.replace(feeds=tuple(map(public_address, profile.feeds)))


def feed_handle(address: str) -> str:
    """A name for a feed that gives away no key and, unlike its number, does not change."""
    return f"feed-{hashlib.sha256(address.encode()).hexdigest()[:12]}"


def feed_named(feeds: Sequence[str], name: str) -> str:
    """The address of the feed that has this address, handle or number from 1."""
    if is_address(name):
        return name
    for number, feed in enumerate(feeds, 1):
        if name in (str(number), feed_handle(feed)):
            return feed
    raise NotFoundError(f"That is not among your {counted(len(feeds), 'feed')}.")


def _hashed(secret: str) -> str:
    """256 random bits need no salt and no slow hash."""
    return hashlib.sha256(secret.strip().encode(errors="replace")).hexdigest()
