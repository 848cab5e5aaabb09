"""Reading the graph, as it is now or as it stood on a date."""

import datetime as dt
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from papertide.core.config import Settings
from papertide.core.errors import InputError, NotFoundError
from papertide.core.progress import Progress
from papertide.core.records import graph_results
from papertide.core.records.document import Document
from papertide.core.records.graph import (
    Author,
    Citation,
    GraphNode,
    Review,
    Revision,
    Submission,
    Version,
    Work,
)
from papertide.core.records.graph_results import Neighbourhood, Overview, Post, Trend
from papertide.core.records.kinds import KINDS, NodeId, kind_of
from papertide.core.records.paper import Paper, arxiv_reference, forum_id, normal_id
from papertide.graph import exchange, revisions
from papertide.graph.document_rows import read_document
from papertide.graph.trends import trend_among
from papertide.graph.versions import best_version, in_order
from papertide.graph.works.lookup import work_named
from papertide.store import papers
from papertide.store.database import Connection, Database
from papertide.store.graph import authors, queries
from papertide.store.graph.queries import Moment

if TYPE_CHECKING:
    import pandas

    from papertide.core.http.client import Http
    from papertide.nlp.llm import LanguageModel


R = TypeVar("R")

Named = str | NodeId | GraphNode | Paper
"""A node itself, its id, a link to it, or `TABLE:ID` where two tables have that id."""

MOST_HOPS = 10


