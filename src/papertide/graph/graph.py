"""The `Graph` that a library offers: all of `GraphView`'s queries, and the ways to change it."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar, Unpack, cast

from papertide.core.errors import InputError, NotFoundError
from papertide.core.records.document import Document
from papertide.core.records.graph import Citation, GraphNode, Submission, Version
from papertide.core.records.ingest import IngestJob, IngestResult, Options
from papertide.core.records.kinds import NodeId, kind_of
from papertide.core.records.paper import Paper
from papertide.graph import exchange, ingest
from papertide.graph.enrichment import Enrichment
from papertide.graph.graph_view import GraphHost, GraphView, Named
from papertide.graph.linking import link_pending
from papertide.graph.titles import title_index_key
from papertide.graph.versions import keep_version
from papertide.graph.works.spelling import is_stated
from papertide.store.database import Connection
from papertide.store.graph import authors, imported, queries, queues, sketches, writing
from papertide.store.graph.schema import unrestored

R = TypeVar("R")


class Graph(GraphView):
    """The academic graph as it is now, to read and to change."""

    def __init__(self, home: GraphHost, moment: dt.datetime | None = None) -> None:
        super().__init__(home, moment)
        with home.database.reading() as connection:
            is_waiting = queues.has_any(connection, unrestored)
        if is_waiting:  # Left by an older release, or by an import that was interrupted.
            exchange.restoring.restore_pending(home)

    def insert(self, *rows: object) -> int:
        """Add nodes and edges, all or none. Returns how many were new; the rest stay as they are.

        A node that they point to and that is missing becomes a placeholder.
        """
        added = 0
        with self._home.database.writing() as connection:
            for row in rows:
                key = _key(connection, row)
                stored = queries.get(connection, type(row), *key.values())
                if stored is None or (isinstance(stored, GraphNode) and stored.placeholder):
                    _put(connection, _as_stated(replace(cast(Any, row), **key)))
                    added += 1
                    if isinstance(row, Submission):
                        sketches.queue(connection, [row.id])
        link_pending(self._home.database, self._home.progress)
        return added

    def update(self, row: R, **changes: Any) -> R:
        """Change fields of the stored row that has this one's key, and return it."""
        kind = kind_of(type(row))
        if fixed := [name for name in changes if kind.field(name).name in kind.key]:
            raise InputError(f"{fixed[0]} is the key. Delete the row and insert another.")
        if isinstance(row, Version) and "time" in changes:
            changes.setdefault("estimated", False)
        with self._home.database.writing() as connection:
            key = _key(connection, row).values()
            stored: Any = queries.get(connection, kind.record, *key)
            if stored is None:
                raise NotFoundError(f"{' '.join(key)} is not among the {kind.name}.")
            if isinstance(row, Submission) and changes.keys() & {"paper_id", "arxiv_id"}:
                changes = {"linked_by": ""} | changes
            elif isinstance(row, Submission) and changes.keys() & {"title", "abstract"}:
                sketches.queue(connection, [row.id])
            changed = replace(stored, **changes)
            _put(connection, _as_stated(changed) if "paper_id" in changes else changed)
            if isinstance(row, GraphNode):
                imported.note_edit(connection, kind, row.id, changes)
        link_pending(self._home.database, self._home.progress)
        return cast(R, self.get(kind.record, *key))

    def delete(self, row: object) -> bool:
        """Delete the row with this one's key, its edges and what it owns. False if it is absent."""
        with self._home.database.writing() as connection:
            removed = writing.remove(connection, type(row), **_key(connection, row))
        link_pending(self._home.database, self._home.progress)
        return bool(removed)

    def add(
        self,
        paper: Paper,
        document: Document,
        *,
        version: int | None = None,
        time: dt.datetime | None = None,
    ) -> NodeId:
        """Store a paper with a text that is already parsed. Returns the version that holds it."""
        with self._home.database.writing() as connection:
            now = self._home.now()
            stored = keep_version(connection, paper, document, now, number=version, time=time)
        link_pending(self._home.database, self._home.progress)
        return NodeId("versions", stored.version_id)

    def ingest(self, *sources: str | Path, **options: Unpack[Options]) -> IngestResult:
        """Take in files, folders, arXiv ids or links, and links to OpenReview's forums."""
        return ingest.bulk.ingest(self._home, sources, options)

    def ingest_announced(
        self, categories: Sequence[str], first: dt.date, last: dt.date, **options: Unpack[Options]
    ) -> IngestResult:
        """Take in what arXiv announced in these categories, from one day to another."""
        return ingest.bulk.ingest_announced(self._home, categories, first, last, options)

    def ingest_venue(self, venue: str, **options: Unpack[Options]) -> IngestResult:
        """Take in a venue of OpenReview, such as `ICLR 2025` or `ICLR.cc/2025/Conference`."""
        return ingest.bulk.ingest_venue(self._home, venue, options)

    def unfinished(self) -> list[IngestJob]:
        """What failed, with its cause, and what still waits. Ingest their `source` to retry."""
        with self._home.database.reading() as connection:
            failed = writing.jobs_in_state(connection, "failed")
            return failed + writing.jobs_in_state(connection, "waiting")

    def crawl(
        self,
        categories: Sequence[str] = (),
        venues: Sequence[str] = (),
        *,
        start: dt.date | None = None,
        every: dt.timedelta | None = None,
        **options: Unpack[Options],
    ) -> Iterator[IngestResult]:
        """Take in what is new, for as long as rounds are asked for; without `every`, once."""
        return ingest.bulk.crawl(self._home, categories, venues, start, every, options)

    def import_files(self, *paths: str | Path, table: str | None = None) -> IngestResult:
        """Import saved forums, manuscripts and tables. `table` says which table the files hold."""
        return exchange.importing.import_paths(self._home, map(Path, paths), table)

    def link(self) -> int:
        """Ask Semantic Scholar what it has not answered. Returns the submissions newly linked."""
        link_pending(self._home.database, self._home.progress)
        ingest.scholar.ask_scholar(self._home)
        with self._home.database.writing() as connection:
            sketches.queue_unlinked(connection, again=True)
            authors.queue_rest(connection)
        return link_pending(self._home.database, self._home.progress)

    def enrich(
        self,
        *names: Named,
        only: Sequence[str] = (),
        limit: int | None = None,
        refresh: bool = False,
    ) -> dict[str, IngestResult]:
        """Fill the generated columns of these papers or submissions; with none named, of all.

        The parts are `revisions`, `summaries` and `figures`. `limit` is for the rows of each.
        """
        ids = {version.id for name in names for version in self.versions(name)} if names else None
        return Enrichment(self._home, ids, limit, refresh=refresh).run(only)


def _key(connection: Connection, row: object) -> dict[str, str]:
    """By its fields. The row may have been read before its author was merged into another."""
    kind = kind_of(type(row))
    key = dict(zip(kind.key, kind.key_of(kind.values(row)), strict=True))
    return authors.with_heirs(connection, kind.record, key)


def _as_stated(row: object) -> object:
    """The paper that a user gives a citation must not pass for one that a merge may overrule."""
    if isinstance(row, Citation) and row.paper_id and not is_stated(row):
        return replace(row, resolved_by="")
    return row


def _put(connection: Connection, row: object) -> None:
    row = writing.put_checked(connection, row)
    if isinstance(row, Citation):
        key = title_index_key(row.title)
        writing.change(connection, Citation, {"id": row.id}, title_key=key)
