"""What queries of the graph return: a neighbourhood, an overview, a revision's edits, a trend."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from papertide.core.plots import picture
from papertide.core.records.graph import GraphNode, Review, Revision, Submission, Version
from papertide.core.records.kinds import NodeId
from papertide.core.records.paper import Paper

if TYPE_CHECKING:
    from matplotlib.figure import Figure


DAYS_IN_UNIT = {"day": 1, "week": 7, "month": 30, "year": 365}
_TELLING_FIELDS = ("title", "name", "caption", "text", "description", "kind")


R = TypeVar("R")


class Link(NamedTuple):
    relation: str
    """A table of edges (`paragraph_figures`) or a foreign key (`paragraphs.section_id`)."""
    source: NodeId
    target: NodeId


@dataclass(frozen=True, slots=True)
class Neighbourhood:
    """A part of the graph around some nodes."""

    nodes: Mapping[NodeId, GraphNode | Paper]
    hops: Mapping[NodeId, int]
    """How far each node is from the start, nearest first."""
    links: tuple[Link, ...]
    """The links that were walked: two of the farthest nodes may be linked without being listed."""
    is_complete: bool
    """False if the limit on nodes cut the walk short."""

    def of(self, record: type[R]) -> list[R]:
        """The nodes of one class, in reading order."""
        return [row for row in self.nodes.values() if isinstance(row, record)]


@dataclass(frozen=True, slots=True)
class ParagraphEdit:
    kind: str
    section: str
    before: str
    after: str


@dataclass(frozen=True, slots=True)
class Diff:
    revision: Revision
    edits: tuple[ParagraphEdit, ...]
    reviews: tuple[Review, ...]
    """The notes written between the two versions, oldest first."""
    has_full_text: bool
    """False if a version's text is not stored, so that only title and abstract were compared."""


class Post(NamedTuple):
    """A note in a forum's discussion, and how many replies deep it stands."""

    depth: int
    note: Review


@dataclass(frozen=True, slots=True)
class Overview:
    type: str
    node: GraphNode | Paper
    versions: tuple[Version, ...]
    cites: tuple[Paper, ...]
    """Here and in `cited_by`, only the papers that are stored."""
    cited_by: tuple[Paper, ...]
    submissions: tuple[Submission, ...]
    thread: tuple[Post, ...]
    linked: dict[str, int]
    """How many nodes of each type are one hop away."""


def label(node: GraphNode | Paper) -> str:
    """The text that stands for a node in a list."""
    if isinstance(node, GraphNode) and node.placeholder:
        return "(placeholder)"
    if isinstance(node, Review):
        verdict = (node.content or {}).get("decision") or node.raw_score
        writer = f" by {node.writer}" if node.writer else ""
        return f"{node.kind}{writer}" + (f" ({verdict})" if verdict else "")
    return next(filter(None, (getattr(node, name, "") for name in _TELLING_FIELDS)), "")


@dataclass(frozen=True, slots=True)
class Period:
    start: dt.date
    papers: int
    total: int

    @property
    def share(self) -> float:
        return self.papers / self.total


@dataclass(frozen=True, slots=True)
class Trend:
    subject: str
    is_category: bool
    unit: str
    periods: tuple[Period, ...]
    """Only those in which some paper is stored: the others say nothing about the subject."""

    def plot(self, path: str | Path) -> None:
        """Draw the counts and their share as a PNG, SVG or PDF file."""
        with picture(Path(path), height=5) as figure:
            self._draw(figure)

    def _draw(self, figure: "Figure") -> None:
        from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
        from matplotlib.ticker import MaxNLocator, PercentFormatter

        counts, shares = figure.subplots(2, sharex=True)
        days = date2num([period.start for period in self.periods])
        heights = [period.papers for period in self.periods]
        # The outline keeps a bar in sight that is narrower than a pixel.
        counts.bar(days, heights, 0.8 * DAYS_IN_UNIT[self.unit], edgecolor="C0")
        counts.set_title(self.subject, parse_math=False)
        counts.set_ylabel(f"Papers a {self.unit}")
        counts.yaxis.set_major_locator(MaxNLocator(integer=True))
        shares.plot(days, [period.share for period in self.periods], marker="o", clip_on=False)
        shares.set(ylabel="Share of the stored papers", ylim=(0, None))
        shares.yaxis.set_major_formatter(PercentFormatter(1))
        shares.xaxis.set_major_locator(locator := AutoDateLocator())
        shares.xaxis.set_major_formatter(ConciseDateFormatter(locator))
