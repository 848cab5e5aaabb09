"""Reading the graph, as it is now or as it stood on a date."""

import datetime as dt
import sys
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from papertide.core.errors import InputError, NotFoundError
from papertide.core.records import diff
from papertide.core.records.document import Document
from papertide.core.records.graph import Node, Revision, Submission, Version
from papertide.core.records.ids import arxiv_reference, normal_id
from papertide.core.records.kinds import KINDS, kind_of
from papertide.core.records.neighbourhood import Neighbourhood, NodeId
from papertide.core.records.paper import Paper
from papertide.graph import fulltext, revisions
from papertide.graph.forums import forum_id
from papertide.graph.home import GraphHost
from papertide.graph.overview import Overview, overview
from papertide.graph.trends import Trend, trend
from papertide.graph.versions import in_order
from papertide.store import papers
from papertide.store.graph import reading, walking

if TYPE_CHECKING:
    import pandas

R = TypeVar("R")

Named = str | NodeId | Node | Paper
"""A node itself, its id, a link to it, or `TABLE:ID` where two tables have that id."""

MOST_HOPS = 10


class GraphView:
    """A row is an instance of one of the classes in `papertide.graph`, or a `Paper`."""

    def __init__(self, home: GraphHost, moment: dt.datetime | None = None) -> None:
        self._home = home
        self.moment = moment

    def as_of(self, when: dt.date | None) -> "GraphView":
        """What was known at a moment, or at the end of a day in UTC. It can only look back."""
        if when is not None and not isinstance(when, dt.datetime):
            when = dt.datetime.combine(when, dt.time.max)
        moment = when and when.replace(tzinfo=when.tzinfo or dt.UTC).astimezone(dt.UTC)
        return GraphView(self._home, min(filter(None, (moment, self.moment)), default=None))

    def get(self, record: type[R], *key: str) -> R | None:
        """A node by its id, or an edge by its two."""
        kind = kind_of(record)
        if len(key) != len(kind.key):
            raise InputError(f"The key of {kind.name} is {' and '.join(kind.key)}.")
        with self._home.database.reading() as connection:
            return reading.get(connection, record, *key, as_of=self.moment)

    def find(self, record: type[R], **wanted: Any) -> Iterator[R]:
        """Stream the rows whose fields have these values; a list or set allows any of its own."""
        with self._home.database.reading() as connection:
            yield from reading.find(connection, record, self.moment, **wanted)

    def frame(self, table: type | str, **wanted: Any) -> "pandas.DataFrame":
        """A whole table, by its class or name; or one of ResearchArcade's, by its name."""
        import pandas

        from papertide.graph.exchange import exporting, layouts

        layout = layouts.layout_named(table if isinstance(table, str) else kind_of(table).name)
        kind, names = layout.kind, [column.name for column in layout.columns]
        with self._home.database.reading() as connection:
            if layout.is_native:
                found = reading.find(connection, kind.record, self.moment, **wanted)
                rows = [[getattr(row, name) for name in names] for row in found]
            elif wanted:
                raise InputError(f"{layout.name} comes only whole; filter the data frame.")
            else:
                rows = list(exporting.rows(connection, layout, self.moment))
        whole = {column.name: "Int64" for column in layout.columns if column.type is int}
        return pandas.DataFrame(rows, columns=names).astype(whole)

    def locate(self, name: Named) -> NodeId:
        """A paper or a submission goes before a version of the same id."""
        if isinstance(name, Node | Paper):
            name = NodeId(kind_of(type(name)).name, name.id)
        name = str(name).strip()
        table, _, rest = name.partition(":")
        tables = [kind.name for kind in KINDS.values() if kind.is_node]
        with self._home.database.reading() as connection:
            if table in tables:
                guesses = [NodeId(table, rest.strip())]
            else:
                paper_id, number = arxiv_reference(name) or (normal_id(name), None)
                guesses = [NodeId(each, forum_id(name) or name) for each in tables]
                guesses += [NodeId("versions", f"{paper_id}v{number}")] if number else []
                aliases = papers.resolve(connection, [] if number else [paper_id])
                guesses += (NodeId("papers", id) for id in aliases.values())
            for node in guesses:
                if reading.get(connection, KINDS[node.table].record, node.id, as_of=self.moment):
                    return node
        when = f" as of {self.moment:%Y-%m-%d}" if self.moment else ""
        raise NotFoundError(f"The graph has nothing called {name!r:.200}{when}.")

    def node(self, name: Named) -> Node | Paper:
        table, id = self.locate(name)
        row: Node | Paper | None = self.get(KINDS[table].record, id)
        if row is None:
            raise NotFoundError(f"{id} has just been deleted.")
        return row

    def versions(self, name: Named) -> list[Version]:
        """Those of a paper or a submission, oldest first; or the one that is named."""
        row = self.node(name)
        if isinstance(row, Version):
            return [row]
        if not isinstance(row, Paper | Submission):
            raise InputError(f"{row.id} is not a paper, a submission or a version.")
        owner = "paper_id" if isinstance(row, Paper) else "submission_id"
        return in_order(list(self.find(Version, placeholders=True, **{owner: row.id})))

    def document(self, name: Named) -> Document:
        """The full text of a version; for a paper or a submission, of the latest that has one."""
        versions = self.versions(name)
        with self._home.database.reading() as connection:
            version = fulltext.best(connection, versions)
            if version is None:
                raise NotFoundError(f"The graph has no full text of {self.locate(name).id}.")
            return fulltext.read(connection, version)

    def neighbours(
        self,
        start: Named,
        hops: int = 1,
        *,
        types: Collection[type | str] | None = None,
        relations: Collection[str] | None = None,
        limit: int = 10_000,
    ) -> Neighbourhood:
        """Walk only through nodes of these types and along these relations, if any are named.

        A paper or a submission starts together with its latest version, which has its text.
        """
        if not 0 <= hops <= MOST_HOPS or limit < 1:
            raise InputError(f"Hops must be from 0 to {MOST_HOPS}, and the limit at least 1.")
        nodes = [self.locate(start)]
        has_versions = KINDS[nodes[0].table].record in (Paper, Submission)
        versions = self.versions(nodes[0]) if has_versions else []
        tables = None if types is None else {kind_of(each).name for each in types}
        with self._home.database.reading() as connection:
            if versions:
                latest = fulltext.best(connection, versions) or versions[-1]
                nodes.append(NodeId("versions", latest.id))
            return walking.walk(
                connection,
                nodes,
                hops,
                tables=tables,
                relations=relations,
                as_of=self.moment,
                limit=limit,
            )

    def overview(self, name: Named) -> Overview:
        """A node with its versions, the papers around it, its submissions or its discussion."""
        around = self.neighbours(name, limit=sys.maxsize)
        has_text = isinstance(self.node(name), Paper | Submission | Version)
        versions = self.versions(name) if has_text else []
        with self._home.database.reading() as connection:
            return overview(connection, around, versions, self.moment)

    def diff(self, name: Named) -> list[diff.Diff]:
        """The revisions of a paper or a submission, oldest first; or the one before a version."""
        row = self.node(name)
        if isinstance(row, Submission):
            found = sorted(self.find(Revision, submission_id=row.id), key=lambda r: str(r.time))
        else:
            steps = (self.get(Revision, version.id) for version in self.versions(name))
            found = [step for step in steps if step and not step.placeholder]
        with self._home.database.reading() as connection:
            return [revisions.diff(connection, step, self.moment) for step in found]

    def stats(self) -> dict[str, int]:
        """The rows of each table, without placeholders."""
        with self._home.database.reading() as connection:
            return {name: reading.count(connection, k, self.moment) for name, k in KINDS.items()}

    def trend(self, subject: str, by: str | None = None) -> Trend:
        """Papers on a topic, or in a category, by `day`, `week`, `month` or `year`."""
        return trend(self._home.progress.track(self.find(Paper), "Counting papers"), subject, by)

    def export(
        self,
        folder: str | Path,
        format: str = "csv",
        *,
        native: bool = False,
        tables: Sequence[str] = (),
    ) -> dict[str, int]:
        """Write ResearchArcade's 26 tables, the graph's own, or those named. Returns their rows."""
        from papertide.graph.exchange import exporting, layouts

        chosen = [layouts.layout_named(name) for name in tables]
        everything = layouts.NATIVE if native else layouts.ARCADE
        return exporting.export(self._home, Path(folder), format, chosen or everything, self.moment)
