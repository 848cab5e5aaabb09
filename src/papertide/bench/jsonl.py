"""JSON Lines files, with faults named by line."""

import codecs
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

from papertide.core.archives import Member, members
from papertide.core.errors import InputError
from papertide.core.files import decode, replacing
from papertide.core.markup import JsonNumber
from papertide.core.records.base import first_fault
from papertide.core.rows import DOCUMENT_LIMIT, parse_document, parse_quoting, whole_or_lines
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


def read_rows(path: Path, kind: type[R]) -> Iterator[R]:
    """From JSON lines or a JSON list. A bad row is an error: a score would be wrong without it."""
    for member in members(path, _is_visible):
        place = member.name
        try:
            for place, entry in _entries(member):  # noqa: B007 (a fault is reported with it)
                yield _row(kind, entry)
        except InputError as error:
            if not member.damaged:
                raise InputError(f"{place}: {str(error).rstrip('.')}.") from error
        if member.damaged:
            raise InputError(f"{path} is cut short or damaged.")


def _is_visible(path: PurePath) -> bool:
    return bool(path.suffix) and not path.name.startswith(".")


def _entries(member: Member) -> Iterator[tuple[str, str | bytes | dict[str, Any]]]:
    """Each with its place. Lines stay unparsed, because pydantic parses them fastest."""
    content = whole_or_lines(member, DOCUMENT_LIMIT)
    if not isinstance(content, bytes):
        yield from _numbered(member, (line.removeprefix(codecs.BOM_UTF8) for line in content))
    elif not (text := decode(content, member.name)).strip():
        return
    elif (document := parse_document(text)) is None:
        yield from _numbered(member, text.replace("\n\ufeff", "\n").split("\n"))
    elif isinstance(document, list):
        yield from ((f"{member.name}, entry {n}", each) for n, each in enumerate(document, 1))
    else:
        yield from _numbered(member, [text])


def _numbered(member: Member, lines: Iterable[str | bytes]) -> Iterator[tuple[str, str | bytes]]:
    return ((f"{member.name}, line {n}", line) for n, line in enumerate(lines, 1) if line.strip())


def _row(kind: type[R], entry: str | bytes | dict[str, Any]) -> R:
    try:
        if isinstance(entry, str | bytes):
            return kind.model_validate_json(entry)
        return kind.model_validate(entry)
    except ValidationError as error:
        if isinstance(entry, str | bytes):
            parse_quoting(entry)  # It shows broken JSON better.
        raise InputError(first_fault(error)) from error


def write_rows(path: Path, rows: Iterable[Mapping[str, Any]]) -> None:
    with replacing(path) as file:
        file.writelines(json.dumps(row, default=str) + "\n" for row in rows)
