"""What a page and its JSON both show, gathered from the library for a caller from outside."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, get_args

from papertide.app import guards
from papertide.app.full_text import submissions_of
from papertide.app.library import Library, home_of
from papertide.app.reader import Reader
from papertide.app.search import MOST_RESULTS
from papertide.core.categories import CATEGORIES
from papertide.core.errors import NotFoundError
from papertide.core.records.answer import Answer
from papertide.core.records.comparison import ComparisonTable
from papertide.core.records.delivery import Attempt, ChannelInfo, DailyRun, SourceStatus
from papertide.core.records.document import Document, Reference
from papertide.core.records.graph import Citation, Figure, Submission, SubmissionAuthor, Table, Work
from papertide.core.records.graph_results import Diff, Post
from papertide.core.records.maintenance import Finding, Usage
from papertide.core.records.paper import Paper, forum_id, title_id
from papertide.core.records.profile import Profile, ReportPreferences, RuleKind
from papertide.core.records.report import ReadingListItem, Report
from papertide.core.records.search import Related
from papertide.graph.versions import foremost, submission_as_paper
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
    """The cited works that are not stored, first those that its text mentions most."""
    reference_count: int
    """The length of its reference list; 0 until its text is read."""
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
    version_id: str
    figures: dict[int | None, Figure]
    panels: dict[int | None, list[int]]
    """By a figure's position, those of its images that can be drawn."""
    pictured: dict[int | None, str]
    """By its position, the id of each table that is shown as a picture."""
    cited: dict[int | None, str]
    """By a reference's position, the id of the stored paper that it names."""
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


def comparison(
    library: Library, reader: Reader, papers: Sequence[str], questions: Sequence[str]
) -> ComparisonTable:
    """Of stored papers only, as for `answer`."""
    return library.compare(list(map(reader.stored_paper, papers)), questions=questions)


def stored_report(reader: Reader, paper: str) -> Report:
    if found := reader.stored_report(reader.stored_paper(paper).id):
        return found
    raise NotFoundError("No report has been written on it. POST /api/report writes one.")


def paper_or_submission(library: Library, id: str) -> Paper:
    """Search also finds submissions, and one without a stored paper stands as one."""
    try:
        return home_of(library).stored_paper(id)
    except NotFoundError:
        submission = library.graph.get(Submission, id)
        if submission is None or submission.placeholder:
            raise
    if submission.paper_id:
        return home_of(library).stored_paper(submission.paper_id)
    read = library.graph.get(Paper, title_id(submission.title))
    return read if read and forum_id(read.url) == id else _as_paper(library, submission)


def paper_view(library: Library, reader: Reader, paper: Paper) -> PaperView:
    graph, is_submission = library.graph, paper.source == "openreview"
    report = None if is_submission else reader.stored_report(paper.id)
    forums = forums_of(library, paper)
    owners = [f"submissions:{forum.submission.id}" for forum in forums]
    if not is_submission:
        owners.insert(0, f"papers:{paper.id}")
    version = report.version if report else foremost(graph.versions(owners[0]))
    document = _document(library, version)
    figures = list(graph.find(Figure, version_id=version))
    tables = [table for table in graph.find(Table, version_id=version) if table.images]
    drawn = library.figure_images().panels(version, tables) if tables else {}
    items = reader.reading_list_items()
    return PaperView(
        report=report,
        document=document,
        version_id=version,
        figures={figure.position: figure for figure in figures},
        panels=library.figure_images().panels(version, figures) if figures else {},
        pictured={table.position: table.id for table in tables if drawn[table.position]},
        cited=_stored_citations(library, version),
        forums=forums,
        revisions=[diff for owner in owners for diff in graph.diff(owner)],
        listed=next((item for item in items if item.paper.id == paper.id), None),
    )


def figure_png(library: Library, id: str, panel: int) -> bytes:
    if figure := library.graph.get(Figure, id) or library.graph.get(Table, id):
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
    if isinstance(node, Submission) and node.paper_id:
        return neighbours(library, node.paper_id)
    if not isinstance(node, Paper | Submission):
        raise NotFoundError(f"{id} is neither a paper nor a submission.")
    paper = node if isinstance(node, Paper) else _as_paper(library, node)
    shown = {other.id for other in found.cites + found.cited_by}
    shown |= {submission.id for submission in found.submissions}
    limit = min(_RELATED + len(shown), MOST_RESULTS)
    similar = library.similar(node.id, limit=limit) if node is paper else []
    version = foremost(found.versions)
    document = _document(library, version) or Document("pdf")
    return PaperNeighbours(
        paper=paper,
        cites=found.cites,
        references=_unstored_references(library, version, document),
        reference_count=len(document.references),
        cited_by=found.cited_by,
        related=tuple(other for other in similar if other.paper.id not in shown)[:_RELATED],
        forums=forums_of(library, paper),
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


def _as_paper(library: Library, submission: Submission) -> Paper:
    authors = library.graph.find(SubmissionAuthor, submission_id=submission.id)
    in_order = sorted(authors, key=lambda author: author.position or 0)
    return submission_as_paper(submission, (author.name for author in in_order))


def _document(library: Library, version: str) -> Document | None:
    with suppress(NotFoundError):
        return library.graph.document(f"versions:{version}") if version else None
    return None


def _stored_citations(library: Library, version: str) -> dict[int | None, str]:
    graph = library.graph
    named = {row.position: row.paper_id or "" for row in graph.find(Citation, version_id=version)}
    stored = {paper.id for paper in graph.find(Paper, id=set(named.values()))}
    return {position: id for position, id in named.items() if id in stored}


def _unstored_references(
    library: Library, version: str, document: Document
) -> tuple[Reference, ...]:
    """Each with the ids that other bibliographies give for its work."""
    graph, stored = library.graph, _stored_citations(library, version)
    work_ids = {row.position: row.work_id or "" for row in graph.find(Citation, version_id=version)}
    works = {work.id: work for work in graph.find(Work, id=set(work_ids.values()))}
    others = []
    for position, entry in enumerate(document.references):
        if position not in stored:
            known = works.get(work_ids.get(position, ""), entry)
            ids = entry.arxiv_id or known.arxiv_id, entry.doi or known.doi
            others.append(replace(entry, arxiv_id=ids[0], doi=ids[1]))
    parts = document.paragraphs + document.figures + document.tables
    mentions = Counter(key for part in parts for key in part.cites)
    return tuple(sorted(others, key=lambda work: -mentions[work.key]))


def forums_of(library: Library, paper: Paper) -> tuple[ReviewThread, ...]:
    return tuple(
        ReviewThread(submission, library.graph.overview(submission).thread)
        for submission in submissions_of(library.graph, paper)
    )
