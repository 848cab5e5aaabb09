"""The readers' channels, and the daily run that serves them."""

import datetime as dt

from papertide.daily.home import Home
from papertide.daily.journal import Journal
from papertide.delivery import links
from papertide.errors import NotFoundError
from papertide.records.delivery import Attempt, Channel, Link, Run, Source
from papertide.sources.service import public_address
from papertide.store import channels, outbox, readers, runs


class Delivery:
    """Get it from `Library.delivery`. A `reader` is a name, as `Reader.name` has it."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def channels(self, reader: str) -> list[Channel]:
        id = self._id(reader)
        with self._home.database.reading() as connection:
            return [saved.channel for saved in channels.of(connection, id)]

    def deliveries(self, reader: str, limit: int = 20) -> list[Attempt]:
        """Newest first."""
        id = self._id(reader)
        with self._home.database.reading() as connection:
            return outbox.attempts(connection, id, limit)

    def runs(self, reader: str, limit: int = 10) -> list[Run]:
        """Newest first."""
        id = self._id(reader)
        with self._home.database.reading() as connection:
            return runs.latest(connection, id, limit)

    def sources(self, reader: str) -> list[Source]:
        profile = Journal(self._home, self._id(reader)).profile()
        followed = [*profile.followed_categories(), *profile.feeds]
        with self._home.database.reading() as connection:
            fetched = runs.fetched(connection, followed)
        return [Source(public_address(each) or each, *fetched.get(each, ())) for each in followed]

    def feed(self, reader: str) -> str:
        """The latest digests and notices, in Atom."""
        from papertide.delivery.atom import atom

        return atom(self._home, self._id(reader))

    def answer_url(self, reader: str, date: dt.date, paper: str) -> str:
        """The page on which one paper of that day's digest can be selected or rejected."""
        return links.Signer(self._home, self._id(reader)).url(date, paper)

    def link(self, token: str) -> Link:
        """What the token in such an address allows. Asking changes nothing."""
        return links.verify(self._home, token)

    def _id(self, reader: str) -> int:
        with self._home.database.reading() as connection:
            known = readers.names(connection)
        if reader not in known:
            raise NotFoundError(f"There is no reader {reader!r}.")
        return known[reader]
