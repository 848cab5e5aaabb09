"""How long work talks to whoever started it."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


class Progress:
    """Silent by default; a front end overrides what it wants to show."""

    def notice(self, message: str) -> None:
        """Something that the user should know and that does not stop the work."""

    def track(self, items: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
        """Pass the items through, showing how many are done."""
        return items


SILENT = Progress()
