"""What is private to a reader, and the one place where it is hidden from the others.

A connection is screened by giving each of its queries a `WITH` clause that redefines the tables
without the hidden rows. No query has to know of this, so none can forget it:

    WITH papers AS NOT MATERIALIZED (SELECT * FROM main.papers WHERE NOT (id IN (...)))
    SELECT title FROM papers

Only queries are screened. An INSERT, UPDATE or DELETE acts on all rows, also in its subqueries,
so a key that a query did not find may still be taken.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from sqlalchemy import Connection, Table, event, insert, select

from papertide.store.schema import metadata, paper_aliases, private_papers, private_texts

PRIVATE_WORK = "private/"
"""Begins the id of a work that only private texts cite."""

_QUERY = re.compile(r"(?i)\s*(?:(?P<with>WITH(?:\s+RECURSIVE)?)\s|(?=\(*SELECT\b))")
_WORD = re.compile(r"\w+")
_NOTHING = "SELECT '' WHERE 1 = 0"


@dataclass(frozen=True, slots=True)
class Screen:
    """Two queries, for the ids of the papers and of the versions that are not to be seen."""

    papers: str
    versions: str

    def put_on(self, connection: Connection) -> None:
        """For one transaction. Where nothing is hidden, its queries run as they were written."""
        if connection.exec_driver_sql(f"{self.papers} UNION ALL {self.versions} LIMIT 1").first():
            event.listen(connection, "before_cursor_execute", partial(_screened, self), retval=True)


def screen_for(reader: str) -> Screen:
    """It hides what is private to other readers only."""
    # Quoted here, since the screen is added to statements whose parameters are already in order.
    name = "'" + reader.replace("'", "''") + "'"
    own = f"SELECT paper_id FROM private_papers WHERE reader = {name}"
    return Screen(
        f"SELECT paper_id FROM private_papers WHERE paper_id NOT IN ({own})",
        f"SELECT version_id FROM private_texts WHERE reader <> {name}",
    )


FOR_INDEX = Screen(
    _NOTHING,
    "SELECT version_id FROM private_texts JOIN readers ON name <> reader",
)
"""All readers share the search index, which holds one text of a paper. A private paper can be in
it, since a search leaves out whole papers. A private text of a shared paper cannot."""


def give_papers(connection: Connection, ids: Collection[str], reader: str) -> None:
    """From now on, only those readers see these papers who were given them."""
    had = papers_of(connection, reader)
    if rows := [{"paper_id": id, "reader": reader} for id in ids if id not in had]:
        connection.execute(insert(private_papers), rows)


def give_text(connection: Connection, version_id: str, reader: str) -> None:
    connection.execute(insert(private_texts).values(version_id=version_id, reader=reader))


def private_ids(connection: Connection) -> set[str]:
    """Of the papers that are private to any reader."""
    return set(connection.scalars(select(private_papers.c.paper_id)))


def text_ids(connection: Connection) -> set[str]:
    """Of the versions of shared papers that are private to any reader."""
    return set(connection.scalars(select(private_texts.c.version_id)))


def papers_of(connection: Connection, reader: str) -> set[str]:
    query = select(private_papers.c.paper_id).where(private_papers.c.reader == reader)
    return set(connection.scalars(query))


def texts_of(connection: Connection, reader: str) -> set[str]:
    """The versions of shared papers that are private to the reader."""
    query = select(private_texts.c.version_id).where(private_texts.c.reader == reader)
    return set(connection.scalars(query))


def readers_of_texts(connection: Connection, owners: Mapping[str, str | None]) -> dict[str, str]:
    """For the private ones among these versions, each given with its paper: their readers."""
    of_papers: dict[str | None, str] = {}
    for paper_id, reader in connection.execute(select(private_papers).order_by("reader")):
        of_papers[paper_id] = f"{of_papers.get(paper_id, '')}{reader}\n"
    of_texts = {id: f"{reader}\n" for id, reader in connection.execute(select(private_texts))}
    found = {id: of_texts.get(id) or of_papers.get(paper_id) for id, paper_id in owners.items()}
    return {id: readers for id, readers in found.items() if readers}


def take_papers(connection: Connection, reader: str) -> set[str]:
    """Returns the papers that no other reader has. They must be deleted, or all would see them."""
    had = papers_of(connection, reader)
    connection.execute(private_papers.delete().filter_by(reader=reader))
    return had - private_ids(connection)


def _screened(
    screen: Screen, connection: Connection, _cursor: object, sql: str, values: Any, *_rest: object
) -> tuple[str, Any]:
    """A word that only looks like a table's name adds a clause that is never used."""
    if not (start := _QUERY.match(sql)):
        return sql, values
    schema = connection.dialect.identifier_preparer.quote(
        connection.dialect.default_schema_name or ""
    )
    named = sorted(metadata.tables.keys() & set(_WORD.findall(sql)))
    views = ", ".join(
        f"{name} AS NOT MATERIALIZED (SELECT * FROM {schema}.{name} WHERE NOT ({hidden}))"
        for name in named
        if (hidden := _hidden(screen, schema, metadata.tables[name]))
    )
    if not views:
        return sql, values
    opening = f"{start['with']} {views}," if start["with"] else f"WITH {views}"
    return f"{opening} {sql[start.end() :]}", values


@cache
def _hidden(screen: Screen, schema: str, table: Table) -> str:
    """The condition of a table's hidden rows. It is empty if the table can have none."""
    if table.name == "works":
        hidden = _hidden(screen, schema, metadata.tables["citations"])
        seen = f"SELECT 1 FROM {schema}.citations WHERE work_id = works.id AND NOT ({hidden})"
        return f"substr(id, 1, {len(PRIVATE_WORK)}) = '{PRIVATE_WORK}' AND NOT EXISTS ({seen})"
    return " OR ".join(
        f"({column} IS NOT NULL AND {column} IN ({ids}))"
        for column, ids in _hidden_values(screen, schema, table)
    )


def _hidden_values(screen: Screen, schema: str, table: Table) -> Iterator[tuple[str, str]]:
    """Columns, each with a query for the values that hide a row.

    A row is hidden with whatever it would be deleted with. An author is hidden if all their
    bylines are, so a byline does not in turn depend on its author.
    """
    if table in (private_papers, private_texts):
        return
    if table.name in ("papers", "versions"):
        yield "id", getattr(screen, table.name)
    if table.name == "authors":
        hidden = _hidden(screen, schema, metadata.tables["version_authors"])
        bylines = f"SELECT author_id FROM {schema}.version_authors"
        seen = f"{bylines} WHERE NOT ({hidden})"
        submitted = f"SELECT author_id FROM {schema}.submission_authors"
        yield "id", f"{bylines} WHERE {hidden} EXCEPT {seen} EXCEPT {submitted}"
    for key in table.foreign_keys:
        owner = key.column.table
        is_owned = key.ondelete == "CASCADE" or table is paper_aliases
        if is_owned and owner.name != "authors" and (hidden := _hidden(screen, schema, owner)):
            yield key.parent.name, f"SELECT id FROM {schema}.{owner.name} WHERE {hidden}"
