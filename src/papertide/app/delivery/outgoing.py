"""Putting a reader's messages in the outbox, and sending what waits there. Safe to repeat."""

import datetime as dt
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Unpack

from papertide.app.delivery import messages
from papertide.app.delivery.channels import LOCAL_KINDS, REPORT_KINDS, channel_for
from papertide.app.delivery.channels.base import Channel
from papertide.app.delivery.formats import shown_blocks
from papertide.app.delivery.links import Signer
from papertide.app.event_log import EventLog
from papertide.app.home import Home
from papertide.app.week import review
from papertide.core.errors import PapertideError, ServiceError
from papertide.core.records.delivery import DeliveryState, Message
from papertide.core.records.digest import Digest
from papertide.core.records.report import Report
from papertide.store import outbox, readers
from papertide.store.outbox import QueuedMessage, SavedChannel

_DAY = dt.timedelta(days=1)
_KEPT_FOR = 7 * _DAY
# For this long, later messages wait behind one that fails, so that they arrive in order.
_PATIENCE = 2 * _DAY
_DAILY_KINDS = ("digest", "quiet", "failure")


def post_digest(home: Home, reader_id: int, digest: Digest, problems: Sequence[str]) -> bool:
    """Post the digest, or what it has gained since it was posted. True if either was today."""
    for earlier in _passed_over(home, reader_id, digest.date):
        _put(home, reader_id, messages.of_digest(earlier))
    with home.database.writing() as connection:
        if posted := outbox.posted_digest(connection, reader_id, digest.date):
            was_incomplete = any(block.kind == "warning" for block in posted.message.blocks)
            is_awaited = was_incomplete or not _is_today(home, posted.time)
            if longer := messages.continued(posted.message, digest, is_awaited=is_awaited):
                outbox.continue_message(connection, posted, longer, home.now())
    return _is_today(home, _put(home, reader_id, messages.of_digest(digest, problems)))


def post_no_digest(
    home: Home, reader_id: int, last: Digest | None, problems: Sequence[str]
) -> None:
    """Say why there is no newer digest than the last."""
    today = home.now().date()
    if last and not problems:
        notice = messages.of_quiet_day(today, last.date, offline=home.settings.offline)
    else:
        notice = messages.of_failure(today, problems)
    _put(home, reader_id, notice)


def post_lasting_failure(home: Home, reader_id: int, causes: Sequence[str]) -> bool:
    """False if it has to wait, because today has had its message about a failure."""
    notice = messages.of_lasting_failure(home.now().date(), causes)
    with home.database.reading() as connection:
        is_taken = outbox.last_message_day(connection, reader_id, notice.kind) == notice.date
    if not is_taken:
        _put(home, reader_id, notice)
    return not is_taken


def post_week(home: Home, log: EventLog, newest: dt.date) -> None:
    """A week runs from Monday to Sunday, and is summed up with the first digest after it."""
    monday = newest - newest.weekday() * _DAY
    with home.database.reading() as connection:
        days = [covered.day for covered in readers.digest_coverage(connection, log.reader_id)]
        summed_up = outbox.last_message_day(connection, log.reader_id, "week") or dt.date.min
        has_channels = bool(outbox.channels_of(connection, log.reader_id))
    last = max((day for day in days if summed_up < day < monday), default=None)
    if last and has_channels:
        sunday = last + (6 - last.weekday()) * _DAY
        _put(home, log.reader_id, messages.of_week(review(home, log, sunday)))


def _passed_over(home: Home, reader_id: int, newest: dt.date) -> list[Digest]:
    """The digests that a killed run made but did not post, and that were never shown."""
    with home.database.reading() as connection:
        posted = outbox.last_message_day(connection, reader_id, "digest")
        if posted is None:
            return []
        seen = max(posted, readers.day_shown_last(connection, reader_id) or posted)
        return readers.digests_between(connection, reader_id, seen + _DAY, newest - _DAY)


def _is_today(home: Home, moment: dt.datetime) -> bool:
    now = home.now()
    return moment.astimezone(now.tzinfo).date() == now.date()


def _put(home: Home, reader_id: int, message: Message) -> dt.datetime:
    """Returns when the message was first posted."""
    with home.database.writing() as connection:
        return outbox.queue_message(connection, reader_id, message, home.now())


