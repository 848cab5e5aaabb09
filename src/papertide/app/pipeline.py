"""The day's loop: fetch, gather candidates, rank, store, deliver and report.

`papertide daily` runs all of it. `Reader.digest` fetches, and then calls `get_or_make_digest`.
"""

import datetime as dt
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from papertide import app
from papertide.app import (
    attention,
    digests,
    holdings,
    inbox,
    maintenance,
    pilot,
    reports,
    subscriptions,
)
from papertide.app.candidates import Candidates, gather_again, gather_candidates, with_upvotes
from papertide.app.delivery import outgoing
from papertide.app.digests import RankedList
from papertide.app.event_log import EventLog
from papertide.app.fetch import fetch, has_papers
from papertide.app.home import Home
from papertide.app.locking import alone
from papertide.core.errors import InputError, PapertideError
from papertide.core.records.delivery import DailyRun
from papertide.core.records.digest import Digest
from papertide.core.records.profile import BEGINNING, Profile, lapses_in_words, without_lapsed
from papertide.core.records.report import Report
from papertide.core.text import counted, tidy
from papertide.store import outbox

MOST_TRIES = 6
_MOST_REPORTS = 20
_MOST_PROBLEMS = 50


def run_daily(home: Home, logs: Mapping[str, EventLog], at: dt.time | None) -> list[DailyRun]:
    """Serve these readers; with `at`, only those with no sound run since that time of day."""
    with alone(home):
        due = [_Run(name, log) for name, log in logs.items() if _is_due(home, log, at)]
        if due and not home.settings.offline:
            home.http.forget_outages()
        for run in due:  # All fetch first, since readers share their papers.
            run.read_zotero()
            with run.step():
                run.failures = fetch(home, subscriptions.followed(run.log.profile()))
                run.problems += run.failures.passing
        for run in due:
            with run.step():
                if has_papers(home) or not run.failures.outcomes:  # Else the cause is known.
                    failed = bool(run.problems)
                    run.digest = get_or_make_digest(run.log.home, run.log, fetch_failed=failed)
            run.deliver()
        for run in due:  # Reports are slow, and nobody's digest should wait for them.
            run.write_reports()
            run.finish_library()
        return [run.finish() for run in due]


def get_or_make_digest(
    home: Home,
    log: EventLog,
    date: dt.date | None = None,
    *,
    refresh: bool = False,
    fetch_failed: bool = False,
) -> Digest:
    """That day's digest, made once. With no date: the latest, covering all since the last one."""
    reader_id, catch_up = log.reader_id, date is None
    if catch_up:
        inbox.mend_dates(home, reader_id)
    day, waiting = (date, 0) if date else inbox.next_digest(home, reader_id)
    stored = digests.stored(home, reader_id, day)
    if stored and not refresh:
        if catch_up and not home.settings.offline and stored.fetch_failed and not fetch_failed:
            digests.count_as_complete(home, reader_id, day)
            stored = stored.replace(fetch_failed=False)
        stored = stored.replace(fetch_failed=stored.fetch_failed or fetch_failed)
        return _with_late_papers(home, log, stored, waiting) if waiting else stored
    if stored and day in log.answered_days():
        raise InputError(
            f"You have answered the digest of {day}, so it stands. `papertide undo` frees it."
        )

    if not stored and log.today() != BEGINNING:  # The first digest must not wait for this.
        holdings.learn_rest(log, most_steps=1)
    if stored:
        candidates = gather_again(home, reader_id, stored, catch_up=catch_up)
    else:
        candidates = gather_candidates(home, reader_id, day, catch_up=catch_up)
    profile = log.profile()
    lapsed = stored.lapsed if stored else lapses_in_words(profile, day, candidates.first_date)
    news = None
    if subscriptions.own_authors(profile) and (catch_up or stored) and not home.settings.pilot:
        news = app.citing.news_for(home, reader_id, profile, day, may_fetch=catch_up)
        candidates = news.added_to(candidates)
    candidates, ranked = _rank(home, log, profile, candidates)
    digest = digests.store(
        home,
        reader_id,
        candidates,
        ranked,
        replace=refresh,
        fetch_failed=fetch_failed,
        lapsed=lapsed,
        citing=news.remarks(ranked.entries) if news else (),
    )
    if news:
        app.citing.count_as_told(home, reader_id, news, digest)
    if catch_up and home.settings.keep_days:
        maintenance.retention.prune_in_passing(home)
    return digest


def _with_late_papers(home: Home, log: EventLog, digest: Digest, waiting: int) -> Digest:
    if digest.arm or home.settings.pilot:  # A longer list would spoil the comparison.
        home.progress.notice(f"{counted(waiting, 'more paper')} will be in your next digest.")
        return digest
    candidates = gather_candidates(home, log.reader_id, digest.date, catch_up=True)
    return digests.store_late(
        home, log.reader_id, digest, *_rank(home, log, log.profile(), candidates)
    )


def _rank(
    home: Home, log: EventLog, profile: Profile, candidates: Candidates
) -> tuple[Candidates, RankedList]:
    """The candidates with their upvotes, and the list of the best of them."""
    profile = without_lapsed(profile, candidates.first_date)
    digests.check_before_ranking(home, profile, candidates)
    attention.fetch_lists(home, profile, candidates.first_date, candidates.covered.day)
    candidates = with_upvotes(home, profile, candidates)
    if home.settings.pilot:
        return candidates, pilot.blind_list(home, log, profile, candidates)
    ranked = digests.rank_candidates(home, profile, candidates)
    return candidates, digests.with_llm_reasons(home, ranked)


