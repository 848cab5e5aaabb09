"""The tables of the graph's kinds, and two for its bookkeeping."""

from typing import Any

from sqlalchemy import Column, ForeignKey, PrimaryKeyConstraint, Table

from papertide.core.records.graph import PAPERS
from papertide.core.records.kinds import KINDS, Field, Kind
from papertide.store.graph.columns import StorableText, Structure, UtcTime, column_type
from papertide.store.schema import metadata, papers

IMPORTED = "imported"
"""Set on a row that came from ResearchArcade's tables: for each of them that held it, the cells
that the row's fields cannot give back."""


def _column(kind: Kind, field: Field) -> Column[Any]:
    constraints = []
    if to := field.to:
        action = "CASCADE" if to.owner else "SET NULL"
        constraints.append(ForeignKey(f"{to.table}.id", ondelete=action))
    return Column(
        field.name,
        column_type(field),
        *constraints,
        nullable=field.default is None and field.name not in kind.key,
        index=field.is_indexed and field.name != kind.key[0],
    )


def _table(kind: Kind) -> Table:
    columns = [_column(kind, field) for field in kind.fields.values()]
    key = PrimaryKeyConstraint(*kind.key)
    return Table(kind.name, metadata, *columns, Column(IMPORTED, Structure()), key)


TABLES = {kind: papers if kind is PAPERS else _table(kind) for kind in KINDS.values()}

paper_titles = Table(
    "paper_titles",
    metadata,
    Column("paper_id", ForeignKey("papers.id", ondelete="CASCADE"), primary_key=True),
    Column("key", StorableText, nullable=False, index=True),
)

# What was fetched or read, how that ended, and where a long listing stands.
jobs = Table(
    "jobs",
    metadata,
    Column("source", StorableText, primary_key=True),
    Column("state", StorableText, nullable=False, index=True),
    Column("detail", StorableText, nullable=False),
    Column("version_id", ForeignKey("versions.id", ondelete="CASCADE"), index=True),
    Column("time", UtcTime, nullable=False),
)
