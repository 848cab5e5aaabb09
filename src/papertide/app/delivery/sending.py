"""Emptying a reader's outbox, one channel at a time, noting each part as it arrives."""

import datetime as dt
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Unpack

from papertide.app.delivery.channels import carrier_for, is_local
from papertide.app.delivery.channels.base import Channel
from papertide.app.delivery.links import Signer
from papertide.app.event_log import EventLog
from papertide.core.errors import PapertideError, ServiceError
from papertide.core.records.delivery import State
from papertide.core.records.message import Message
from papertide.store import channels, outbox, readers
from papertide.store.channels import Saved
from papertide.store.outbox import Posted

KEPT_FOR = dt.timedelta(days=7)
# For this long, later messages wait behind one that fails, so that they arrive in order.
_PATIENCE = dt.timedelta(days=2)


class Sender:
    def __init__(self, journal: EventLog) -> None:
        self._journal, self._home = journal, journal.home
        self._signer = Signer(journal)
        with self._home.database.reading() as connection:
            self.channels = channels.of(connection, journal.reader_id)
        # A file is written unnoticed, so it counts as seen only by a reader who has nothing else.
        noticed = [each for each in self.channels if not is_local(each.channel.kind)]
        self._noticed = [each.id for each in noticed or self.channels]
        self.sent = 0

    def is_muted(self, saved: Saved) -> bool:
        return self._home.settings.offline and not is_local(saved.channel.kind)

    def send_now(self, saved: Saved, message: Message) -> None:
        """Past the outbox, and without a trace."""
        if self.is_muted(saved):
            raise ServiceError("It was not contacted: Papertide is set to offline.")
        with _discreetly():
            list(carrier_for(saved.address, self._journal).send(self._signer.linked(message), 0))

    def send_waiting(self, saved: Saved) -> None:
        """Raises the failure that stopped it, once that is on record."""
        waiting = self._still_wanted(saved)
        if waiting and self.is_muted(saved):
            self._home.progress.notice(f"Offline, so nothing was sent to {saved.channel.name}.")
            return
        carrier = None
        for posted in waiting:
            try:
                with _discreetly():
                    carrier = carrier or carrier_for(saved.address, self._journal)
                    self._send(saved, carrier, posted)
            except PapertideError as error:
                self._mark(saved, [posted], state="failed", problem=str(error))
                if posted is waiting[-1] or self._home.now() - posted.time < _PATIENCE:
                    raise

    def _still_wanted(self, saved: Saved) -> list[Posted]:
        with self._home.database.reading() as connection:
            waiting = outbox.waiting(connection, saved.id)
        news = [each for each in waiting if each.message.kind != "week"]
        overtaken = [each for each in news[:-1] if each.message.kind != "digest"]
        stale = overtaken + [each for each in waiting if self._home.now() - each.time > KEPT_FOR]
        self._mark(saved, stale, state="dropped")
        return [each for each in waiting if each not in stale]

    def _send(self, saved: Saved, carrier: Channel, posted: Posted) -> None:
        message, reader = self._signer.linked(posted.message), self._journal.reader_id
        if self._is_overtaken(saved, message):  # Numbers mean the newer digest's papers by now.
            message = message.replace(
                blocks=tuple(each.replace(number=None) for each in message.blocks)
            )
        for count in carrier.send(message, posted.blocks_sent):
            state: State = "sent" if count == len(message.blocks) else "waiting"
            with self._home.database.writing() as connection:
                if message.numbered and saved.id in self._noticed:
                    # Only its first arrival: the reader may have opened another digest since.
                    newest = outbox.newest_digest_begun(connection, self._noticed)
                    if newest is None or newest < message.date:
                        readers.set_day_shown_last(connection, reader, message.date)
                now = self._home.now()
                outbox.mark(
                    connection, saved.id, posted.id, now, state=state, problem="", blocks_sent=count
                )
        self.sent += 1

    def _is_overtaken(self, saved: Saved, message: Message) -> bool:
        with self._home.database.reading() as connection:
            newest = outbox.newest_digest_begun(connection, [saved.id])
        return newest is not None and message.date < newest

    def _mark(self, saved: Saved, many: Sequence[Posted], **values: Unpack[outbox.Mark]) -> None:
        for posted in many:
            with self._home.database.writing() as connection:
                outbox.mark(connection, saved.id, posted.id, self._home.now(), **values)


@contextmanager
def _discreetly() -> Iterator[None]:
    """The words of a library's own error may quote the address."""
    try:
        yield
    except PapertideError:
        raise
    except Exception as error:
        raise ServiceError(f"Sending failed with an unexpected {type(error).__name__}.") from None
