"""A short log of the transactions that changed stored texts, and of the papers that they touched.

Each has a random token, since a count could come round again in a store that was restored.
"""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, CursorResult, UpdateBase, delete, event, insert, inspect, select

from papertide.store.schema import editions

_TEXTS = frozenset(
    {"papers", "submissions", "submission_authors", "versions", "sections", "paragraphs"}
)
_KEPT = 200
_MOST_IDS = 10_000
_OPTION = "papertide_touched"


@dataclass
class _Touched:
    ids: set[str] = field(default_factory=set)
    is_announced: bool = False
    """Whether the statements that run now are within `touching`."""
    has_unknown: bool = False


def current(connection: Connection) -> str:
    """The token of the newest entry."""
    newest = select(editions.c.token).order_by(editions.c.number.desc()).limit(1)
    return str(connection.scalar(newest))


def touched_since(connection: Connection, token: str) -> set[str] | None:
    """The papers and submissions that have changed since the token's entry. None if unknown."""
    number = connection.scalar(select(editions.c.number).where(editions.c.token == token))
    if number is None:
        return None
    later = connection.scalars(select(editions.c.touched).where(editions.c.number > number)).all()
    return None if None in later else set().union(*later)


@contextmanager
def touching(connection: Connection, ids: Iterable[str]) -> Iterator[None]:
    """Declare that the writes inside change only these papers or submissions.

    Writes outside it are noticed too, but make the next search check every paper.
    """
    touched = connection.get_execution_options().get(_OPTION) or _Touched()
    touched.ids.update(ids)
    before, touched.is_announced = touched.is_announced, True
    try:
        yield
    finally:
        touched.is_announced = before


@contextmanager
def renewing(connection: Connection) -> Iterator[None]:
    """Log what the transaction inside changes. A store of an older format has no log."""
    touched = _Touched()
    connection.execution_options(**{_OPTION: touched})

    @event.listens_for(connection, "after_execute", named=True)
    def note(clauseelement: object, result: CursorResult[Any], **_rest: object) -> None:
        if not touched.is_announced and _changed_texts(clauseelement, result):
            touched.has_unknown = True

    yield
    if (touched.ids or touched.has_unknown) and inspect(connection).has_table(editions.name):
        is_listed = not touched.has_unknown and len(touched.ids) <= _MOST_IDS
        _log(connection, sorted(touched.ids) if is_listed else None)


def _changed_texts(statement: object, result: CursorResult[Any]) -> bool:
    if not isinstance(statement, UpdateBase) or getattr(statement.table, "name", "") not in _TEXTS:
        return False
    return statement.is_insert or result.rowcount != 0


def _log(connection: Connection, ids: list[str] | None) -> None:
    added = insert(editions).values(token=secrets.token_hex(8), touched=ids)
    number = connection.execute(added.returning(editions.c.number)).scalar_one()
    connection.execute(delete(editions).where(editions.c.number <= number - _KEPT))
