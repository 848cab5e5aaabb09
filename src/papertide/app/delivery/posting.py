"""Deciding what a reader is told today, and putting it in the outbox. Safe to repeat."""

import datetime as dt
from collections.abc import Sequence

from papertide.app.delivery import messages
from papertide.app.event_log import EventLog
from papertide.app.week import review
from papertide.core.records.digest import Digest
from papertide.core.records.message import Message
from papertide.store import channels, digests, outbox, readers

_DAY = dt.timedelta(days=1)


def post_day(journal: EventLog, digest: Digest | None, problems: Sequence[str]) -> None:
    """The digest; and, unless it is news today, why there is no newer one."""
    home, now = journal.home, journal.home.now()
    if digest:
        for earlier in _passed_over(journal, digest.date):
            _post(journal, messages.of_digest(earlier))
        first_posted = _post(journal, messages.of_digest(digest, problems))
        if first_posted.astimezone(now.tzinfo).date() >= now.date():
            return
    if digest and not problems:
        notice = messages.of_quiet_day(now.date(), digest.date, offline=home.settings.offline)
    else:
        notice = messages.of_failure(now.date(), problems)
    _post(journal, notice)


def post_week(journal: EventLog, newest: dt.date) -> None:
    """A week runs from Monday to Sunday, and is summed up with the first digest after it."""
    monday = newest - newest.weekday() * _DAY
    with journal.home.database.reading() as connection:
        days = [each.day for each in digests.coverage(connection, journal.reader_id)]
        summed_up = outbox.last_day(connection, journal.reader_id, "week") or dt.date.min
        has_channels = bool(channels.of(connection, journal.reader_id))
    last = max((day for day in days if summed_up < day < monday), default=None)
    if last and has_channels:
        _post(journal, messages.of_week(review(journal, last + (6 - last.weekday()) * _DAY)))


def _passed_over(journal: EventLog, newest: dt.date) -> list[Digest]:
    """Made by a run that was killed before it could post them, and never shown."""
    with journal.home.database.reading() as connection:
        posted = outbox.last_day(connection, journal.reader_id, "digest")
        if posted is None:
            return []
        seen = max(posted, readers.day_shown_last(connection, journal.reader_id) or posted)
        return digests.between(connection, journal.reader_id, seen + _DAY, newest - _DAY)


def _post(journal: EventLog, message: Message) -> dt.datetime:
    with journal.home.database.writing() as connection:
        return outbox.post(connection, journal.reader_id, message, journal.home.now())
