"""What the graph knew on a day about the papers to be ranked, and how their references overlap."""

import datetime as dt
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from papertide.core.progress import Progress
from papertide.core.records.digest import GraphFacts
from papertide.core.records.graph import Citation, Review, Submission, Version
from papertide.core.records.kinds import kind_of
from papertide.core.records.paper import WorkLinks
from papertide.graph import versions
from papertide.graph.linking import link_pending
from papertide.graph.versions import in_order
from papertide.store import catalogue
from papertide.store.database import Connection, Database
from papertide.store.graph import queries
from papertide.store.graph.queries import stored_values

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
"""A shorter title names no one work, such as "PhD thesis" and "Deep learning"."""
_NOTHING = GraphFacts()


@dataclass(frozen=True, slots=True)
class ReferenceList:
    """A paper's references. Two entries are one work if they agree in any of their names."""

    entries: list[frozenset[Name]] = field(default_factory=list)

    def cited(self) -> set[str]:
        """The ids of the stored papers among them."""
        return {value for entry in self.entries for name, value in entry if name == "paper_id"}

    def shared(self, holders: Holders) -> Counter[str]:
        """For each other paper, how many of these works it cites too."""
        counts: Counter[str] = Counter()
        for entry in set(self.entries):
            counts.update({paper for name in entry for paper in holders.get(name, ())})
        return counts

    def overlap(self, other: "ReferenceList", shared: int) -> float:
        """From 0 to 1: the cosine of the two lists."""
        return min(shared / math.sqrt(max(len(self.entries) * len(other.entries), 1)), 1)


def facts_about(
    database: Database,
    progress: Progress,
    ids: Collection[str],
    picks: Collection[str],
    day: dt.date,
) -> dict[str, GraphFacts]:
    """The facts of each paper about which anything was known by the end of the day.

    Its references are compared with those of the reader's `picks`.
    """
    found = _from_texts(database, progress, ids, picks, day)
    with database.reading() as connection:
        return found | dict(_with_catalogue(connection, found, ids, picks, day))


def closeness(overlap: float) -> float:
    """An overlap on a scale from 0 to 1, where 1 is that of two papers on one question."""
    return min(overlap / _FULL_OVERLAP, 1)


def reference_lists(
    connection: Connection, versions: Mapping[str, Sequence[Version]]
) -> dict[str, ReferenceList]:
    """For each paper, the references of the last of these versions that has any."""
    ids = [version.id for owned in versions.values() for version in owned]
    citing = queries.holders(connection, Citation, "version_id", ids)
    latest = {id: row.id for id, owned in versions.items() for row in owned if row.id in citing}
    lists = {version: ReferenceList() for version in latest.values()}
    for row in stored_values(connection, _CITATIONS, "version_id", lists, ("version_id", *_NAMING)):
        lists[row["version_id"]].entries.append(_names(row))
    return {id: lists[version] for id, version in latest.items()}


def holders_in_store(connection: Connection, names: Collection[Name]) -> Holders:
    citing = []
    for naming in _NAMING:
        values = [value for name, value in names if name == naming]
        rows = stored_values(connection, _CITATIONS, naming, values, (naming, "version_id"))
        citing += [((naming, row[naming]), row["version_id"]) for row in rows]
    owners = versions.owners_of(connection, (version for _, version in citing if version))
    holders = defaultdict(set)
    for name, version in citing:
        if version in owners:
            holders[name].add(owners[version])
    return holders


def _with_catalogue(
    connection: Connection,
    known: Mapping[str, GraphFacts],
    ids: Collection[str],
    picks: Collection[str],
    day: dt.date,
) -> Iterator[tuple[str, GraphFacts]]:
    """OpenAlex names works in its own way, so its lists are compared only with each other."""
    if not (links := catalogue.links_of(connection, ids, day)):
        return
    picked = catalogue.links_of(connection, picks)
    papers = {one.work_id: one.paper_id for one in picked}
    lists, of_picks = _catalogued_lists(links, papers), _catalogued_lists(picked, papers)
    holders, found = _holders_among(of_picks), dict(known)
    for one in links:
        facts = found.get(one.paper_id, _NOTHING)
        found[one.paper_id] = facts.replace(
            citations=max(facts.citations, one.citations),
            institutions=tuple(dict.fromkeys(facts.institutions + one.institutions)),
        )
    for id, references in lists.items():
        facts = _with_references(found[id], references, set(picks) - {id}, of_picks, holders)
        if facts != _NOTHING:
            yield id, facts


