"""Turn a paper's LaTeX source, PDF or JATS into a `Document`."""

from pathlib import Path

from papertide.core.files import file_errors, read_bytes
from papertide.core.records.document import Document
from papertide.parsing.isolation import read_isolated
from papertide.parsing.limits import LIMITS, Limits

__all__ = ["Limits", "parse_bytes", "parse_file"]


def parse_file(path: Path, limits: Limits = LIMITS) -> Document:
    """Read an archive, a single file, a folder or a PDF. `InputError` says why it cannot be."""
    with file_errors(path):
        is_stored = path.is_file() or path.is_dir()
    if not is_stored:  # A pipe can be read only by the process that was given it.
        return parse_bytes(read_bytes(path, limits.size), str(path), limits)
    return read_isolated(path.absolute(), str(path), limits)


def parse_bytes(data: bytes, name: str, limits: Limits = LIMITS) -> Document:
    """Read a download. The name is for messages only: the bytes decide the format."""
    return read_isolated(data, name, limits)
