"""What one paper may cost, and how a reader gives up on it."""

from dataclasses import dataclass

from papertide.core.files import MEGABYTE


@dataclass(frozen=True, slots=True)
class Limits:
    seconds: float = 60.0
    size: int = 500 * MEGABYTE
    """Bytes of a file, and of all that an archive unpacks to."""
    files: int = 10_000
    text_size: int = 20 * MEGABYTE
    """Characters of TeX, counting each input and each macro expansion every time it is used."""
    macro_depth: int = 40
    """Macros within macros, and inputs within inputs."""
    pages: int = 2_000
    memory: int = 2_048 * MEGABYTE
    """Bytes that the parser's process may take, on Linux."""


LIMITS = Limits()
DEEPEST_GROUP = 1_000
"""TeX itself stops at 255."""


class UnreadableError(Exception):
    """The cause, worded to follow "Cannot parse FILE: "."""


def too_much_text(limits: Limits) -> UnreadableError:
    size = limits.text_size / MEGABYTE
    return UnreadableError(f"its inputs and macros expand to over the limit of {size:g} MB")
