"""The daily run: fetch, rank and deliver for every reader, then write their reports."""

import datetime as dt
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from papertide.app import fetch
from papertide.app.delivery import outgoing
from papertide.app.delivery.outgoing import Sender
from papertide.app.digests import get_or_make_digest
from papertide.app.event_log import EventLog
from papertide.app.home import Home
from papertide.app.locking import alone
from papertide.app.reader import Reader
from papertide.core.errors import PapertideError
from papertide.core.records.delivery import DailyRun
from papertide.core.records.digest import Digest
from papertide.core.records.report import Report
from papertide.core.text import tidy
from papertide.store import outbox

MOST_TRIES = 6
MOST_REPORTS = 20
_MOST_PROBLEMS = 50


def run_daily(
    home: Home, readers: Mapping[str, EventLog], at: dt.time | None = None
) -> list[DailyRun]:
    """With `at`, only for those who have had no run without problems since that time of day."""
    with alone(home):
        days = [
            _Day(journal, name)
            for name, journal in readers.items()
            if at is None or _is_due(home, journal.reader_id, at)
        ]
        for day in days:
            day.deliver()
        for day in days:  # Reports are slow, and nobody's digest should wait for them.
            day.write_reports()
        return [day.finish() for day in days]


def _is_due(home: Home, reader: int, at: dt.time) -> bool:
    now = home.now()
    due = dt.datetime.combine(now.date(), at, now.tzinfo)
    if due > now:
        due -= dt.timedelta(days=1)
    with home.database.reading() as connection:
        tries = [
            run for run in outbox.latest_runs(connection, reader, MOST_TRIES) if run.started >= due
        ]
    return len(tries) < MOST_TRIES and not any(run.finished and not run.problems for run in tries)


class _Day:
    """One reader's run. A step that fails becomes one of its problems, and the next goes on."""

    def __init__(self, journal: EventLog, name: str) -> None:
        self._journal, self._home, self._name = journal, journal.home, name
        self._started = self._home.now()
        with self._home.database.writing() as connection:
            self._id = outbox.begin_run(connection, journal.reader_id, self._started)
        self._sender = Sender(self._home, journal.reader_id)
        self._digest: Digest | None = None
        self._reports = 0
        self._problems: list[str] = []

    def deliver(self) -> None:
        with self._step():
            profile = self._journal.profile()
            followed = [*profile.followed_categories(), *profile.feeds]
            self._problems += fetch.fetch(self._home, followed).problems
        with self._step():
            self._digest = get_or_make_digest(self._journal)
        causes = list(self._problems)
        if self._digest:  # The week goes first, so that the newest message has the numbers.
            with self._step("The week's summary"):
                outgoing.post_week(self._home, self._journal, self._digest.date)
        with self._step():
            outgoing.post_day(self._home, self._journal.reader_id, self._digest, causes)
        for saved in self._sender.channels:
            with self._step(f"Channel {saved.channel.name}"):
                self._sender.send_waiting(saved)

    def write_reports(self) -> None:
        reader = Reader(self._name, self._journal)
        with self._step("Reports"):
            papers = reader.just_selected()[:MOST_REPORTS]
            for paper in self._home.progress.track(papers, "Writing reports", len(papers)):
                with self._step(f"The report on {paper.id}"):
                    report = self._report(reader, paper.id)
                    for saved in self._sender.report_channels:
                        with self._step(f"Channel {saved.channel.name}"):
                            self._sender.send_report(saved, report)

    def _report(self, reader: Reader, paper: str) -> Report:
        """One on the abstract alone is tried again, since the full text may have come."""
        old = reader.stored_report(paper)
        if old and old.basis != "abstract":
            return old
        report = reader.report(paper, signal=False)
        self._reports += old is None or report.basis != old.basis
        return report

    def finish(self) -> DailyRun:
        run = DailyRun(
            self._name,
            self._started.astimezone(dt.UTC),
            self._home.now().astimezone(dt.UTC),
            self._digest.date if self._digest else None,
            self._sender.sent,
            self._reports,
            tuple(dict.fromkeys(self._problems))[-_MOST_PROBLEMS:],
        )
        with self._home.database.writing() as connection:
            outbox.finish_run(connection, self._id, run)
        return run

    @contextmanager
    def _step(self, subject: str = "") -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Even a fault of ours must not cost the others their digest.
            is_expected = isinstance(error, PapertideError)
            cause = str(error) if is_expected else f"Unexpected {type(error).__name__}: {error}"
            self._problems.append(tidy(f"{subject}: {cause}" if subject else cause)[:1_000])
