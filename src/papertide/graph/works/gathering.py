"""Finding the stored spellings and papers that a change can affect, without reading any others."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from papertide.core.records.paper import Paper, arxiv_id
from papertide.graph.titles import title_index_key
from papertide.graph.works.grouping import NEAR_KEYS, are_near
from papertide.graph.works.spelling import WorkSpelling, spelling_of_paper
from papertide.store import papers, privacy
from papertide.store.database import Connection
from papertide.store.graph import works, writing

_SAID = ("title", "year", "arxiv_id", "doi", "journal", "place", "readers")
_KEYS = ("by_title", "by_place", *NEAR_KEYS)

Key = tuple[str, Any]
"""A column of the stored spellings, and a value in it."""


class Meaning(NamedTuple):
    """What a spelling has been found to mean."""

    work_id: str
    paper_id: str | None


class Gathering:
    """Spellings, with all that are linked to them in any number of steps."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._holders: dict[Key, list[WorkSpelling]] = {}
        self._read: dict[int, WorkSpelling] = {}
        self._private = privacy.private_ids(connection)
        self.spellings: dict[int, WorkSpelling] = {}
        self.papers: dict[str, Paper] = {}
        self.meanings: dict[int, Meaning] = {}
        """Of those that are stored, as they stand."""

    def holding(self, keys: Collection[Key]) -> list[WorkSpelling]:
        """The stored spellings that have one of the keys."""
        wanted: Mapping[str, set[Any]] = defaultdict(set)
        for column, value in keys:
            if (column, value) not in self._holders:
                self._holders[column, value] = []
                wanted[column].add(value)
        for column, values in wanted.items():
            for row in works.spellings_with(self._connection, column, values):
                if row.id not in self._read:
                    said = {name: getattr(row, name) for name in _SAID}
                    self._read[row.id] = WorkSpelling(authors=tuple(row.authors), **said)
                    self.meanings[row.id] = Meaning(row.work_id, row.paper_id)
                self._holders[column, getattr(row, column)].append(self._read[row.id])
        return [spelling for key in keys for spelling in self._holders[key]]

    def naming(self, arrived: Collection[Paper]) -> list[WorkSpelling]:
        """The stored spellings that may mean one of these papers, or have meant one."""
        keys = [key for one in self._spelt(arrived) for key in self._keys(one)]
        return self.holding([*keys, *(("paper_id", paper.id) for paper in arrived)])

    def add(self, spellings: Iterable[WorkSpelling]) -> None:
        while new := {one.id: one for one in spellings if one.id not in self.spellings}:
            self.spellings |= new
            sharing: Mapping[Key, list[WorkSpelling]] = defaultdict(list)
            for one in new.values():
                for key in self._keys(one):
                    sharing[key].append(one)
            self.holding(sharing.keys())
            spellings = self._papers_named([one for one in new.values() if not one.paper_id])
            spellings += (
                other
                for key, ours in sharing.items()
                for other in self._holders[key]
                if other.id not in self.spellings
                if key[0] not in NEAR_KEYS or any(are_near(one, other) for one in ours)
            )

    def _keys(self, spelling: WorkSpelling) -> Iterator[Key]:
        yield from spelling.keys.items()
        for id in spelling.ids:
            yield ("arxiv_id" if id == spelling.arxiv_id or arxiv_id(id) == id else "doi"), id
        if meaning := self.meanings.get(spelling.id):
            yield "work_id", meaning.work_id

    def _papers_named(self, spellings: Collection[WorkSpelling]) -> list[WorkSpelling]:
        ids = papers.resolve(self._connection, (id for one in spellings for id in one.ids)).values()
        titles = {title_index_key(one.title) for one in spellings} - {""}
        named = {*ids, *writing.ids_titled(self._connection, titles)}
        found = papers.get(self._connection, named - self._private - self.papers.keys())
        self.papers |= found
        return self._spelt(found.values())

    def _spelt(self, records: Collection[Paper]) -> list[WorkSpelling]:
        aliases = papers.other_ids(self._connection, [paper.id for paper in records])
        return [spelling_of_paper(paper, aliases.get(paper.id, ())) for paper in records]


def stored_row(spelling: WorkSpelling, meaning: Meaning) -> dict[str, Any]:
    said = {name: getattr(spelling, name) for name in ("id", "authors", *_SAID)}
    return said | dict.fromkeys(_KEYS) | spelling.keys | meaning._asdict()