def _is_due(home: Home, log: EventLog, at: dt.time | None) -> bool:
    if at is None:
        return True
    now = home.now()
    due = dt.datetime.combine(now.date(), at, now.tzinfo)
    if due > now:
        due -= dt.timedelta(days=1)
    with home.database.reading() as connection:
        latest = outbox.latest_runs(connection, log.reader_id, MOST_TRIES)
    tries = [run for run in latest if due <= run.started <= now]
    problems = [set(run.problems) for run in tries if run.finished]
    if problems and all(problems):  # Another try would not help against a lasting failure.
        failures = subscriptions.last_failures(home, subscriptions.followed(log.edited_profile()))
        lasting = {outcome.problem for outcome in failures.lasting.values()}
        problems = [found - lasting for found in problems]
    return len(tries) < MOST_TRIES and all(problems)


class _Run:
    """One reader's run. A step that fails becomes one of its problems, and the next goes on."""

    def __init__(self, name: str, log: EventLog) -> None:
        home = log.home  # Without what is private to other readers.
        self._home, self._name, self.log = home, name, log
        self.digest: Digest | None = None
        self.failures = subscriptions.Failures()
        self.problems: list[str] = []
        self._started = home.now()
        with home.database.writing() as connection:
            self._id = outbox.begin_run(connection, log.reader_id, self._started)
        self._sender = outgoing.Sender(home, log.reader_id)
        self._reports_written = 0
        self._has_zotero = False
        self._zotero_problems: list[str] = []

    @contextmanager
    def step(self, subject: str = "") -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Even a fault of ours must not cost the others their digest.
            is_expected = isinstance(error, PapertideError)
            cause = str(error) if is_expected else f"Unexpected {type(error).__name__}: {error}"
            self.problems.append(tidy(f"{subject}: {cause}" if subject else cause)[:1_000])

    def read_zotero(self) -> None:
        with self.step():
            if holdings.syncs_with_zotero(self.log):
                self._has_zotero = app.zotero.syncing.before_digest(self.log)
        # Kept back, or the digest would say that papers could not be fetched.
        self._zotero_problems, self.problems = self.problems, []

    def finish_library(self) -> None:
        self.problems += self._zotero_problems
        with self.step():
            if self._has_zotero:
                app.zotero.syncing.after_digest(self.log)
        with self.step("Your library"):
            holdings.learn_rest(self.log)

    def deliver(self) -> None:
        home, reader_id, causes = self._home, self.log.reader_id, list(self.problems)
        if self.digest:  # The week goes first, so that the newest message has the numbers.
            with self.step("The week's summary"):
                outgoing.post_week(home, self.log, self.digest.date)
        with self.step():
            is_news = self.digest and outgoing.post_digest(home, reader_id, self.digest, causes)
            # With every source out of order, "no new papers" would not be true.
            if not is_news and (causes or (self.digest and not self.failures.is_total)):
                outgoing.post_no_digest(home, reader_id, self.digest, causes)
        with self.step():
            self._tell_lasting_failures()
        with self.step("The lab"):
            if home.has_lab:
                app.lab.posting.post_received(home, reader_id, self.digest)
                app.lab.posting.post_week(home, reader_id)
        for saved in self._sender.channels:
            with self.step(f"Channel {saved.channel.name}"):
                self._sender.send_waiting(saved)

    def write_reports(self) -> None:
        with self.step("Reports"):
            papers = self.log.latest_selections()[:_MOST_REPORTS]
            for paper in self._home.progress.track(papers, "Writing reports", len(papers)):
                with self.step(f"The report on {paper}"):
                    report = self._report(paper)
                    for saved in self._sender.report_channels:
                        with self.step(f"Channel {saved.channel.name}"):
                            self._sender.send_report(saved, report)

    def finish(self) -> DailyRun:
        run = DailyRun(
            reader=self._name,
            started=self._started.astimezone(dt.UTC),
            finished=self._home.now().astimezone(dt.UTC),
            digest=self.digest.date if self.digest else None,
            sent=self._sender.sent,
            reports=self._reports_written,
            problems=tuple(dict.fromkeys(self.problems))[-_MOST_PROBLEMS:],
        )
        with self._home.database.writing() as connection:
            outbox.finish_run(connection, self._id, run)
        return run

    def _tell_lasting_failures(self) -> None:
        reader_id, lasting = self.log.reader_id, self.failures.lasting
        untold = {key: outcome for key, outcome in lasting.items() if reader_id not in outcome.told}
        causes = [outcome.problem for outcome in untold.values()]
        self.problems += causes
        if untold and outgoing.post_lasting_failure(self._home, reader_id, causes):
            for key, outcome in untold.items():
                told = outcome.replace(told=(*outcome.told, reader_id))
                self._home.outcomes.put("source", key, told)

    def _report(self, paper: str) -> Report:
        """One on the abstract alone is tried again, since the full text may have come."""
        old = reports.stored_report(self._home, self.log, paper)
        if old and old.basis != "abstract":
            return old
        report = reports.report_on(self._home, self.log, paper)
        if old is None or report.basis != old.basis:
            self._reports_written += 1
        return report
