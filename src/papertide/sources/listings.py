"""Files that list papers: day files, Kaggle's snapshot, and saved replies of the services."""

import datetime as dt
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from papertide.core.errors import InputError
from papertide.core.files import (
    HEAD_LIMIT,
    MEGABYTE,
    InputFile,
    file_errors,
    input_files,
    opening_of,
)
from papertide.core.formats import day_in_name, json_list, json_text, read_day, web_link
from papertide.core.records import paper
from papertide.core.records.paper import Batch, Paper
from papertide.core.rows import LenientRows
from papertide.sources.arxiv.replies import arxiv_paper, earliest_listing, eastern_time
from papertide.sources.metadata import written_id
from papertide.sources.names import Authorship, read_byline, read_name_list
from papertide.sources.registry import read_saved
from papertide.sources.source import SavedReply

_BATCH_SIZE = 1000
_SUFFIXES = {".jsonl", ".ndjson", ".json", ".xml", ".rss", ".rdf", ".atom", ".zip"}


def listing_files(paths: Iterable[Path]) -> list[Path]:
    """A file that is named is always taken; within a folder, only what may be a listing."""
    files: list[Path] = []
    for path in paths:
        with file_errors(path):
            if not path.exists():
                raise InputError(f"There is no file or folder {path}.")
            found = _listings_under(path) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path} holds no listings ({', '.join(sorted(_SUFFIXES))} or .gz).")
        files += found
    return list(dict.fromkeys(files))


def read_listing(path: Path) -> Iterator[Batch]:
    """Stream a file's papers. It is an `InputError` if nothing in the file can be read."""
    refusals, anything_read = [], False
    for file in input_files(path, _is_named_as_listing):
        try:
            yield from _read_file(file)
            anything_read = True
        except InputError as error:
            refusals.append(f"{file.name} cannot be read as a listing: {str(error).rstrip('.')}.")
    if not anything_read:
        raise InputError(refusals[0])
    if refusals:
        yield Batch(problems=tuple(refusals))


def _listings_under(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if _is_named_as_listing(path.relative_to(folder)) and path.is_file() and _may_list(path)
    )


def _is_named_as_listing(path: PurePath) -> bool:
    hidden = any(part.startswith((".", "__MACOSX")) for part in path.parts)
    return not hidden and PurePath(path.name.lower().removesuffix(".gz")).suffix in _SUFFIXES


def _may_list(path: Path) -> bool:
    """False for an empty file, and for JSON that is about something else, such as a manifest."""
    if path.suffix.lower() != ".json":
        return path.stat().st_size > 0
    opening = opening_of(path, _is_named_as_listing).lower()
    return '"title"' in opening or '"collection"' in opening


def _read_file(file: InputFile) -> Iterator[Batch]:
    day = day_in_name(PurePath(file.name).name)
    if file.is_whole:
        if (batch := read_saved(SavedReply(file.name, file.head, file.opening, day))) is not None:
            return _in_parts(batch)
    elif not file.opening.lstrip().startswith(("{", "[")):
        file.check_undamaged()
        raise InputError(f"beyond {HEAD_LIMIT // MEGABYTE} MB, only JSON rows are read")
    return _papers_of_rows(LenientRows(file), day)


def _in_parts(batch: Batch) -> Iterator[Batch]:
    yield replace(batch, new=batch.new[:_BATCH_SIZE])
    for start in range(_BATCH_SIZE, len(batch.new), _BATCH_SIZE):
        yield Batch(new=batch.new[start : start + _BATCH_SIZE])


def _papers_of_rows(rows: LenientRows, file_day: dt.date | None) -> Iterator[Batch]:
    """A day file or Kaggle's arXiv snapshot, with one JSON object for each paper."""
    papers: list[Paper] = []
    has_papers = False
    for place, row in rows:
        try:
            papers.append(_paper_of_row(row, file_day))
        except InputError as error:
            rows.refuse(place, str(error))
            continue
        rows.accept()
        has_papers = True
        if len(papers) == _BATCH_SIZE:
            yield Batch(new=tuple(papers))
            papers.clear()
    if rows.first_fault and not has_papers:
        raise InputError(rows.first_fault)
    if papers or rows.problems:
        yield Batch(new=tuple(papers), problems=tuple(rows.problems))


def _paper_of_row(value: object, file_day: dt.date | None) -> Paper:
    if not isinstance(value, dict):
        raise InputError("it is not a JSON object")
    row = {key.strip().lower(): field for key, field in value.items()}
    reference, title = written_id(row.get("id")), _text(row, "title")
    if not (reference and title):
        raise InputError(f"it has no {'title' if reference else 'id'}")
    arxiv_id = paper.arxiv_id(reference)
    versions = row["versions"] if isinstance(row.get("versions"), list) else []
    day = _day(row, arxiv_id, versions) or file_day
    if day is None:
        raise InputError("it has no date, and the file's name holds none")
    abstract, byline = _text(row, "abstract", "summary"), _byline(row.get("authors"))
    listed = " ".join(map(json_text, json_list(row.get("categories"))))
    categories = listed.replace(",", " ").split()
    if arxiv_id is None:
        return Paper(
            paper.normal_id(reference),
            title,
            abstract,
            byline.authors,
            tuple(categories),
            day,
            source="feed",
            doi=paper.doi(f"{_text(row, 'doi')} {reference}") or "",
            url=web_link(_text(row, "url")),
            institutions=byline.institutions,
        )
    return arxiv_paper(
        reference,
        title=title,
        abstract=abstract,
        byline=byline,
        categories=categories,
        day=day,
        version=len(versions) or None,
        doi=_text(row, "doi"),
        comment=_text(row, "comment", "comments"),
        venue=_text(row, "journal-ref"),
    )


def _text(row: dict[str, Any], *keys: str) -> str:
    return next((json_text(row[key]) for key in keys if row.get(key)), "")


def _byline(authors: object) -> Authorship:
    if isinstance(authors, list):
        names = [author.get("name") if isinstance(author, dict) else author for author in authors]
        return read_name_list([name for name in names if isinstance(name, str)])
    return read_byline(json_text(authors))


def _day(row: dict[str, Any], arxiv_id: str | None, versions: list[Any]) -> dt.date | None:
    if written := _text(row, "date"):
        return read_day(written)
    if arxiv_id and versions and isinstance(versions[0], dict):
        return earliest_listing(arxiv_id, eastern_time(_text(versions[0], "created")))
    return None
