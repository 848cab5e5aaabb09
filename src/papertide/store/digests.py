"""Digests as they were shown, so that asking again gives the same list."""

import datetime as dt
from collections.abc import Sequence

from sqlalchemy import Connection, delete, func, insert, select

from papertide.core.records.digest import Coverage, Digest, DigestInputs
from papertide.core.records.profile import Profile
from papertide.store.database import chunks, one_day, utc
from papertide.store.schema import digests, shown


def get(connection: Connection, reader: int, day: dt.date) -> Digest | None:
    found = between(connection, reader, day, day)
    return found[0] if found else None


def between(connection: Connection, reader: int, first: dt.date, last: dt.date) -> list[Digest]:
    query = select(digests.c.body).where(digests.c.reader_id == reader)
    query = query.where(digests.c.day.between(first, last)).order_by(digests.c.day)
    return [Digest.model_validate(body) for body in connection.scalars(query)]


def days(connection: Connection, reader: int, first: dt.date, last: dt.date) -> list[dt.date]:
    query = select(digests.c.day).where(digests.c.reader_id == reader)
    return sorted(connection.scalars(query.where(digests.c.day.between(first, last))))


def around(
    connection: Connection, reader: int, day: dt.date
) -> tuple[dt.date | None, dt.date | None]:
    """The dates of the digests before and after that day."""
    own = digests.c.reader_id == reader
    return (
        one_day(connection, select(func.max(digests.c.day)).where(own, digests.c.day < day)),
        one_day(connection, select(func.min(digests.c.day)).where(own, digests.c.day > day)),
    )


def profiles(connection: Connection, reader: int, count: int) -> list[tuple[dt.date, Profile]]:
    """Those that the last digests were made with, in the order in which they were made."""
    query = select(digests.c.day, digests.c.inputs["profile"]).where(digests.c.reader_id == reader)
    query = query.order_by(digests.c.made_at.desc(), digests.c.day.desc()).limit(count)
    return [(day, Profile.model_validate(body)) for day, body in connection.execute(query)][::-1]


def inputs(connection: Connection, reader: int, day: dt.date) -> DigestInputs:
    query = select(digests.c.inputs).where(digests.c.reader_id == reader, digests.c.day == day)
    return DigestInputs.model_validate(connection.execute(query).scalar_one())


def coverage(connection: Connection, reader: int) -> list[Coverage]:
    """In the order in which they were made."""
    query = select(digests.c.first_day, digests.c.day, digests.c.last_arrival)
    query = query.where(digests.c.reader_id == reader).order_by(digests.c.made_at, digests.c.day)
    return [Coverage(*row) for row in connection.execute(query)]


def days_shown(connection: Connection, reader: int, ids: Sequence[str]) -> dict[str, dt.date]:
    """For those of the papers that were shown, the date of their digest."""
    query = select(shown.c.paper_id, shown.c.day).where(shown.c.reader_id == reader)
    return {
        paper_id: day
        for chunk in chunks(ids)
        for paper_id, day in connection.execute(query.where(shown.c.paper_id.in_(chunk)))
    }


def put(
    connection: Connection,
    reader: int,
    digest: Digest,
    made_from: DigestInputs,
    covered: Coverage,
    now: dt.datetime,
) -> None:
    """Store the day's digest in place of any earlier one for that day."""
    own = (digests.c.reader_id == reader, digests.c.day == digest.date)
    first_made = connection.scalar(select(digests.c.made_at).where(*own))
    for table in (digests, shown):
        connection.execute(
            delete(table).where(table.c.reader_id == reader, table.c.day == digest.date)
        )
    connection.execute(
        insert(digests).values(
            reader_id=reader,
            **covered._asdict(),
            made_at=first_made or utc(now),
            body=digest.model_dump(mode="json"),
            inputs=made_from.model_dump(mode="json"),
        )
    )
    earlier = days_shown(connection, reader, digest.ids())
    for paper_id in digest.ids():
        if paper_id not in earlier:
            connection.execute(
                insert(shown).values(reader_id=reader, paper_id=paper_id, day=digest.date)
            )
