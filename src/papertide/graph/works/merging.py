"""Bringing the stored works up to date with the citations and papers that have changed."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import count
from typing import Any

from papertide.core.records.graph import Citation, Version, Work
from papertide.core.records.kinds import kind_of
from papertide.core.records.paper import Paper
from papertide.graph.works.drafts import WorkDraft, described, drafted, keep_ids, new_id
from papertide.graph.works.gathering import Gathering, Meaning, stored_row
from papertide.graph.works.spelling import BY_SCHOLAR, WorkSpelling, is_stated, spelling_of_citation
from papertide.store import privacy
from papertide.store.database import Connection
from papertide.store.graph import queries, works, writing
from papertide.store.graph.works import UNDATED, Cited

_UNREAD = ("position", "key", "title_key", "headings", "paragraphs")
_READ = tuple(name for name in kind_of(Citation).fields if name not in _UNREAD)
_WEIGHT_OF_STORED = 1_000
"""A work's id stays with its stored spellings, whatever id new citations come with."""


def merge_next(connection: Connection, arrived: Collection[Paper] = ()) -> None:
    """Take in these new or changed papers, and a batch of the citations that wait."""
    waiting, left = works.take_waiting(connection)
    if not (waiting or works.any_spellings(connection)):
        return
    merge = _Merge(connection)
    merge.gather(waiting, left, arrived)
    merge.store()


def merge_all(connection: Connection) -> None:
    """Within the caller's transaction, for a deletion that must leave no trace."""
    while works.any_waiting(connection):
        merge_next(connection)


