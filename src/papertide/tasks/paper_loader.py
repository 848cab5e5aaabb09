"""Reading the graph a few papers at a time."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any, TypeVar

from papertide.core.records.graph import Paragraph, Revision, Submission, Version
from papertide.core.records.kinds import kind_of
from papertide.graph.graph_view import GraphView
from papertide.graph.versions import in_order

R = TypeVar("R")


def paper_ids(graph: GraphView, *, only_submissions: bool) -> list[str]:
    """The submissions, and the papers that have a version."""
    ids = {row.id for row in graph.find(Submission)}
    if not only_submissions:
        ids.update(row.paper_id for row in graph.find(Version, placeholders=True) if row.paper_id)
    return sorted(ids)


class Shelf:
    """The rows of these papers and submissions. A table is read for all of them, on first use."""

    def __init__(self, graph: GraphView, ids: Sequence[str]) -> None:
        self.graph = graph
        self.submissions = {row.id: row for row in graph.find(Submission, id=list(ids))}
        linked = (row.paper_id for row in self.submissions.values() if row.paper_id)
        self._paper_ids = {*ids, *linked} - self.submissions.keys()
        self._tables: dict[tuple[type, str], dict[str, list[Any]]] = {}

    def versions(self, id: str) -> list[Version]:
        """Oldest first."""
        return in_order(self._versions.get(id, []))

    def rows(self, record: type[R], field: str, value: str) -> list[R]:
        """Those that point to a submission, version, revision or paragraph of the shelf."""
        if (record, field) not in self._tables:
            table = self._tables[record, field] = defaultdict(list)
            ids = self._ids(kind_of(record).foreign_keys[field].table)
            for row in self.graph.find(record, **{field: list(ids)}):
                table[getattr(row, field)].append(row)
        return self._tables[record, field].get(value, [])

    @cached_property
    def _versions(self) -> dict[str, list[Version]]:
        found = defaultdict(list)
        for field, ids in (("submission_id", self.submissions), ("paper_id", self._paper_ids)):
            for row in self.graph.find(Version, placeholders=True, **{field: list(ids)}):
                found[getattr(row, field)].append(row)
        return found

    def _ids(self, table: str) -> Collection[str]:
        if table == "submissions":
            return self.submissions
        versions = [row.id for rows in self._versions.values() for row in rows]
        if table == "revisions":
            return [row.id for id in versions for row in self.rows(Revision, "before_id", id)]
        if table == "paragraphs":
            return [row.id for id in versions for row in self.rows(Paragraph, "version_id", id)]
        return versions
