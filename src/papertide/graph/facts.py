"""What the graph knew, on a day, about papers that are to be ranked for a reader."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from statistics import fmean

from papertide.core.records.digest import GraphFacts
from papertide.core.records.graph import Review, Submission, Version
from papertide.core.records.kinds import kind_of
from papertide.graph import references
from papertide.graph.home import GraphHost
from papertide.graph.linking import link_pending
from papertide.graph.references import Bibliography
from papertide.graph.versions import in_order
from papertide.store.database import Connection
from papertide.store.graph import reading

_NOTHING = GraphFacts()


def facts_about(
    home: GraphHost, ids: Collection[str], picks: Collection[str], day: dt.date
) -> dict[str, GraphFacts]:
    """For those of the papers about which anything was known by the end of the day."""
    with home.database.reading() as connection:
        may_link = reading.holders(connection, Version, "paper_id", ids) or reading.count(
            connection, kind_of(Submission)
        )
    if not may_link:
        return {}
    link_pending(home)
    moment = dt.datetime.combine(day, dt.time.max, dt.UTC)
    with home.database.reading() as connection:
        versions = _versions(connection, ids, moment)
        lists = references.bibliographies(connection, versions)
        picked = _versions(connection, picks if lists else (), moment)
        own = references.bibliographies(connection, picked)
        verdicts = dict(_verdicts(connection, ids, moment))
    holders = references.holders_among(own)
    found = {}
    for id in sorted(versions.keys() | verdicts.keys()):
        facts = _with_standing(verdicts.get(id, _NOTHING), versions.get(id, ()), moment)
        if id in lists:
            facts = _with_ties(facts, lists[id], set(picks) - {id}, own, holders)
        if facts != _NOTHING:
            found[id] = facts
    return found


def _versions(
    connection: Connection, ids: Collection[str], moment: dt.datetime
) -> dict[str, list[Version]]:
    """Oldest first. A first version is as old as its paper, whenever its file was taken in."""
    found = defaultdict(list)
    for version in in_order(list(reading.find(connection, Version, paper_id=set(ids)))):
        is_first = version.number == 1 or version.id == version.paper_id
        if version.paper_id and (is_first or _is_by(version.time, moment)):
            found[version.paper_id].append(version)
    return dict(found)


def _verdicts(
    connection: Connection, ids: Collection[str], moment: dt.datetime
) -> Iterator[tuple[str, GraphFacts]]:
    """Oldest first, so that a resubmission has the last word."""
    linked = reading.holders(connection, Submission, "paper_id", ids)
    known = reading.find(connection, Submission, moment, paper_id=linked)
    for submission in sorted(known, key=lambda each: str(each.time)):
        notes = reading.find(connection, Review, moment, submission_id=submission.id, kind="review")
        scores = [note.normalised_score for note in notes if note.normalised_score is not None]
        is_accepted = submission.outcome == "accepted"
        if submission.paper_id and (scores or is_accepted):
            mean = round(fmean(scores), 3) if scores else None
            yield submission.paper_id, GraphFacts(review_score=mean, accepted=is_accepted)


def _with_standing(
    facts: GraphFacts, versions: Sequence[Version], moment: dt.datetime
) -> GraphFacts:
    counts = [each.citation_count or 0 for each in versions if _is_by(each.counted, moment)]
    places = next((each.affiliations for each in reversed(versions) if each.affiliations), ())
    return facts.replace(citations=max(counts, default=0), institutions=places)


def _with_ties(
    facts: GraphFacts,
    bibliography: Bibliography,
    picks: set[str],
    own: Mapping[str, Bibliography],
    holders: references.Holders,
) -> GraphFacts:
    facts = facts.replace(cites=tuple(sorted(bibliography.cited() & picks)))
    ties = [
        (round(bibliography.overlap(own[pick], count), 3), count, pick)
        for pick, count in bibliography.shared(holders).items()
        if pick in picks
    ]
    overlap, count, pick = max(ties, default=(0.0, 0, ""))
    if overlap < references.LEAST_OVERLAP:
        return facts
    return facts.replace(shares_with=pick, shared=count, closeness=references.closeness(overlap))


def _is_by(time: dt.datetime | None, moment: dt.datetime) -> bool:
    return time is not None and time <= moment
