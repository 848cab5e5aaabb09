"""Bibliographies, compared: two entries are one work if they agree in any of its names."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from papertide.core.records.graph import Citation, Version
from papertide.core.records.kinds import kind_of
from papertide.graph import works
from papertide.store.database import Connection
from papertide.store.graph import reading
from papertide.store.graph.bulk import stored_values

Name = tuple[str, str]
"""A field of a citation, and its value."""
Holders = Mapping[Name, Collection[str]]
"""The papers that cite the work of each name."""

LEAST_OVERLAP = 0.05
"""Two papers of one field share this much by citing its classics alone."""
_FULL_OVERLAP = 0.25

_CITATIONS = kind_of(Citation)
_NAMING = ("paper_id", "arxiv_id", "doi", "title_key")
_SHORTEST_TITLE = 15
"""Shorter ones are such as "PhD thesis" and "Deep learning"."""


@dataclass(frozen=True, slots=True)
class Bibliography:
    entries: list[frozenset[Name]] = field(default_factory=list)

    def cited(self) -> set[str]:
        """The stored papers among them."""
        return {value for entry in self.entries for name, value in entry if name == "paper_id"}

    def shared(self, holders: Holders) -> Counter[str]:
        """For each other paper, how many of these works it cites too."""
        counts: Counter[str] = Counter()
        for entry in set(self.entries):
            counts.update({paper for name in entry for paper in holders.get(name, ())})
        return counts

    def overlap(self, other: "Bibliography", shared: int) -> float:
        """From 0 to 1: the cosine of the two lists."""
        return min(shared / math.sqrt(max(len(self.entries) * len(other.entries), 1)), 1)


def closeness(overlap: float) -> float:
    """From 0 to 1, which is that of two papers on one question."""
    return min(overlap / _FULL_OVERLAP, 1)


def bibliographies(
    connection: Connection, versions: Mapping[str, Sequence[Version]]
) -> dict[str, Bibliography]:
    """For each paper, that of the last of these versions that has one."""
    ids = [version.id for each in versions.values() for version in each]
    citing = reading.holders(connection, Citation, "version_id", ids)
    latest = {id: v.id for id, each in versions.items() for v in each if v.id in citing}
    lists = {version: Bibliography() for version in latest.values()}
    for row in stored_values(connection, _CITATIONS, "version_id", lists, ("version_id", *_NAMING)):
        lists[row["version_id"]].entries.append(_names(row))
    return {id: lists[version] for id, version in latest.items()}


def holders_among(lists: Mapping[str, Bibliography]) -> Holders:
    holders = defaultdict(set)
    for paper, bibliography in lists.items():
        for name in frozenset().union(*bibliography.entries):
            holders[name].add(paper)
    return holders


def holders_in_store(connection: Connection, names: Collection[Name]) -> Holders:
    citing = []
    for naming in _NAMING:
        values = [value for name, value in names if name == naming]
        rows = stored_values(connection, _CITATIONS, naming, values, (naming, "version_id"))
        citing += [((naming, row[naming]), row["version_id"]) for row in rows]
    owners = works.owners(connection, (version for _, version in citing if version))
    holders = defaultdict(set)
    for name, version in citing:
        if version in owners:
            holders[name].add(owners[version])
    return holders


def _names(row: Mapping[str, Any]) -> frozenset[Name]:
    return frozenset(
        (name, row[name])
        for name in _NAMING
        if row[name] and (name != "title_key" or len(row[name]) >= _SHORTEST_TITLE)
    )
