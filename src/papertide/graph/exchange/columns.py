"""The sorts of column that recur in ResearchArcade's tables."""

from collections.abc import Callable
from functools import partial
from typing import Any

from papertide.core.records.kinds import kind_of
from papertide.graph.exchange import cells
from papertide.graph.exchange.layout import Cell, Column, structured


def text(name: str, field: str = "") -> Column:
    return Column(name, (field or name,))


def key(name: str, field: str, read: Callable[[str], str] = cells.identifier) -> Column:
    return Column(name, (field,), read, required=True)


def number(name: str, field: str, *, required: bool = True) -> Column:
    """An id, or a foreign key, which ResearchArcade counts in integers."""
    return Column(name, (field,), cells.identifier, cells.as_number, required=required)


def position(name: str, field: str, first: int, *, required: bool = False) -> Column:
    def write(value: int | None) -> int | None:
        return None if value is None else value + first

    return Column(name, (field,), lambda cell: cell - first, write, int, required)


def time(name: str = "time") -> Column:
    return Column(name, ("time",), cells.moment, cells.time_text)


def structure(name: str, record: type, field: str) -> Column:
    return Column(
        name, (field,), partial(structured, kind_of(record).field(field)), cells.json_text
    )


def derived(
    name: str, *paths: str, write: Callable[..., Cell] | None = None, **options: Any
) -> Column:
    return Column(name, paths, None, write, **options)


def row_number(*paths: str) -> Column:
    """The leading `id` of a row whose key is something else."""
    return derived("id", *paths, write=lambda *key: cells.as_number(" ".join(("row", *key))))
