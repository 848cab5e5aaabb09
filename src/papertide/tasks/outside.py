"""The graph beyond an example's own paper, as it stood at the example's time.

Papers meet in *hubs*: the works that they cite, their authors and their venues. The papers that a
run is scored on stay out of sight, or a model could learn their labels from other examples.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any

from papertide.core.records.graph import Author, Submission, Version, Work
from papertide.core.records.paper import Paper
from papertide.core.text import title_key
from papertide.graph.graph_view import GraphView
from papertide.graph.versions import in_order
from papertide.store.database import Database
from papertide.store.graph import hubs
from papertide.store.graph.hubs import HubLink, Hubs
from papertide.tasks.paper_graph import Key, RowLink, hub_link, hub_text
from papertide.tasks.pool import Pool, PoolIndex
from papertide.tasks.snapshot import PaperSnapshot, Venue, is_venue
from papertide.tasks.task import Row

_TABLES: dict[type[Any], Hubs] = {Work: "works", Author: "authors", Venue: "venues"}
_PAPERS_OF_A_HUB = 10
_READ_OF_A_HUB = 3 * _PAPERS_OF_A_HUB
"""Some of them will be out of sight."""


class Outside:
    """What all the examples of one split of the papers share."""

    def __init__(self, graph: GraphView, database: Database, held_out: Collection[str]) -> None:
        self.graph, self.database, self.held_out = graph, database, held_out
        self._indices: dict[type[Any], PoolIndex] = {}

    def links(self, record: type[Any]) -> Iterator[HubLink]:
        with self.database.reading() as connection:
            yield from filter(self.shows, hubs.all_links(connection, _TABLES[record]))

    def index(self, record: type[Any]) -> PoolIndex:
        def describe(ids: Collection[str]) -> dict[str, str]:
            return {row.id: hub_text(row) for row in _hub_rows(self.graph, record, ids)}

        if record not in self._indices:
            self._indices[record] = PoolIndex(self.links(record), describe)
        return self._indices[record]

    def shows(self, link: HubLink) -> bool:
        return link.paper not in self.held_out and is_venue(link.hub)


class Surroundings:
    """The outside as one paper saw it. A paper of unknown time sees nothing."""

    def __init__(self, outside: Outside, paper: PaperSnapshot, types: Collection[type]) -> None:
        self._outside, self._paper, self._types = outside, paper, types
        self._past = outside.graph.as_of(paper.time)
        self._links: dict[Key, list[RowLink]] = {}
        self._pools: dict[type[Any], Pool] = {}
        self.rows: dict[Key, Row] = {}
        """The nodes at the far ends of the links that were asked for."""

    def pool(self, record: type[Any]) -> Pool:
        if record not in self._pools:
            self._pools[record] = Pool(self._outside.index(record), self._paper.time, self._own)
        return self._pools[record]

    def links(self, keys: Sequence[Key]) -> list[RowLink]:
        """From hubs to their latest other papers, and from other papers to their hubs."""
        if Paper not in self._types or self._paper.time is None:
            return []
        keys = [key for key in keys if key[0] is Paper or key[0] in _TABLES]
        new = defaultdict(list)
        for record, id in keys:
            if (record, id) not in self._links:
                self._links[record, id] = []
                new[record].append(id)
        for record, ids in new.items():
            if record is Paper:
                self._read_hubs_of(ids)
            else:
                self._read_papers_of(record, ids)
        return [link for key in keys for link in self._links[key]]

    @cached_property
    def _own(self) -> frozenset[str]:
        """The paper goes by the ids of its preprint and of all its submissions."""
        paper = self._paper
        preprint = paper.submission.paper_id if paper.submission else paper.id
        others = self._outside.graph.find(Submission, paper_id=[preprint] if preprint else [])
        return frozenset([paper.id, preprint or paper.id, *(row.id for row in others)])

    def _read_papers_of(self, record: type[Any], ids: Sequence[str]) -> None:
        assert self._paper.time
        with self._outside.database.reading() as connection:
            table, time = _TABLES[record], self._paper.time
            links = list(hubs.latest_links(connection, table, ids, time, _READ_OF_A_HUB))
        links = [link for link in filter(self._outside.shows, links) if link.paper not in self._own]
        self._read_papers({link.paper for link in links})
        for hub, paper, _ in sorted(links, key=lambda link: (link.time, link), reverse=True):
            kept = self._links[record, hub]
            if (Paper, paper) in self.rows and len(kept) < _PAPERS_OF_A_HUB:
                kept.append(hub_link((Paper, paper), (record, hub)))

    def _read_hubs_of(self, ids: Sequence[str]) -> None:
        assert self._paper.time
        for record in (record for record in _TABLES if record in self._types):
            with self._outside.database.reading() as connection:
                found = hubs.links_of_papers(connection, _TABLES[record], ids, self._paper.time)
                links = sorted(filter(self._outside.shows, found))
            wanted = {link.hub for link in links if (record, link.hub) not in self.rows}
            self.rows |= {(record, row.id): row for row in _hub_rows(self._past, record, wanted)}
            for hub, paper, _ in links:
                if (record, hub) in self.rows:
                    self._links[Paper, paper].append(hub_link((Paper, paper), (record, hub)))

    def _read_papers(self, ids: set[str]) -> None:
        """Only a title and an abstract of the time: a decision or a score may be the label."""
        ids = {id for id in ids if (Paper, id) not in self.rows}
        past = self._past
        versions = [*past.find(Version, paper_id=ids), *past.find(Version, submission_id=ids)]
        wordings = [(row.id, row.title, row.abstract) for row in past.find(Submission, id=ids)]
        wordings += (
            (row.submission_id or row.paper_id or "", row.title, row.abstract)
            for row in in_order(versions)
        )
        own_title = title_key(self._paper.version.title)  # An earlier submission may be unlinked.
        for id, title, abstract in wordings:
            if title and title_key(title) != own_title:
                self.rows[Paper, id] = Paper(id, title, abstract)


def _hub_rows(graph: GraphView, record: type[Any], ids: Collection[str]) -> Iterator[Row]:
    if record is Venue:
        return map(Venue, ids)
    return graph.find(record, placeholders=True, id=set(ids))
