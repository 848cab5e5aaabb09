"""Parsing a file for a user to look at. It needs no home, so it loads no store."""

from pathlib import Path

from papertide.core.progress import Progress
from papertide.core.records.document import Document
from papertide.parsing import parse_file


def parse(path: Path, progress: Progress) -> Document:
    """Parse a file, and pass on the parser's warnings."""
    document = parse_file(path)
    for warning in document.warnings:
        progress.notice(warning)
    return document