def _catalogued_lists(
    links: Sequence[WorkLinks], papers: Mapping[str, str]
) -> dict[str, ReferenceList]:
    """For each paper, what any of its works cites. `papers` has the stored paper of some works."""
    names: dict[str, set[Name]] = defaultdict(set)
    for one in links:
        names[one.paper_id].update(
            ("paper_id", papers[work]) if work in papers else ("work", work) for work in one.cites
        )
    return {id: ReferenceList([frozenset([name]) for name in own]) for id, own in names.items()}


def _from_texts(
    database: Database,
    progress: Progress,
    ids: Collection[str],
    picks: Collection[str],
    day: dt.date,
) -> dict[str, GraphFacts]:
    """From full texts and reviews."""
    with database.reading() as connection:
        has_versions = queries.holders(connection, Version, "paper_id", ids)
        may_know = has_versions or queries.count(connection, kind_of(Submission))
    if not may_know:
        return {}
    link_pending(database, progress)
    moment = dt.datetime.combine(day, dt.time.max, dt.UTC)
    with database.reading() as connection:
        versions = _versions_by(connection, ids, moment)
        lists = reference_lists(connection, versions)
        picked = _versions_by(connection, picks if lists else (), moment)
        of_picks = reference_lists(connection, picked)
        reviewed = dict(_review_facts(connection, ids, moment))
    holders = _holders_among(of_picks)
    found = {}
    for id in sorted(versions.keys() | reviewed.keys()):
        facts = _with_reputation(reviewed.get(id, _NOTHING), versions.get(id, ()), moment)
        if id in lists:
            facts = _with_references(facts, lists[id], set(picks) - {id}, of_picks, holders)
        if facts != _NOTHING:
            found[id] = facts
    return found


def _holders_among(lists: Mapping[str, ReferenceList]) -> Holders:
    holders = defaultdict(set)
    for paper, references in lists.items():
        for name in frozenset().union(*references.entries):
            holders[name].add(paper)
    return holders


def _names(row: Mapping[str, Any]) -> frozenset[Name]:
    return frozenset(
        (name, row[name])
        for name in _NAMING
        if row[name] and (name != "title_key" or len(row[name]) >= _SHORTEST_TITLE)
    )


def _versions_by(
    connection: Connection, ids: Collection[str], moment: dt.datetime
) -> dict[str, list[Version]]:
    """Those known by then, oldest first. A first version is as old as its paper."""
    found = defaultdict(list)
    for version in in_order(list(queries.find(connection, Version, paper_id=set(ids)))):
        is_first = version.number == 1 or version.id == version.paper_id
        if version.paper_id and (is_first or _is_known_by(version.time, moment)):
            found[version.paper_id].append(version)
    return dict(found)


def _review_facts(
    connection: Connection, ids: Collection[str], moment: dt.datetime
) -> Iterator[tuple[str, GraphFacts]]:
    """Papers with their review scores, oldest first, so that a resubmission has the last word."""
    linked = queries.holders(connection, Submission, "paper_id", ids)
    known = queries.find(connection, Submission, moment, paper_id=linked)
    for submission in sorted(known, key=lambda submission: str(submission.time)):
        notes = queries.find(connection, Review, moment, submission_id=submission.id, kind="review")
        scores = [note.normalised_score for note in notes if note.normalised_score is not None]
        is_accepted = submission.outcome == "accepted"
        if submission.paper_id and (scores or is_accepted):
            mean = round(fmean(scores), 3) if scores else None
            yield submission.paper_id, GraphFacts(review_score=mean, accepted=is_accepted)


def _with_reputation(
    facts: GraphFacts, versions: Sequence[Version], moment: dt.datetime
) -> GraphFacts:
    counts = [row.citation_count or 0 for row in versions if _is_known_by(row.counted, moment)]
    institutions = next((row.affiliations for row in reversed(versions) if row.affiliations), ())
    return facts.replace(citations=max(counts, default=0), institutions=institutions)


def _with_references(
    facts: GraphFacts,
    references: ReferenceList,
    picks: set[str],
    of_picks: Mapping[str, ReferenceList],
    holders: Holders,
) -> GraphFacts:
    facts = facts.replace(cites=tuple(sorted({*facts.cites, *references.cited() & picks})))
    overlaps = [
        (round(references.overlap(of_picks[pick], count), 3), count, pick)
        for pick, count in references.shared(holders).items()
        if pick in picks
    ]
    overlap, count, pick = max(overlaps, default=(0.0, 0, ""))
    if overlap < LEAST_OVERLAP or closeness(overlap) < facts.closeness:
        return facts
    return facts.replace(shares_with=pick, shared=count, closeness=closeness(overlap))


def _is_known_by(time: dt.datetime | None, moment: dt.datetime) -> bool:
    return time is not None and time <= moment
