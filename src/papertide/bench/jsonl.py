"""JSON Lines files, with faults named by line."""

import codecs
import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from papertide.errors import InputError
from papertide.files import MEGABYTE, decode, replacing
from papertide.records.base import first_fault
from papertide.sources.packed import members


class Row(BaseModel):
    """A line of somebody else's file: other fields are ignored, and ids may be numbers."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)


R = TypeVar("R", bound=BaseModel)

_DECODED_WHOLE = 20 * MEGABYTE


def read_rows(path: Path, kind: type[R]) -> Iterator[R]:
    for number, line in enumerate(_lines(path), 1):
        if line.strip():
            try:
                yield kind.model_validate_json(line)
            except ValidationError as error:
                raise InputError(f"{path}, line {number}: {first_fault(error)}.") from error


def _lines(path: Path) -> Iterator[str | bytes]:
    """A file of ordinary size may be in any encoding; a larger one is streamed, as UTF-8."""
    for member in members(path, lambda _: True):
        opening = member.opening(_DECODED_WHOLE)
        if len(opening) > _DECODED_WHOLE:
            yield from chain(opening.removeprefix(codecs.BOM_UTF8).splitlines(), member.lines())
        else:
            yield from decode(opening, str(path)).split("\n")
        if member.damaged:
            raise InputError(f"{path} is cut short or damaged.")


def write_rows(path: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    with replacing(path) as file:
        file.writelines(json.dumps(row, default=str) + "\n" for row in rows)
