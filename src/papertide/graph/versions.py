"""The versions of papers and submissions: storing one beside the others, and finding them again."""

import datetime as dt
import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple
from urllib.parse import quote

from papertide.core.categories import CATEGORIES
from papertide.core.records.document import Document
from papertide.core.records.graph import (
    Author,
    Category,
    Submission,
    Version,
    VersionAuthor,
    VersionCategory,
)
from papertide.core.records.ids import arxiv_id
from papertide.core.records.kinds import LONGEST_KEY
from papertide.core.records.paper import Paper
from papertide.core.text import title_key
from papertide.graph import fulltext
from papertide.graph.linking import author_names
from papertide.graph.revisions import record_revisions, redate
from papertide.store import change_log, papers
from papertide.store.database import Connection
from papertide.store.graph import queries, writing

_BEGINNING = dt.datetime.min.replace(tzinfo=dt.UTC)
_NAME_IN_ID = 100


class StoredVersion(NamedTuple):
    version_id: str
    is_new: bool


def keep_version(
    connection: Connection,
    paper: Paper,
    document: Document,
    now: dt.datetime,
    *,
    number: int | None = None,
    time: dt.datetime | None = None,
) -> StoredVersion:
    """A text that is stored already adds nothing; LaTeX replaces the PDF of the same version.

    Without a `time`, a first version is as old as its paper, and a later one is dated `now`.
    A stored text takes a `time` that is earlier than its own.
    """
    time = time and time.replace(tzinfo=time.tzinfo or dt.UTC).astimezone(dt.UTC)
    named = arxiv_id(paper.id)
    [paper] = papers.put(connection, [paper])
    if time and paper.source == "library" and time.date() < (paper.date or dt.date.max):
        papers.overwrite(connection, paper := replace(paper, date=time.date()))
    name = named or paper.id
    stored = list(queries.find(connection, Version, paper_id=paper.id))
    fingerprint = _fingerprint(document)
    with_text = fulltext.with_text(connection, [version.id for version in stored])
    if number is None:
        twin = next((each for each in stored if each.fingerprint == fingerprint), None)
        if twin:
            return _backdate(connection, twin, stored, time)
        version_id = free_id(name, with_text | {each.id for each in stored if each.format})
        is_first = version_id == name
    else:
        version_id, is_first = f"{name}v{number}", number == 1
    old = next((each for each in stored if each.id == version_id), Version(version_id))
    is_better = (old.format, document.format) == ("pdf", "latex")
    if (old.format or old.id in with_text) and not is_better:
        return _backdate(connection, old, stored, time)

    is_described = paper.source != "library" and number in (None, paper.version)
    first, second = (paper, document) if is_described else (document, paper)
    version = replace(
        old,
        paper_id=paper.id,
        number=number,
        title=first.title or second.title,
        abstract=first.abstract or second.abstract,
        time=time or old.time or (start_of(paper.date) if is_first and paper.date else now),
        fingerprint=fingerprint,
    )
    taken = queries.get(connection, Version, version.id) or version  # It may be another's.
    with change_log.touching(
        connection, filter(None, [paper.id, taken.paper_id, taken.submission_id])
    ):
        fulltext.write(connection, version, document)
    byline = [] if is_described else [author.name for author in document.authors]
    if not queries.holders(connection, VersionAuthor, "version_id", [version.id]):
        writing.add_missing(connection, _authors(version, byline or paper.authors))
    writing.add_missing(connection, _categories(version, paper.categories))
    record_revisions(connection, _chain(version, stored), rewritten={version.id})
    _follow(connection, paper, replace(version, byline=document.authors), stored)
    return StoredVersion(version.id, is_new=True)


def in_order(versions: Collection[Version]) -> list[Version]:
    """Oldest first. A paper's file without a number comes before those that have one."""
    return sorted(versions, key=lambda v: (v.number or 0, v.time or _BEGINNING, len(v.id), v.id))


def free_id(base: str, taken: Collection[str]) -> str:
    names = (base if number == 1 else f"{base}~{number}" for number in count(1))
    return next(name for name in names if name not in taken)


