"""The log of ingests, by which they resume and are retried."""

from collections.abc import Collection
from dataclasses import asdict

from sqlalchemy import Connection, delete, select

from papertide.core.records.ingest import IngestJob, State
from papertide.store.database import chunks
from papertide.store.graph.schema import jobs
from papertide.store.graph.writing import upsert


def put(connection: Connection, *done: IngestJob) -> None:
    if done:
        connection.execute(upsert(jobs, connection.dialect.name), [asdict(job) for job in done])


def forget_failure(connection: Connection, source: str) -> None:
    connection.execute(delete(jobs).where(jobs.c.source == source, jobs.c.state == "failed"))


def get(connection: Connection, sources: Collection[str]) -> dict[str, IngestJob]:
    return {
        row.source: IngestJob(*row)
        for chunk in chunks(list(sources))
        for row in connection.execute(select(jobs).where(jobs.c.source.in_(chunk)))
    }


def in_state(connection: Connection, state: State) -> list[IngestJob]:
    query = select(jobs).where(jobs.c.state == state).order_by(jobs.c.source)
    return [IngestJob(*row) for row in connection.execute(query)]
