"""The graph's tables, derived from its record classes, and those for its bookkeeping."""

import dataclasses
import datetime as dt
import json
from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    PrimaryKeyConstraint,
    Table,
    Text,
    TypeDecorator,
    true,
)
from sqlalchemy.types import TypeEngine

from papertide.core.records.graph import PAPERS
from papertide.core.records.kinds import KINDS, Field, Kind
from papertide.store.schema import metadata, papers

IMPORTED = "imported"
"""Set on a row that came from ResearchArcade's tables: for each of them that held it, the cells
that the row's fields cannot give back."""


class _StorableText(TypeDecorator[str]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return None if value is None else _storable(value)


class _UtcTime(TypeDecorator[dt.datetime]):
    """In UTC, which is also what a time without a zone is taken to be."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: dt.datetime | None, dialect: Dialect) -> Any:
        return value.astimezone(dt.UTC).replace(tzinfo=None) if value and value.tzinfo else value

    def process_result_value(self, value: Any, dialect: Dialect) -> dt.datetime | None:
        return value.replace(tzinfo=dt.UTC) if value else None


class _JsonText(TypeDecorator[Any]):
    """JSON text, read back in the field's own type if there is a field."""

    impl = Text
    cache_ok = True

    def __init__(self, field: Field | None = None) -> None:
        super().__init__()
        self.field = field

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        if value is None:
            return None
        return "[]" if value == () else _storable(_ENCODER.encode(value))

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        if value is None:
            return None
        if value == "[]":
            return ()
        plain = json.loads(value)
        return self.field.adapter.validate_python(plain) if self.field else plain


def _storable(text: str) -> str:
    """PostgreSQL refuses NUL, and neither store takes half a surrogate pair."""
    whole = text if text.isascii() else text.encode(errors="replace").decode()
    return whole.replace("\0", "")


def _fields_of(record: Any) -> dict[str, Any]:
    return {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}


_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_fields_of)
_SCALARS: dict[type, type[TypeEngine[Any]]] = {
    str: _StorableText,
    int: BigInteger,
    float: Float,
    bool: Boolean,
    dt.datetime: _UtcTime,
}


def _column_type(field: Field) -> TypeEngine[Any]:
    """A type that behaves alike in SQLite and PostgreSQL."""
    return _SCALARS[field.type]() if field.type in _SCALARS else _JsonText(field)


def _column(kind: Kind, field: Field) -> Column[Any]:
    constraints = []
    if to := field.to:
        action = "CASCADE" if to.owner else "SET NULL"
        constraints.append(ForeignKey(f"{to.table}.id", ondelete=action))
    return Column(
        field.name,
        _column_type(field),
        *constraints,
        nullable=field.default is None and field.name not in kind.key,
        index=field.is_indexed and field.name != kind.key[0],
    )


def _table(kind: Kind) -> Table:
    columns = [_column(kind, field) for field in kind.fields.values()]
    key = PrimaryKeyConstraint(*kind.key)
    return Table(kind.name, metadata, *columns, Column(IMPORTED, _JsonText()), key)


TABLES = {kind: papers if kind is PAPERS else _table(kind) for kind in KINDS.values()}

paper_titles = Table(
    "paper_titles",
    metadata,
    Column("paper_id", ForeignKey("papers.id", ondelete="CASCADE"), primary_key=True),
    Column("key", _StorableText, nullable=False, index=True),
)

# Citations that are new or changed, until they have been merged into works.
unmerged = Table(
    "unmerged",
    metadata,
    Column("citation_id", ForeignKey("citations.id", ondelete="CASCADE"), primary_key=True),
)

# Each citation's spelling and time. A deleted citation leaves its row until the next merge.
spelt = Table(
    "spelt",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("citation_id", ForeignKey("citations.id", ondelete="SET NULL"), index=True),
    Column("spelling_id", BigInteger, nullable=False),
    Column("time", _UtcTime, nullable=False),
    Index(None, "spelling_id", "time", "citation_id"),
)

# The rows of `graph.works.spelling`, each with the work and the paper that it means.
spellings = Table(
    "spellings",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("year", BigInteger),
    Column("authors", _JsonText(), nullable=False),
    *(
        Column(name, _StorableText, nullable=False)
        for name in ("title", "journal", "place", "readers")
    ),
    *(
        Column(name, _StorableText, nullable=False, index=True)
        for name in ("arxiv_id", "doi", "work_id")
    ),
    *(
        Column(name, BigInteger, index=True)
        for name in ("by_title", "by_place", "by_opening", "by_ending")
    ),
    Column("paper_id", _StorableText, index=True),
)

# The ids of works that were merged into others.
former_works = Table(
    "former_works",
    metadata,
    Column("id", _StorableText, primary_key=True),
    Column("work_id", ForeignKey("works.id", ondelete="CASCADE"), nullable=False, index=True),
)

# Authors by the initial and family name, which is null until they are first compared.
author_keys = Table(
    "author_keys",
    metadata,
    Column("author_id", ForeignKey("authors.id", ondelete="CASCADE"), primary_key=True),
    Column("key", _StorableText, index=True),
    Column("waiting", Boolean, nullable=False, server_default=true()),
    Index(None, "waiting", "key"),
)

# The ids of authors who were merged into others.
former_authors = Table(
    "former_authors",
    metadata,
    Column("id", _StorableText, primary_key=True),
    Column("author_id", ForeignKey("authors.id", ondelete="CASCADE"), nullable=False, index=True),
)


def _sketches(name: str, owner: str) -> Table:
    id: Column[str] = Column("id", ForeignKey(f"{owner}.id", ondelete="CASCADE"), primary_key=True)
    return Table(name, metadata, id, Column("sketch", LargeBinary, nullable=False))


# The keys of `graph.abstracts`, of papers and of the submissions that sought one.
paper_sketches = _sketches("paper_sketches", "papers")
submission_sketches = _sketches("submission_sketches", "submissions")

# Submissions that are new or changed, until their papers have been sought.
unsought = Table(
    "unsought",
    metadata,
    Column("id", ForeignKey("submissions.id", ondelete="CASCADE"), primary_key=True),
)

# What was fetched or read, how that ended, and where a long listing stands.
jobs = Table(
    "jobs",
    metadata,
    Column("source", _StorableText, primary_key=True),
    Column("state", _StorableText, nullable=False, index=True),
    Column("detail", _StorableText, nullable=False),
    Column("version_id", ForeignKey("versions.id", ondelete="CASCADE"), index=True),
    Column("time", _UtcTime, nullable=False),
)

# Versions with rows from ResearchArcade's tables, whose other fields are still to be worked out.
unrestored = Table(
    "unrestored",
    metadata,
    Column("version_id", ForeignKey("versions.id", ondelete="CASCADE"), primary_key=True),
)
