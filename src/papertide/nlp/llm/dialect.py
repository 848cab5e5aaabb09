"""The kind of request that an endpoint accepts, learned from what it rejects."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

_FORMATS = ("json_schema", "json_object", "text")
_TOO_LONG = re.compile(r"context[ _](length|size|window)|too many tokens|too long")


@dataclass(frozen=True, slots=True)
class Dialect:
    format: str = _FORMATS[0]
    no_thinking: Mapping[str, object] = field(default_factory=dict)
    limit_field: str = "max_tokens"
    takes_temperature: bool = True
    takes_system: bool = True
    thinks: bool = False
    """Whether thoughts count against the reply's tokens, so that it needs more."""

    def request(
        self, system: str, content: list[dict[str, Any]], schema: object, limit: int
    ) -> dict[str, object]:
        if not self.takes_system:
            content = [_text(f"{system}\n\n{content[0]['text']}"), *content[1:]]
        # Text alone is sent as a string, which every server understands.
        messages = [{"role": "system", "content": system}] * self.takes_system + [
            {"role": "user", "content": content if content[1:] else content[0]["text"]}
        ]
        body = {"messages": messages, self.limit_field: limit, **self.no_thinking}
        if self.takes_temperature:
            body["temperature"] = 0
        if schema and self.format != "text":
            described = {"json_schema": {"name": "reply", "schema": schema}}
            body["response_format"] = {"type": self.format} | (
                described if self.format == "json_schema" else {}
            )
        return body

    def after(self, explanation: str, *, structured: bool) -> Self | None:
        """What to try after a rejection, or None if nothing would help."""
        if _TOO_LONG.search(explanation):
            return None
        if self.limit_field == "max_tokens" and re.search("max_(completion_)?tokens", explanation):
            return replace(self, limit_field="max_completion_tokens", thinks=True)
        if self.takes_temperature and "temperature" in explanation:
            return replace(self, takes_temperature=False)
        if any(name in explanation for name in self.no_thinking):
            return replace(self, no_thinking={})
        if self.takes_system and re.search(r"\bsystem\b|developer instruction", explanation):
            return replace(self, takes_system=False)
        if structured and self.format != _FORMATS[-1]:
            return replace(self, format=_FORMATS[_FORMATS.index(self.format) + 1])
        return None


def _text(text: str) -> dict[str, Any]:
    return {"type": "text", "text": text}
