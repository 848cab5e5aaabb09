"""A plot as a PNG, SVG or PDF file. Matplotlib is the extra `plots`."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from papertide.core.errors import InputError, needs_extra
from papertide.core.files import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SUFFIXES = (".png", ".svg", ".pdf")


def check_picture(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"A plot's name must end in {', '.join(_SUFFIXES)}; not {path}.")
    with needs_extra("plots", "A plot"):
        import_module("matplotlib")


@contextmanager
def picture(path: Path, height: float, dpi: int = 120) -> Iterator["Figure"]:
    """A figure to draw on, which is then saved whole or not at all."""
    check_picture(path)
    from matplotlib.figure import Figure

    yield (figure := Figure(figsize=(8, height), layout="constrained"))
    with replacing(path) as file:
        figure.savefig(file.buffer, format=path.suffix.lower()[1:], dpi=dpi)
