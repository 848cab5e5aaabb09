"""A task's examples, streamed from the graph."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import islice
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from papertide.core.batches import batches
from papertide.core.errors import InputError, NotFoundError
from papertide.core.progress import Progress
from papertide.core.records.graph import Figure, Review, Table, Version
from papertide.core.text import stable_hash, title_key
from papertide.graph.exchange.manuscripts import SPLIT_CATEGORY
from papertide.graph.graph_view import MOST_HOPS, GraphView
from papertide.store.database import Database
from papertide.tasks import splits
from papertide.tasks.example import Example
from papertide.tasks.example_builder import ExampleBuilder
from papertide.tasks.labels import VALUE_KINDS, Value, value_of
from papertide.tasks.outside import Outside
from papertide.tasks.snapshot import PaperLoader, PaperSnapshot, paper_ids, snapshots
from papertide.tasks.splits import SPLITS, Partition, SplitPaper
from papertide.tasks.task import Row, Task, ask, target_id

_PAPERS_AT_A_TIME = 16


class Setup(BaseModel):
    """How the examples are made. Where a field is None, the task decides."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    hops: int | None = Field(default=None, ge=0, le=MOST_HOPS)
    figures: bool = True
    tables: bool = True
    reviews: bool = True
    venue: str = ""
    split: Literal["paper", "time"] | None = None
    test_year: int | None = None
    folds: int | None = Field(default=None, ge=2, le=100)
    per_paper: int | None = Field(default=None, ge=1)
    limit: int | None = Field(default=None, ge=1)
    """The most examples in each split."""
    test_limit: int | None = Field(default=None, ge=1)
    """The most in the split that is scored."""


