"""What each reader has: an event log, profile snapshots, digests, reports and a reading list."""

import datetime as dt
from collections.abc import Sequence
from functools import cache

from pydantic import TypeAdapter
from sqlalchemy import (
    Connection,
    delete,
    func,
    insert,
    select,
    update,
)

from papertide.core.records.digest import Coverage, Digest, DigestInputs
from papertide.core.records.events import Event, Logged
from papertide.core.records.profile import BEGINNING, Profile
from papertide.core.records.report import ReadingMark, Report
from papertide.store.database import chunks, one_day, replace_row, utc
from papertide.store.schema import (
    digests,
    events,
    marks,
    papers,
    readers,
    reports,
    shown,
    snapshots,
    web_secrets,
)

KEPT_SNAPSHOTS = 15


def names(connection: Connection) -> dict[str, int]:
    """The id of each reader by name, oldest first."""
    rows = connection.execute(select(readers.c.name, readers.c.id).order_by(readers.c.id))
    return {row.name: row.id for row in rows}


def add(connection: Connection, name: str, now: dt.datetime) -> int:
    statement = insert(readers).values(name=name, created_at=utc(now)).returning(readers.c.id)
    reader: int = connection.execute(statement).scalar_one()
    return reader


def created_at(connection: Connection, reader: int) -> dt.datetime:
    query = select(readers.c.created_at).where(readers.c.id == reader)
    moment: dt.datetime = connection.execute(query).scalar_one()
    return moment.replace(tzinfo=dt.UTC)


def day_shown_last(connection: Connection, reader: int) -> dt.date | None:
    return one_day(connection, select(readers.c.day_shown_last).where(readers.c.id == reader))


def set_day_shown_last(connection: Connection, reader: int, day: dt.date) -> None:
    connection.execute(update(readers).where(readers.c.id == reader).values(day_shown_last=day))


def current_day(connection: Connection, reader: int) -> dt.date:
    """The date of the reader's newest digest, under which new events are logged."""
    newest = select(func.max(digests.c.day)).where(digests.c.reader_id == reader)
    return connection.scalar(newest) or BEGINNING


def append(connection: Connection, reader: int, event: Event, now: dt.datetime) -> None:
    day = current_day(connection, reader)
    body = event.model_dump(mode="json")
    connection.execute(insert(events).values(reader_id=reader, day=day, at=utc(now), body=body))
    drop_snapshots(connection, reader, since=day)


def log(connection: Connection, reader: int, after: dt.date | None = None) -> list[Logged]:
    query = select(events).where(events.c.reader_id == reader)
    if after:
        query = query.where(events.c.day > after)
    rows = connection.execute(query.order_by(events.c.id))
    return [
        Logged(
            row.id, row.day, _event_type().validate_python(row.body), row.at.replace(tzinfo=dt.UTC)
        )
        for row in rows
    ]


def last_event(connection: Connection, reader: int) -> int:
    return connection.scalar(select(func.max(events.c.id)).where(events.c.reader_id == reader)) or 0


def snapshot(
    connection: Connection, reader: int, through: dt.date
) -> tuple[dt.date | None, Profile]:
    """The newest snapshot up to a day, or an empty profile to replay the whole log on."""
    query = select(snapshots).where(snapshots.c.reader_id == reader, snapshots.c.day <= through)
    row = connection.execute(query.order_by(snapshots.c.day.desc()).limit(1)).first()
    return (row.day, Profile.model_validate(row.profile)) if row else (None, Profile())


def save_snapshot(connection: Connection, reader: int, day: dt.date, profile: Profile) -> None:
    own = snapshots.c.reader_id == reader
    body = profile.model_dump(mode="json")
    replace_row(connection, snapshots, reader_id=reader, day=day, profile=body)
    kept = select(snapshots.c.day).where(own).order_by(snapshots.c.day.desc()).limit(KEPT_SNAPSHOTS)
    connection.execute(delete(snapshots).where(own, snapshots.c.day.not_in(kept)))


def drop_snapshots(connection: Connection, reader: int, since: dt.date) -> None:
    own = snapshots.c.reader_id == reader
    connection.execute(delete(snapshots).where(own, snapshots.c.day >= since))


def get_digest(connection: Connection, reader: int, day: dt.date) -> Digest | None:
    found = digests_between(connection, reader, day, day)
    return found[0] if found else None


def digests_between(
    connection: Connection, reader: int, first: dt.date, last: dt.date
) -> list[Digest]:
    query = select(digests.c.body).where(digests.c.reader_id == reader)
    query = query.where(digests.c.day.between(first, last)).order_by(digests.c.day)
    return [Digest.model_validate(body) for body in connection.scalars(query)]


def digest_days(
    connection: Connection, reader: int, first: dt.date, last: dt.date
) -> list[dt.date]:
    query = select(digests.c.day).where(digests.c.reader_id == reader)
    return sorted(connection.scalars(query.where(digests.c.day.between(first, last))))


def digest_days_around(
    connection: Connection, reader: int, day: dt.date
) -> tuple[dt.date | None, dt.date | None]:
    """The dates of the digests before and after that day."""
    own = digests.c.reader_id == reader
    return (
        one_day(connection, select(func.max(digests.c.day)).where(own, digests.c.day < day)),
        one_day(connection, select(func.min(digests.c.day)).where(own, digests.c.day > day)),
    )


