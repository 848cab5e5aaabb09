"""Files that list papers: day files, Kaggle's snapshot, and saved replies of the services."""

import datetime as dt
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePath

from papertide.core.archives import Member, members
from papertide.core.dates import day_in_name
from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE, decode, file_errors
from papertide.core.json_files import DOCUMENT_LIMIT, parse_document, whole_or_lines
from papertide.core.markup import is_web_page
from papertide.core.records.paper import Batch
from papertide.sources import biorxiv, feeds
from papertide.sources.arxiv import atom, oai
from papertide.sources.arxiv.dating import dated_papers
from papertide.sources.rows import BATCH_SIZE, read_lines, read_values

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
        page = oai.parse_page(text, name)
        return Batch(new=tuple(dated_papers(page.records)), problems=page.problems)
    if atom.is_arxiv_feed(opening):
        return atom.parse_feed(text, name, day).batch
    return feeds.parse_feed(data, name, day)


def _in_parts(batch: Batch) -> Iterator[Batch]:
    yield replace(batch, new=batch.new[:BATCH_SIZE])
    for start in range(BATCH_SIZE, len(batch.new), BATCH_SIZE):
        yield Batch(new=batch.new[start : start + BATCH_SIZE])