class Dataset:
    """A task's examples. They are made when read: only a `SplitPaper` for each paper is kept."""

    def __init__(
        self, graph: GraphView, database: Database, task: Task, setup: Setup, progress: Progress
    ) -> None:
        self._graph, self._task, self._setup, self._progress = graph, task, setup, progress
        # The splits of a partition share it, since a pool takes long to read.
        self._outside = cache(partial(Outside, graph, database))
        self.hops = task.hops if setup.hops is None else setup.hops
        self._label_types: set[type] = set()

    @cached_property
    def partitions(self) -> list[Partition]:
        """One partition of the papers, or one for each fold."""
        task, setup = self._task, self._setup
        ids = paper_ids(self._graph, only_submissions=task.time == "submitted")
        found = self._progress.track(self._snapshots(ids), "Finding examples", len(ids))
        papers = [paper for paper in map(self._split_paper, found) if paper]
        if not papers:
            where = f" in the venue {setup.venue}" if setup.venue else ""
            needs = task.needs or f"papers with {task.target.__name__} rows."
            raise NotFoundError(f"The graph has no example of {task.name}{where}. It needs {needs}")
        papers.sort(key=lambda paper: stable_hash("order", paper.id))
        if setup.folds:
            return splits.by_folds(papers, setup.folds)
        if setup.test_year or (setup.split or task.split) == "time":
            return [splits.by_time(papers, setup.test_year)]
        return [splits.by_paper(papers)]

    def outside(self, partition: Partition | None = None) -> Outside:
        """The graph around the examples, without the papers that the partition scores."""
        held_out = (*partition.papers["validation"], *partition.papers["test"]) if partition else ()
        ids = frozenset(id for paper in held_out for id in (paper.id, paper.work))
        return self._outside(ids)

    def examples(
        self, papers: Sequence[SplitPaper], outside: Outside, limit: int | None
    ) -> "ExampleStream":
        """The examples of these papers. Under a limit, as few as possible come from each."""
        counts = [paper.examples for paper in papers]
        per_paper, size = max(counts, default=0), sum(counts)
        if limit and limit < size:
            per_paper, size = 1, limit
            while sum(min(per_paper, count) for count in counts) < limit:
                per_paper += 1
        return ExampleStream(self, outside, [paper.id for paper in papers[:size]], per_paper, size)

    def stream(
        self, ids: Sequence[str], outside: Outside, per_paper: int | None, *, labelled: bool
    ) -> Iterator[Example]:
        setup = self._setup
        kept = {Figure: setup.figures, Table: setup.tables, Review: setup.reviews}
        without: list[type[Any]] = [record for record, is_kept in kept.items() if not is_kept]
        for found in self._snapshots(ids):
            builders: dict[PaperSnapshot, ExampleBuilder] = {}
            for paper, target in islice(self._targets(found, labelled=labelled), per_paper):
                if paper not in builders:
                    builders[paper] = ExampleBuilder(self._task, paper, outside, self.hops, without)
                yield builders[paper].example(target)

    def labels(self, ids: Sequence[str], per_paper: int) -> Iterator[tuple[str, Value | None]]:
        """The paper and the label of each example of a classification or a regression."""
        for found in self._snapshots(ids):
            for paper, target in islice(self._targets(found, labelled=True), per_paper):
                yield paper.id, self._value(paper, target)

    def paper_id(self, name: str) -> str:
        """The id of a paper or a submission, from any way of naming it."""
        row = self._graph.node(name)
        id = (isinstance(row, Version) and (row.submission_id or row.paper_id)) or row.id
        [found] = self._snapshots([id])
        if not any(self._targets(found, labelled=False)):
            raise NotFoundError(f"{id} has no example of {self._task.name}.")
        return id

    def _snapshots(self, ids: Sequence[str]) -> Iterator[list[PaperSnapshot]]:
        for batch in batches(ids, _PAPERS_AT_A_TIME):
            loader = PaperLoader(self._graph, batch)
            yield from (list(snapshots(loader, id, self._task.time)) for id in batch)

    def _targets(
        self, papers: Sequence[PaperSnapshot], *, labelled: bool
    ) -> Iterator[tuple[PaperSnapshot, Row]]:
        """Lazily, since telling whether a target has a label means asking its question."""
        task = self._task
        found = [
            (paper, target)
            for paper in papers
            for target in task.targets(paper)
            if not labelled or task.is_labelled(target)
        ]
        found.sort(key=lambda pair: stable_hash(target_id(pair[1])))
        kept = (pair for pair in found if not labelled or self._has_label(*pair))
        return islice(kept, self._setup.per_paper or task.per_paper)

    def _has_label(self, paper: PaperSnapshot, target: Row) -> bool:
        if self._task.kind in VALUE_KINDS:
            return self._value(paper, target) is not None
        # A generation's question may embed or summarise texts, which is too slow for counting.
        return self._task.kind == "generation" or ask(self._task, target, paper).label is not None

    def _value(self, paper: PaperSnapshot, target: Row) -> Value | None:
        task = self._task
        value = value_of(ask(task, target, paper).label, task.kind, task.name)
        self._label_types.add(type(value))
        if {bool, str} <= self._label_types:
            raise InputError(f"The labels of {task.name} mix True or False with other classes.")
        return value

    def _split_paper(self, papers: Sequence[PaperSnapshot]) -> SplitPaper | None:
        if not papers:
            return None
        paper, submission = papers[0], papers[0].submission
        venue = submission.venue if submission else "arXiv"
        if not _venue_terms(self._setup.venue) <= _venue_terms(venue):
            return None
        if not (examples := len(list(self._targets(papers, labelled=True)))):
            return None
        work = paper.id
        if submission:
            work = submission.paper_id or title_key(submission.title) or paper.id
        given = next((name for name in SPLITS if SPLIT_CATEGORY + name in paper.categories), "")
        return SplitPaper(paper.id, work, examples, venue, paper.year, paper.is_late, given)


@dataclass(frozen=True)
class ExampleStream:
    """A known number of examples. Each pass over them reads the store again."""

    _dataset: Dataset
    _outside: Outside
    _ids: Sequence[str]
    _per_paper: int
    _size: int
    _classes: Collection[str] | None = None

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Example]:
        examples = self._dataset.stream(self._ids, self._outside, self._per_paper, labelled=True)
        classes = self._classes
        kept = (example for example in examples if classes is None or example.label in classes)
        return islice(kept, self._size)


def labels_of(stream: ExampleStream) -> Iterator[tuple[str, Value | None]]:
    """Each example's paper and label, which is quicker than making the examples."""
    return islice(stream._dataset.labels(stream._ids, stream._per_paper), len(stream))


def within(stream: ExampleStream, classes: Collection[str]) -> ExampleStream:
    """Only the examples of these classes."""
    kept = frozenset(classes)
    return replace(
        stream, _size=sum(label in kept for _, label in labels_of(stream)), _classes=kept
    )


def _venue_terms(venue: str) -> set[str]:
    """The words and numbers of a venue, so that `iclr2021` finds `ICLR.cc/2021/Conference`."""
    return set(re.findall(r"[^\W\d_]+|\d+", venue.lower()))
