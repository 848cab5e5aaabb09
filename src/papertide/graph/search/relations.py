"""How other papers are tied to one, apart from their subject."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

import numpy as np

from papertide.core.records.graph import Review, Submission
from papertide.core.records.paper import Paper
from papertide.core.records.search import Related, Relation
from papertide.core.text import counted
from papertide.graph import references, works
from papertide.graph.references import Bibliography
from papertide.graph.search.facets import by_name
from papertide.nlp.people import LARGEST_TEAM, name_key
from papertide.store.database import Connection
from papertide.store.graph import reading
from papertide.store.search.index import Index, Rows

CITING, SHARING, EACH_AUTHOR = 0.25, 0.3, 0.1
RARE_NAME = 5
"""A name that is on more papers than these may be several people's."""
_MOST_SHARING = 200
_NAMED = 3


class PaperRelation(NamedTuple):
    relation: Relation
    worth: float
    """What it adds to the likeness of the two papers' subjects."""


def by_references(connection: Connection, paper: Paper) -> Iterator[tuple[str, PaperRelation]]:
    for id in references.holders_in_store(connection, [name := ("paper_id", paper.id)]).get(
        name, ()
    ):
        yield id, PaperRelation(Relation("cites", "cites it"), CITING)
    own = _lists(connection, [paper.id]).get(paper.id, Bibliography())
    for id in own.cited():
        yield id, PaperRelation(Relation("cited-by", "cited by it"), CITING)
    counts = own.shared(references.holders_in_store(connection, frozenset().union(*own.entries)))
    most = sorted(counts, key=lambda id: (-counts[id], id))[:_MOST_SHARING]
    for id, theirs in _lists(connection, most).items():
        overlap = own.overlap(theirs, counts[id])
        if overlap >= references.LEAST_OVERLAP:
            said = Relation("shared-references", f"shares {counted(counts[id], 'reference')}")
            yield id, PaperRelation(said, SHARING * references.closeness(overlap))


def forums(connection: Connection, paper: Paper) -> Iterator[Related]:
    submissions = list(reading.find(connection, Submission, paper_id=paper.id))
    for row, forum in zip(submissions, works.as_papers(connection, submissions), strict=True):
        notes = reading.find(connection, Review, submission_id=row.id, kind="review")
        scores = [note.score for note in notes if note.score is not None]
        said = f"its submission to {row.venue or 'OpenReview'}"
        said += f", {row.decision}" if row.decision else ""
        said += f", mean score {fmean(scores):.1f}" if scores else ""
        yield Related(forum, 1.0, (Relation("submission", said),))


class Authors:
    """A paper's, where they are known by a whole given name or few papers share their initial."""

    def __init__(self, index: Index, paper: Paper) -> None:
        team = paper.authors if len(paper.authors) <= LARGEST_TEAM else paper.authors[:1]
        keys = {key for key in map(name_key, team) if " " in key}
        self._papers = {key: index.with_facet([by_name(key)]) for key in keys}

    def proposed(self, among: Rows | None, most: int) -> list[int]:
        """The papers with the most and rarest of the names."""
        worth: Counter[int] = Counter()
        for numbers in self._papers.values():
            inside = numbers if among is None else np.intersect1d(numbers, among)
            worth.update(dict.fromkeys(inside.tolist(), 1 + (len(numbers) <= RARE_NAME)))
        return sorted(worth, key=lambda number: (-worth[number], -number))[:most]

    def tie(self, other: Paper, *, is_same_subject: bool) -> PaperRelation | None:
        """One common name says nothing, unless the subject is the same too."""
        shared = {key: name for name in other.authors if (key := name_key(name)) in self._papers}
        is_rare = any(len(self._papers[key]) <= RARE_NAME for key in shared)
        if not shared or not (len(shared) > 1 or is_rare or is_same_subject):
            return None
        names = list(shared.values())
        said = f"also by {', '.join(names[:_NAMED])}"
        said += f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
        return PaperRelation(
            Relation("shared-authors", said), EACH_AUTHOR * min(len(names), _NAMED)
        )


def _lists(connection: Connection, ids: list[str]) -> dict[str, Bibliography]:
    return references.bibliographies(connection, works.versions_of(connection, ids))
