"""What the rest of the product needs of a language model."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

from pydantic import BaseModel

from papertide.core.errors import ModelError

Shape = TypeVar("Shape", bound=BaseModel)


class UnavailableModelError(ModelError):
    """The endpoint is down or the day's budget is spent, so the next question would fail too."""


class LanguageModel(Protocol):
    """`instructions` are ours. `material` is other people's text, and is sent as data.

    `purpose` is the name that tokens are counted under. Every failure is a ModelError.
    """

    @property
    def name(self) -> str: ...

    def ask(
        self,
        purpose: str,
        instructions: str,
        material: str,
        shape: type[Shape],
        *,
        max_tokens: int = 1000,
        images: Sequence[bytes] = (),
    ) -> Shape:
        """A reply that is valid for the shape."""

    def write(
        self, purpose: str, instructions: str, material: str, *, max_tokens: int = 500
    ) -> str:
        """A reply in free text."""
