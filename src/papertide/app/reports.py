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
from papertide.reports import history
from papertide.reports.build import OWN_REMARKS, ReportContext, write_report
from papertide.store import readers

_LAST_CHANGES = 3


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
    claims = earlier.claims if earlier else {}
    report = write_report(
        paper,
        text.document,
        ReportContext(profile, papers, home.settings.reports.language),
        home.embeddings,
        home.language_model,
        cited={c.position or 0: papers[c.paper_id] for c in citations if c.paper_id in papers},
        written={
            f: each for f, each in claims.items() if each[0].generated and f not in OWN_REMARKS
        },
    )
    submissions = sorted(submissions_of(graph, paper), key=lambda s: str(s.time))
    diffs = graph.diff(paper) + [diff for each in submissions for diff in graph.diff(each)]
    return report.replace(
        version=text.version,
        reviewing=tuple(
            history.reviewing(each, list(graph.find(Review, submission_id=each.id, kind="review")))
            for each in submissions
        ),
        changes=tuple(filter(None, map(history.change, diffs)))[-_LAST_CHANGES:],
        notes=(*text.notes, *report.notes),
        date=home.now().date(),
    )
