"""Taking back the dates that a wrong clock gave to a reader's digests."""

import datetime as dt

from sqlalchemy import Connection, delete, select, update

from papertide.store.readers import current_day, drop_snapshots
from papertide.store.schema import daily_runs, deliveries, digests, events, messages, readers, shown


def redate_digests(connection: Connection, reader: int, days: dict[dt.date, dt.date]) -> None:
    """Move the reader's newest digests to earlier days that have none, with all that names them."""
    for old, new in days.items():
        _move_digest(connection, reader, old, new)
    newest = current_day(connection, reader)
    own = events.c.reader_id == reader
    later = select(events).where(own, events.c.day >= min(days)).order_by(events.c.id)
    rows = connection.execute(later).all()
    # The days of a log may never go back, and it is the newest digest's day that comes next.
    for row in rows:
        body = dict(row.body)
        if answered := body.get("digest"):
            body["digest"] = str(days.get(dt.date.fromisoformat(answered), answered))
        connection.execute(update(events).filter_by(id=row.id).values(day=newest, body=body))
    drop_snapshots(connection, reader, since=newest)
    notices = (messages.c.reader_id == reader, messages.c.day >= min(days))
    stray = deliveries.c.message_id.in_(select(messages.c.id).where(*notices))
    connection.execute(delete(deliveries).where(stray))
    connection.execute(delete(messages).where(*notices))


def _move_digest(connection: Connection, reader: int, old: dt.date, new: dt.date) -> None:
    key = {"reader_id": reader, "day": old}
    body = connection.execute(select(digests.c.body).filter_by(**key)).scalar_one()
    body |= {"date": str(new), "first_date": min(body["first_date"], str(new))}
    # Its range of days shrinks, so what it considered is from now on known by arrival.
    connection.execute(update(digests).filter_by(**key).values(day=new, body=body, caught_up=True))
    connection.execute(update(shown).filter_by(**key).values(day=new))
    if posted := connection.scalar(select(messages.c.body).filter_by(**key, kind="digest")):
        moved = {"day": new, "body": posted | {"date": str(new)}}
        connection.execute(update(messages).filter_by(**key, kind="digest").values(moved))
    connection.execute(
        update(daily_runs).filter_by(reader_id=reader, digest=old).values(digest=new)
    )
    last_shown = update(readers).filter_by(id=reader, day_shown_last=old)
    connection.execute(last_shown.values(day_shown_last=new))
