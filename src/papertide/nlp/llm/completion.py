"""A chat completion, as the different servers spell it."""

import json
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, Field

from papertide.core.errors import ModelError
from papertide.nlp.llm.structured import without_thoughts

_Count = Annotated[int, Field(ge=0, le=10**8)] | None


class _Part(BaseModel):
    type: str = "text"
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    reasoning: object = None
    reasoning_content: object = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: _Count = None
    completion_tokens: _Count = None
    total_tokens: _Count = None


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
    text, prompt = without_thoughts(content), usage.prompt_tokens or 0
    return Completion(
        text,
        cut_off=choice.finish_reason == "length",
        thought=bool(choice.message.reasoning or choice.message.reasoning_content)
        or text != content,
        prompt_tokens=prompt,
        # Some services count thoughts in the total alone.
        completion_tokens=max(usage.completion_tokens or 0, (usage.total_tokens or 0) - prompt),
    )
