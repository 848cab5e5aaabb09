"""Parsing and reporting on the papers that a user names: files, ids, links or digest numbers."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from papertide import app
from papertide.core.errors import NotFoundError, PapertideError
from papertide.core.files import typed_path
from papertide.core.progress import Progress
from papertide.core.records.document import Document
from papertide.core.records.report import Report
from papertide.parsing import parse_file

_FILE_ENDINGS = (".pdf", ".tex", ".gz", ".tgz", ".tar", ".zip")

ReportWriter = Callable[[str | Path], Report]


def parse(path: Path, progress: Progress) -> Document:
    """Parse a file, and pass on the parser's warnings. It needs no home."""
    document = parse_file(path)
    for warning in document.warnings:
        progress.notice(warning)
    return document


def choose_reports(
    library: "app.library.Library", typed: Iterable[str], name: str | None, *, refresh: bool
) -> tuple[Sequence[str | Path], ReportWriter]:
    """The papers to report on, by default those just selected, and what writes a report on one.

    In a home without readers, the reports are for nobody in particular.
    """
    papers = [paper for text in typed for paper in _papers_in(text)]
    if papers and not (name or library.readers()):
        return papers, library.report
    reader = library.reader(name)
    papers = papers or [paper.id for paper in reader.just_selected()]
    if not papers:
        raise NotFoundError("You have selected nothing yet. Name a paper: `papertide read 3`.")
    return papers, partial(reader.report, refresh=refresh)


def write_all(
    write: ReportWriter, papers: Sequence[str | Path], progress: Progress
) -> list[Report]:
    """A paper that fails is named in a notice, and left out."""
    reports = []
    for number, paper in enumerate(papers, 1):
        progress.notice(f"Reading {paper} ({number} of {len(papers)})")
        try:
            reports.append(write(paper))
        except PapertideError as error:
            progress.notice(f"No report on {paper}: {error}")
    return reports


def _papers_in(typed: str) -> list[str | Path]:
    """One file or link, or what stands between commas: `1,4`."""
    path = typed_path(typed)
    # Unlike `Path`'s methods, these do not raise on a name that is too long.
    is_file, is_folder = os.path.isfile(path), os.path.isdir(path)  # noqa: PTH112, PTH113
    if typed.strip() and (is_file or (is_folder and not typed.isdecimal())):
        return [path]
    if "://" in typed or typed.strip().startswith("10."):
        return [typed]
    if path.suffix.lower() in _FILE_ENDINGS:
        return [path]
    return [part for part in typed.split(",") if part.strip()] or [typed]
