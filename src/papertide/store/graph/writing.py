"""Adding, changing and deleting rows of any kind; and the graph's records of its own work."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Connection, Insert, Table, delete, select, update
from sqlalchemy.dialects import postgresql, sqlite

from papertide.core.errors import InputError, NotFoundError
from papertide.core.records.graph import PAPERS, Citation, Version, Work
from papertide.core.records.ingest import IngestJob, State
from papertide.core.records.kinds import KINDS, LONGEST_KEY, Kind, kind_of
from papertide.core.records.paper import Paper
from papertide.store import papers, privacy
from papertide.store.database import chunks
from papertide.store.graph import queues
from papertide.store.graph.queries import holders
from papertide.store.graph.schema import IMPORTED, TABLES, jobs, paper_titles, unmerged
from papertide.store.schema import arrivals

Values = dict[str, Any]

_ARRIVALS_AT_A_TIME = 2_000
_CITATIONS, _WORKS = TABLES[kind_of(Citation)], TABLES[kind_of(Work)]


def put(connection: Connection, rows: Iterable[object]) -> None:
    """Store rows in place of any with their keys. What they point to is stored, or among them."""
    for kind, batch in _by_kind(rows):
        put_values(connection, kind, [kind.values(row) | {IMPORTED: None} for row in batch])


def put_values(connection: Connection, kind: Kind, rows: Sequence[Values]) -> None:
    if rows:
        connection.execute(_upsert(TABLES[kind], connection.dialect.name), rows)
        _queue_for_merging(connection, kind, (row.get("id") for row in rows))


def add_missing(connection: Connection, rows: Iterable[object]) -> None:
    """Store those rows whose keys are free."""
    for kind, batch in _by_kind(rows):
        statement = _upsert(TABLES[kind], connection.dialect.name, replacing=())
        connection.execute(statement, [kind.values(row) for row in batch])
        if kind.record is Citation:
            _queue_for_merging(connection, kind, (kind.values(row)["id"] for row in batch))


def add_placeholders(connection: Connection, kind: Kind, rows: Sequence[Mapping[str, Any]]) -> None:
    """Add a placeholder for each row that these point to and the store lacks."""
    for name, to in kind.foreign_keys.items():
        target = KINDS[to.table]
        wanted = {row[name] for row in rows if row.get(name) is not None}
        missing = sorted(wanted - holders(connection, target.record, "id", wanted))
        if missing and not target.has_placeholders:
            raise NotFoundError(f"{name} {missing[0]!r:.80} is not among the {target.name}.")
        add_missing(connection, (target.record(key, placeholder=True) for key in missing))


def put_checked(connection: Connection, row: object) -> object:
    """Store a row that a user made, and return it with each value in its declared type."""
    kind = kind_of(type(row))
    values = {name: kind.fields[name].checked(value) for name, value in kind.values(row).items()}
    kind.key_of(values)
    check_lengths(kind, values)
    add_placeholders(connection, kind, [values])
    if kind is PAPERS:
        papers.overwrite(connection, kind.record(**values))
    else:  # Without a value for them, an imported row keeps its cells.
        connection.execute(_upsert(TABLES[kind], connection.dialect.name, tuple(values)), values)
        _queue_for_merging(connection, kind, [values.get("id")])
    return kind.record(**values)


def check_lengths(kind: Kind, values: Mapping[str, Any]) -> None:
    for name in kind.indexed:
        if len(values.get(name) or "") > LONGEST_KEY:
            raise InputError(f"{name} is longer than the limit of {LONGEST_KEY} characters.")


def change(connection: Connection, record: type, where: Mapping[str, Any], **values: Any) -> None:
    table = TABLES[kind_of(record)]
    conditions = (table.c[name] == value for name, value in where.items())
    connection.execute(update(table).where(*conditions).values(values))
    if record is Citation or "time" in values:
        _queue_for_merging(connection, kind_of(record), [where.get("id")])


def remove(connection: Connection, record: type, **where: Any) -> int:
    """Delete the rows with these values, and all that they own. Returns how many matched."""
    kind = kind_of(record)
    table = TABLES[kind]
    if kind is PAPERS:
        papers.release(connection, where["id"])
        its_work = select(_WORKS.c.id).where(_WORKS.c.paper_id == where["id"])
        _queue_citations(connection, _CITATIONS.c.work_id.in_(its_work))
    if record is Work and holders(connection, Citation, "work_id", [where["id"]]):
        raise InputError(f"{where['id']} is cited. It goes with its last citation.")
    conditions = (table.c[name] == value for name, value in where.items())
    return connection.execute(delete(table).where(*conditions)).rowcount


def remove_ids(connection: Connection, record: type, ids: Sequence[str]) -> None:
    table = TABLES[kind_of(record)]
    for chunk in chunks(ids):
        connection.execute(delete(table).where(table.c.id.in_(chunk)))


def merge_again(connection: Connection, paper_ids: Collection[str]) -> None:
    """Queue the citations of these private papers, whose readers have changed."""
    versions = TABLES[kind_of(Version)]
    for chunk in chunks(list(paper_ids)):
        texts = select(versions.c.id).where(versions.c.paper_id.in_(chunk))
        _queue_citations(connection, _CITATIONS.c.version_id.in_(texts))


def _queue_for_merging(connection: Connection, kind: Kind, ids: Iterable[Any]) -> None:
    """Works follow from citations, and from the times of their versions."""
    if kind.record in (Citation, Version):
        column = _CITATIONS.c.id if kind.record is Citation else _CITATIONS.c.version_id
        for chunk in chunks(list(ids)):
            _queue_citations(connection, column.in_(chunk))


def _queue_citations(connection: Connection, chosen: ColumnElement[bool]) -> None:
    ids = select(_CITATIONS.c.id).where(chosen)
    connection.execute(_upsert(unmerged, connection.dialect.name).from_select(["citation_id"], ids))


@cache
def _upsert(table: Table, dialect: str, replacing: tuple[str, ...] | None = None) -> Insert:
    """An insert that, where the key is taken, replaces the named columns; by default, all."""
    statement = (postgresql.insert if dialect == "postgresql" else sqlite.insert)(table)
    names = table.c.keys() if replacing is None else replacing
    others = {name: statement.excluded[name] for name in names if not table.c[name].primary_key}
    if not others:
        return statement.on_conflict_do_nothing()
    return statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=others)


def put_jobs(connection: Connection, *done: IngestJob) -> None:
    if done:
        connection.execute(_upsert(jobs, connection.dialect.name), [asdict(job) for job in done])


def forget_failure(connection: Connection, source: str) -> None:
    connection.execute(delete(jobs).where(jobs.c.source == source, jobs.c.state == "failed"))


def get_jobs(connection: Connection, sources: Collection[str]) -> dict[str, IngestJob]:
    return {
        row.source: IngestJob(*row)
        for chunk in chunks(list(sources))
        for row in connection.execute(select(jobs).where(jobs.c.source.in_(chunk)))
    }


def jobs_in_state(connection: Connection, state: State) -> list[IngestJob]:
    query = select(jobs).where(jobs.c.state == state).order_by(jobs.c.source)
    return [IngestJob(*row) for row in connection.execute(query)]


def any_arrivals(connection: Connection) -> bool:
    return queues.has_any(connection, arrivals)


def take_arrivals(connection: Connection) -> list[Paper]:
    """The next papers that are new or changed. They leave the queue if the transaction commits."""
    rows = connection.execute(
        select(arrivals).order_by(arrivals.c.id).limit(_ARRIVALS_AT_A_TIME)
    ).all()
    if rows:
        connection.execute(delete(arrivals).where(arrivals.c.id <= rows[-1].id))
    # No reference and no submission can mean a private paper.
    ids = {row.paper_id for row in rows} - privacy.private_ids(connection)
    return list(papers.get(connection, ids).values())


def index_titles(connection: Connection, keys: Mapping[str, str]) -> None:
    if rows := [{"paper_id": paper_id, "key": key} for paper_id, key in keys.items()]:
        connection.execute(_upsert(paper_titles, connection.dialect.name), rows)


def ids_titled(connection: Connection, keys: Collection[str]) -> set[str]:
    query = select(paper_titles.c.paper_id)
    return {
        paper_id
        for chunk in chunks(list(keys))
        for paper_id in connection.scalars(query.where(paper_titles.c.key.in_(chunk)))
    }


def _by_kind(rows: Iterable[object]) -> list[tuple[Kind, list[object]]]:
    batches = defaultdict(list)
    for row in rows:
        batches[type(row)].append(row)
    return [(kind, batches[kind.record]) for kind in KINDS.values() if kind.record in batches]