class _Merge:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._found = Gathering(connection)
        self._citations: dict[str, Citation] = {}
        self._versions: dict[str | None, Mapping[str, Any]] = {}
        self._spelt: dict[Cited, WorkSpelling] = {}
        self._named: set[str] = set()
        """The works that the waiting citations come with, as from an import."""
        self._speechless: list[str] = []
        """The citations that had a spelling, and now say too little."""

    def gather(self, waiting: Sequence[str], left: set[int], arrived: Collection[Paper]) -> None:
        """`left` are the spellings that have lost citations."""
        found = self._found
        former = found.holding([("id", id) for id in left])
        former_works = {found.meanings[one.id].work_id for one in former}
        citations = self._read(waiting)
        owners = {id: row["paper_id"] for id, row in self._versions.items() if id}
        readers = privacy.readers_of_texts(self._connection, owners)
        for citation in citations:
            version = self._versions.get(citation.version_id, {})
            if spelling := spelling_of_citation(citation, readers.get(version.get("id", ""), "")):
                self._spelt[Cited(version.get("time") or UNDATED, citation.id)] = spelling
            elif citation.work_id in former_works:
                self._speechless.append(citation.id)
        works.add_spelt(self._connection, {cited: one.id for cited, one in self._spelt.items()})
        found.holding([("id", one.id) for one in self._spelt.values()])
        self._named = {row.work_id for row in citations if row.work_id}
        named = found.holding([("work_id", id) for id in self._named])
        found.add([*self._spelt.values(), *former, *named, *found.naming(arrived)])

    def store(self) -> None:
        connection, spellings = self._connection, self._found.spellings
        old = {id: meaning for id, meaning in self._found.meanings.items() if id in spellings}
        first = works.first_cited(connection, old)
        claims = {id: (meaning.work_id, _WEIGHT_OF_STORED) for id, meaning in old.items()}
        for cited, one in self._spelt.items():
            first[one.id] = min(cited, first.get(one.id, cited))
            if work_id := self._citations[cited.citation_id].work_id:
                claims.setdefault(one.id, (work_id, 1))
        drafts = drafted(spellings.values(), first)
        keep_ids(drafts, claims)
        self._name([draft for draft in drafts if not draft.id])
        self._describe(drafts)

        self._keep_meanings(drafts, old)
        self._retire(drafts, {id: work_id for id, (work_id, _) in claims.items()})

    def _keep_meanings(self, drafts: Iterable[WorkDraft], old: Mapping[int, Meaning]) -> None:
        new = {
            one.id: Meaning(draft.id, draft.paper.paper_id if draft.paper else None)
            for draft in drafts
            for one in (*draft.cited, *draft.guests)
        }
        outdated = {id for id in old if new.get(id) != old[id]}
        changed = (id for id in new if new[id] != old.get(id))
        rows = [stored_row(self._found.spellings[id], new[id]) for id in changed]
        works.replace_spellings(self._connection, outdated, rows)
        moved = works.citations_spelt(self._connection, outdated & new.keys())
        self._link(moved | {cited.citation_id: one.id for cited, one in self._spelt.items()}, new)

    def _retire(self, drafts: Collection[WorkDraft], had: Mapping[int, str]) -> None:
        """`had` holds the works that spellings belonged to."""
        gone = {*had.values(), *self._named} - {draft.id for draft in drafts}
        # A private id is not passed on to a shared work, where any reader could try it.
        heirs = {
            former: draft.id
            for draft in drafts
            for former in (had[one.id] for one in draft.cited if one.id in had)
            if former in gone and (draft.readers or not former.startswith(privacy.PRIVATE_WORK))
        }
        works.retire(self._connection, gone, heirs)

    def _read(self, ids: Collection[str]) -> list[Citation]:
        """The citations, whose versions are read too."""
        unread = set(ids) - self._citations.keys()
        found = queries.stored_values(self._connection, kind_of(Citation), "id", unread, _READ)
        rows = [Citation(**row) for row in found if not row["placeholder"]]
        self._citations |= {row.id: row for row in rows}
        wanted = {row.version_id for row in rows if row.version_id} - self._versions.keys()
        columns = "id", "paper_id", "time"
        versions = queries.stored_values(self._connection, kind_of(Version), "id", wanted, columns)
        self._versions |= {row["id"]: row for row in versions}
        return [self._citations[id] for id in ids if id in self._citations]

    def _name(self, drafts: Iterable[WorkDraft]) -> None:
        names = {draft: new_id(draft) for draft in drafts}
        given: set[str] = set()
        for number in count(1):
            tried = {draft: f"{id}-{number}" if number > 1 else id for draft, id in names.items()}
            given |= queries.holders(self._connection, Work, "id", tried.values())
            for draft, id in tried.items():
                if id not in given:
                    given.add(id)
                    draft.id = id
                    del names[draft]
            if not names:
                return

    def _describe(self, drafts: Collection[WorkDraft]) -> None:
        sources = {draft: draft.cited[draft.wording].citation_id for draft in drafts}
        self._read(sources.values())
        stored = set(queries.find(self._connection, Work, id={draft.id for draft in drafts}))
        rows = (
            described(
                draft,
                self._citations[source],
                self._found.papers[draft.paper.paper_id] if draft.paper else None,
            )
            for draft, source in sources.items()
        )
        writing.put(self._connection, [row for row in rows if row not in stored])

    def _link(self, spelt: Mapping[str, int], meanings: Mapping[int, Meaning]) -> None:
        spellings = self._found.spellings
        papers = {one.paper_id: one for one in spellings.values() if one.paper_id}
        unlinked: dict[str, Any] = {"work_id": None, "paper_id": None, "resolved_by": ""}
        links = dict.fromkeys(self._speechless, unlinked)
        for citation in self._read(spelt):
            work_id, paper_id = meanings[spelt[citation.id]]
            link = unlinked | {"work_id": work_id}
            if is_stated(citation):
                link |= {"paper_id": citation.paper_id, "resolved_by": citation.resolved_by}
            elif paper_id:
                way = _way(spellings[spelt[citation.id]], papers[paper_id])
                is_own = paper_id == self._versions.get(citation.version_id, {}).get("paper_id")
                if not (is_own and way in ("title", "work")):  # Such as its own supplement.
                    link |= {"paper_id": paper_id, "resolved_by": way}
            if citation.resolved_by == BY_SCHOLAR:
                link["resolved_by"] = BY_SCHOLAR
            if any(getattr(citation, name) != value for name, value in link.items()):
                links[citation.id] = link
        works.link_citations(self._connection, links)


def _way(spelling: WorkSpelling, paper: WorkSpelling) -> str:
    if spelling.arxiv_id in paper.ids:
        return "arxiv-id"
    if spelling.doi in paper.ids:
        return "doi"
    return "title" if spelling.letters and spelling.letters == paper.letters else "work"
