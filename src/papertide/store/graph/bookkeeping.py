"""The log of ingests, the queue of papers that wait to be linked, and the index of titles."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import asdict

from sqlalchemy import Connection, delete, select

from papertide.core.records.ingest import IngestJob, State
from papertide.core.records.paper import Paper
from papertide.store import papers
from papertide.store.database import chunks
from papertide.store.graph.schema import jobs, paper_titles
from papertide.store.graph.writing import upsert
from papertide.store.schema import arrivals

_ARRIVALS_AT_A_TIME = 2_000


def put_jobs(connection: Connection, *done: IngestJob) -> None:
    if done:
        connection.execute(upsert(jobs, connection.dialect.name), [asdict(job) for job in done])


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
    return connection.scalar(select(arrivals.c.id).limit(1)) is not None


def take_arrivals(connection: Connection) -> list[Paper]:
    """The next papers that are new or changed. They leave the queue if the transaction commits."""
    rows = connection.execute(
        select(arrivals).order_by(arrivals.c.id).limit(_ARRIVALS_AT_A_TIME)
    ).all()
    if rows:
        connection.execute(delete(arrivals).where(arrivals.c.id <= rows[-1].id))
    return list(papers.get(connection, (row.paper_id for row in rows)).values())


def index_titles(connection: Connection, keys: Mapping[str, str]) -> None:
    if rows := [{"paper_id": paper_id, "key": key} for paper_id, key in keys.items()]:
        connection.execute(upsert(paper_titles, connection.dialect.name), rows)


def papers_titled(connection: Connection, keys: Collection[str]) -> Mapping[str, list[Paper]]:
    query = select(paper_titles.c.key, paper_titles.c.paper_id)
    pairs = [
        pair
        for chunk in chunks(list(keys))
        for pair in connection.execute(query.where(paper_titles.c.key.in_(chunk)))
    ]
    records = papers.get(connection, (paper_id for _, paper_id in pairs))
    found = defaultdict(list)
    for key, paper_id in pairs:
        found[key].append(records[paper_id])
    return found
