"""What a form has to tell, kept from its redirect until a page has shown it."""

from collections.abc import Sequence
from dataclasses import dataclass
from secrets import token_urlsafe
from threading import Lock

_KEPT = 200


@dataclass(frozen=True, slots=True)
class Notice:
    lines: Sequence[str] = ()
    is_error: bool = False
    draft: str | None = None
    """What the page's feedback box is to hold."""
    undo: int = 0
    """The event that its Undo takes back."""
    is_brief: bool = False
    """Whether it only confirms a click, and so may fade. Any other stays until it is closed."""


class Notices:
    """A cookie could hold only a few lines, so the browser is given a token for them."""

    def __init__(self) -> None:
        self._waiting: dict[str, Notice] = {}
        self._lock = Lock()

    def keep(self, notice: Notice) -> str:
        token = token_urlsafe(12)
        with self._lock:
            self._waiting[token] = notice
            for old in list(self._waiting)[:-_KEPT]:
                del self._waiting[old]
        return token

    def peek(self, token: str) -> Notice:
        return self._waiting.get(token, Notice())

    def take(self, token: str) -> Notice:
        with self._lock:
            return self._waiting.pop(token, Notice())
