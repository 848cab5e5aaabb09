"""A user's JSON file: one document, or one value on each line."""

import io
import json
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from papertide.core.archives import Member
from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE
from papertide.core.markup import DECODER, parse_json

DOCUMENT_LIMIT = 20 * MEGABYTE
"""A larger file must be JSON lines in UTF-8, and is streamed."""

_EXCERPT = 20
_GAP = re.compile(r"[\s,]*")


def whole_or_lines(member: Member, limit: int) -> bytes | Iterator[bytes]:
    """Up to the limit, all the bytes, so that their encoding can be told. Past it, the lines."""
    opening = member.opening(limit)
    if len(opening) <= limit:
        return opening
    if not opening.lstrip().partition(b"\n")[0].rstrip().endswith(b"}"):
        raise InputError(f"beyond {limit // MEGABYTE} MB, only JSON lines in UTF-8 are read")
    return chain(io.BytesIO(opening), member.lines())


def parse_document(text: str) -> Any:
    """None for JSON lines, which are best parsed one by one: a bad line then costs only itself.

    Indented objects that follow each other, as `jq` writes them, become a list.
    """
    if not (first_line := text.lstrip().partition("\n")[0].strip()):
        raise InputError("it is empty")
    try:
        return parse_quoting(text)
    except InputError:
        if first_line == "{" and (values := _one_after_another(text)):
            return values
        if first_line == "{" or (first_line[0] == "[" and first_line[-1] != "]"):
            raise
        return None


def parse_quoting(text: str | bytes) -> Any:
    """A fault is shown with the text around it. Not for a service's reply, which may be secret."""
    try:
        return parse_json(text)
    except InputError as error:
        if isinstance(error.__cause__, json.JSONDecodeError):
            raise InputError(f"it is not valid JSON {place_of(error.__cause__)}") from error
        raise


def place_of(error: json.JSONDecodeError) -> str:
    line = f"in line {error.lineno}, " if "\n" in error.doc.rstrip() else ""
    near = " ".join(error.doc[max(error.pos - _EXCERPT, 0) : error.pos + _EXCERPT].split())
    return f"{line}near {near!r} ({error.msg.removesuffix(' at')})"


def _one_after_another(text: str) -> list[Any] | None:
    values, end = [], 0
    try:
        while (gap := _GAP.match(text, end)) and gap.end() < len(text):
            value, end = DECODER.raw_decode(text, gap.end())
            values.append(value)
    except (ValueError, RecursionError):
        return None
    return values
