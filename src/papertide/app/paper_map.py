"""Choosing what the map of a paper shows: its references, what cites it, and what is related."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

from papertide.app import holdings, views
from papertide.app.library import Library, home_of
from papertide.app.reader import Reader, log_of
from papertide.app.unread import Acquaintance
from papertide.core.errors import NotFoundError
from papertide.core.records.graph import Citation, Version, Work
from papertide.core.records.paper import CITED_ONLY, Paper
from papertide.core.records.search import Related, Relation
from papertide.graph import versions
from papertide.graph.citation_links import CitationLinks, id_of_cited, papers_or_works
from papertide.store import references
from papertide.store.database import Connection
from papertide.store.graph import queries

MapRole = Literal["centre", "reference", "citing", "related", "submission", "further"]

USUAL_SIZE, LARGEST_SIZE, MOST_EXPANDED = 36, 144, 6
_EXPANSION = 10
_SHARES: dict[MapRole, float] = {"reference": 0.45, "citing": 0.25, "related": 0.3}
"""Of the map, where each has enough to fill its share."""
_SIMILAR = 12
_BEING_SIMILAR = 0.1
_NEAREST = 20
_MOST_TITLED = 200


@dataclass(frozen=True, slots=True)
class MapNode:
    id: str
    """The graph's: that of a stored paper, a submission or a work."""
    paper: Paper
    role: MapRole
    relations: tuple[Relation, ...] = ()
    """How it is related to the centre; or, if it is `further`, to the node `beside`."""
    beside: Paper | None = None
    entry: Citation | None = None
    """In the centre's bibliography."""
    times_cited: int = 0
    is_saved: bool = False
    is_mine: bool = False


@dataclass(frozen=True, slots=True)
class PaperMap:
    nodes: tuple[MapNode, ...]
    """The centre, and then the others as they were chosen, the closest first."""
    edges: tuple[tuple[int, int], ...]
    """The places in `nodes` of one that cites and of what it cites."""
    totals: Mapping[MapRole, int]
    """How many there were to choose from."""
    unclear: int
    """The centre's references that say too little to tell which work they mean."""
    forums: tuple[views.ReviewThread, ...]


def map_around(
    library: Library, reader: Reader, name: str, size: int, expanded: Sequence[str]
) -> PaperMap:
    """With up to `size` nodes around the centre, and some more around each of the `expanded`."""
    id, paper = _centre(library, name)
    is_stored = paper.source != CITED_ONLY
    similar = library.similar(id, limit=_SIMILAR) if is_stored else []
    with home_of(library).database.reading() as connection:
        around = _Surroundings(connection, id, similar)
        nodes = {id: MapNode(id, paper, "centre")} | around.closest(size, besides=())
        for other in expanded:
            if other not in nodes:  # The map has changed since the link to it was made.
                continue
            beside = nodes[other].paper
            for key, node in _Surroundings(connection, other).closest(_EXPANSION, nodes).items():
                nodes[key] = replace(node, role="further", beside=beside, entry=None)
        lists = references.lists_of(connection, nodes)
        times = references.times_cited(connection, nodes)
    own, places = Acquaintance(log_of(reader)), {key: place for place, key in enumerate(nodes)}
    return PaperMap(
        nodes=tuple(
            replace(
                node,
                times_cited=times.get(key, 0),
                is_saved=own.has_saved(node.paper),
                is_mine=own.has(node.paper),
            )
            for key, node in nodes.items()
        ),
        edges=tuple(
            sorted((places[key], places[cited]) for key in lists for cited in lists[key] & {*nodes})
        ),
        totals={role: len(ids) for role, ids in around.ranked.items()},
        unclear=around.unclear,
        forums=views.forums_of(library, paper) if is_stored else (),
    )


def starting_points(reader: Reader, most: int) -> list[Paper]:
    """The latest of the reading list, and then the papers that the reader brought."""
    log, listed = log_of(reader), reader.reading_list()[::-1][:most]
    brought = sorted(holdings.brought_ids(log) - {paper.id for paper in listed}, reverse=True)
    return [*listed, *log.home.papers(brought[: most - len(listed)]).values()]


