"""What OpenAlex has said: papers' references, whose works they are, and who cites a reader."""

import datetime as dt
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from papertide.core.records.paper import WorkLinks
from papertide.store import papers
from papertide.store.database import chunks
from papertide.store.schema import authored_works, catalogued_works, citing_papers


class CitingPaper(NamedTuple):
    paper_id: str
    cited: list[str]
    """The ids of the reader's own papers that it cites."""


def put_links(connection: Connection, links: Sequence[WorkLinks], day: dt.date) -> None:
    """Keep those of stored papers, in place of what was known of the same works."""
    ids = papers.resolve(connection, (one.paper_id for one in links))
    rows = {
        one.work_id: one._asdict() | {"paper_id": ids[one.paper_id], "counted": day}
        for one in links
        if one.paper_id in ids
    }
    for chunk in chunks(list(rows)):
        connection.execute(delete(catalogued_works).where(catalogued_works.c.work_id.in_(chunk)))
        connection.execute(insert(catalogued_works), [rows[work] for work in chunk])


def links_of(
    connection: Connection, ids: Collection[str], day: dt.date = dt.date.max
) -> list[WorkLinks]:
    """A preprint and its journal version are two works. Later counts than of `day` are left out."""
    table = catalogued_works
    return [
        WorkLinks(
            row.work_id,
            row.paper_id,
            tuple(row.cites),
            tuple(row.institutions),
            row.citations if row.counted <= day else 0,
        )
        for chunk in chunks(sorted(ids))
        for row in connection.execute(
            select(table).where(table.c.paper_id.in_(chunk)).order_by(table.c.work_id)
        )
    ]


def lists_of(links: Iterable[WorkLinks], papers: Mapping[str, str]) -> dict[str, set[str]]:
    """What any of each paper's works cites. A work goes by its id in `papers`, if it has one."""
    lists: dict[str, set[str]] = {}
    for one in links:
        lists.setdefault(one.paper_id, set()).update(papers.get(work, work) for work in one.cites)
    return lists


def papers_of(connection: Connection, works: Collection[str]) -> dict[str, str]:
    """The stored paper of each of these works that has one."""
    table = catalogued_works
    query = select(table.c.work_id, table.c.paper_id)
    return {
        row.work_id: row.paper_id
        for chunk in chunks(sorted(works))
        for row in connection.execute(query.where(table.c.work_id.in_(chunk)))
    }


def add_authored(connection: Connection, author_id: str, works: Iterable[str]) -> None:
    known = connection.scalars(select(authored_works.c.work_id).filter_by(author_id=author_id))
    if new := set(works).difference(known):
        rows = [{"author_id": author_id, "work_id": work} for work in new]
        connection.execute(insert(authored_works), rows)


def authored_by(connection: Connection, author_ids: Collection[str]) -> dict[str, str]:
    """The paper of each of these authors' works."""
    own = select(authored_works.c.work_id).where(authored_works.c.author_id.in_(author_ids))
    query = select(catalogued_works.c.work_id, catalogued_works.c.paper_id)
    rows = connection.execute(query.where(catalogued_works.c.work_id.in_(own)))
    return {row.work_id: row.paper_id for row in rows}


def add_citing(
    connection: Connection, reader: int, cited: Mapping[str, Sequence[str]], day: dt.date
) -> None:
    """Those that were found before stay as they are, so none is told twice."""
    known = set(connection.scalars(select(citing_papers.c.paper_id).filter_by(reader_id=reader)))
    rows = [
        {"reader_id": reader, "paper_id": id, "cited": list(own), "found": day}
        for id, own in cited.items()
        if id not in known
    ]
    if rows:
        connection.execute(insert(citing_papers), rows)


def citing_for(connection: Connection, reader: int, day: dt.date, most: int) -> list[CitingPaper]:
    """Those that the digest of that day has told of, and then the newest that none has."""
    table = citing_papers
    query = (
        select(table.c.paper_id, table.c.cited)
        .where(table.c.reader_id == reader, table.c.told.is_(None) | (table.c.told == day))
        .order_by(table.c.told.is_(None), table.c.found.desc(), table.c.paper_id)
    )
    return [CitingPaper(*row) for row in connection.execute(query.limit(most))]


def set_told(connection: Connection, reader: int, ids: Collection[str], day: dt.date) -> None:
    """These, and no others, are what the digest of that day tells of."""
    own = update(citing_papers).filter_by(reader_id=reader)
    connection.execute(own.filter_by(told=day).values(told=None))
    connection.execute(own.where(citing_papers.c.paper_id.in_(ids)).values(told=day))
