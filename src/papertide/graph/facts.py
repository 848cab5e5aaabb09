"""What the graph knew on a day about the papers to be ranked, and how their references overlap."""

import datetime as dt
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from statistics import fmean

from papertide.core.progress import Progress
from papertide.core.records.digest import GraphFacts
from papertide.core.records.graph import Citation, Review, Submission, Version
from papertide.core.records.kinds import kind_of
from papertide.graph.linking import link_pending
from papertide.graph.versions import in_order
from papertide.store import catalogue
from papertide.store.database import Connection, Database
from papertide.store.graph import queries
from papertide.store.graph.queries import stored_values

ReferenceLists = Mapping[str, set[str]]
"""For each paper, the ids of what it cites: of stored papers, or else of works."""

_LEAST_OVERLAP = 0.05
"""Two papers of one field share this much by citing its classics alone."""
_FULL_OVERLAP = 0.25
"""That of two papers on one question."""
_NOTHING = GraphFacts()


class _Picks:
    """The reader's picks, with the references of those that have any."""

    def __init__(self, ids: Collection[str], lists: ReferenceLists) -> None:
        self._ids, self._lists = set(ids), lists
        self._citing = defaultdict(list)
        for pick, cited in lists.items():
            for work in cited:
                self._citing[work].append(pick)

    def compared(self, facts: GraphFacts, id: str, cited: set[str]) -> GraphFacts:
        """With the picks that a paper cites, and the one whose references are most like its own."""
        facts = facts.replace(cites=tuple(sorted({*facts.cites, *(cited & self._ids) - {id}})))
        shared = Counter(pick for work in cited for pick in self._citing.get(work, ()))
        cosines = [
            (round(count / math.sqrt(len(cited) * len(self._lists[pick])), 3), count, pick)
            for pick, count in shared.items()
            if pick != id
        ]
        overlap, count, pick = max(cosines, default=(0.0, 0, ""))
        closeness = min(overlap / _FULL_OVERLAP, 1)
        if overlap < _LEAST_OVERLAP or closeness < facts.closeness:
            return facts
        return facts.replace(shares_with=pick, shared=count, closeness=closeness)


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
    of_picks, found = _Picks(picks, catalogue.lists_of(picked, papers)), dict(known)
    for one in links:
        facts = found.get(one.paper_id, _NOTHING)
        found[one.paper_id] = facts.replace(
            citations=max(facts.citations, one.citations),
            institutions=tuple(dict.fromkeys(facts.institutions + one.institutions)),
        )
    for id, cited in catalogue.lists_of(links, papers).items():
        if (facts := of_picks.compared(found[id], id, cited)) != _NOTHING:
            yield id, facts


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
        lists = _reference_lists(connection, versions)
        picked = _versions_by(connection, picks if lists else (), moment)
        of_picks = _Picks(picks, _reference_lists(connection, picked))
        reviewed = dict(_review_facts(connection, ids, moment))
    found = {}
    for id in sorted(versions.keys() | reviewed.keys()):
        facts = _with_reputation(reviewed.get(id, _NOTHING), versions.get(id, ()), moment)
        if id in lists:
            facts = of_picks.compared(facts, id, lists[id])
        if facts != _NOTHING:
            found[id] = facts
    return found


def _reference_lists(
    connection: Connection, versions: Mapping[str, Sequence[Version]]
) -> ReferenceLists:
    """From the last of each paper's versions that has references."""
    ids = [version.id for owned in versions.values() for version in owned]
    citing = queries.holders(connection, Citation, "version_id", ids)
    latest = {id: row.id for id, owned in versions.items() for row in owned if row.id in citing}
    lists = defaultdict(set)
    names = ("version_id", "paper_id", "work_id", "id")
    for row in stored_values(connection, kind_of(Citation), "version_id", latest.values(), names):
        lists[row["version_id"]].add(row["paper_id"] or row["work_id"] or row["id"])
    return {id: lists[version] for id, version in latest.items()}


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


def _is_known_by(time: dt.datetime | None, moment: dt.datetime) -> bool:
    return time is not None and time <= moment
