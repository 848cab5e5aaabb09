"""Files that list papers: day files, Kaggle's snapshot, and saved replies of the services."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any, TypeVar

from papertide.core.archives import LINE_LIMIT, Member, members
from papertide.core.dates import day_in_name, read_day
from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE, decode, file_errors
from papertide.core.markup import is_web_page, json_text, web_link
from papertide.core.records import ids
from papertide.core.records.paper import Batch, Paper
from papertide.core.rows import DOCUMENT_LIMIT, parse_document, parse_quoting, whole_or_lines
from papertide.core.text import counted
from papertide.sources import biorxiv, feeds
from papertide.sources.arxiv import replies
from papertide.sources.arxiv.replies import arxiv_paper, dated_papers
from papertide.sources.arxiv.schedule import earliest_listing, eastern_time
from papertide.sources.metadata import Authorship, read_byline, read_name_list, written_id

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
    refusals, anything_read = [], False
    for member in members(path, _is_named_as_listing):
        try:
            with file_errors(path):
                yield from _read_member(member)
        except InputError as error:
            cause = "it is cut short or damaged" if member.damaged else str(error).rstrip(".")
            refusals.append(f"{member.name} cannot be read as a listing: {cause}.")
            continue
        anything_read = True
        if member.damaged:
            problem = f"{member.name} is cut short or damaged; the papers before that were read."
            yield Batch(problems=(problem,))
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
    with path.open("rb") as file:
        opening = file.read(MEGABYTE).replace(b"\0", b"").lower()
    return b'"title"' in opening or b'"collection"' in opening


def _read_member(member: Member) -> Iterator[Batch]:
    name, day = member.name, day_in_name(PurePath(member.name).name)
    content = whole_or_lines(member, DOCUMENT_LIMIT)
    if isinstance(content, bytes):
        return _read_document(content, name, day)
    return read_lines(content, name, day)


def _read_document(data: bytes, name: str, day: dt.date | None) -> Iterator[Batch]:
    text = decode(data, PurePath(name).name)
    if text.lstrip().startswith("<"):
        return _in_parts(_read_xml(data, text, name, day))
    if (document := parse_document(text)) is None:
        return read_lines(text.split("\n"), name, day)
    if isinstance(document, list):
        return read_values(document, name, day)
    if isinstance(document, dict) and ("collection" in document or "messages" in document):
        return _in_parts(biorxiv.parse_details(document, name).batch)
    return read_values([document], name, day)


def _read_xml(data: bytes, text: str, name: str, day: dt.date | None) -> Batch:
    opening = text[:2000]
    if is_web_page(opening.encode()):
        raise InputError("it is a web page")
    if "OAI-PMH" in opening and "openarchives.org" in opening:
        page = replies.parse_oai_page(text, name)
        return Batch(new=tuple(dated_papers(page.records)), problems=page.problems)
    if replies.is_arxiv_feed(opening):
        return replies.parse_feed(text, name, day).batch
    return feeds.parse_feed(data, name, day)


def _in_parts(batch: Batch) -> Iterator[Batch]:
    yield replace(batch, new=batch.new[:BATCH_SIZE])
    for start in range(BATCH_SIZE, len(batch.new), BATCH_SIZE):
        yield Batch(new=batch.new[start : start + BATCH_SIZE])


T = TypeVar("T")

BATCH_SIZE = 1000
MOST_PROBLEMS_NAMED = 100
_MOST_ROWS_WITHOUT_A_PAPER = 10_000


def read_lines(lines: Iterable[str | bytes], name: str, day: dt.date | None) -> Iterator[Batch]:
    """`day` dates the papers that have no date of their own."""

    def read(line: str | bytes) -> Paper | None:
        if len(line) >= LINE_LIMIT:
            raise _Hopeless(f"it is longer than the limit of {LINE_LIMIT // MEGABYTE} MB")
        return _paper_of_row(parse_quoting(line), day) if line.strip() else None

    return _batches(lines, read, name, "line")


def read_values(values: Iterable[object], name: str, day: dt.date | None) -> Iterator[Batch]:
    return _batches(values, lambda value: _paper_of_row(value, day), name, "entry")


class _Hopeless(InputError):
    """A fault after which the rest of a file is not worth reading."""


def _batches(
    rows: Iterable[T], read: Callable[[T], Paper | None], name: str, unit: str
) -> Iterator[Batch]:
    papers: list[Paper] = []
    faults: list[str] = []
    unnamed = last_good = 0
    for number, row in enumerate(rows, 1):
        try:
            if number - last_good > _MOST_ROWS_WITHOUT_A_PAPER:
                raise _Hopeless(f"the {_MOST_ROWS_WITHOUT_A_PAPER:,} before it hold no paper")
            if paper := read(row):
                papers.append(paper)
                last_good = number
        except _Hopeless as error:
            faults.append(f"{unit} {number}: {error}, so reading stopped")
            break
        except InputError as error:
            if len(faults) < MOST_PROBLEMS_NAMED:
                faults.append(f"{unit} {number}: {error}")
            else:
                unnamed += 1
        if len(papers) == BATCH_SIZE:
            yield Batch(new=tuple(papers))
            papers.clear()
    if faults and not last_good:
        raise InputError(faults[0])
    if unnamed:
        faults.append(f"{counted(unnamed, 'more fault')} not named here")
    if papers or faults:
        yield Batch(new=tuple(papers), problems=tuple(f"{name}, {fault}." for fault in faults))


def _paper_of_row(value: object, file_day: dt.date | None) -> Paper:
    if not isinstance(value, dict):
        raise InputError("it is not a JSON object")
    row = {key.strip().lower(): field for key, field in value.items()}
    reference, title = written_id(row.get("id")), _text(row, "title")
    if not (reference and title):
        raise InputError(f"it has no {'title' if reference else 'id'}")
    arxiv_id = ids.arxiv_id(reference)
    versions = row["versions"] if isinstance(row.get("versions"), list) else []
    day = _day(row, arxiv_id, versions) or file_day
    if day is None:
        raise InputError("it has no date, and the file's name holds none")
    abstract, byline = _text(row, "abstract", "summary"), _byline(row.get("authors"))
    categories = " ".join(_texts(row.get("categories"))).replace(",", " ").split()
    if arxiv_id is None:
        return Paper(
            ids.normal_id(reference),
            title,
            abstract,
            byline.authors,
            tuple(categories),
            day,
            source="feed",
            doi=ids.doi(f"{_text(row, 'doi')} {reference}") or "",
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


def _texts(value: object) -> list[str]:
    return [json_text(each) for each in (value if isinstance(value, list) else [value])]


def _byline(authors: object) -> Authorship:
    if isinstance(authors, list):
        names = [each.get("name") if isinstance(each, dict) else each for each in authors]
        return read_name_list([name for name in names if isinstance(name, str)])
    return read_byline(json_text(authors))


def _day(row: dict[str, Any], arxiv_id: str | None, versions: list[Any]) -> dt.date | None:
    if written := _text(row, "date"):
        return read_day(written)
    if arxiv_id and versions and isinstance(versions[0], dict):
        return earliest_listing(arxiv_id, eastern_time(_text(versions[0], "created")))
    return None
