"""What a page and its JSON both show, gathered from the library for a caller from outside."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, get_args

from papertide.app import guards
from papertide.app.full_text import submissions_of
from papertide.app.library import Library
from papertide.app.reader import Reader
from papertide.app.search import MOST_RESULTS
from papertide.core.categories import CATEGORIES
from papertide.core.errors import NotFoundError
from papertide.core.records.answer import Answer
from papertide.core.records.delivery import Attempt, ChannelInfo, DailyRun, SourceStatus
from papertide.core.records.document import Document, Reference
from papertide.core.records.graph import Figure, Submission
from papertide.core.records.graph_results import Diff, Post
from papertide.core.records.maintenance import Finding, Usage
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile, ReportPreferences, RuleKind
from papertide.core.records.report import ReadingListItem, Report
from papertide.core.records.search import Related
from papertide.nlp.paper_types import PAPER_TYPES
from papertide.nlp.terms import WORD, stemmed
from papertide.nlp.topics import topic_of

TrendStep = Literal["day", "week", "month", "year"]

USAGE_DAYS = 30
_DELIVERIES = 12
_RELATED = 8

PROFILE_CHOICES = {
    "rules": get_args(RuleKind),
    "paper_types": PAPER_TYPES,
    "categories": CATEGORIES,
    "report": {
        name: get_args(field.annotation) for name, field in ReportPreferences.model_fields.items()
    },
}
"""The values that a reader can choose among when they edit their profile."""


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
    findings: list[Finding]


@dataclass(frozen=True)
class PaperView:
    """All that is stored about one paper, for one reader."""

    report: Report | None
    document: Document | None
    """The version that the report was written on, whose paragraphs its evidence counts."""
    figures: dict[int | None, Figure]
    panels: dict[int | None, list[int]]
    """By a figure's position, those of its images that can be drawn."""
    forums: tuple[ReviewThread, ...]
    revisions: list[Diff]
    listed: ReadingListItem | None
    """Its place in the reading list."""


def profile(reader: Reader) -> Profile:
    return guards.without_feed_keys(reader.profile())


def answer(
    library: Library,
    reader: Reader,
    question: str,
    papers: Sequence[str],
    *,
    mine: bool,
    earlier: Sequence[str],
    limit: int = 5,
) -> Answer:
    """An outsider may ask only stored papers, since `Library.ask` would read a file too."""
    stored = list(map(reader.stored_paper, papers))
    return library.ask(
        question, papers=stored, reader=reader if mine else None, limit=limit, earlier=earlier
    )


def stored_report(reader: Reader, paper: str) -> Report:
    if found := reader.stored_report(reader.stored_paper(paper).id):
        return found
    raise NotFoundError("No report has been written on it. POST /api/report writes one.")


def paper_view(library: Library, reader: Reader, paper: Paper) -> PaperView:
    graph, report = library.graph, reader.stored_report(paper.id)
    texts = (version.id for version in reversed(graph.versions(paper)) if version.format)
    version = report.version if report else next(texts, "")
    document = None
    with suppress(NotFoundError):
        document = graph.document(f"versions:{version}") if version else None
    figures = list(graph.find(Figure, version_id=version))
    forums = _forums(library, paper)
    owners = [f"papers:{paper.id}", *(f"submissions:{forum.submission.id}" for forum in forums)]
    items = reader.reading_list_items()
    return PaperView(
        report=report,
        document=document,
        figures={figure.position: figure for figure in figures},
        panels=library.figure_images().panels(version, figures) if figures else {},
        forums=forums,
        revisions=[diff for owner in owners for diff in graph.diff(owner)],
        listed=next((item for item in items if item.paper.id == paper.id), None),
    )


def figure_png(library: Library, id: str, panel: int) -> bytes:
    if figure := library.graph.get(Figure, id):
        return library.figure_images().png(figure, panel)
    raise NotFoundError("There is no such figure.")


def phrase_spans(text: str, phrases: Iterable[str]) -> list[tuple[int, int]]:
    """Where the phrases stand in a text, in any of their spellings, as the ranking finds them."""
    words = list(WORD.finditer(text))
    stems = [stemmed(word[0]).strip() for word in words]
    spellings = {stemmed(form) for phrase in phrases for form in topic_of(phrase).phrases()}
    return [
        (words[at].start(), words[at + len(wanted) - 1].end())
        for wanted in filter(None, map(str.split, sorted(spellings)))
        for at, stem in enumerate(stems)
        if stem == wanted[0] and stems[at : at + len(wanted)] == wanted
    ]


def neighbours(library: Library, id: str) -> PaperNeighbours:
    found = library.graph.overview(id)
    node = found.node
    if isinstance(node, Submission):
        if node.paper_id:
            return neighbours(library, node.paper_id)
        paper = Paper(node.id, node.title, node.abstract, source="openreview", venue=node.venue)
        return PaperNeighbours(paper, found.cites, (), (), (), (ReviewThread(node, found.thread),))
    if not isinstance(node, Paper):
        raise NotFoundError(f"{id} is neither a paper nor a submission.")
    shown = {other.id for other in found.cites + found.cited_by}
    shown |= {submission.id for submission in found.submissions}
    similar = library.similar(node.id, limit=min(_RELATED + len(shown), MOST_RESULTS))
    return PaperNeighbours(
        paper=node,
        cites=found.cites,
        references=_unstored_references(library, node, found.cites),
        cited_by=found.cited_by,
        related=tuple(other for other in similar if other.paper.id not in shown)[:_RELATED],
        forums=_forums(library, node),
    )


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
        delivery.health(reader),
    )


def _unstored_references(
    library: Library, paper: Paper, stored: tuple[Paper, ...]
) -> tuple[Reference, ...]:
    try:
        document = library.graph.document(paper)
    except NotFoundError:
        return ()
    mentions = Counter(key for paragraph in document.paragraphs for key in paragraph.cites)
    known = {name for cited in stored for name in (cited.id, stemmed(cited.title))}
    others = (
        reference
        for reference in document.references
        if not known & {reference.arxiv_id, stemmed(reference.title)}
    )
    return tuple(sorted(others, key=lambda reference: -mentions[reference.key])[:_RELATED])


def _forums(library: Library, paper: Paper) -> tuple[ReviewThread, ...]:
    return tuple(
        ReviewThread(submission, library.graph.overview(submission).thread)
        for submission in submissions_of(library.graph, paper)
    )
