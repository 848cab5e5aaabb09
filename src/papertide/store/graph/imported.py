"""Rows from ResearchArcade's tables that a user has edited since."""

from collections.abc import Collection

from sqlalchemy import Connection, select, update

from papertide.core.records.kinds import Kind
from papertide.store.graph.schema import IMPORTED, TABLES

EDITED = "edited"
"""Among the tables of a row's remembered cells, it marks a text that is not to be read again."""
_SOURCES = {"text": "latex", "caption": "caption_latex"}


def note_edit(connection: Connection, kind: Kind, id: str, fields: Collection[str]) -> None:
    """If the row was imported, a new text outdates the LaTeX that the old one was read from."""
    sources = {_SOURCES.get(name) for name in fields}.intersection(kind.fields).difference(fields)
    rows = TABLES[kind]
    if sources and (cells := connection.scalar(select(rows.c[IMPORTED]).filter_by(id=id))):
        values = dict.fromkeys(sources, "") | {IMPORTED: cells | {EDITED: {}}}
        connection.execute(update(rows).filter_by(id=id).values(values))
