"""Column types that behave alike in SQLite and PostgreSQL."""

import dataclasses
import datetime as dt
import json
from typing import Any

from sqlalchemy import BigInteger, Boolean, DateTime, Dialect, Float, Text, TypeDecorator
from sqlalchemy.types import TypeEngine

from papertide.core.records.kinds import Field


class StorableText(TypeDecorator[str]):
    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return None if value is None else _storable(value)


class UtcTime(TypeDecorator[dt.datetime]):
    """In UTC, which is also what a time without a zone is taken to be."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: dt.datetime | None, dialect: Dialect) -> Any:
        return value.astimezone(dt.UTC).replace(tzinfo=None) if value and value.tzinfo else value

    def process_result_value(self, value: Any, dialect: Dialect) -> dt.datetime | None:
        return value.replace(tzinfo=dt.UTC) if value else None


class Structure(TypeDecorator[Any]):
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
    str: StorableText,
    int: BigInteger,
    float: Float,
    bool: Boolean,
    dt.datetime: UtcTime,
}


def column_type(field: Field) -> TypeEngine[Any]:
    return _SCALARS[field.type]() if field.type in _SCALARS else Structure(field)
