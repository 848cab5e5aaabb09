"""The versions of papers and submissions, each with its text: storing one, and finding it again."""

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
    Paragraph,
    Submission,
    Version,
    VersionAuthor,
    VersionCategory,
)
from papertide.core.records.kinds import LONGEST_KEY
from papertide.core.records.paper import Paper, arxiv_id
from papertide.core.text import stable_hash, title_key
from papertide.graph import dates
from papertide.graph.document_rows import write_document
from papertide.graph.revisions import record_revisions, redate
from papertide.graph.submission_links import author_names
from papertide.store import papers, privacy
from papertide.store.database import Connection, touching
from papertide.store.graph import authors, queries, writing

_MARKED_UP = ("latex", "jats")
_BEGINNING = dt.datetime.min.replace(tzinfo=dt.UTC)
_NAME_IN_ID = 100


def ids_with_text(connection: Connection, version_ids: Sequence[str]) -> set[str]:
    """Which of these versions have paragraphs, whether parsed or imported."""
    return queries.holders(connection, Paragraph, "version_id", version_ids)


def best_version(connection: Connection, versions: Sequence[Version]) -> Version | None:
    """The latest version with a text. LaTeX without a number outranks a first version's PDF."""
    readable = ids_with_text(connection, [version.id for version in versions])
    latest_first = [version for version in reversed(versions) if version.id in readable]
    return max(latest_first, key=_merit, default=None)


def foremost(versions: Sequence[Version]) -> str:
    """The id of the parsed version that ranks highest, as in `best_version`; or nothing."""
    read = [version for version in reversed(versions) if version.format]
    return max(read, key=_merit).id if read else ""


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
    refresh: bool = False,
) -> StoredVersion:
    """Store a paper with one text, its authors and categories, and the revisions around it.

    A text that is stored already adds nothing, unless it is to `refresh` one of the same format.
    LaTeX replaces the PDF of the same version. Without a `time`, `dates` estimates one. A stored
    text takes a `time` that is earlier than its own, or any in place of an estimate.
    """
    time = time and time.replace(tzinfo=time.tzinfo or dt.UTC).astimezone(dt.UTC)
    given_arxiv_id = arxiv_id(paper.id)
    [paper] = papers.put(connection, [paper])
    if time and paper.source == "library" and time.date() < (paper.date or dt.date.max):
        paper = replace(paper, date=time.date())
        papers.overwrite(connection, paper)
    name = given_arxiv_id or paper.id
    stored = list(queries.find(connection, Version, paper_id=paper.id))
    fingerprint = _fingerprint(document)
    with_text = ids_with_text(connection, [version.id for version in stored])
    with_text |= {version.id for version in stored if version.format}
    time = time or dates.stamped_time(paper, document, number)
    if number is None:
        twins = (row.id for row in stored if row.fingerprint == fingerprint)
        version_id = next(twins, "") or free_id(name, with_text)
    else:
        version_id = f"{name}v{number}"
    old = next((row for row in stored if row.id == version_id), Version(version_id))
    is_better = old.format == "pdf" and document.format in _MARKED_UP
    if old.id in with_text and not (is_better or (refresh and old.format == document.format)):
        return _backdate(connection, old, stored, time)
    number = number or old.number

    # A service's record of this very version outranks what the file says of itself.
    is_described = paper.source != "library" and number in (None, paper.version)
    first, second = (paper, document) if is_described else (document, paper)
    version = replace(
        old,
        paper_id=paper.id,
        number=number,
        title=first.title or second.title,
        abstract=first.abstract or second.abstract,
        time=time or old.time or now,
        fingerprint=fingerprint,
        estimated=not time and (old.estimated or not old.time),
    )
    if version.estimated and dates.is_earliest(version, stored):
        version = replace(version, time=dates.estimate(paper, number, document.references, now))
    replaced = queries.get(connection, Version, version.id) or version  # It may be another's.
    touched = filter(None, [paper.id, replaced.paper_id, replaced.submission_id])
    with touching(connection, touched):
        write_document(connection, version, document)
    byline = [] if is_described else [author.name for author in document.authors]
    if not queries.holders(connection, VersionAuthor, "version_id", [version.id]):
        _keep_authors(connection, version, byline or paper.authors)
    writing.add_missing(connection, _categories(version, paper.categories))
    if len(chain := _chain(version, stored)) > 1:
        record_revisions(connection, chain, rewritten={version.id})
    dates.give_way_to(connection, replace(version, format=document.format), stored, now)
    _follow_latest_file(connection, paper, replace(version, byline=document.authors), stored)
    return StoredVersion(version.id, is_new=True)


def keep_private_version(
    connection: Connection, paper: Paper, document: Document, now: dt.datetime, reader: str
) -> StoredVersion:
    """Store a text that only this reader sees. The paper's record learns nothing from it."""
    stored = list(queries.find(connection, Version, paper_id=paper.id))
    fingerprint = _fingerprint(document)
    if twin := next((row for row in stored if row.fingerprint == fingerprint), None):
        return StoredVersion(twin.id, is_new=False)
    is_shared = paper.id not in privacy.private_ids(connection)
    name = f"{paper.id}~{stable_hash(reader) >> 32:08x}" if is_shared else paper.id
    version = Version(
        free_id(name, {row.id for row in stored}),
        paper.id,
        title=document.title or paper.title,
        abstract=document.abstract or paper.abstract,
        time=now,
        fingerprint=fingerprint,
    )
    with touching(connection, [paper.id]):
        write_document(connection, version, document)
    if is_shared:
        privacy.give_text(connection, version.id, reader)
    _keep_authors(connection, version, [one.name for one in document.authors])
    if len(chain := _chain(version, stored)) > 1:
        record_revisions(connection, chain, rewritten={version.id})
    return StoredVersion(version.id, is_new=True)


