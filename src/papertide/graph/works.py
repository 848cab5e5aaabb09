"""Papers and submissions alike: as `Paper` records, and each with the version that is its text."""

from collections.abc import Collection, Iterable
from urllib.parse import quote

from papertide.core.records.graph import Submission, Version
from papertide.core.records.paper import Paper
from papertide.graph import fulltext
from papertide.graph.linking import author_names
from papertide.graph.versions import in_order
from papertide.store import papers
from papertide.store.database import Connection
from papertide.store.graph import reading


def get(connection: Connection, ids: Collection[str]) -> dict[str, Paper]:
    found = papers.get(connection, ids)
    others = reading.find(connection, Submission, id=set(ids) - found.keys())
    return found | {each.id: each for each in as_papers(connection, list(others))}


def as_papers(connection: Connection, submissions: Collection[Submission]) -> list[Paper]:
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
            *reading.find(connection, Version, placeholders=True, paper_id=set(ids)),
            *reading.find(connection, Version, placeholders=True, submission_id=set(ids)),
        ]
    ):
        found.setdefault(owner(version), []).append(version)
    return found


def texts_of(connection: Connection, ids: Collection[str]) -> dict[str, Version]:
    """For those that have a full text, the version that `Graph.document` gives."""
    best = {
        id: fulltext.best(connection, each) for id, each in versions_of(connection, ids).items()
    }
    return {id: version for id, version in best.items() if version}


def owners(connection: Connection, version_ids: Iterable[str]) -> dict[str, str]:
    found = reading.find(connection, Version, placeholders=True, id=set(version_ids))
    return {version.id: owner(version) for version in found if owner(version)}


def owner(version: Version) -> str:
    return version.paper_id or version.submission_id or ""
