"""Importing files and folders: saved OpenReview forums, manuscripts and tables."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from papertide.core.errors import InputError
from papertide.core.files import file_errors
from papertide.core.records.graph import Submission
from papertide.core.records.ingest import IngestResult
from papertide.graph.exchange.formats import format_of_file, json_rows
from papertide.graph.exchange.layout import Layout
from papertide.graph.exchange.layouts import LAYOUTS, layout_named, layout_of_file
from papertide.graph.exchange.manuscripts import holds_manuscripts, import_manuscripts
from papertide.graph.exchange.tables import TableImport
from papertide.graph.forums import keep_forum
from papertide.graph.home import GraphHost
from papertide.graph.linking import link_pending, link_submissions
from papertide.sources.openreview.saved import holds_forums, read_forums


def import_paths(home: GraphHost, paths: Iterable[Path], table: str | None = None) -> IngestResult:
    """Forums go first, then manuscripts, then each table after those that it refers to."""
    tally, named = IngestResult(), layout_named(table) if table else None
    forums, manuscripts, tables = [], [], []
    for path in _files(home, paths, tally):
        format, layout = format_of_file(path), named or layout_of_file(path.name)
        if not named and holds_manuscripts(path, beyond_doubt=bool(layout)):
            manuscripts.append(path)
        elif not named and holds_forums(path):
            forums.append(path)
        elif format and layout:
            tables.append((path, layout, format))
        else:
            tally.fail(_why_not(path, layout), home.progress)
    link_pending(home)
    for path in forums:
        _import_forums(home, path, tally)
    for path in manuscripts:
        import_manuscripts(home, path, tally)
    order = list(LAYOUTS)
    for path, layout, format in sorted(tables, key=lambda each: order.index(each[1].name)):
        TableImport(home, path, layout, tally).run(format)
    link_pending(home)
    if forums or manuscripts or any(layout.kind.record is Submission for _, layout, _ in tables):
        link_submissions(home)
    return tally


def _files(home: GraphHost, paths: Iterable[Path], tally: IngestResult) -> Iterator[Path]:
    for path in paths:
        try:
            with file_errors(path):
                path.stat()
                found = _data_files(path) if path.is_dir() else [path]
            if not found:
                raise InputError(f"{path} holds no CSV, JSON or Parquet file.")
            yield from found
        except InputError as error:
            tally.fail(str(error), home.progress)


def _data_files(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.rglob("*"))
        if format_of_file(path) and path.is_file()
        if not any(part.startswith((".", "__")) for part in path.relative_to(folder).parts)
    ]


def _why_not(path: Path, layout: Layout | None) -> str:
    if layout or not format_of_file(path):
        return f"{path} is not named as a CSV, JSON or Parquet file, and holds no forums."
    try:
        if ".json" in path.name.lower():
            next(json_rows(path), None)
    except InputError as error:
        return str(error)
    return (
        f"{path} holds no forums or manuscripts, and is not named after a table. "
        "Name its table with --table."
    )


def _import_forums(home: GraphHost, path: Path, tally: IngestResult) -> None:
    try:
        for batch in home.progress.track(read_forums(path), f"{path.name}, in batches"):
            for problem in batch.problems:
                tally.fail(problem, home.progress)
            for forum in batch.forums:
                try:
                    with home.database.writing() as connection:
                        tally.count(is_new=keep_forum(connection, forum))
                except InputError as error:
                    tally.fail(f"{path}: {error}", home.progress)
    except InputError as error:
        tally.fail(str(error), home.progress)