def papers_or_submissions(connection: Connection, ids: Collection[str]) -> dict[str, Paper]:
    found = papers.get(connection, ids)
    others = queries.find(connection, Submission, id=set(ids) - found.keys())
    return found | {paper.id: paper for paper in submissions_as_papers(connection, list(others))}


def submissions_as_papers(
    connection: Connection, submissions: Collection[Submission]
) -> list[Paper]:
    names = author_names(connection, submissions)
    return [submission_as_paper(submission, names[submission.id]) for submission in submissions]


def submission_as_paper(submission: Submission, names: Iterable[str]) -> Paper:
    return Paper(
        submission.id,
        submission.title,
        submission.abstract,
        tuple(names),
        date=submission.time.date() if submission.time else None,
        source="openreview",
        url=f"https://openreview.net/forum?id={quote(submission.id)}",
        venue=submission.venue,
    )


def versions_of(connection: Connection, ids: Collection[str]) -> dict[str, list[Version]]:
    """The versions, oldest first, of each of these papers and submissions that has any."""
    of_papers = queries.find(connection, Version, placeholders=True, paper_id=set(ids))
    of_submissions = queries.find(connection, Version, placeholders=True, submission_id=set(ids))
    found: dict[str, list[Version]] = {}
    for version in in_order([*of_papers, *of_submissions]):
        found.setdefault(_owner(version), []).append(version)
    return found


def best_texts(connection: Connection, ids: Collection[str]) -> dict[str, Version]:
    """For each paper or submission with a full text, the version that `Graph.document` gives."""
    owned = versions_of(connection, ids)
    return {id: best for id in owned if (best := best_version(connection, owned[id]))}


def owners_of(connection: Connection, version_ids: Iterable[str]) -> dict[str, str]:
    """The paper or submission that each of these versions belongs to."""
    found = queries.find(connection, Version, placeholders=True, id=set(version_ids))
    return {version.id: _owner(version) for version in found if _owner(version)}


def in_order(versions: Collection[Version]) -> list[Version]:
    """Oldest first. A paper's file without a number comes before those that have one."""
    return sorted(
        versions, key=lambda row: (row.number or 0, row.time or _BEGINNING, len(row.id), row.id)
    )


def free_id(base: str, taken: Collection[str]) -> str:
    names = (base if number == 1 else f"{base}~{number}" for number in count(1))
    return next(name for name in names if name not in taken)


def _merit(version: Version) -> tuple[int, bool]:
    return version.number or 1, version.paper_id is not None and version.format in _MARKED_UP


def _chain(version: Version, stored: Sequence[Version]) -> list[Version]:
    """The version in order with its peers."""
    return in_order([version, *(peer for peer in _peers(version, stored) if peer.id != version.id)])


def _peers(version: Version, stored: Sequence[Version]) -> list[Version]:
    """Files without a number cannot be placed among versions that have one, so they stand apart."""
    return [other for other in stored if bool(other.number) == bool(version.number)]


def _backdate(
    connection: Connection, version: Version, stored: Sequence[Version], time: dt.datetime | None
) -> StoredVersion:
    if time and (version.time is None or version.estimated or time < version.time):
        redate(connection, version.id, time)
        record_revisions(connection, _chain(replace(version, time=time), stored))
    return StoredVersion(version.id, is_new=False)


def _follow_latest_file(
    connection: Connection, paper: Paper, version: Version, stored: Sequence[Version]
) -> None:
    """A record that was read from a file follows the latest file, in whatever order they came."""
    wordings = {(peer.title, peer.abstract) for peer in _peers(version, stored)}
    is_from_file = paper.source == "library" and (paper.title, paper.abstract) in wordings
    if is_from_file and _chain(version, stored)[-1] is version:
        names = tuple(author.name for author in version.byline) or paper.authors
        latest = replace(paper, title=version.title, abstract=version.abstract, authors=names)
        papers.overwrite(connection, latest)


def _fingerprint(document: Document) -> str:
    texts = [document.title, document.abstract]
    texts += (paragraph.text for paragraph in document.paragraphs)
    return hashlib.sha256("\n".join(texts).encode(errors="replace")).hexdigest()[:32]


def _keep_authors(connection: Connection, version: Version, names: Sequence[str]) -> None:
    """Until `merge_authors` has run, a name identifies nobody beyond this paper."""
    seen: Counter[str] = Counter()
    ids = []
    for key in (title_key(name)[:_NAME_IN_ID] for name in names):
        seen[key] += 1
        ids.append(f"{version.paper_id}/{key}{seen[key]}")
    heirs = authors.heirs_of(connection, ids)
    edges = [
        VersionAuthor(version.id, heirs.get(id, id), position, name)
        for position, (id, name) in enumerate(zip(ids, names, strict=True))
    ]
    people = [Author(edge.author_id, edge.name, source="byline") for edge in edges]
    writing.add_missing(connection, [*people, *edges])
    authors.queue(connection, (person.id for person in people))


def _categories(version: Version, codes: Sequence[str]) -> Iterator[object]:
    for code in codes:
        if len(code) <= LONGEST_KEY:
            yield Category(code, CATEGORIES[code].name if code in CATEGORIES else "")
            yield VersionCategory(version.id, code)


def _owner(version: Version) -> str:
    return version.paper_id or version.submission_id or ""
