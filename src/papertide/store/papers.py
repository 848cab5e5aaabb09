"""One record for each paper, the day on which it was listed, and how far each source is fetched."""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, Text, bindparam, cast, delete, func, insert, select, update

from papertide.core.errors import InputError
from papertide.core.records.paper import Paper, aliases, may_merge, merge, title_id
from papertide.store import privacy
from papertide.store.database import chunks, one_day, replace_row, touching, utc
from papertide.store.schema import (
    arrivals,
    cursors,
    events,
    listings,
    paper_aliases,
    papers,
    shares,
)

_LONGEST_NAME = 2_000
"""Bytes. PostgreSQL cannot index much more, and would refuse a whole batch for one such name."""
_FIELDS = tuple(field.name for field in fields(Paper))
_COLUMNS = tuple(papers.c[name] for name in _FIELDS)
_LISTED = select(*_COLUMNS).join(listings, listings.c.paper_id == papers.c.id)


class ListedPaper(NamedTuple):
    paper_id: str
    arrival: int
    day: dt.date
    source: str
    fetched_at: dt.datetime | None
    """In UTC, without a zone."""


_LISTINGS = select(*(listings.c[name] for name in ListedPaper._fields))


def from_row(row: Row[*tuple[Any, ...]]) -> Paper:
    values: list[Any] = [tuple(value) if isinstance(value, list) else value for value in row]
    return Paper(*values)


def get(connection: Connection, ids: Iterable[str]) -> dict[str, Paper]:
    return {
        row.id: from_row(row)
        for chunk in chunks(list(set(ids)))
        for row in connection.execute(select(*_COLUMNS).where(papers.c.id.in_(chunk)))
    }


def every_nth(connection: Connection, step: int) -> list[Paper]:
    """A sample that is spread evenly over the ids, and so over sources and time."""
    numbered = select(papers.c.id, func.row_number().over(order_by=papers.c.id).label("n")).cte()
    ids = select(numbered.c.id).where(numbered.c.n % step == 0)
    return list(map(from_row, connection.execute(select(*_COLUMNS).where(papers.c.id.in_(ids)))))


def resolve(connection: Connection, names: Iterable[str]) -> dict[str, str]:
    """The stored id for each name that is known."""
    query = select(paper_aliases.c.alias, paper_aliases.c.paper_id)
    return {
        alias: paper_id
        for chunk in chunks(list(set(names)))
        for alias, paper_id in connection.execute(query.where(paper_aliases.c.alias.in_(chunk)))
    }


def other_ids(connection: Connection, ids: Sequence[str]) -> dict[str, list[str]]:
    """The ids that other sources have for these papers."""
    query = select(paper_aliases.c.paper_id, paper_aliases.c.alias).where(
        paper_aliases.c.alias != paper_aliases.c.paper_id,
        ~paper_aliases.c.alias.startswith("title:"),
    )
    found: dict[str, list[str]] = {}
    for chunk in chunks(ids):
        for paper_id, alias in connection.execute(query.where(paper_aliases.c.paper_id.in_(chunk))):
            found.setdefault(paper_id, []).append(alias)
    return found


def hidden_ids(connection: Connection) -> set[str]:
    """Of the papers that are private to others than this connection's reader."""
    private = privacy.private_ids(connection)
    return private - get(connection, private).keys()


