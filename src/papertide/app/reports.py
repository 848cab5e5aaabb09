"""Reading reports on a store: the text, the reader and what the graph knows, put together."""

from pathlib import Path

from papertide.app.event_log import EventLog
from papertide.app.full_text import PaperText, submissions_of, text_of
from papertide.app.home import Home
from papertide.core.records.graph import Citation, Review
from papertide.core.records.profile import Profile
from papertide.core.records.report import Report
from papertide.graph.graph_view import GraphView
from papertide.graph.linking import link_pending
from papertide.reports.build import PaperBackground, ReportContext, write_report
from papertide.store import readers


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
        readers.put_report(connection, log.reader_id, report, stamp, home.now())
    return report


def report_for_anyone(home: Home, wanted: str | Path) -> Report:
    return _written(home, text_of(home, wanted), Profile(), None)


def stored_report(home: Home, log: EventLog, paper: str) -> Report | None:
    with home.database.reading() as connection:
        return readers.get_report(connection, log.reader_id, paper)


def _written(home: Home, text: PaperText, profile: Profile, earlier: Report | None) -> Report:
    link_pending(home.database, home.progress)
    graph, paper = GraphView(home), text.paper
    citations = [each for each in graph.find(Citation, version_id=text.version) if each.paper_id]
    papers = home.papers(profile.paper_ids() | {each.paper_id or "" for each in citations})
    submissions = sorted(submissions_of(graph, paper), key=lambda submission: str(submission.time))
    background = PaperBackground(
        version=text.version,
        notes=text.notes,
        cited={c.position or 0: papers[c.paper_id] for c in citations if c.paper_id in papers},
        submissions=[
            (submission, list(graph.find(Review, submission_id=submission.id, kind="review")))
            for submission in submissions
        ],
        diffs=graph.diff(paper) + [diff for one in submissions for diff in graph.diff(one)],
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
