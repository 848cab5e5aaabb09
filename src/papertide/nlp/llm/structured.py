"""Asking for JSON, and reading what models send for it."""

import json
import re
from contextlib import suppress
from functools import cache
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import from_json

from papertide.nlp.llm.model import Shape

_THOUGHTS = re.compile(r"\A.*</(?:think|thinking|thought)>|<(?:think|thinking|thought)>.*", re.S)
# \beta, \frac, \rho, \theta and \nu begin like JSON's escapes, and are meant as LaTeX.
_ESCAPE = re.compile(
    r"""(\\(?:["\\/]|u[0-9a-fA-F]{4}|[bfrt](?![a-z])|n(?!(?:u|abla|eq?|ot|otin|i)(?![a-zA-Z]))))|\\"""
)
_MOST_OPENINGS_TRIED = 5


class _Brief(GenerateJsonSchema):
    """Every field is asked for, though a reply that leaves out one with a default is accepted."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        return True

    def default_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])


@cache
def schema_of(shape: type[BaseModel]) -> dict[str, Any]:
    return shape.model_json_schema(schema_generator=_Brief)


def without_thoughts(text: str) -> str:
    return _THOUGHTS.sub("", text).strip()


def whole(text: str, shape: type[Shape]) -> Shape | None:
    """The object in a reply, which may stand in a code fence or between remarks."""
    text, decoder, end = _mended(text), json.JSONDecoder(strict=False), 0
    for _ in range(_MOST_OPENINGS_TRIED):
        if (start := text.find("{", end)) < 0:
            break
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            if text[start + 1 :].lstrip().startswith('"'):  # What follows is a part of it.
                break
            end = start + 1
        else:
            if (found := _valid(value, shape)) is not None:
                return found
    return None


def complete_part(text: str, shape: type[Shape]) -> Shape | None:
    """What was finished of a reply that is cut off. No half of a text or number is kept."""
    text = _mended(text[max(text.find("{"), 0) :]).rstrip("0123456789.-+eE")
    for beginning in (text, text[: text.rfind("}") + 1]):
        with suppress(ValueError):
            value = from_json(beginning, allow_partial=True)
            if value and (found := _valid(value, shape)) is not None:
                return found
    return None


def _mended(text: str) -> str:
    return _ESCAPE.sub(lambda match: match[1] or "\\\\", text)


def _valid(value: object, shape: type[Shape]) -> Shape | None:
    # Where every field has a default, any object would pass: even the schema, echoed.
    if not isinstance(value, dict) or (value and not value.keys() & schema_of(shape)["properties"]):
        return None
    try:
        return shape.model_validate(value)
    except ValidationError:
        return None
