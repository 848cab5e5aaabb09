"""Delivery: the readers' channels, and the messages that go to them."""

import datetime as dt

from papertide import app
from papertide.app.delivery import links, messages
from papertide.app.delivery.addresses import save_channel
from papertide.app.delivery.formats import atom_feed
from papertide.app.delivery.outgoing import Sender
from papertide.app.event_log import event_log_of, event_logs
from papertide.app.home import Home
from papertide.core.errors import NotFoundError, PapertideError
from papertide.core.http.service import public_address
from papertide.core.records.delivery import AnswerLink, Attempt, ChannelInfo, DailyRun, SourceStatus
from papertide.core.records.maintenance import Finding
from papertide.store import outbox, papers
from papertide.store.outbox import SavedChannel


class Delivery:
    """Get it from `Library.delivery`. A `reader` is a name, as `Reader.name` has it."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def daily(self, reader: str | None = None, *, at: dt.time | None = None) -> list[DailyRun]:
        """Fetch, rank, deliver and write reports, by default for every reader.

        With `at`, readers who have been served since that time of day are left out.
        """
        logs = {reader: event_log_of(self._home, reader)} if reader else event_logs(self._home)
        if not logs:
            raise NotFoundError("There is no reader yet. Start with `papertide init`.")
        return app.pipeline.run_daily(self._home, logs, at)

    def channels(self, reader: str) -> list[ChannelInfo]:
        return [saved.channel for saved in self._saved(reader)]

    def add(self, reader: str, address: str, name: str = "") -> ChannelInfo:
        """Naming a channel that exists changes its address, and keeps what is waiting for it."""
        return save_channel(self._home, self._id(reader), address, name)

    def remove(self, reader: str, name: str) -> ChannelInfo:
        [saved] = self._saved(reader, name)
        with self._home.database.writing() as connection:
            outbox.remove_channel(connection, saved.id)
        return saved.channel

    def test(self, reader: str, name: str | None = None) -> list[Attempt]:
        """Send a short message to one channel, or to all."""
        if not (chosen := self._saved(reader, name)):
            raise NotFoundError(
                "There is no channel to test. Add one with `papertide deliver add`."
            )
        sender, now = Sender(self._home, self._id(reader)), self._home.now()
        attempts = []
        for saved in chosen:
            message = messages.of_test(now.date(), for_lab=saved.for_lab)
            try:
                sender.send_now(saved, message)
                attempts.append(Attempt(saved.channel.name, message.subject, "sent", "", now))
            except PapertideError as error:
                failed = Attempt(saved.channel.name, message.subject, "failed", str(error), now)
                attempts.append(failed)
        return attempts

    def deliveries(self, reader: str, limit: int = 20) -> list[Attempt]:
        """Newest first."""
        reader_id = self._id(reader)
        with self._home.database.reading() as connection:
            return outbox.attempts(connection, reader_id, limit)

    def runs(self, reader: str, limit: int = 10) -> list[DailyRun]:
        """Newest first."""
        reader_id = self._id(reader)
        with self._home.database.reading() as connection:
            return outbox.latest_runs(connection, reader_id, limit)

    def sources(self, reader: str) -> list[SourceStatus]:
        """How the last fetch went, for each source that the reader follows."""
        profile = event_log_of(self._home, reader).profile()
        followed = app.subscriptions.followed(profile)
        names = {one.key: one.label for one in profile.subscriptions}
        with self._home.database.reading() as connection:
            fetched = papers.get_cursors(connection, followed)
        return [
            SourceStatus(
                public_address(source) or names.get(source, source), *fetched.get(source, ())
            )
            for source in followed
        ]

    def health(self, reader: str, *, check: bool = False) -> list[Finding]:
        """What `doctor` would say of all that serves this reader, by how its last use went.

        With `check`, the models and the sources are tried now.
        """
        readers = {reader: event_log_of(self._home, reader)}
        return list(app.maintenance.health.findings(self._home, readers, check=check))

    def feed(self, reader: str) -> str:
        """The latest digests, summaries and notices, in Atom."""
        return atom_feed(self._home, self._id(reader))

    def answer_url(self, reader: str, date: dt.date, paper: str) -> str:
        """The page on which one paper of that day's digest can be selected or rejected."""
        return links.Signer(self._home, self._id(reader)).url(date, paper)

    def link(self, token: str) -> AnswerLink:
        """What the token in such an address allows. Asking changes nothing."""
        return links.verify(self._home, token)

    def _id(self, reader: str) -> int:
        return event_log_of(self._home, reader).reader_id

    def _saved(self, reader: str, name: str | None = None) -> list[SavedChannel]:
        """All of the reader's channels, or the one of that name."""
        reader_id = self._id(reader)
        with self._home.database.reading() as connection:
            everything = outbox.channels_of(connection, reader_id)
        if name is None:
            return everything
        by_name = {saved.channel.name: saved for saved in everything}
        if found := by_name.get(name.strip().lower()):
            return [found]
        # What was typed is not repeated, since it may be an address.
        names = ", ".join(by_name) or "none"
        raise NotFoundError(f"No channel has that name. There are: {names}.")