def digest_profiles(
    connection: Connection, reader: int, count: int
) -> list[tuple[dt.date, Profile]]:
    """The profiles that the last digests were made with, in the order of their making."""
    query = select(digests.c.day, digests.c.inputs["profile"]).where(digests.c.reader_id == reader)
    query = query.order_by(digests.c.made_at.desc(), digests.c.day.desc()).limit(count)
    return [(day, Profile.model_validate(body)) for day, body in connection.execute(query)][::-1]


def digest_inputs(connection: Connection, reader: int, day: dt.date) -> DigestInputs:
    query = select(digests.c.inputs).where(digests.c.reader_id == reader, digests.c.day == day)
    return DigestInputs.model_validate(connection.execute(query).scalar_one())


def digest_coverage(connection: Connection, reader: int) -> list[Coverage]:
    """What each digest considered, in the order in which they were made."""
    query = select(digests.c.first_day, digests.c.day, digests.c.last_arrival, digests.c.caught_up)
    query = query.where(digests.c.reader_id == reader).order_by(digests.c.made_at, digests.c.day)
    return [Coverage(*row) for row in connection.execute(query)]


def coverage_of(connection: Connection, reader: int, day: dt.date) -> Coverage:
    return next(covered for covered in digest_coverage(connection, reader) if covered.day == day)


def days_shown(connection: Connection, reader: int, ids: Sequence[str]) -> dict[str, dt.date]:
    """For those of the papers that were shown, the date of their digest."""
    query = select(shown.c.paper_id, shown.c.day).where(shown.c.reader_id == reader)
    return {
        paper_id: day
        for chunk in chunks(ids)
        for paper_id, day in connection.execute(query.where(shown.c.paper_id.in_(chunk)))
    }


def ids_shown(connection: Connection, *, in_venue: bool) -> list[str]:
    """The papers that any reader's digest has shown: those that have a venue, or the others."""
    query = select(shown.c.paper_id).join(papers, papers.c.id == shown.c.paper_id).distinct()
    return list(connection.scalars(query.where((papers.c.venue != "") == in_venue)))


def put_digest(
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
    _count_as_shown(connection, reader, digest)


def extend_digest(connection: Connection, reader: int, digest: Digest) -> None:
    """Store a longer list for the day. What it was made from stays."""
    own = (digests.c.reader_id == reader, digests.c.day == digest.date)
    connection.execute(update(digests).where(*own).values(body=digest.model_dump(mode="json")))
    _count_as_shown(connection, reader, digest)


def _count_as_shown(connection: Connection, reader: int, digest: Digest) -> None:
    earlier = days_shown(connection, reader, digest.ids())
    for paper_id in digest.ids():
        if paper_id not in earlier:
            connection.execute(
                insert(shown).values(reader_id=reader, paper_id=paper_id, day=digest.date)
            )


def get_report(
    connection: Connection, reader: int, paper: str, stamp: str | None = None
) -> Report | None:
    """The last report on the paper; with a `stamp`, only if it was stored under that."""
    query = reports.select().where(reports.c.reader_id == reader, reports.c.paper_id == paper)
    row = connection.execute(query).first()
    return Report.model_validate(row.body) if row and stamp in (None, row.stamp) else None


def reported(connection: Connection, reader: int) -> set[str]:
    """The papers that the reader has a report on."""
    return set(connection.scalars(select(reports.c.paper_id).filter_by(reader_id=reader)))


def put_report(
    connection: Connection, reader: int, report: Report, stamp: str, now: dt.datetime
) -> None:
    key = {"reader_id": reader, "paper_id": report.paper.id}
    body = report.model_dump(mode="json")
    replace_row(connection, reports, **key, made_at=utc(now), stamp=stamp, body=body)


def drop_reports(connection: Connection, paper: str, version: str) -> None:
    """Every reader's report on that text of the paper."""
    is_on_it = reports.c.body["version"].as_string() == version
    connection.execute(delete(reports).where(reports.c.paper_id == paper, is_on_it))


def reading_marks(connection: Connection, reader: int) -> dict[str, ReadingMark]:
    rows = connection.execute(select(marks).where(marks.c.reader_id == reader))
    return {row.paper_id: ReadingMark(row.state, row.note) for row in rows}


def change_mark(
    connection: Connection, reader: int, paper: str, now: dt.datetime, **new: str
) -> None:
    """Set the `state`, the `note` or both."""
    own = (marks.c.reader_id == reader, marks.c.paper_id == paper)
    old = connection.execute(select(marks.c.state, marks.c.note).where(*own)).first()
    values = (old._asdict() if old else {"note": ""}) | new
    replace_row(connection, marks, reader_id=reader, paper_id=paper, changed_at=utc(now), **values)


def put_web_secret(connection: Connection, reader: int, hashed: str, now: dt.datetime) -> None:
    replace_row(connection, web_secrets, reader_id=reader, hash=hashed, made_at=utc(now))


def drop_web_secret(connection: Connection, reader: int) -> None:
    connection.execute(delete(web_secrets).where(web_secrets.c.reader_id == reader))


def web_secret_owners(connection: Connection) -> dict[str, str]:
    """The reader's name for each hash."""
    query = select(web_secrets.c.hash, readers.c.name).join_from(web_secrets, readers)
    return {row.hash: row.name for row in connection.execute(query)}


@cache
def _event_type() -> TypeAdapter[Event]:
    return TypeAdapter(Event)
