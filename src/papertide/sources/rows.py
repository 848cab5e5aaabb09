"""Day files and Kaggle's arXiv snapshot: one JSON object for each paper."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from papertide.core.archives import LINE_LIMIT
from papertide.core.dates import read_day
from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE
from papertide.core.json_files import parse_quoting
from papertide.core.markup import json_text, web_link
from papertide.core.records import ids
from papertide.core.records.paper import Batch, Paper
from papertide.core.text import counted
from papertide.sources.arxiv.papers import arxiv_paper
from papertide.sources.arxiv.schedule import earliest_listing, eastern_time
from papertide.sources.identity import written_id
from papertide.sources.names import Byline, read_byline, read_name_list

T = TypeVar("T")

BATCH_SIZE = 1000
MOST_PROBLEMS_NAMED = 100
_MOST_ROWS_WITHOUT_A_PAPER = 10_000


def read_lines(lines: Iterable[str | bytes], name: str, day: dt.date | None) -> Iterator[Batch]:
    """`day` dates the papers that have no date of their own."""

    def read(line: str | bytes) -> Paper | None:
        if len(line) >= LINE_LIMIT:
            raise _Hopeless(f"it is longer than the limit of {LINE_LIMIT // MEGABYTE} MB")
        return _paper(parse_quoting(line), day) if line.strip() else None

    return _batches(lines, read, name, "line")


def read_values(values: Iterable[object], name: str, day: dt.date | None) -> Iterator[Batch]:
    return _batches(values, lambda value: _paper(value, day), name, "entry")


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


def _paper(value: object, file_day: dt.date | None) -> Paper:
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


def _byline(authors: object) -> Byline:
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
