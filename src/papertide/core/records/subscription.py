"""The journals and alerts that a reader follows. An alert is a standing query to a catalogue."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple, Self

from pydantic import Field, model_validator

from papertide.core.records.base import Record, Text

AlertKind = Literal["topic", "keywords", "author", "institution", "europepmc"]
SubscriptionKind = Literal["journal", "citing", AlertKind]

LONGEST_QUERY = 500


class _Kind(NamedTuple):
    noun: str
    service: str
    code: str
    """The pattern of its codes."""


_KINDS: dict[str, _Kind] = {
    "journal": _Kind("journal", "Crossref", r"\d{4}-\d{3}[\dX]"),
    "topic": _Kind("topic", "OpenAlex", r"T\d+"),
    "keywords": _Kind("keywords", "OpenAlex", r".*\w.*"),
    "author": _Kind("author", "OpenAlex", r"A\d+"),
    "citing": _Kind("citations", "OpenAlex", r"A\d+"),
    "institution": _Kind("institution", "OpenAlex", r"I\d+"),
    "europepmc": _Kind("query", "Europe PMC", r".*\w.*"),
}


class Subscription(Record):
    kind: SubscriptionKind
    code: Text = Field(max_length=LONGEST_QUERY)
    """All that its service is told: an ISSN, an id of OpenAlex, or the words of a query."""
    name: Text = Field(min_length=1)

    @model_validator(mode="after")
    def _has_a_code_of_its_kind(self) -> Self:
        if not is_code(self.kind, self.code):
            raise ValueError(f"{self.code!r} is no code of the kind {self.kind}")
        return self

    @property
    def key(self) -> str:
        """Under which it is fetched, as a category is under its code."""
        return f"{self.kind}:{self.code}"

    @property
    def part(self) -> Literal["journal", "alert"]:
        return "journal" if self.kind == "journal" else "alert"

    @property
    def service(self) -> str:
        return _KINDS[self.kind].service

    @property
    def detail(self) -> str:
        """Such as "topic at OpenAlex"."""
        if self.kind == "journal":
            return f"ISSN {self.code}"
        if self.kind == "citing":
            return f"papers that cite yours, as {self.code} at {self.service}"
        return f"{_KINDS[self.kind].noun} at {self.service}"

    @property
    def label(self) -> str:
        return f"{self.name} ({self.detail})"


def from_key(key: str, name: str = "") -> Subscription:
    kind, _, code = key.partition(":")
    return Subscription.model_validate({"kind": kind, "code": code, "name": name or code})


def each_once(subscriptions: Iterable[Subscription]) -> tuple[Subscription, ...]:
    return tuple({one.key: one for one in subscriptions}.values())


def is_code(kind: str, code: str) -> bool:
    return kind in _KINDS and bool(re.fullmatch(_KINDS[kind].code, code))


def service_of(key: str) -> str:
    """Empty for a category or a feed."""
    kind, _, code = key.partition(":")
    return _KINDS[kind].service if is_code(kind, code) else ""
