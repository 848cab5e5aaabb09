"""Putting the lab's messages in the outbox: papers from colleagues, and the weekly lab digest.

They are stored without any name or note. `naming` adds those when a message leaves.
"""

import datetime as dt
from collections.abc import Iterable

from papertide.app.delivery.messages import day_in_words, paper_block
from papertide.app.home import Home
from papertide.app.lab.sight import Sight
from papertide.core.records.delivery import Message, MessageBlock
from papertide.core.records.digest import Digest
from papertide.store import lab, outbox, papers
from papertide.store.database import Connection

_WEEK = dt.timedelta(days=7)
_LONGEST_PERIOD = 4 * _WEEK
_MOST_PICKS = 30
_MOST_IN_CLUB = 20


def post_received(home: Home, reader_id: int, digest: Digest | None) -> None:
    """They lead the digest's message or, if that has begun to leave, get one of their own."""
    with home.database.writing() as connection:
        fresh = [one for one in lab.shares_seen_by(connection, reader_id) if one.state == "new"]
        if not fresh or reader_id not in lab.consenting(connection, "reachable").values():
            return
        found = papers.get(connection, (one.paper_id for one in fresh))
        blocks = [paper_block(found[one.paper_id]).replace(share=one.id) for one in fresh[::-1]]
        if digest and (unsent := _unsent(connection, reader_id, digest.date)):
            rest = unsent.message.blocks
            if rest[0].kind == "heading":  # Other papers lead it already.
                rest = rest[1:]
            else:
                rest = (MessageBlock(kind="heading", text="Your digest"), *rest)
            longer = unsent.message.replace(blocks=(*_under("From your colleagues", blocks), *rest))
            outbox.continue_message(connection, unsent, longer, home.now())
        else:
            _post_alone(connection, reader_id, blocks, home.now())
        lab.set_state(connection, fresh, "posted")


def post_week(home: Home, reader_id: int) -> None:
    """For the reader who keeps the lab's channel, once in each week from Monday to Sunday."""
    now = home.now()
    monday = now.date() - dt.timedelta(days=now.weekday())
    with home.database.reading() as connection:
        if not any(one.for_lab for one in outbox.channels_of(connection, reader_id)):
            return
        last = outbox.last_lab_digest(connection, through=monday)
    if last and last.message.date == monday:
        return
    since = max(last.time, now - _LONGEST_PERIOD) if last else now - _WEEK
    message = _of_week(Sight(home, reader_id), monday, since.astimezone(now.tzinfo))
    with home.database.writing() as connection:
        outbox.queue_message(connection, reader_id, message, now)


def _of_week(sight: Sight, monday: dt.date, since: dt.datetime) -> Message:
    coming = [(id, entry) for id, entry in sight.club().items() if not entry.is_past]
    picks = sight.picks_since(since)
    lead = f"What the lab's readers chose to show, since {day_in_words(since)}."
    if not (coming or picks):
        lead = f"The lab's readers have shown no new pick since {day_in_words(since)}."
    elif len(picks) > _MOST_PICKS or len(coming) > _MOST_IN_CLUB:
        lead += " The Lab page has more."
    club = (paper_block(entry.paper).replace(share=id) for id, entry in coming[:_MOST_IN_CLUB])
    blocks = (
        MessageBlock(text=lead),
        *_under("Journal club", club),
        *_under("Picked in the lab", (paper_block(pick.paper) for pick in picks[:_MOST_PICKS])),
    )
    subject = f"Lab digest for the week of {day_in_words(monday)}"
    return Message(kind="lab", date=monday, subject=subject, blocks=blocks)


def _unsent(connection: Connection, reader_id: int, day: dt.date) -> outbox.QueuedMessage | None:
    """That day's digest, unless any of it has arrived."""
    channels = [saved.id for saved in outbox.channels_of(connection, reader_id)]
    begun = outbox.newest_digest_begun(connection, channels)
    return None if begun and begun >= day else outbox.posted_digest(connection, reader_id, day)


def _post_alone(
    connection: Connection, reader_id: int, blocks: list[MessageBlock], now: dt.datetime
) -> None:
    if earlier := outbox.posted_message(connection, reader_id, "sent", now.date()):
        longer = earlier.message.replace(blocks=(*earlier.message.blocks, *blocks))
        outbox.continue_message(connection, earlier, longer, now)
    else:
        subject = "From your colleagues"
        message = Message(kind="sent", date=now.date(), subject=subject, blocks=tuple(blocks))
        outbox.queue_message(connection, reader_id, message, now)


def _under(heading: str, blocks: Iterable[MessageBlock]) -> list[MessageBlock]:
    listed = list(blocks)
    return [MessageBlock(kind="heading", text=heading), *listed] if listed else []