class Sender:
    """Empties a reader's outbox, one channel at a time, noting each part as it arrives."""

    def __init__(self, home: Home, reader_id: int) -> None:
        self._home, self._reader_id = home, reader_id
        self._signer = Signer(home, reader_id)
        with self._home.database.reading() as connection:
            self.channels = outbox.channels_of(connection, reader_id)
        # A file is written unnoticed, so it counts as seen only by a reader who has nothing else.
        own = [saved for saved in self.channels if not saved.for_lab]
        noticed = [saved for saved in own if saved.channel.kind not in LOCAL_KINDS]
        self._noticed = [saved.id for saved in noticed or own]
        self.report_channels = [saved for saved in own if saved.channel.kind in REPORT_KINDS]
        self.sent = 0

    def send_now(self, saved: SavedChannel, message: Message) -> None:
        """Send it at once, without the outbox."""
        if self._is_muted(saved):
            raise ServiceError("It was not contacted: Papertide is set to offline.")
        with self._using(saved):
            list(self._open(saved).send(self._signer.linked(message), 0))

    def send_waiting(self, saved: SavedChannel) -> None:
        """Raises the failure that stopped it, once that is on record."""
        waiting = self._still_wanted(saved)
        if waiting and self._is_muted(saved):
            self._home.progress.notice(f"Offline, so nothing was sent to {saved.channel.name}.")
            return
        channel = None
        for posted in waiting:
            try:
                with self._using(saved):
                    channel = channel or self._open(saved)
                    self._send(saved, channel, posted)
            except PapertideError as error:
                self._mark(saved, [posted], state="failed", problem=str(error))
                if posted is waiting[-1] or self._home.now() - posted.time < _PATIENCE:
                    raise

    def send_report(self, saved: SavedChannel, report: Report) -> None:
        """To one of `report_channels`."""
        if not self._is_muted(saved):
            self._open(saved).send_report(report)

    @contextmanager
    def _using(self, saved: SavedChannel) -> Iterator[None]:
        """Record whether the channel works."""
        try:
            with hiding_address():
                yield
        except PapertideError as error:
            self._home.outcomes.note("channel", saved.address, str(error))
            raise
        self._home.outcomes.note("channel", saved.address)

    def _is_muted(self, saved: SavedChannel) -> bool:
        return self._home.settings.offline and saved.channel.kind not in LOCAL_KINDS

    def _open(self, saved: SavedChannel) -> Channel:
        return channel_for(saved.address, self._home, self._reader_id)

    def _still_wanted(self, saved: SavedChannel) -> list[QueuedMessage]:
        """What waits for the channel, after dropping old messages and overtaken notices."""
        with self._home.database.reading() as connection:
            waiting = outbox.waiting_messages(connection, saved.id)
        news = [posted for posted in waiting if posted.message.kind in _DAILY_KINDS]
        overtaken = [posted for posted in news[:-1] if posted.message.kind != "digest"]
        old = [posted for posted in waiting if self._home.now() - posted.time > _KEPT_FOR]
        stale = overtaken + old
        self._mark(saved, stale, state="dropped")
        return [posted for posted in waiting if posted not in stale]

    def _send(self, saved: SavedChannel, channel: Channel, posted: QueuedMessage) -> None:
        message = self._signer.linked(posted.message)
        if self._is_overtaken(saved, message):  # Numbers mean the newer digest's papers by now.
            message = message.replace(
                blocks=tuple(block.replace(number=None) for block in message.blocks)
            )
        # Progress is counted in the stored blocks, of which the lab may have withdrawn some.
        [shown] = shown_blocks(self._home, self._reader_id, [message])
        places = [*shown, len(message.blocks)]
        if (start := bisect_left(places, posted.blocks_sent)) == len(shown):
            self._mark(saved, [posted], state="sent" if start else "dropped")
            return
        for arrived in channel.send(message.replace(blocks=tuple(shown.values())), start):
            count = places[arrived]
            state: DeliveryState = "sent" if count == len(message.blocks) else "waiting"
            with self._home.database.writing() as connection:
                if message.numbered and saved.id in self._noticed:
                    # Only its first arrival: the reader may have opened another digest since.
                    newest = outbox.newest_digest_begun(connection, self._noticed)
                    if newest is None or newest < message.date:
                        readers.set_day_shown_last(connection, self._reader_id, message.date)
                now = self._home.now()
                outbox.mark_delivery(
                    connection, saved.id, posted.id, now, state=state, problem="", blocks_sent=count
                )
        self.sent += 1

    def _is_overtaken(self, saved: SavedChannel, message: Message) -> bool:
        with self._home.database.reading() as connection:
            newest = outbox.newest_digest_begun(connection, [saved.id])
        return newest is not None and message.date < newest

    def _mark(
        self,
        saved: SavedChannel,
        many: Sequence[QueuedMessage],
        **values: Unpack[outbox._DeliveryChanges],
    ) -> None:
        for posted in many:
            with self._home.database.writing() as connection:
                outbox.mark_delivery(connection, saved.id, posted.id, self._home.now(), **values)


@contextmanager
def hiding_address() -> Iterator[None]:
    """The words of a library's own error may quote the address."""
    try:
        yield
    except PapertideError:
        raise
    except Exception as error:
        raise ServiceError(f"Sending failed with an unexpected {type(error).__name__}.") from None
