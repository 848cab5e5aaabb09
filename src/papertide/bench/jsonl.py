"""JSON Lines files, with faults named by line."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePath
from typing import Annotated, Any, TypeVar

from pydantic import (
    AliasChoices,
    AliasGenerator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
)

from papertide.core.errors import InputError
from papertide.core.files import input_files, replacing
from papertide.core.formats import JsonNumber
from papertide.core.records.base import first_fault
from papertide.core.rows import parse_user_json, read_rows
from papertide.sources.metadata import with_lost_zeros


def _in_any_case(name: str) -> AliasChoices:
    return AliasChoices(*dict.fromkeys((name, name.title(), name.capitalize(), name.upper())))


def _as_meant(id: object) -> object:
    if isinstance(id, float | JsonNumber):
        return with_lost_zeros(str(id).removesuffix(".0"))
    return id


Id = Annotated[str, BeforeValidator(_as_meant)]
"""Also one that pandas took for a float: 12.0 is 12, and 2603.0001 is 2603.00010."""


class Row(BaseModel):
    """A line of somebody else's file: other fields are ignored, and ids may be numbers."""

    model_config = ConfigDict(
        frozen=True,
        coerce_numbers_to_str=True,
        str_strip_whitespace=True,
        alias_generator=AliasGenerator(validation_alias=_in_any_case),
    )


R = TypeVar("R", bound=BaseModel)


def read_records(path: Path, kind: type[R]) -> Iterator[R]:
    """From JSON lines or a JSON list. A bad row is an error: a score would be wrong without it."""
    for file in input_files(path, _is_visible):
        if file.is_empty:
            continue
        place = file.name
        try:
            for row_place, text in read_rows(file):
                place = f"{file.name}, {row_place}"
                yield _validated(kind, text)
                place = file.name
        except InputError as error:
            raise InputError(f"{place}: {str(error).rstrip('.')}.") from error


def _is_visible(path: PurePath) -> bool:
    return bool(path.suffix) and not path.name.startswith(".")


def _validated(kind: type[R], text: str) -> R:
    try:
        return kind.model_validate_json(text)
    except ValidationError as error:
        parse_user_json(text)  # It shows broken JSON better.
        raise InputError(first_fault(error)) from error


def write_rows(path: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    with replacing(path) as file:
        file.writelines(json.dumps(row, default=str) + "\n" for row in rows)
