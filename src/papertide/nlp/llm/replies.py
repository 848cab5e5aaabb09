"""Reading a model's reply: the completion as servers spell it, and the JSON inside it."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import from_json

from papertide.core.errors import ModelError
from papertide.nlp.llm import Shape

_THOUGHTS = re.compile(r"\A.*</(?:think|thinking|thought)>|<(?:think|thinking|thought)>.*", re.S)
# \beta, \frac, \rho, \theta and \nu begin like JSON's escapes, and are meant as LaTeX.
_ESCAPE = re.compile(
    r"""(\\(?:["\\/]|u[0-9a-fA-F]{4}|[bfrt](?![a-z])|n(?!(?:u|abla|eq?|ot|otin|i)(?![a-zA-Z]))))|\\"""
)
_MOST_OPENINGS_TRIED = 5


_Count = Annotated[int, Field(ge=0, le=10**8)] | None


class _Part(BaseModel):
    type: str = "text"
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    reasoning: object = None
    reasoning_content: object = None


class _Choice(BaseModel):
    message: _Message = _Message()
    """Gemini leaves it out when thoughts took every token."""
    finish_reason: str | None = None


class _Details(BaseModel):
    reasoning_tokens: _Count = None


class _Usage(BaseModel):
    prompt_tokens: _Count = None
    completion_tokens: _Count = None
    total_tokens: _Count = None
    completion_tokens_details: _Details | None = None

    @property
    def has_thoughts(self) -> bool:
        """Thoughts that are never sent show only here; Gemini's only in the total."""
        details, shown = self.completion_tokens_details, self.completion_tokens or 0
        is_more = (self.total_tokens or 0) > (self.prompt_tokens or 0) + shown
        return is_more or bool(details and details.reasoning_tokens)


class _Reply(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


@dataclass(frozen=True, slots=True)
class Completion:
    text: str
    cut_off: bool
    thought: bool
    prompt_tokens: int
    """Zero where the server does not count."""
    completion_tokens: int


def read_completion(body: bytes) -> Completion:
    try:
        reply = _Reply.model_validate(json.loads(body))
    except (ValueError, RecursionError):
        raise ModelError("The model's endpoint sent something other than a completion.") from None
    choice, usage = reply.choices[0], reply.usage or _Usage()
    content = choice.message.content or ""
    if not isinstance(content, str):
        content = "".join(part.text for part in content if part.type == "text")
    content = content.encode(errors="replace").decode().strip()
    text, prompt = _without_thoughts(content), usage.prompt_tokens or 0
    return Completion(
        text,
        cut_off=choice.finish_reason == "length",
        thought=bool(choice.message.reasoning or choice.message.reasoning_content)
        or text != content
        or usage.has_thoughts,
        prompt_tokens=prompt,
        # Some services count thoughts in the total alone.
        completion_tokens=max(usage.completion_tokens or 0, (usage.total_tokens or 0) - prompt),
    )


@cache
def schema_of(shape: type[BaseModel]) -> dict[str, Any]:
    return shape.model_json_schema(schema_generator=_BriefSchema)


def parse_whole(text: str, shape: type[Shape]) -> Shape | None:
    """The object in a reply, which may stand in a code fence or between remarks."""
    text, decoder, end = _with_latex_escaped(text), json.JSONDecoder(strict=False), 0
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


def parse_cut_off(text: str, shape: type[Shape]) -> Shape | None:
    """What was finished of a reply that is cut off. No half of a text or number is kept."""
    text = _with_latex_escaped(text[max(text.find("{"), 0) :]).rstrip("0123456789.-+eE")
    for beginning in (text, text[: text.rfind("}") + 1]):
        with suppress(ValueError):
            value = from_json(beginning, allow_partial=True)
            if value and (found := _valid(value, shape)) is not None:
                return found
    return None


class _BriefSchema(GenerateJsonSchema):
    """Every field is asked for, though a reply that leaves out one with a default is accepted."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        return True

    def default_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])


def _without_thoughts(text: str) -> str:
    return _THOUGHTS.sub("", text).strip()


def _with_latex_escaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: match[1] or "\\\\", text)


def _valid(value: object, shape: type[Shape]) -> Shape | None:
    # Where every field has a default, any object would pass: even the schema, echoed.
    if not isinstance(value, dict) or (value and not value.keys() & schema_of(shape)["properties"]):
        return None
    try:
        return shape.model_validate(value)
    except ValidationError:
        return None
