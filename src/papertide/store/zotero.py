"""Each reader's link to Zotero, their items as last read, and the writes that were begun."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, or_, select

from papertide.core.records.zotero import ZoteroItem, ZoteroLink
from papertide.store.database import chunks, replace_row
from papertide.store.schema import zotero_items, zotero_links, zotero_writes

_ITEMS = select(*(zotero_items.c[name] for name in ZoteroItem._fields))


class SavedLink(NamedTuple):
    link: ZoteroLink
    key: str

    def __repr__(self) -> str:
        return repr(self.link)


class BegunWrite(NamedTuple):
    """Putting a paper into the collection. It is noted before the request is sent."""

    key: str
    version: int
    """That of the item then. Once the item has another, the write is never tried again."""


def get_link(connection: Connection, reader: int) -> SavedLink | None:
    row = connection.execute(select(zotero_links).filter_by(reader_id=reader)).first()
    return SavedLink(ZoteroLink.model_validate(row.body), row.secret_key) if row else None


def put_link(connection: Connection, reader: int, link: ZoteroLink, key: str) -> None:
    body = link.model_dump(mode="json")
    replace_row(connection, zotero_links, reader_id=reader, body=body, secret_key=key)


def drop_link(connection: Connection, reader: int) -> None:
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("PRAGMA secure_delete = ON").close()
    for table in (zotero_writes, zotero_links):
        connection.execute(delete(table).filter_by(reader_id=reader))


def items(
    connection: Connection, reader: int, keys: Sequence[str] | None = None
) -> dict[str, ZoteroItem]:
    """Those with these keys, or all."""
    own = _ITEMS.filter_by(reader_id=reader).order_by(zotero_items.c.key)
    parts = (own.where(zotero_items.c.key.in_(chunk)) for chunk in chunks(keys or ()))
    queries = [own] if keys is None else parts
    return {row.key: ZoteroItem(*row) for query in queries for row in connection.execute(query)}


def pdfs_of(connection: Connection, reader: int, paper: str, title: str) -> list[str]:
    """The keys of the PDFs that are attached to this paper, oldest first."""
    column = zotero_items.c
    kept = select(column.key).filter_by(reader_id=reader, is_trashed=False)
    is_it = or_(column.paper_id == paper, (column.title == title) & (column.title != ""))
    parents = connection.scalars(kept.where(is_it)).all()
    query = kept.where(column.pdf_of.in_(parents)).order_by(column.added, column.key)
    return list(connection.scalars(query))


def put_items(connection: Connection, reader: int, found: Sequence[ZoteroItem]) -> None:
    rows = {item.key: item._asdict() for item in found}
    own = delete(zotero_items).filter_by(reader_id=reader)
    for keys in chunks(list(rows)):
        connection.execute(own.where(zotero_items.c.key.in_(keys)))
    if rows:
        connection.execute(insert(zotero_items).values(reader_id=reader), list(rows.values()))


def drop_items(connection: Connection, reader: int) -> None:
    connection.execute(delete(zotero_items).filter_by(reader_id=reader))


def writes(connection: Connection, reader: int) -> dict[str, BegunWrite]:
    """By the papers' ids."""
    rows = connection.execute(select(zotero_writes).filter_by(reader_id=reader))
    return {row.paper_id: BegunWrite(row.key, row.version) for row in rows}


def put_writes(connection: Connection, reader: int, begun: Mapping[str, BegunWrite | None]) -> None:
    """None is for a write that certainly was not made."""
    for paper, write in begun.items():
        connection.execute(delete(zotero_writes).filter_by(reader_id=reader, paper_id=paper))
        if write:
            row = {"reader_id": reader, "paper_id": paper, **write._asdict()}
            connection.execute(insert(zotero_writes).values(row))
