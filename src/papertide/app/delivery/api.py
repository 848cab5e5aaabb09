"""The readers' channels, and the daily run that serves them."""

import datetime as dt
import re
from itertools import count

from papertide.app.delivery import links, messages
from papertide.app.event_log import EventLog, event_log_of, event_logs
from papertide.app.home import STORE_FILE, Home
from papertide.core.errors import InputError, NotFoundError, PapertideError
from papertide.core.files import file_errors
from papertide.core.http.service import public_address
from papertide.core.records.delivery import AnswerLink, Attempt, ChannelInfo, DailyRun, SourceStatus
from papertide.store import channels, outbox, runs
from papertide.store.channels import Saved

MOST_CHANNELS = 20


class Delivery:
    """Get it from `Library.delivery`. A `reader` is a name, as `Reader.name` has it."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def daily(self, reader: str | None = None, *, at: dt.time | None = None) -> list[DailyRun]:
        """Fetch, rank, deliver and write reports, by default for every reader.

        With `at`, readers who have been served since that time of day are left out.
        """
        from papertide.app.pipeline import run_daily

        chosen = {reader: self._journal(reader)} if reader else event_logs(self._home)
        if not chosen:
            raise NotFoundError("There is no reader yet. Start with `papertide init`.")
        return run_daily(self._home, chosen, at)

    def channels(self, reader: str) -> list[ChannelInfo]:
        return [saved.channel for saved in self._saved(reader)]

    def add(self, reader: str, address: str, name: str = "") -> ChannelInfo:
        """Naming a channel that exists changes its address, and keeps what is waiting for it."""
        from papertide.app.delivery.channels import carrier_for

        if not re.fullmatch(r"[\w.-]{0,32}", name := name.strip().lower()):
            raise InputError("A channel's name has up to 32 letters, digits and .-_")
        journal = self._journal(reader)
        carrier = carrier_for(address.strip(), journal)
        for path in self._home.path.glob(f"{STORE_FILE}*"):
            with file_errors(path, "protect"):
                path.chmod(0o600)  # It is about to hold a secret.
        with self._home.database.writing() as connection:
            others = {
                each.channel.name: each for each in channels.of(connection, journal.reader_id)
            }
            others.pop(name, None)
            if same := [each for each in others if others[each].address == carrier.address]:
                raise InputError(f"The channel {same[0]} already has this address.")
            if len(others) >= MOST_CHANNELS:
                raise InputError(f"A reader can have up to {MOST_CHANNELS} channels.")
            names = (carrier.kind + f"-{number}" * (number > 1) for number in count(1))
            name = name or next(each for each in names if each not in others)
            channel = ChannelInfo(name, carrier.kind, carrier.destination)
            channels.put(connection, journal.reader_id, channel, carrier.address)
        return channel

    def remove(self, reader: str, name: str) -> ChannelInfo:
        [saved] = self._saved(reader, name)
        with self._home.database.writing() as connection:
            outbox.forget(connection, saved.id)
            channels.remove(connection, saved.id)
        return saved.channel

    def test(self, reader: str, name: str | None = None) -> list[Attempt]:
        """Send a short message to one channel, or to all."""
        from papertide.app.delivery.sending import Sender

        if not (chosen := self._saved(reader, name)):
            raise NotFoundError(
                "There is no channel to test. Add one with `papertide deliver add`."
            )
        sender, now = Sender(self._journal(reader)), self._home.now()
        message, attempts = messages.of_test(now.date()), []
        for saved in chosen:
            try:
                sender.send_now(saved, message)
                attempts.append(Attempt(saved.channel.name, message.subject, "sent", "", now))
            except PapertideError as error:
                failed = Attempt(saved.channel.name, message.subject, "failed", str(error), now)
                attempts.append(failed)
        return attempts

    def deliveries(self, reader: str, limit: int = 20) -> list[Attempt]:
        """Newest first."""
        id = self._journal(reader).reader_id
        with self._home.database.reading() as connection:
            return outbox.attempts(connection, id, limit)

    def runs(self, reader: str, limit: int = 10) -> list[DailyRun]:
        """Newest first."""
        id = self._journal(reader).reader_id
        with self._home.database.reading() as connection:
            return runs.latest(connection, id, limit)

    def sources(self, reader: str) -> list[SourceStatus]:
        profile = self._journal(reader).profile()
        followed = [*profile.followed_categories(), *profile.feeds]
        with self._home.database.reading() as connection:
            fetched = runs.fetched(connection, followed)
        return [
            SourceStatus(public_address(each) or each, *fetched.get(each, ())) for each in followed
        ]

    def feed(self, reader: str) -> str:
        """The latest digests, summaries and notices, in Atom."""
        from papertide.app.delivery.atom import atom

        return atom(self._journal(reader))

    def answer_url(self, reader: str, date: dt.date, paper: str) -> str:
        """The page on which one paper of that day's digest can be selected or rejected."""
        return links.Signer(self._journal(reader)).url(date, paper)

    def link(self, token: str) -> AnswerLink:
        """What the token in such an address allows. Asking changes nothing."""
        return links.verify(self._home, token)

    def _journal(self, reader: str) -> EventLog:
        return event_log_of(self._home, reader)

    def _saved(self, reader: str, name: str | None = None) -> list[Saved]:
        id = self._journal(reader).reader_id
        with self._home.database.reading() as connection:
            saved = {each.channel.name: each for each in channels.of(connection, id)}
        if name is None:
            return list(saved.values())
        if found := saved.get(name.strip().lower()):
            return [found]
        # What was typed is not repeated, since it may be an address.
        raise NotFoundError(f"No channel has that name. There are: {', '.join(saved) or 'none'}.")
