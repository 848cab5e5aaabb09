"""The bookkeeping of works: which citations wait, how each is spelt, and what ids works had."""

import datetime as dt
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, bindparam, delete, exists, insert, select, update

from papertide.core.records.kinds import KINDS
from papertide.store.database import chunks
from papertide.store.graph import queues
from papertide.store.graph.schema import TABLES, former_works, spellings, spelt, unmerged

UNDATED = dt.datetime.max.replace(tzinfo=dt.UTC)
"""Stands for an unknown time where rows are ordered by time, which the stores do differently."""
_AT_A_TIME = 2_000
_CITATIONS, _WORKS = TABLES[KINDS["citations"]], TABLES[KINDS["works"]]


class Cited(NamedTuple):
    """When a citation was made."""

    time: dt.datetime
    citation_id: str


def any_waiting(connection: Connection) -> bool:
    is_deleted = exists().where(spelt.c.citation_id.is_(None))
    return bool(connection.scalar(select(exists(unmerged.select()) | is_deleted)))


def take_waiting(connection: Connection) -> tuple[Sequence[str], set[int]]:
    """The next citations that are new or changed; and the spellings that these, or deleted ones,
    had. They leave the queue if the transaction commits."""
    ids = queues.first(connection, unmerged, _AT_A_TIME)
    queues.remove(connection, unmerged, ids)
    # Deleted ones come last, so that a text which replaces another keeps its works' ids.
    room = _AT_A_TIME - len(ids)
    deleted = select(spelt.c.id).where(spelt.c.citation_id.is_(None)).limit(room)
    had: set[int] = set()
    for chosen in (spelt.c.citation_id.in_(ids), spelt.c.id.in_(deleted)):
        had.update(connection.scalars(delete(spelt).where(chosen).returning(spelt.c.spelling_id)))
    return ids, had


def add_spelt(connection: Connection, spelling_ids: Mapping[Cited, int]) -> None:
    if rows := [cited._asdict() | {"spelling_id": id} for cited, id in spelling_ids.items()]:
        connection.execute(insert(spelt), rows)


def any_spellings(connection: Connection) -> bool:
    return queues.has_any(connection, spellings)


def spellings_with(
    connection: Connection, column: str, values: Collection[Any]
) -> Iterator[Row[*tuple[Any, ...]]]:
    for chunk in chunks(list(values)):
        yield from connection.execute(select(spellings).where(spellings.c[column].in_(chunk))).all()


def first_cited(connection: Connection, spelling_ids: Collection[int]) -> dict[int, Cited]:
    """The earliest citation of each stored spelling that still has one."""
    uses = spelt.alias()
    earliest = (
        select(uses.c.id)
        .where(uses.c.spelling_id == spellings.c.id, uses.c.citation_id.is_not(None))
        .order_by(uses.c.time, uses.c.citation_id)
        .limit(1)
        .scalar_subquery()
    )
    query = select(spelt.c.spelling_id, spelt.c.time, spelt.c.citation_id)
    return {
        id: Cited(time, citation_id)
        for chunk in chunks(list(spelling_ids))
        for id, time, citation_id in connection.execute(
            query.where(spelt.c.id.in_(select(earliest).where(spellings.c.id.in_(chunk))))
        )
    }


def citations_spelt(connection: Connection, spelling_ids: Collection[int]) -> dict[str, int]:
    query = select(spelt.c.citation_id, spelt.c.spelling_id).where(spelt.c.citation_id.is_not(None))
    return {
        citation_id: id
        for chunk in chunks(list(spelling_ids))
        for citation_id, id in connection.execute(query.where(spelt.c.spelling_id.in_(chunk)))
    }


def replace_spellings(
    connection: Connection, old_ids: Collection[int], rows: Sequence[Mapping[str, Any]]
) -> None:
    for chunk in chunks(list(old_ids)):
        connection.execute(delete(spellings).where(spellings.c.id.in_(chunk)))
    if rows:
        connection.execute(insert(spellings), rows)


def link_citations(connection: Connection, links: Mapping[str, Mapping[str, Any]]) -> None:
    """Set these values of each citation, which does not make it wait again."""
    if rows := [{"citation": id, **values} for id, values in links.items()]:
        connection.execute(update(_CITATIONS).where(_CITATIONS.c.id == bindparam("citation")), rows)


def retire(connection: Connection, ids: Collection[str], heirs: Mapping[str, str]) -> None:
    """Delete those of the works that nothing cites. The id of one with an heir leads to that."""
    if rows := [{"old": id, "heir": heir} for id, heir in heirs.items()]:
        follow = update(former_works).where(former_works.c.work_id == bindparam("old"))
        connection.execute(follow.values(work_id=bindparam("heir")), rows)
        connection.execute(delete(former_works).where(former_works.c.id == bindparam("old")), rows)
        connection.execute(insert(former_works), [{"id": id, "work_id": heirs[id]} for id in heirs])
    is_cited = exists().where(_CITATIONS.c.work_id == _WORKS.c.id)
    for chunk in chunks(list(ids)):
        connection.execute(delete(_WORKS).where(_WORKS.c.id.in_(chunk), ~is_cited))


def heir_of(connection: Connection, former_id: str) -> str | None:
    query = select(former_works.c.work_id).where(former_works.c.id == former_id)
    heir: str | None = connection.scalar(query)
    return heir
