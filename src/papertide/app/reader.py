"""One reader of a library: their digests, their feedback, their reports and their profile."""

import datetime as dt
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from papertide import app
from papertide._compat import Desk
from papertide.app.event_log import EventLog
from papertide.core.errors import InputError, NotFoundError, PapertideError
from papertide.core.records.digest import Digest, DigestView, Entry, Verdict, Week, WeightSnapshot
from papertide.core.records.events import Edit, Feedback, Part, Reading, Reply, Survey
from papertide.core.records.paper import Paper
from papertide.core.records.profile import BEGINNING, Profile
from papertide.core.records.report import ReadingListItem, ReadState, Report
from papertide.core.records.unread import UnreadWorks
from papertide.core.text import counted
from papertide.recommend.profile import confirmations, edits
from papertide.store import readers

_LONGEST_NUMBER = 6
"""Digits. A longer number is taken for an id."""


class Reader:
    """Get one from `Library.reader` or `Library.start`.

    Where a method takes a `paper`, that is a number in the digest shown last, an id or a link,
    unless it says otherwise. Methods that change the profile return the changes in words.

    What a click on a page calls (`judge`, `count_as_opened`, `undo_answer`, `mute` and `follow`)
    returns at once, and leaves learning until the profile is next needed. The others learn first.
    """

    def __init__(self, name: str, journal: EventLog) -> None:
        self.name = name
        self._log = journal
        self._home = journal.home

    @cached_property
    def desk(self) -> Desk:
        """Some of these methods under the names of an earlier release."""
        return Desk(self, self._home)

    @property
    def has_colleagues(self) -> bool:
        """Whether other readers share this home, and so make a lab."""
        return self._home.has_lab

    @cached_property
    def lab(self) -> "app.lab.member.Lab":
        """What this reader shares with the others."""
        return app.lab.member.Lab(self, self._log)

    # Digests

    def digest(
        self, date: dt.date | None = None, *, refresh: bool = False, more: bool = False
    ) -> Digest:
        """That day's list; with no date, everything since the last digest, fetched as needed.

        A day's list is made once. `refresh` ranks it again with the profile as it is now. `more`
        adds the next papers to that day's list, or to the one shown last, and returns only those.
        """
        if more and refresh:
            raise InputError("Ask either for more papers or for the day to be ranked again.")
        if more:
            digest = app.digests.extend(self._home, self._log, self._shown(date))
        else:
            failed = False
            if date is None or refresh or self.stored_digest(date) is None:
                self._read_zotero()
                failed = bool(app.fetch.fetch_for(self._home, self.profile(), date))
            digest = app.pipeline.get_or_make_digest(
                self._home, self._log, date, refresh=refresh, fetch_failed=failed
            )
        self.count_as_shown(digest.date)
        return digest

    def stored_digest(self, date: dt.date | None = None) -> Digest | None:
        """A digest that was made already, by default the newest. Nothing is fetched or changed."""
        with self._home.database.reading() as connection:
            day = date or readers.current_day(connection, self._log.reader_id)
            return readers.get_digest(connection, self._log.reader_id, day)

    def last_digest(self) -> Digest | None:
        """The digest shown last, which numbers in feedback refer to."""
        day = self._day_shown_last()
        return self.stored_digest(day) if day else None

    def digest_view(self, date: dt.date | None = None) -> DigestView | None:
        """A stored digest with the reader's answers to it, and the dates of those around it."""
        digest = self.stored_digest(date)
        return app.digest_view.view_of(self._home, self._log, digest) if digest else None

    def newest_day(self) -> dt.date | None:
        """The date of the newest digest."""
        day = self._log.today()
        return None if day == BEGINNING else day

    def count_as_shown(self, date: dt.date) -> None:
        """From now on, the numbers in feedback are those of that day's digest."""
        if self._day_shown_last() != date:
            with self._home.database.writing() as connection:
                readers.set_day_shown_last(connection, self._log.reader_id, date)

    def suggestions(self, count: int = 10) -> list[Entry]:
        """The best of the latest papers, to pick from at the start. No digest is made."""
        profile = self.profile()
        app.fetch.fetch_for(self._home, profile)
        return app.digests.preview(self._home, self._log.reader_id, profile, count)

    def why(self, paper: str) -> Entry:
        """The paper as its digest judged it, with the cause if it was not shown."""
        return app.digests.explain(self._home, self._log, self.paper(paper))

    def week(self, date: dt.date | None = None, *, missed: bool = True) -> Week:
        """The seven days up to that date, or up to the newest digest.

        Finding the papers that were `missed` is the slow part.
        """
        return app.week.review(self._home, self._log, date, missed=missed)

    # Answers

    def feedback(self, text: str, *, date: dt.date | None = None) -> Reply:
        """Learn from a reply such as "1 4, not 7". If none of it is understood: InputError.

        Its numbers are those of the digest of `date`, by default of the one shown last.
        """
        digest = self._shown(date) if date else self.last_digest()
        return app.feedback.learn_from_reply(self._home, self._log, text, digest)

    def judge(self, paper: str, verdict: Verdict | None) -> tuple[str, ...]:
        """Select or reject a stored paper, by id or link; or, with None, withdraw that.

        The rest of the paper's digest counts as skipped.
        """
        return app.feedback.judge(self._log, self.stored_paper(paper), verdict)

    def open(self, paper: str) -> Paper:
        """Record that a paper was opened: weak evidence."""
        found = self.paper(paper)
        self._learn(Reading(paper=found.id, strong=False))
        return found

    def count_as_opened(self, paper: str) -> None:
        """Like `open`, for a stored paper, by id or link."""
        self._log.record(Reading(paper=self.stored_paper(paper).id, strong=False))

    def read(self, paper: str | Path) -> Paper:
        """Record a paper as read, without a report: strong evidence. A path is a PDF or LaTeX."""
        if isinstance(paper, Path):
            found = app.full_text.paper_from_file(self._home, paper)
        else:
            found = self.paper(paper)
        self._learn(Reading(paper=found.id))
        return found

    def undo(self) -> str:
        """Take back the last feedback, reading, opening or edit. Returns what it was."""
        undone = app.undoing.undo_last(self._log)
        self.profile()
        return undone

    def undo_answer(self) -> str:
        """Like `undo`, but pass over openings: on a page, every click on a link is one.

        Once there is a digest, what the reader started with is not taken back.
        """
        return app.undoing.undo_last_answer(self._log)

    def rate(self, answers: Mapping[str, int]) -> None:
        """Answer any of the pilot study's questions on the digest shown last, from 1 to 5."""
        app.pilot.check_ratings(answers)
        self._learn(Survey(digest=self._shown().date, answers=dict(answers)))

    def stats(self) -> list["app.pilot.Stats"]:
        """How well the digests served, by method, from the reader's own log."""
        return app.pilot.stats(self._home, self._log)

    # Reports and the reading list

    def report(self, paper: str | Path, *, signal: bool = True, refresh: bool = False) -> Report:
        """A reading report. The paper enters the graph and, with `signal`, counts as read.

        A link may also lead to a forum of OpenReview or to a PDF. `refresh` looks for a newer
        version, and has a language model write again.
        """
        if isinstance(paper, str) and digest_number(paper) is not None:
            paper = self.paper(paper).id
        report = app.reports.report_on(self._home, self._log, paper, refresh=refresh)
        if signal:
            profile = self._learn(Reading(paper=report.paper.id))
            if any(pick.paper == report.paper.id for pick in profile.uncredited):
                self._home.progress.notice(
                    "It fits none of your directions, so it counts for none."
                )
        return report

    def stored_report(self, paper: str) -> Report | None:
        """The last report on a paper, if one was made, with the reviews as they are now."""
        report = app.reports.stored_report(self._home, self._log, self.paper(paper).id)
        return report and app.reports.with_todays_reviews(self._home, report)

    def add_text(self, file: Path, paper: str | None = None) -> Paper:
        """Add a PDF or LaTeX to its paper, which must be the stored `paper` if one is named."""
        meant = self.stored_paper(paper) if paper else None
        return app.full_text.text_of_file(self._home, file, meant).paper

    def remove_text(self, paper: str) -> str:
        """Delete a paper's full text, or the named version, with the reports on it. Says which."""
        name = paper if digest_number(paper) is None else self.paper(paper).id
        return app.own_files.remove_text(self._home, name)

    def paper(self, paper: str) -> Paper:
        """The paper itself. One that is not stored is looked up at its service."""
        number = digest_number(paper)
        if number is None:
            return app.fetch.find_paper(self._home, paper)
        entries = self._shown().entries
        if not 1 <= number <= len(entries):
            raise NotFoundError(
                f"There is no number {number}: the digest has {counted(len(entries), 'paper')}."
            )
        return entries[number - 1].paper

    def stored_paper(self, paper: str) -> Paper:
        """A stored paper, by id or link. No service is asked."""
        return self._home.stored_paper(paper)

    def just_selected(self) -> list[Paper]:
        """The picks from the newest digest that has any."""
        return self._home.papers_in_order(self._log.latest_selections())

    def reading_list(self) -> list[Paper]:
        """Every paper selected or read, oldest first."""
        return self._home.papers_in_order(self._log.reading_list())

    def reading_list_items(self, query: str = "") -> list[ReadingListItem]:
        """The reading list with read states and notes, newest first.

        With a query, only the papers that hold its words.
        """
        return app.reading_list.items(self._home, self._log, query)

    def mark(self, paper: str, *, state: ReadState | None = None, note: str | None = None) -> None:
        """Set the read state of a paper in the reading list, by id or link, or replace its note."""
        app.reading_list.mark(self._log, self.stored_paper(paper).id, state, note)

    def unread_works(self, limit: int = 20, *, fetch: bool = False) -> UnreadWorks:
        """The works that the reader's library cites most and they have not read.

        `fetch` first asks OpenAlex and arXiv for the references that are not known.
        """
        for line in app.unread.fetch_more(self._log) if fetch else ():
            self._home.progress.notice(f"{line}.")
        return app.unread.most_cited(self._log, limit)

    def save(self, work: str) -> tuple[str, ...]:
        """Put a cited work or a stored paper in the reading list, by its id."""
        return app.unread.save(self._log, work)

    def mark_known(self, work: str) -> tuple[str, ...]:
        """Take a work off `unread_works`, by its id. It teaches the profile nothing."""
        return app.unread.mark_known(self._log, work)

    # The profile

    def profile(self) -> Profile:
        """All that is known of the reader, after learning from what they did since last time."""
        return self._log.profile()

    def history(self) -> list[WeightSnapshot]:
        """The directions' weights at each of the last digests, oldest first, and now."""
        return app.digest_view.weight_history(self._home, self._log)

    def add(
        self, part: Part, value: str, *, weight: float | None = None, detail: str = ""
    ) -> tuple[str, ...]:
        """Add an item to the profile, or set its weight.

        `detail` is the kind of a must-read rule or an alert, or the choice for a report preference.
        """
        profile = self.profile()
        if part in ("journal", "alert"):
            found, remarks = app.catalogues.find(self._home, part, value, detail)
            return (*self._edit(edits.subscribing(found), profile), *remarks)
        if part == "must-read" and not detail:
            detail = app.feedback.kind_of_rule(self._home, self._log, value)
        edit = edits.setting(profile, part, value, weight, detail)
        warnings = app.subscriptions.try_feed(self._home, edit.value) if part == "feed" else ()
        return (*self._edit(edit, profile), *warnings)

    def remove(self, part: Part, value: str) -> tuple[str, ...]:
        profile = self.profile()
        return self._edit(edits.removal(profile, part, value), profile)

    def rename(self, direction: str, name: str) -> tuple[str, ...]:
        profile = self.profile()
        return self._edit(edits.renaming(profile, direction, name), profile)

    def confirm(self, direction: str = "") -> tuple[str, ...]:
        """Accept a new direction at once; by default the one that the drift state is about."""
        profile = self.profile()
        key = edits.new_direction(profile, direction).key
        return self._edit(Edit(action="confirm", part="direction", value=key), profile)

    def dismiss(self, direction: str = "") -> tuple[str, ...]:
        """Drop a new direction, and do not propose it again."""
        profile = self.profile()
        key = edits.new_direction(profile, direction).key
        return self._edit(Edit(action="dismiss", part="direction", value=key), profile)

    def mute(self, topic: str, *, on: bool = True) -> tuple[str, ...]:
        """Hide a topic from later digests, or show it again."""
        profile = self._log.edited_profile()
        if on:
            return self._edit_quickly(edits.setting(profile, "muted", topic, None, ""), profile)
        return self._edit_quickly(edits.removal(profile, "muted", topic), profile)

    def follow(self, author: str, *, on: bool = True) -> tuple[str, ...]:
        """Always show an author's papers, or stop that."""
        profile = self._log.edited_profile()
        if on:
            edit = edits.setting(profile, "must-read", author, None, "author")
        else:
            rule = app.digest_view.rule_for(profile, author)
            edit = edits.removal(profile, "must-read", rule or author)
        return self._edit_quickly(edit, profile)

    def export_profile(self) -> str:
        """JSON that `Library.import_profile` takes, here or in another home."""
        return app.onboarding.export_profile(self._home, self.profile())

    def _edit(self, edit: Edit, profile: Profile) -> tuple[str, ...]:
        event = _as_event(edit, profile)
        if confirmations.changes_nothing(profile, edit):
            return event.changes
        return app.feedback.learn_from(self._home, self._log, event, profile)

    def _edit_quickly(self, edit: Edit, profile: Profile) -> tuple[str, ...]:
        """For edits that touch no direction, and so can bring no category and no news of drift."""
        event = _as_event(edit, profile)
        if not confirmations.changes_nothing(profile, edit):
            self._log.record(event)
        return event.changes

    def _learn(self, event: Reading | Survey) -> Profile:
        self._log.record(event)
        return self.profile()  # Learned now, so that the next command need not load a model.

    def _read_zotero(self) -> None:
        try:
            if app.holdings.syncs_with_zotero(self._log):
                app.zotero.syncing.before_digest(self._log)
        except PapertideError as error:
            self._home.progress.notice(f"Zotero was not read. {error}")

    def _day_shown_last(self) -> dt.date | None:
        with self._home.database.reading() as connection:
            return readers.day_shown_last(connection, self._log.reader_id)

    def _shown(self, date: dt.date | None = None) -> Digest:
        if digest := self.stored_digest(date) if date else self.last_digest():
            return digest
        if date:
            raise NotFoundError(f"You have no digest of {date}.")
        raise NotFoundError("No digest has been shown yet. Start with `papertide digest`.")


def log_of(reader: Reader) -> EventLog:
    """For the actions of pages, which know more of what was meant than `Reader` is told."""
    return reader._log


def digest_number(typed: str) -> int | None:
    """The place in a digest that "3" or "#3" names. None for an id, a link or anything else."""
    digits = typed.strip().removeprefix("#")
    return int(digits) if digits.isdecimal() and len(digits) <= _LONGEST_NUMBER else None


def _as_event(edit: Edit, profile: Profile) -> Feedback:
    return Feedback(edits=(edit,), changes=(confirmations.describe_edit(profile, edit),))
