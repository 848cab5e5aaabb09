"""What a page and its JSON both show, gathered from the library."""

from collections import Counter
from dataclasses import dataclass

from papertide.app.full_text import submissions_of
from papertide.app.library import Library
from papertide.app.reader import Reader
from papertide.core.errors import NotFoundError
from papertide.core.records.delivery import Attempt, ChannelInfo, DailyRun, SourceStatus
from papertide.core.records.document import Reference
from papertide.core.records.graph import Submission
from papertide.core.records.graph_results import Diff, Post
from papertide.core.records.maintenance import Usage
from papertide.core.records.paper import Paper
from papertide.core.records.report import Report
from papertide.core.records.search import Related
from papertide.nlp.terms import stemmed

USAGE_DAYS = 30
_DELIVERIES = 12
_RELATED = 8


@dataclass(frozen=True, slots=True)
class ReviewThread:
    submission: Submission
    thread: tuple[Post, ...]


@dataclass(frozen=True, slots=True)
class PaperNeighbours:
    """A paper's neighbourhood. A submission without a stored paper stands as one."""

    paper: Paper
    cites: tuple[Paper, ...]
    references: tuple[Reference, ...]
    """Of the cited works that are not stored, those that its text mentions most."""
    cited_by: tuple[Paper, ...]
    related: tuple[Related, ...]
    forums: tuple[ReviewThread, ...]


@dataclass(frozen=True, slots=True)
class Status:
    sources: list[SourceStatus]
    runs: list[DailyRun]
    channels: list[ChannelInfo]
    deliveries: list[Attempt]
    usage: list[Usage]
    disk: dict[str, int]
    free: int


def report(reader: Reader, paper: str) -> Report:
    if found := reader.stored_report(reader.desk.paper(paper).id):
        return found
    raise NotFoundError("No report has been written on it. POST /api/report writes one.")


def around(library: Library, id: str) -> PaperNeighbours:
    found = library.graph.overview(id)
    node = found.node
    if isinstance(node, Submission):
        if node.paper_id:
            return around(library, node.paper_id)
        paper = Paper(node.id, node.title, node.abstract, source="openreview", venue=node.venue)
        return PaperNeighbours(paper, found.cites, (), (), (), (ReviewThread(node, found.thread),))
    if not isinstance(node, Paper):
        raise NotFoundError(f"{id} is neither a paper nor a submission.")
    shown = {each.id for each in found.cites + found.cited_by} | {s.id for s in found.submissions}
    similar = library.similar(node.id, limit=min(_RELATED + len(shown), 200))
    related = [each for each in similar if each.paper.id not in shown][:_RELATED]
    outside, its_forums = _references(library, node, found.cites), forums(library, node)
    return PaperNeighbours(node, found.cites, outside, found.cited_by, tuple(related), its_forums)


def _references(library: Library, paper: Paper, stored: tuple[Paper, ...]) -> tuple[Reference, ...]:
    try:
        document = library.graph.document(paper)
    except NotFoundError:
        return ()
    mentions = Counter(key for paragraph in document.paragraphs for key in paragraph.cites)
    known = {name for each in stored for name in (each.id, stemmed(each.title))}
    others = (
        each for each in document.references if not known & {each.arxiv_id, stemmed(each.title)}
    )
    return tuple(sorted(others, key=lambda each: -mentions[each.key])[:_RELATED])


def forums(library: Library, paper: Paper) -> tuple[ReviewThread, ...]:
    submissions = submissions_of(library.graph, paper)
    return tuple(ReviewThread(each, library.graph.overview(each).thread) for each in submissions)


def revisions(library: Library, id: str, its_forums: tuple[ReviewThread, ...]) -> list[Diff]:
    owners = [f"papers:{id}", *(f"submissions:{each.submission.id}" for each in its_forums)]
    return [step for owner in owners for step in library.graph.diff(owner)]


def status(library: Library, reader: str) -> Status:
    delivery = library.delivery
    return Status(
        delivery.sources(reader),
        delivery.runs(reader),
        delivery.channels(reader),
        delivery.deliveries(reader, _DELIVERIES),
        library.usage(USAGE_DAYS),
        library.upkeep.disk(),
        library.upkeep.free(),
    )