def start_of(day: dt.date) -> dt.datetime:
    return dt.datetime.combine(day, dt.time.min, dt.UTC)


def _chain(version: Version, stored: Sequence[Version]) -> list[Version]:
    """A file without a number cannot be placed among those that have one."""
    others = (each for each in stored if each.id != version.id)
    return in_order([version, *(v for v in others if bool(v.number) == bool(version.number))])


def _backdate(
    connection: Connection, version: Version, stored: Sequence[Version], time: dt.datetime | None
) -> StoredVersion:
    if time and (version.time is None or time < version.time):
        redate(connection, version.id, time)
        record_revisions(connection, _chain(replace(version, time=time), stored))
    return StoredVersion(version.id, is_new=False)


def _follow(
    connection: Connection, paper: Paper, version: Version, stored: Sequence[Version]
) -> None:
    """A record that was read from a file follows the latest file, in whatever order they came."""
    kin = (each for each in stored if bool(each.number) == bool(version.number))
    wordings = {(each.title, each.abstract) for each in kin}
    is_from_file = paper.source == "library" and (paper.title, paper.abstract) in wordings
    if is_from_file and _chain(version, stored)[-1] is version:
        authors = tuple(author.name for author in version.byline) or paper.authors
        latest = replace(paper, title=version.title, abstract=version.abstract, authors=authors)
        papers.overwrite(connection, latest)


def _fingerprint(document: Document) -> str:
    texts = (document.title, document.abstract, *(each.text for each in document.paragraphs))
    return hashlib.sha256("\n".join(texts).encode(errors="replace")).hexdigest()[:32]


def _authors(version: Version, names: Sequence[str]) -> Iterator[object]:
    """A name alone identifies nobody beyond this paper, nor two namesakes within it."""
    seen: Counter[str] = Counter()
    for position, name in enumerate(names):
        key = title_key(name)[:_NAME_IN_ID]
        seen[key] += 1
        author = Author(f"{version.paper_id}/{key}{seen[key]}", name, source="byline")
        yield from (author, VersionAuthor(version.id, author.id, position, name))


def _categories(version: Version, codes: Sequence[str]) -> Iterator[object]:
    for code in (each for each in codes if len(each) <= LONGEST_KEY):
        yield Category(code, CATEGORIES[code].name if code in CATEGORIES else "")
        yield VersionCategory(version.id, code)


def papers_or_submissions(connection: Connection, ids: Collection[str]) -> dict[str, Paper]:
    found = papers.get(connection, ids)
    others = queries.find(connection, Submission, id=set(ids) - found.keys())
    return found | {each.id: each for each in submissions_as_papers(connection, list(others))}


def submissions_as_papers(
    connection: Connection, submissions: Collection[Submission]
) -> list[Paper]:
    names = author_names(connection, submissions)
    return [
        Paper(
            each.id,
            each.title,
            each.abstract,
            tuple(names[each.id]),
            date=each.time.date() if each.time else None,
            source="openreview",
            url=f"https://openreview.net/forum?id={quote(each.id)}",
            venue=each.venue,
        )
        for each in submissions
    ]


def versions_of(connection: Connection, ids: Collection[str]) -> dict[str, list[Version]]:
    """Oldest first, for those that have any."""
    found: dict[str, list[Version]] = {}
    for version in in_order(
        [
            *queries.find(connection, Version, placeholders=True, paper_id=set(ids)),
            *queries.find(connection, Version, placeholders=True, submission_id=set(ids)),
        ]
    ):
        found.setdefault(_owner(version), []).append(version)
    return found


def best_texts(connection: Connection, ids: Collection[str]) -> dict[str, Version]:
    """For those that have a full text, the version that `Graph.document` gives."""
    best = {
        id: fulltext.best(connection, each) for id, each in versions_of(connection, ids).items()
    }
    return {id: version for id, version in best.items() if version}


def owners_of(connection: Connection, version_ids: Iterable[str]) -> dict[str, str]:
    found = queries.find(connection, Version, placeholders=True, id=set(version_ids))
    return {version.id: _owner(version) for version in found if _owner(version)}


def _owner(version: Version) -> str:
    return version.paper_id or version.submission_id or ""
