"""Reading reports on a store: which papers a user means, and all that is known of each."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from papertide import app
from papertide.app.event_log import EventLog
from papertide.app.full_text import PaperText, submissions_of, text_of
from papertide.app.home import Home
from papertide.app.reviews import reviews_of
from papertide.core.errors import NotFoundError, PapertideError
from papertide.core.files import typed_path
from papertide.core.progress import Progress
from papertide.core.records.graph import Citation
from papertide.core.records.profile import Profile
from papertide.core.records.report import Report
from papertide.graph.graph_view import GraphView
from papertide.graph.linking import link_pending
from papertide.reports.build import PaperBackground, ReportContext, write_report
from papertide.store import readers

_FILE_ENDINGS = (".pdf", ".tex", ".gz", ".tgz", ".tar", ".zip")

ReportWriter = Callable[[str | Path], Report]


def choose_reports(
    library: "app.library.Library",
    typed: Iterable[str],
    name: str | None,
    *,
    refresh: bool,
    learn: bool,
) -> tuple[Sequence[str | Path], ReportWriter]:
    """The papers to report on, by default those just selected, and what writes a report on one.

    In a home without readers, the reports are for nobody in particular.
    """
    papers = [paper for text in typed for paper in papers_in(text)]
    if papers and not (name or library.readers()):
        return papers, library.report
    reader = library.reader(name)
    papers = papers or [paper.id for paper in reader.just_selected()]
    if not papers:
        raise NotFoundError("You have selected nothing yet. Name a paper: `papertide read 3`.")
    return papers, partial(reader.report, signal=learn, refresh=refresh)


def write_all(
    write: ReportWriter, papers: Sequence[str | Path], progress: Progress
) -> list[Report]:
    """A paper that fails is named in a notice, and left out."""
    reports = []
    for number, paper in enumerate(papers, 1):
        progress.notice(f"Reading {paper} ({number} of {len(papers)})")
        try:
            reports.append(write(paper))
        except PapertideError as error:
            progress.notice(f"No report on {paper}: {error}")
    return reports


def report_on(home: Home, log: EventLog, wanted: str | Path, *, refresh: bool = False) -> Report:
    profile = log.profile()
    text = text_of(home, wanted, refresh=refresh)
    model, language = home.settings.llm.model, home.settings.reports.language
    # What a model wrote is kept until one of these changes. The rest is cheap, and made anew.
    stamp = repr((text.version, text.document and text.document.format, model, language))
    stamp += profile.report.model_dump_json()
    with home.database.reading() as connection:
        earlier = (
            None if refresh else readers.get_report(connection, log.reader_id, text.paper.id, stamp)
        )
    report = _written(home, text, profile, earlier)
    with home.database.writing() as connection:
        # The paper's page shows the text of the stored report, so that must not become a worse one.
        if not (text.is_outranked and readers.get_report(connection, log.reader_id, text.paper.id)):
            readers.put_report(connection, log.reader_id, report, stamp, home.now())
    return report


def report_for_anyone(home: Home, wanted: str | Path) -> Report:
    return passing_report(home, text_of(home, wanted), Profile())


def passing_report(home: Home, text: PaperText, profile: Profile) -> Report:
    """A report that is not stored."""
    return _written(home, text, profile, None)


def stored_report(home: Home, log: EventLog, paper: str) -> Report | None:
    with home.database.reading() as connection:
        return readers.get_report(connection, log.reader_id, paper)


def with_todays_reviews(home: Home, report: Report) -> Report:
    """Reviews and decisions often come after a report was written."""
    link_pending(home.database, home.progress)
    graph = GraphView(home)
    return report.replace(reviewing=reviews_of(graph, submissions_of(graph, report.paper)))


def papers_in(typed: str) -> list[str | Path]:
    """One file or link, or what stands between commas: `1,4`."""
    path = typed_path(typed)
    # Unlike `Path`'s methods, these do not raise on a name that is too long.
    is_file, is_folder = os.path.isfile(path), os.path.isdir(path)  # noqa: PTH112, PTH113
    if typed.strip() and (is_file or (is_folder and not typed.isdecimal())):
        return [path]
    if "://" in typed or typed.strip().startswith("10."):
        return [typed]
    if path.suffix.lower() in _FILE_ENDINGS:
        return [path]
    return [part for part in typed.split(",") if part.strip()] or [typed]


def _written(home: Home, text: PaperText, profile: Profile, earlier: Report | None) -> Report:
    link_pending(home.database, home.progress)
    graph, paper = GraphView(home), text.paper
    rows = graph.find(Citation, version_id=text.version)
    cited = {row.position or 0: row.paper_id for row in rows if row.paper_id}
    papers = home.papers(profile.paper_ids().union(cited.values()))
    submissions = sorted(submissions_of(graph, paper), key=lambda submission: str(submission.time))
    background = PaperBackground(
        version=text.version,
        notes=text.notes,
        cited={position: papers[id] for position, id in cited.items() if id in papers},
        reviewing=reviews_of(graph, submissions),
        diffs=list(chain(graph.diff(paper), *map(graph.diff, submissions))),
    )
    return write_report(
        paper,
        text.document,
        ReportContext(profile, papers, home.settings.reports.language),
        home.embeddings,
        home.language_model,
        background=background,
        earlier=earlier,
        date=home.now().date(),
    )