def put(
    connection: Connection, incoming: Sequence[Paper], *, by_id_only: bool = False
) -> list[Paper]:
    """Store or merge each paper. Returns the records that now stand for them, in order.

    With `by_id_only`, a paper merges only with the record of its own id.
    """
    private, hidden = privacy.private_ids(connection), hidden_ids(connection)
    incoming = [
        paper
        if _fits(paper.id) and paper.id not in hidden
        else replace(paper, id=title_id(paper.id))
        for paper in incoming
    ]
    # A private paper has no other name, so that nothing merges into it.
    names_by_paper = [
        [paper.id] if paper.id in private else list(filter(_fits, aliases(paper)))
        for paper in incoming
    ]
    old_owners = resolve(connection, chain.from_iterable(names_by_paper))
    old_records = get(connection, [*old_owners.values(), *(paper.id for paper in incoming)])
    owners, records = dict(old_owners), dict(old_records)
    ids = []
    for paper, names in zip(incoming, names_by_paper, strict=True):
        known_ids = [] if by_id_only else [owners[name] for name in names if name in owners]
        owner = owners.get(paper.id)  # It has merged with that one before.
        same = (known for known in known_ids if known == owner or may_merge(records[known], paper))
        paper_id = next(same, paper.id)
        records[paper_id] = merge(records[paper_id], paper) if paper_id in records else paper
        for name in names:
            owners.setdefault(name, paper_id)
        ids.append(paper_id)

    added = [paper for key, paper in records.items() if key not in old_records]
    changed = [records[key] for key, old in old_records.items() if records[key] != old]
    _write(connection, added, changed)
    new_aliases = [
        {"alias": name, "paper_id": owner}
        for name, owner in owners.items()
        if name not in old_owners
    ]
    if new_aliases:
        connection.execute(insert(paper_aliases), new_aliases)
    written = {paper.id for paper in (*added, *changed)}
    if renamed := {row["paper_id"] for row in new_aliases} - written:
        connection.execute(insert(arrivals), [{"paper_id": id} for id in renamed])
    return [records[paper_id] for paper_id in ids]


def add_alias(connection: Connection, name: str, paper_id: str) -> None:
    if _fits(name) and not resolve(connection, [name]):
        connection.execute(insert(paper_aliases).values(alias=name, paper_id=paper_id))
        connection.execute(insert(arrivals).values(paper_id=paper_id))


def overwrite(connection: Connection, paper: Paper) -> None:
    """Store exactly this record under its id, merging nothing."""
    put(connection, [paper], by_id_only=True)
    _write(connection, (), [paper])


def put_private(connection: Connection, paper: Paper, reader: str) -> None:
    """Store exactly this record, for that reader alone."""
    add_private(connection, [paper], reader)
    overwrite(connection, paper)


def add_private(connection: Connection, incoming: Sequence[Paper], reader: str) -> None:
    """Store those that are new, for that reader alone."""
    known = get(connection, (paper.id for paper in incoming))
    if new := {paper.id: paper for paper in incoming if paper.id not in known}:
        _write(connection, list(new.values()), ())
        privacy.give_papers(connection, new, reader)


def remove_private(connection: Connection, ids: Iterable[str]) -> None:
    for id in ids:
        connection.execute(delete(paper_aliases).where(paper_aliases.c.paper_id == id))
        connection.execute(delete(papers).where(papers.c.id == id))


def release(connection: Connection, paper_id: str) -> None:
    """Free the aliases of a paper that is to be deleted. Refused if the daily loop needs it."""
    uses = (
        select(listings).where(listings.c.paper_id == paper_id),
        select(shares).where(shares.c.paper_id == paper_id),
        select(events).where(cast(events.c.body, Text).contains(f'"{paper_id}"', autoescape=True)),
    )
    if any(connection.scalar(select(use.exists())) for use in uses):
        raise InputError(
            f"{paper_id} is in a day's listing or a profile, or was shared. Delete its versions."
        )
    connection.execute(delete(paper_aliases).where(paper_aliases.c.paper_id == paper_id))


def add_listed(
    connection: Connection,
    new: Sequence[Paper],
    not_before: dt.date = dt.date.min,
    fetched_at: dt.datetime | None = None,
) -> int:
    """Store the papers and list those that were never listed. Returns how many these are."""
    records = put(connection, new)
    listed = set(days_listed(connection, [record.id for record in records]))
    rows = []
    for paper, record in zip(new, records, strict=True):
        if paper.date and record.id not in listed:
            listed.add(record.id)
            day = max(paper.date, not_before)
            rows.append({"paper_id": record.id, "day": day, "source": paper.source})
    if rows:
        connection.execute(insert(listings).values(fetched_at=fetched_at and utc(fetched_at)), rows)
    return len(rows)


def listed_on(connection: Connection, day: dt.date) -> list[Paper]:
    query = _LISTED.where(listings.c.day == day).order_by(papers.c.id)
    return list(map(from_row, connection.execute(query)))


def listings_after(connection: Connection, day: dt.date, arrival: int) -> list[ListedPaper]:
    """Those of the day that came after that arrival, by the papers' ids."""
    query = _LISTINGS.where(listings.c.day == day, listings.c.arrival > arrival)
    return [ListedPaper(*row) for row in connection.execute(query.order_by(listings.c.paper_id))]


