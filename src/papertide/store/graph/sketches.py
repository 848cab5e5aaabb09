"""The keys by which submissions and papers find each other, and the submissions that wait."""

from collections.abc import Iterable, Iterator, Mapping

from sqlalchemy import Connection, Table, insert, select

from papertide.core.records.graph import Submission
from papertide.core.records.kinds import kind_of
from papertide.store.graph import queues
from papertide.store.graph.schema import TABLES, paper_sketches, submission_sketches, unsought
from papertide.store.schema import papers, private_papers

_submissions = TABLES[kind_of(Submission)]
_AT_A_TIME = 2_000
_READ_AT_A_TIME = 50_000


def queue(connection: Connection, ids: Iterable[str]) -> None:
    """Have the papers of these submissions sought among all that are stored."""
    queues.add(connection, unsought, ids)


def queue_unlinked(connection: Connection, *, again: bool) -> None:
    """Queue all that have no paper; without `again`, only those for which none was sought yet."""
    rows = _submissions.c
    query = select(rows.id).where(rows.arxiv_id == "", rows.paper_id.is_(None))
    for table in (unsought,) if again else (unsought, submission_sketches):
        query = query.where(~select(table).where(table.c.id == rows.id).exists())
    connection.execute(insert(unsought).from_select(["id"], query))


def any_waiting(connection: Connection) -> bool:
    return queues.has_any(connection, unsought)


def take_waiting(connection: Connection) -> list[str]:
    """The next submissions. They leave the queue, and lose their sketches."""
    ids = queues.first(connection, unsought, _AT_A_TIME)
    queues.remove(connection, unsought, ids)
    queues.remove(connection, submission_sketches, ids)
    return ids


def papers_without(connection: Connection, after: str) -> list[str]:
    """The next ids of shared papers that have no sketch."""
    query = select(papers.c.id).where(
        papers.c.id > after,
        ~select(paper_sketches).where(paper_sketches.c.id == papers.c.id).exists(),
        ~select(private_papers).where(private_papers.c.paper_id == papers.c.id).exists(),
    )
    return list(connection.scalars(query.order_by(papers.c.id).limit(_AT_A_TIME)))


def any_sought(connection: Connection) -> bool:
    return queues.has_any(connection, submission_sketches)


def add(connection: Connection, table: Table, sketches: Mapping[str, bytes]) -> None:
    if sketches:
        rows = [{"id": id, "sketch": sketch} for id, sketch in sketches.items()]
        connection.execute(insert(table), rows)


def forget_papers(connection: Connection, ids: Iterable[str]) -> None:
    queues.remove(connection, paper_sketches, ids)


def read(connection: Connection, table: Table) -> Iterator[dict[str, bytes]]:
    """All its sketches by their ids, a part at a time."""
    options = {"yield_per": _READ_AT_A_TIME}
    for rows in connection.execute(select(table), execution_options=options).partitions():
        yield {row.id: row.sketch for row in rows}