class GraphHost(Protocol):
    """What the graph needs of an open home, whose class is on a higher layer."""

    path: Path
    settings: Settings
    progress: Progress
    now: Callable[[], dt.datetime]
    database: Database

    @property
    def http(self) -> "Http": ...

    def open_model(self, name: str) -> "LanguageModel | None": ...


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
            present = authors.with_heirs(connection, record, dict(zip(kind.key, key, strict=True)))
            return queries.get(connection, record, *present.values(), as_of=self.moment)

    def find(self, record: type[R], **wanted: Any) -> Iterator[R]:
        """Stream the rows whose fields have these values; a list or set allows any of its own."""
        with self._home.database.reading() as connection:
            wanted = authors.with_heirs(connection, record, wanted)
            yield from queries.find(connection, record, self.moment, **wanted)

    def frame(self, table: type | str, **wanted: Any) -> "pandas.DataFrame":
        """A whole table, by its class or name; or one of ResearchArcade's, by its name."""
        import pandas

        table_name = table if isinstance(table, str) else kind_of(table).name
        layout = exchange.catalogue.layout_named(table_name)
        kind, names = layout.kind, [column.name for column in layout.columns]
        with self._home.database.reading() as connection:
            if layout.is_native:
                wanted = authors.with_heirs(connection, kind.record, wanted)
                found = queries.find(connection, kind.record, self.moment, **wanted)
                rows = [[getattr(row, name) for name in names] for row in found]
            elif wanted:
                raise InputError(f"{layout.name} comes only whole; filter the data frame.")
            else:
                rows = list(exchange.table_files.table_rows(connection, layout, self.moment))
        whole = {column.name: "Int64" for column in layout.columns if column.type is int}
        times = {
            column.name: "datetime64[us, UTC]"
            for column in layout.columns
            if layout.is_native and column.spells is dt.datetime
        }
        return pandas.DataFrame(rows, columns=names).astype(whole | times)

    def hetero_data(
        self,
        embed: Callable[[Sequence[str]], Any] | None = None,
        *,
        types: Collection[type | str] | None = None,
    ) -> Any:
        """All nodes, or those of these types, as PyTorch Geometric's `HeteroData`.

        Each type has `id`, `time` and `x`: the vector that `embed` gives a node's text, or else 1.
        """
        convert = exchange.to_pyg.hetero_data
        with self._home.database.reading() as connection:
            whole = exchange.whole_graph.WholeGraph(connection, self.moment, types)
            return convert(whole, embed, self._home.progress)

    def networkx(self, *, types: Collection[type | str] | None = None) -> Any:
        """All nodes, or those of these types, as a `MultiDiGraph` whose nodes are `TABLE:ID`."""
        convert = exchange.to_networkx.multigraph
        with self._home.database.reading() as connection:
            return convert(exchange.whole_graph.WholeGraph(connection, self.moment, types))

    def locate(self, name: Named) -> NodeId:
        """Find the node of this name. A paper or submission goes before a version of its id."""
        if isinstance(name, GraphNode | Paper):
            name = NodeId(kind_of(type(name)).name, name.id)
        name = str(name).strip()
        prefix, _, rest = name.partition(":")
        tables = [kind.name for kind in KINDS.values() if kind.is_node]
        cited = rest.strip() if prefix == "works" else "" if prefix in tables else name
        with self._home.database.reading() as connection:
            if prefix in tables:
                guesses = [NodeId(prefix, rest.strip())]
            else:
                paper_id, number = arxiv_reference(name) or (normal_id(name), None)
                guesses = [NodeId(table, forum_id(name) or name) for table in tables]
                if number:
                    guesses.append(NodeId("versions", f"{paper_id}v{number}"))
                else:
                    aliases = papers.resolve(connection, [paper_id])
                    guesses += (NodeId("papers", id) for id in aliases.values())
            heirs = authors.heirs_of(
                connection, [id for table, id in guesses if table == "authors"]
            )
            guesses += (NodeId("authors", id) for id in heirs.values())
            for node in guesses:
                if queries.get(connection, KINDS[node.table].record, node.id, as_of=self.moment):
                    return node
            # A version that is missing from a stored paper is not that paper's work.
            work = work_named(connection, cited, self.moment) if cited else None
            if work and not (work.paper_id and (arxiv_reference(name) or ("", None))[1]):
                return NodeId("works", work.id)
        when = f" as of {self.moment:%Y-%m-%d}" if self.moment else ""
        raise NotFoundError(f"The graph has nothing called {name!r:.200}{when}.")

    def node(self, name: Named) -> GraphNode | Paper:
        table, id = self.locate(name)
        row: GraphNode | Paper | None = self.get(KINDS[table].record, id)
        if row is None:
            raise NotFoundError(f"{id} has just been deleted.")
        return row

    def versions(self, name: Named) -> list[Version]:
        """The versions of a paper or a submission, oldest first; or the version that is named."""
        row = self.node(name)
        if isinstance(row, Version):
            return [row]
        if isinstance(row, Work):
            if row.paper_id is None:
                raise NotFoundError(f"The graph knows {row.id} only from references to it.")
            return self.versions(NodeId("papers", row.paper_id))
        if not isinstance(row, Paper | Submission):
            raise InputError(f"{row.id} is not a paper, a submission or a version.")
        owner = "paper_id" if isinstance(row, Paper) else "submission_id"
        return in_order(list(self.find(Version, placeholders=True, **{owner: row.id})))

    def document(self, name: Named) -> Document:
        """The full text of a version; for a paper or a submission, of the latest that has one."""
        versions = self.versions(name)
        with self._home.database.reading() as connection:
            version = best_version(connection, versions)
            if version is None:
                raise NotFoundError(f"The graph has no full text of {self.locate(name).id}.")
            return read_document(connection, version)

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
        tables = None if types is None else {kind_of(record).name for record in types}
        with self._home.database.reading() as connection:
            if versions:
                latest = best_version(connection, versions) or versions[-1]
                nodes.append(NodeId("versions", latest.id))
            return queries.walk(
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
            return _overview(connection, around, versions, self.moment)

    def diff(self, name: Named) -> list[graph_results.Diff]:
        """The revisions of a paper or a submission, oldest first; or the one before a version."""
        row = self.node(name)
        if isinstance(row, Submission):
            found = list(self.find(Revision, submission_id=row.id))
            found.sort(key=lambda step: str(step.time))
        else:
            steps = (self.get(Revision, version.id) for version in self.versions(name))
            found = [step for step in steps if step and not step.placeholder]
        with self._home.database.reading() as connection:
            return [revisions.diff_of(connection, step, self.moment) for step in found]

    def stats(self) -> dict[str, int]:
        """The rows of each table, without placeholders."""
        with self._home.database.reading() as connection:
            return {
                name: queries.count(connection, kind, self.moment) for name, kind in KINDS.items()
            }

    def trend(self, subject: str, by: str | None = None) -> Trend:
        """Papers on a topic, or in a category, by `day`, `week`, `month` or `year`."""
        stored = self._home.progress.track(self.find(Paper), "Counting papers")
        return trend_among(stored, subject, by)

    def export(
        self,
        folder: str | Path,
        format: str = "csv",
        *,
        native: bool = False,
        tables: Sequence[str] = (),
    ) -> dict[str, int]:
        """Write ResearchArcade's 26 tables, the graph's own, or those named. Returns their rows."""
        everything = exchange.catalogue.NATIVE if native else exchange.catalogue.ARCADE
        layouts = [exchange.catalogue.layout_named(name) for name in tables] or everything
        return exchange.table_files.export(self._home, Path(folder), format, layouts, self.moment)


def _overview(
    connection: Connection, around: Neighbourhood, versions: Sequence[Version], as_of: Moment
) -> Overview:
    """`around` reaches one hop from the node."""
    start = next(iter(around.hops))
    node = around.nodes[start]
    own_id = [node.id] if isinstance(node, Paper) else []
    incoming = [*queries.find(connection, Citation, as_of, paper_id=own_id)]
    incoming += around.of(Citation) if isinstance(node, Work) else []
    citing = queries.find(connection, Version, as_of, id={row.version_id or "" for row in incoming})
    outgoing = queries.find(connection, Citation, as_of, version_id=[row.id for row in versions])

    def papers_of(rows: Iterable[Citation | Version]) -> tuple[Paper, ...]:
        ids = {row.paper_id or "" for row in rows}
        return tuple(queries.find(connection, Paper, as_of, id=ids))

    submissions = list(queries.find(connection, Submission, as_of, paper_id=own_id))
    if isinstance(node, Author):
        versions, submissions = around.of(Version), around.of(Submission)
    return Overview(
        type=start.table,
        node=node,
        versions=tuple(versions),
        cites=papers_of(outgoing),
        cited_by=papers_of(citing),
        submissions=tuple(submissions),
        thread=_threaded(around.of(Review) if isinstance(node, Submission) else []),
        linked=dict(Counter(other.table for other, hops in around.hops.items() if hops)),
    )


def _threaded(notes: Sequence[Review]) -> tuple[Post, ...]:
    """Each note followed by its replies, oldest first. A hidden parent starts a thread."""
    by_time = sorted(notes, key=lambda note: str(note.time))
    ids = {note.id for note in notes}
    replies: Mapping[str | None, list[Review]] = defaultdict(list)
    for note in by_time:
        replies[note.parent_id].append(note)
    posts: dict[str, Post] = {}
    # Going on to the other notes shows those, too, that reply to each other in a circle.
    for first in sorted(by_time, key=lambda note: note.parent_id in ids):
        pending = [Post(0, first)]
        while pending:
            post = pending.pop()
            if post.note.id not in posts:
                posts[post.note.id] = post
                pending += (Post(post.depth + 1, note) for note in reversed(replies[post.note.id]))
    return tuple(posts.values())
