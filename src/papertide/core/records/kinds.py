"""How a record class becomes a table of the graph, and what can be read off its declaration.

A row's time follows from the declaration too. It is the row's own `time`, if it has one; else it
is that of the rows that own it; and a row with neither (an author, a category) is known from when
the first edge leads to it.
"""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NamedTuple,
    TypeVar,
    Union,
    dataclass_transform,
    get_args,
    get_origin,
    get_type_hints,
)

from pydantic import ConfigDict, TypeAdapter, ValidationError

from papertide.core.errors import InputError

R = TypeVar("R")

LONGEST_KEY = 500
"""PostgreSQL cannot index much more."""
_LARGEST_NUMBER = 2**63 - 1


@dataclass(frozen=True, slots=True)
class To:
    """A foreign key. A row is deleted with its owner; any other link is only cleared."""

    table: str
    owner: bool = False


@dataclass(frozen=True, slots=True)
class Since:
    """A value that is younger than its row: it is known from the time of the named field."""

    field: str


class Indexed:
    """Rows are looked up by this value."""


@dataclass(frozen=True)
class Field:
    """One column of a table of the graph."""

    name: str
    annotation: Any
    default: Any
    to: To | None
    since: str | None
    is_indexed: bool

    @cached_property
    def type(self) -> type:
        """`str`, `int`, `tuple` and so on, whether or not the value may be None."""
        plain = self.annotation
        if get_origin(plain) in (Union, UnionType):
            plain = next(option for option in get_args(plain) if option is not NoneType)
        origin = get_origin(plain)
        found: type = str if origin is Literal else origin or plain
        return found

    @cached_property
    def adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.annotation, config=ConfigDict(allow_inf_nan=False))

    def checked(self, value: object) -> Any:
        """The value in this field's type, from that type or from text that spells it."""
        try:
            value = self.adapter.validate_python(value)
        except ValidationError as error:
            problem = error.errors()[0]["msg"]
            raise InputError(f"{self.name} cannot be {value!r:.60}. {problem}.") from error
        if isinstance(value, int) and abs(value) > _LARGEST_NUMBER:
            raise InputError(f"{self.name} is too large a number.")
        return value


@dataclass(frozen=True, eq=False)
class Kind:
    """One table of the graph, with the record class of its rows."""

    name: str
    record: type[Any]
    key: tuple[str, ...] = ("id",)
    ends: tuple[str, str] | None = None
    """Two foreign keys that each row joins."""
    dated_by: str = "time"

    @cached_property
    def fields(self) -> Mapping[str, Field]:
        hints = get_type_hints(self.record, include_extras=True)
        return {f.name: _field(f, hints[f.name]) for f in dataclasses.fields(self.record)}

    @cached_property
    def foreign_keys(self) -> Mapping[str, To]:
        return {name: field.to for name, field in self.fields.items() if field.to}

    @cached_property
    def owners(self) -> tuple[str, ...]:
        return tuple(name for name, to in self.foreign_keys.items() if to.owner)

    @cached_property
    def indexed(self) -> tuple[str, ...]:
        return (*self.key, *(name for name, field in self.fields.items() if field.is_indexed))

    @property
    def time(self) -> str | None:
        return self.dated_by if self.dated_by in self.fields else None

    @property
    def is_node(self) -> bool:
        return len(self.key) == 1

    @property
    def has_placeholders(self) -> bool:
        return "placeholder" in self.fields

    def field(self, name: str) -> Field:
        if name not in self.fields:
            raise InputError(f"{self.name} have no {name!r}, only {', '.join(self.fields)}.")
        return self.fields[name]

    def values(self, row: object) -> dict[str, Any]:
        return {name: getattr(row, name) for name in self.fields}

    def key_of(self, values: Mapping[str, Any]) -> tuple[str, ...]:
        key = tuple(values.get(name) or "" for name in self.key)
        for name, value in zip(self.key, key, strict=True):
            if not 0 < len(value) <= LONGEST_KEY:
                raise InputError(f"{name} must have from 1 to {LONGEST_KEY} characters.")
        return key


KINDS: dict[str, Kind] = {}
"""The graph's tables by name, each after those that it points to."""
_BY_RECORD: dict[type, Kind] = {}


def declare(kind: Kind) -> Kind:
    KINDS[kind.name] = _BY_RECORD[kind.record] = kind
    return kind


@dataclass_transform(frozen_default=True)
def table(
    name: str, key: tuple[str, ...] = ("id",), ends: tuple[str, str] | None = None
) -> Callable[[type[R]], type[R]]:
    """Make the class a frozen dataclass whose instances are the rows of a table."""

    def decorate(plain: type[R]) -> type[R]:
        record = dataclass(frozen=True, slots=True)(plain)
        declare(Kind(name, record, key, ends or ((key[0], key[1]) if len(key) == 2 else None)))
        return record

    return decorate


def kind_of(record: type | str) -> Kind:
    """The table of a record class, or the table of that name."""
    kind = KINDS.get(record.strip().lower()) if isinstance(record, str) else _BY_RECORD.get(record)
    if kind is None:
        raise InputError(f"The graph has no table {record!r:.80}, only {', '.join(KINDS)}.")
    return kind


def _field(declared: dataclasses.Field[Any], hint: Any) -> Field:
    annotation, *marks = get_args(hint) if get_origin(hint) is Annotated else (hint,)
    to = next((mark for mark in marks if isinstance(mark, To)), None)
    since = next((mark.field for mark in marks if isinstance(mark, Since)), None)
    default = None if declared.default is dataclasses.MISSING else declared.default
    return Field(declared.name, annotation, default, to, since, bool(to) or Indexed in marks)


class NodeId(NamedTuple):
    table: str
    id: str

    def __str__(self) -> str:
        return f"{self.table}:{self.id}"