def listing_of(connection: Connection, paper_id: str) -> ListedPaper | None:
    row = connection.execute(_LISTINGS.where(listings.c.paper_id == paper_id)).first()
    return ListedPaper(*row) if row else None


def days_with_news(connection: Connection, arrival: int, since: dt.datetime) -> list[dt.date]:
    """The days of what was fetched after that arrival and since that moment."""
    is_later = (listings.c.arrival > arrival) & (listings.c.fetched_at >= utc(since))
    return list(set(connection.scalars(select(listings.c.day).where(is_later))))


def ids_listed_between(connection: Connection, first: dt.date, last: dt.date) -> list[str]:
    query = select(listings.c.paper_id).where(listings.c.day.between(first, last))
    return list(connection.scalars(query))


def days_listed(connection: Connection, ids: Sequence[str]) -> dict[str, dt.date]:
    query = select(listings.c.paper_id, listings.c.day)
    return {
        paper_id: day
        for chunk in chunks(ids)
        for paper_id, day in connection.execute(query.where(listings.c.paper_id.in_(chunk)))
    }


def listing_days(connection: Connection, first: dt.date, last: dt.date) -> list[dt.date]:
    query = select(listings.c.day).where(listings.c.day.between(first, last)).distinct()
    return list(connection.scalars(query.order_by(listings.c.day)))


def first_listing_day(connection: Connection) -> dt.date | None:
    return one_day(connection, select(func.min(listings.c.day)))


def last_listing_day(connection: Connection, through: dt.date = dt.date.max) -> dt.date | None:
    return one_day(connection, select(func.max(listings.c.day)).where(listings.c.day <= through))


def last_day_by_source(connection: Connection, first: dt.date, last: dt.date) -> list[dt.date]:
    query = select(func.max(listings.c.day)).where(listings.c.day.between(first, last))
    return list(connection.scalars(query.group_by(listings.c.source)))


def last_days_of(
    connection: Connection, sources: Sequence[str], through: dt.date, count: int
) -> list[dt.date]:
    """The last days on which these sources listed anything, newest first."""
    query = select(listings.c.day).where(listings.c.source.in_(sources), listings.c.day <= through)
    return list(connection.scalars(query.distinct().order_by(listings.c.day.desc()).limit(count)))


def days_of_last_arrivals(connection: Connection, count: int, *, other_than: str) -> list[dt.date]:
    """Of the newest listings from all sources but one."""
    query = select(listings.c.day).where(listings.c.source != other_than)
    return list(connection.scalars(query.order_by(listings.c.arrival.desc()).limit(count)))


def last_arrival(connection: Connection) -> int:
    """The number of the newest listing, by which later ones can be told from it."""
    return connection.scalar(select(func.max(listings.c.arrival))) or 0


def get_cursors(
    connection: Connection, subscriptions: Sequence[str]
) -> dict[str, tuple[dt.date, dt.datetime]]:
    """For those that were ever fetched: the day they are complete through, and when."""
    rows = connection.execute(select(cursors).where(cursors.c.subscription.in_(subscriptions)))
    return {
        row.subscription: (row.complete_through, row.fetched_at.replace(tzinfo=dt.UTC))
        for row in rows
    }


def set_cursors(connection: Connection, reached: Mapping[str, dt.date], now: dt.datetime) -> None:
    for subscription, day in reached.items():
        replace_row(
            connection,
            cursors,
            subscription=subscription,
            complete_through=day,
            fetched_at=utc(now),
        )


def _write(connection: Connection, added: Sequence[Paper], changed: Sequence[Paper]) -> None:
    ids = [paper.id for paper in (*added, *changed)]
    with touching(connection, ids):
        if added:
            connection.execute(insert(papers), [_row(paper) for paper in added])
        if changed:
            rows = [_row(paper) | {"key": paper.id} for paper in changed]
            connection.execute(update(papers).where(papers.c.id == bindparam("key")), rows)
    if ids:
        connection.execute(insert(arrivals), [{"paper_id": paper_id} for paper_id in ids])


def _fits(name: str) -> bool:
    return len(name.encode(errors="replace")) <= _LONGEST_NAME


def _row(paper: Paper) -> dict[str, Any]:
    return {name: getattr(paper, name) for name in _FIELDS}
