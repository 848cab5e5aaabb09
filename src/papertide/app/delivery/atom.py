"""A reader's latest messages as an Atom feed."""

import datetime as dt

from papertide.app.delivery import messages
from papertide.app.delivery.links import Signer
from papertide.app.delivery.pages import render
from papertide.app.event_log import EventLog
from papertide.store import digests, outbox, readers

GENERATOR = "<generator>Papertide</generator>"
ENTRIES = 20


def atom(journal: EventLog) -> str:
    home, reader = journal.home, journal.reader_id
    with home.database.reading() as connection:
        posted = outbox.latest(connection, reader, ENTRIES)
        newest = readers.current_day(connection, reader)
        days = sorted(each.day for each in digests.coverage(connection, reader))[-ENTRIES:]
        made = digests.between(connection, reader, min(days, default=newest), newest)
    # Digests that were asked for by hand belong in the feed too.
    timed = {each.message.key: (each.time, each.message) for each in posted}
    for message in map(messages.of_digest, made):
        time, known = timed.get(message.key, (_midnight(message.date), message))
        timed[message.key] = time, known if known.numbered == message.numbered else message
    latest = sorted(timed.values(), key=lambda each: (each[0], each[1].date), reverse=True)
    signer = Signer(journal)
    text = render(
        "feed.xml",
        id=signer.urn("feed"),
        app=signer.app,
        generator=GENERATOR,
        updated=latest[0][0] if latest else home.now(),
        entries=[(signer.urn(m.key), time, signer.linked(m)) for time, m in latest[:ENTRIES]],
    )
    return text.translate({0xFFFE: None, 0xFFFF: None})  # XML has no way to write these.


def _midnight(day: dt.date) -> dt.datetime:
    return dt.datetime.combine(day, dt.time(), dt.UTC)
