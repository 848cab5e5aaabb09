"""How citations relate other papers and works to one: directly, by coupling and by co-citation.

Two papers are coupled if they cite the same works. Two works are co-cited if one paper cites both.
"""

import datetime as dt
import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import chain
from typing import NamedTuple

from papertide.core.records.graph import Work
from papertide.core.records.paper import CITED_ONLY, Paper
from papertide.core.records.search import Relation
from papertide.core.text import counted, short_title, shortened, tidy
from papertide.graph import versions
from papertide.graph.works.lookup import work_named
from papertide.store import references
from papertide.store.database import Connection
from papertide.store.graph import queries

CITING, _COUPLING, _CO_CITATION = 0.25, 0.4, 0.4
"""The most that each adds to the likeness of two papers' subjects."""
_LEAST_COUPLING, _FULL_COUPLING = 0.02, 0.15
_LEAST_CO_CITATION, _FULL_CO_CITATION = 0.1, 0.5
_FEW_LISTS = 50
"""Among fewer reference lists than these, a work that all of them have may still be rare."""
_MOST_COMPARED = 200
_MOST_FOLLOWED = 1_000
"""The most papers that are looked at for citing one work."""
_LONGEST_ENTRY = 200


class WeightedRelation(NamedTuple):
    relation: Relation
    weight: float
    """What it adds to the likeness of the two papers' subjects."""


class CitationLinks:
    """Around a stored paper, a submission or a work, which is named by its id."""

    def __init__(self, connection: Connection, id: str) -> None:
        self._connection, self._id = connection, id
        self.references = references.lists_of(connection, [id]).get(id, set())
        self.citing = set(references.citing_any(connection, [id]))
        self._counts = references.times_cited(connection, self.references) | {id: len(self.citing)}
        self._lists = references.count_lists(connection) + _FEW_LISTS

    def relations(self) -> dict[str, list[WeightedRelation]]:
        found = defaultdict(list)
        for id, relation in chain(self._direct(), self._coupled(), self._co_cited()):
            found[id].append(relation)
        return dict(found)

    def _rarity(self, id: str) -> float:
        """1 for a work that two papers cite, and near 0 for one that nearly all do."""
        frequency = math.log(self._lists / max(self._counts[id], 2))
        return (frequency / math.log(self._lists / 2)) ** 2

    def _direct(self) -> Iterator[tuple[str, WeightedRelation]]:
        cites = WeightedRelation(Relation("cites", "cites it"), CITING * self._rarity(self._id))
        yield from ((id, cites) for id in sorted(self.citing, reverse=True))
        cited = Relation("cited-by", "cited by it")
        for id in sorted(self.references):
            yield id, WeightedRelation(cited, CITING * self._rarity(id))

    def _coupled(self) -> Iterator[tuple[str, WeightedRelation]]:
        """By the cosine of two reference lists, in which a shared work counts by its rarity."""
        rarity = {id: self._rarity(id) for id in self.references}
        telling = [id for id in self.references if self._counts[id] <= _MOST_FOLLOWED]
        proposed = references.citing_any(self._connection, telling)
        proposed.pop(self._id, None)
        best = _highest({id: sum(rarity[work] for work in its) for id, its in proposed.items()})
        found = {}
        for id, theirs in references.lists_of(self._connection, best).items():
            shared = sorted(theirs & self.references, key=lambda work: (-rarity[work], work))
            cosine = sum(map(rarity.__getitem__, shared)) / math.sqrt(len(theirs) * len(rarity))
            if len(shared) > 1 and cosine >= _LEAST_COUPLING:
                found[id] = shared, _COUPLING * min(cosine / _FULL_COUPLING, 1)
        examples = papers_or_works(self._connection, {shared[0] for shared, _ in found.values()})
        for id, (shared, weight) in found.items():
            example = short_title(examples[shared[0]].title)
            said = f"shares {len(shared):,} references, such as “{example}”"
            yield id, WeightedRelation(Relation("shared-references", said), weight)

    def _co_cited(self) -> Iterator[tuple[str, WeightedRelation]]:
        """By the cosine of the sets of papers that cite each, beyond what chance would give."""
        sample = sorted(self.citing)[-_MOST_FOLLOWED:]
        lists = references.lists_of(self._connection, sample)
        together = Counter(id for cited in lists.values() for id in cited if id != self._id)
        best = _highest({id: count for id, count in together.items() if count > 1})
        bound = "at least " if len(sample) < len(self.citing) else ""
        for id, times in references.times_cited(self._connection, best).items():
            both = (together[id] - 1) * len(self.citing) / len(sample)
            by_chance = len(self.citing) * times / self._lists
            cosine = (both - by_chance) / math.sqrt(len(self.citing) * times)
            if cosine >= _LEAST_CO_CITATION:
                weight = _CO_CITATION * min(cosine / _FULL_CO_CITATION, 1)
                said = f"cited together by {bound}{counted(together[id], 'paper')}"
                yield id, WeightedRelation(Relation("co-cited", said), weight)


def papers_or_works(connection: Connection, ids: Collection[str]) -> dict[str, Paper]:
    """By these ids. A work stands as a paper whose own id is its arXiv id or DOI, if it has one."""
    found = versions.papers_or_submissions(connection, ids)
    works = queries.find(connection, Work, id=set(ids) - found.keys())
    return found | {work.id: _as_paper(work) for work in works}


def id_of_cited(connection: Connection, typed: str) -> str | None:
    """For the id, arXiv id or DOI of a cited work: its stored paper's id, or else its own."""
    name = tidy(typed)
    work = queries.get(connection, Work, name) or work_named(connection, name, None)
    return (work.paper_id or work.id) if work else None


def _as_paper(work: Work) -> Paper:
    has_year = work.year is not None and dt.MINYEAR <= work.year <= dt.MAXYEAR
    return Paper(
        work.arxiv_id or work.doi or work.id,
        work.title or shortened(work.text, _LONGEST_ENTRY) or work.arxiv_id or work.doi,
        authors=work.authors,
        date=dt.date(work.year or 1, 1, 1) if has_year else None,
        source=CITED_ONLY,
        doi=work.doi,
    )


def _highest(values: Mapping[str, float]) -> list[str]:
    return heapq.nsmallest(_MOST_COMPARED, values, key=lambda id: (-values[id], id))