def titled(library: Library, words: str) -> list[tuple[str, Paper]]:
    """Papers and cited works with these words in their titles, by id, the most cited first."""
    with home_of(library).database.reading() as connection:
        papers = queries.containing(connection, Paper, "title", words, _MOST_TITLED)
        works = queries.containing(connection, Work, "title", words, _MOST_TITLED)
        ids = [*(paper.id for paper in papers), *(work.paper_id or work.id for work in works)]
        found, times = papers_or_works(connection, ids), references.times_cited(connection, ids)
    return sorted(found.items(), key=lambda one: (-times.get(one[0], 0), len(one[1].title)))


def with_references(library: Library, ids: Collection[str]) -> set[str]:
    """Those of the papers whose maps have references to show."""
    with home_of(library).database.reading() as connection:
        return references.with_references(connection, ids)


class _Surroundings:
    """All that is related to one node, by role and by how much it belongs on a map."""

    def __init__(self, connection: Connection, id: str, similar: Sequence[Related] = ()) -> None:
        self._connection, links = connection, CitationLinks(connection, id)
        self._relations = {one.paper.id: one.relations for one in similar}
        weights = defaultdict(float, dict.fromkeys(self._relations, _BEING_SIMILAR))
        for other, found in links.relations().items():
            self._relations.setdefault(other, tuple(link.relation for link in found))
            weights[other] += sum(link.weight for link in found)
        best = sorted(weights, key=lambda other: -weights[other])
        entries = list(_entries(connection, id))
        self._entries = {row.paper_id or row.work_id: row for row in entries}
        self.unclear = sum(not (row.paper_id or row.work_id) for row in entries)
        self._forums = [one.paper.id for one in similar if one.relations[0].kind == "submission"]
        direct = {*links.references, *links.citing, *self._forums}
        citing = links.citing - links.references
        self.ranked: dict[MapRole, list[str]] = {
            "reference": self._leaned_on(links.references, best),
            "citing": [other for other in best if other in citing],
            "related": [other for other in best if other not in direct],
        }

    def closest(self, size: int, besides: Collection[str]) -> dict[str, MapNode]:
        turns = sorted(
            (place / _SHARES[role], role, id)
            for role, ids in self.ranked.items()
            for place, id in enumerate([id for id in ids if id not in besides][:size])
        )
        roles: dict[str, MapRole] = dict.fromkeys(self._forums, "submission")
        roles |= {id: role for _, role, id in turns[:size]}
        named = papers_or_works(self._connection, roles)
        return {
            id: MapNode(
                id,
                named[id],
                role,
                self._relations[id],
                entry=self._entries.get(id),
            )
            for id, role in roles.items()
            if id in named
        }

    def _leaned_on(self, cited: Collection[str], best: Sequence[str]) -> list[str]:
        """First those that its text mentions often, and that the papers nearest to it cite too."""
        nearest = [id for id in best if id not in cited][:_NEAREST]
        lists = references.lists_of(self._connection, nearest).values()
        shared = Counter(id for theirs in lists for id in theirs)

        def weight(id: str) -> float:
            mentions = len(self._entries[id].paragraphs) if id in self._entries else 0
            return math.log1p(mentions) + math.log1p(shared[id]) / 2

        return sorted(cited, key=lambda id: (-weight(id), id))


def _centre(library: Library, name: str) -> tuple[str, Paper]:
    """A paper, a submission or a cited work, under any of its names or that of a version."""
    graph, database = library.graph, home_of(library).database
    with suppress(NotFoundError):
        paper = views.paper_or_submission(library, name)
        return paper.id, paper
    with database.reading() as connection:
        if id := id_of_cited(connection, name):
            return id, papers_or_works(connection, [id])[id]
    node = graph.node(name)
    if isinstance(node, Version) and (owner := node.paper_id or node.submission_id):
        return _centre(library, owner)
    if node.id != name:
        return _centre(library, node.id)
    raise NotFoundError(f"{name} is no paper, submission or cited work.")


def _entries(connection: Connection, id: str) -> Iterator[Citation]:
    """Of the text that its page shows."""
    version = versions.foremost(versions.versions_of(connection, [id]).get(id, ()))
    return queries.find(connection, Citation, version_id=version)
