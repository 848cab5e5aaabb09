"""The command `read`."""

import os
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from papertide.core.errors import InputError, NotFoundError, PapertideError
from papertide.frontends.cli.common import ReaderName, open_library, typed_path
from papertide.frontends.cli.output import JsonFlag, show, show_json, warn

if TYPE_CHECKING:
    from papertide.core.records.report import Report

_FILE_ENDINGS = (".pdf", ".tex", ".gz", ".tgz", ".tar", ".zip")


class ReportFormat(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    HTML = "html"


def read(
    papers: Annotated[
        list[str] | None,
        typer.Argument(metavar="PAPER", help="Numbers in the last digest, ids, links or files."),
    ] = None,
    form: Annotated[
        ReportFormat, typer.Option("--format", case_sensitive=False, help="How to print it.")
    ] = ReportFormat.TEXT,
    folder: Annotated[
        str | None,
        typer.Option("--save", metavar="FOLDER", help="Also save a Markdown note of each there."),
    ] = None,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Look for a newer version of the paper.")
    ] = False,
    name: ReaderName = None,
    as_json: JsonFlag = False,
) -> None:
    """Write a reading report on each paper, or on those that you just selected.

    The paper enters the graph, and counts as read: strong evidence of your interests.
    """
    form = ReportFormat.JSON if as_json else form
    wanted = [each for typed in papers or () for each in _named(typed)]
    with open_library() as library:
        write: Callable[[str | Path], Report] = library.report
        if library.readers() or name or not wanted:
            reader = library.reader(name)
            write = partial(reader.report, refresh=refresh)
            wanted = wanted or [paper.id for paper in reader.just_selected()]
        if not wanted:
            raise NotFoundError("You have selected nothing yet. Name a paper: `papertide read 3`.")
        if form == ReportFormat.HTML and len(wanted) > 1:
            raise InputError("An HTML page holds one report. Name one paper.")
        folder = folder or library.settings.reports.folder
        is_single = len(wanted) == 1 and bool(papers)
        reports = [write(wanted[0])] if is_single else list(_each(write, wanted))
    _print(reports, form, is_single=is_single)
    for report in reports if folder else ():
        _save(report, typed_path(folder))
    if len(reports) < len(wanted):
        raise typer.Exit(1)


def _named(typed: str) -> list[str | Path]:
    """A file, or what stands between commas: `1,4`."""
    path = typed_path(typed)
    is_link = "://" in typed or typed.strip().startswith("10.")
    if typed.strip() and (os.path.isfile(path) or (os.path.isdir(path) and not typed.isdecimal())):  # noqa: PTH112, PTH113
        return [path]
    if is_link:
        return [typed]
    if path.suffix.lower() in _FILE_ENDINGS:
        return [path]
    return [each for each in typed.split(",") if each.strip()] or [typed]


def _each(
    write: Callable[[str | Path], "Report"], wanted: Sequence[str | Path]
) -> Iterator["Report"]:
    for number, each in enumerate(wanted, 1):
        warn(f"Reading {each} ({number} of {len(wanted)})")
        try:
            yield write(each)
        except PapertideError as error:
            warn(f"No report on {each}: {error}")


def _print(reports: Sequence["Report"], form: ReportFormat, *, is_single: bool) -> None:
    from papertide.frontends.cli.report_view import report_json, report_terminal
    from papertide.reports.render.html import to_html
    from papertide.reports.render.markdown import to_markdown

    if form == ReportFormat.JSON:
        show_json(report_json(reports[0]) if is_single else list(map(report_json, reports)))
        return
    for report in reports:
        if form == ReportFormat.TEXT:
            show(report_terminal(report), "")
        else:
            print(to_html(report) if form == ReportFormat.HTML else to_markdown(report))


def _save(report: "Report", folder: Path) -> None:
    from papertide.reports.render.markdown import is_edited, save_note

    path = save_note(report, folder)
    warn(f"You have edited {path}, so it stays as it is." if is_edited(path) else f"Saved {path}")
