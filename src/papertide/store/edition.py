"""A mark that changes with the stored texts, and not with feedback or digests.

It is random, since a count could come round again in a store that was restored.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, UpdateBase, event, inspect, select, update

from papertide.store.schema import edition

_TEXTS = frozenset({"papers", "submissions", "versions", "sections", "paragraphs"})


def current(connection: Connection) -> str:
    return str(connection.scalar(select(edition.c.token)))


@contextmanager
def renewing(connection: Connection) -> Iterator[None]:
    """Around the work of a transaction. A store of an older format has no mark."""
    written: set[str] = set()

    @event.listens_for(connection, "after_execute")
    def note(_connection: Connection, statement: object, *_rest: object) -> None:
        if isinstance(statement, UpdateBase):
            written.add(getattr(statement.table, "name", ""))

    yield
    if written & _TEXTS and inspect(connection).has_table(edition.name):
        connection.execute(update(edition).values(token=secrets.token_hex(8)))
