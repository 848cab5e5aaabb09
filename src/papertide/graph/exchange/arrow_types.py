"""Columns in Arrow's types, so that Parquet has times, lists and structs where CSV has text."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from types import ModuleType, NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from papertide.graph.exchange import cells
from papertide.graph.exchange.layout import Cell, Column

_PLAIN = {int: "int64", float: "float64", bool: "bool", dt.date: "date32"}


def arrow_type(arrow: ModuleType, annotation: Any) -> Any:
    """A mapping is JSON text: its keys differ from row to row, and a struct's cannot."""
    if isinstance(annotation, UnionType):
        [annotation] = set(get_args(annotation)) - {NoneType}
    if annotation is dt.datetime:
        return arrow.timestamp("us", "UTC")
    if get_origin(annotation) is tuple:
        return arrow.list_(arrow_type(arrow, get_args(annotation)[0]))
    if is_dataclass(annotation):
        hints = get_type_hints(annotation)
        return arrow.struct({name: arrow_type(arrow, hint) for name, hint in hints.items()})
    return arrow.type_for_alias(_PLAIN.get(annotation, "string"))


def arrow_values(column: Column, given: Sequence[Cell]) -> Sequence[Any]:
    return [_plain(column.value(cell)) for cell in given] if column.spells else given


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_plain, value))
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    return cells.json_text(value) if isinstance(value, dict) else value
