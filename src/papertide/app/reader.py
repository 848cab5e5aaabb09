"""One reader of a library: their digests, their feedback and their profile."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from papertide.app import fetch, onboarding, pilot
from papertide.app.desk import Desk, in_words
from papertide.app.event_log import EventLog
from papertide.core.errors import InputError, NotFoundError
from papertide.core.records.digest import Digest, Entry, Week
from papertide.core.records.events import Edit, Event, Feedback, Part, Reading, Survey
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.core.text import counted, tidy
from papertide.recommend.profile import edits
from papertide.store import papers, readers

if TYPE_CHECKING:
    from papertide.core.records.report import Report

_HINT = 'Try "1 3 5-7", "not 2", "none", "more on TOPIC", "less TOPIC" or "always show NAME".'


@dataclass(frozen=True, slots=True)
class Reply:
    """What was made of a piece of feedback."""

    selected: tuple[Paper, ...]
    rejected: tuple[Paper, ...]
    changes: tuple[str, ...]
    not_understood: tuple[str, ...]


class Reader:
    """Get one from `Library.reader` or `Library.start`.

    Where a method takes a `paper`, that is a number in the digest shown last, an id or a link.
    """

    def __init__(self, name: str, journal: EventLog) -> None:
        self.name = name
        self._journal = journal
        self._home = journal.home
        self.desk = Desk(journal)

    def profile(self) -> Profile:
        return self._journal.profile()

    def digest(self, date: dt.date | None = None, *, refresh: bool = False) -> Digest:
        """That day's list; with no date, everything since the last digest, fetched as needed.

        A day's list is made once. `refresh` ranks it again with the profile as it is now.
        """
        from papertide.app.digests import digest_for

        return digest_for(self._journal, date, refresh=refresh)

    def last_digest(self) -> Digest | None:
        """The digest shown last, which numbers in feedback refer to."""
        with self._home.database.reading() as connection:
            day = readers.day_shown_last(connection, self._journal.reader_id)
            return readers.get_digest(connection, self._journal.reader_id, day) if day else None

    def suggestions(self, count: int = 10) -> list[Entry]:
        """The best of the latest papers, to pick from at the start. No digest is made."""
        from papertide.app.digests import preview

        return preview(self._journal, count)

    def why(self, paper: str) -> Entry:
        from papertide.app.digests import explain

        return explain(self._journal, self._paper(paper))

    def feedback(self, text: str, *, date: dt.date | None = None) -> Reply:
        """Learn from a reply such as "1 4, not 7". If none of it is understood: InputError.

        Its numbers are those of the digest of `date`, by default of the one shown last.
        """
        from papertide.app.feedback import understand

        digest, profile = self.desk.digest(date) if date else self.last_digest(), self.profile()
        if date and not digest:
            raise NotFoundError(f"You have no digest of {date}.")
        shown = {entry.paper.id: entry.paper for entry in digest.entries} if digest else {}
        event, unclear = understand(
            self._home, text, list(shown), profile, cache(self._recent_papers)
        )
        if not (event.selected or event.rejected or event.skipped or event.edits):
            cause = f"Not understood: {'; '.join(unclear)}." if unclear else "That says nothing."
            raise InputError(f"{cause} Nothing was changed. {_HINT}")
        changes = self._record(event.replace(digest=digest and digest.date), profile)
        earlier = {pick.paper for pick in profile.picks()}.intersection(event.skipped)
        if earlier and not (event.selected or event.rejected):
            changes += (f"Kept your {counted(len(earlier), 'earlier pick')}; “not N” drops one",)
        return Reply(
            tuple(shown[each] for each in event.selected),
            tuple(shown[each] for each in event.rejected),
            changes,
            tuple(unclear),
        )

    def read(self, paper: str | Path) -> Paper:
        """Record a paper as read: strong evidence. A path is a PDF or a LaTeX source."""
        found = (
            fetch.paper_from_file(self._home, paper)
            if isinstance(paper, Path)
            else self._paper(paper)
        )
        self._record(Reading(paper=found.id))
        return found

    def report(self, paper: str | Path, *, signal: bool = True, refresh: bool = False) -> "Report":
        """A reading report. The paper enters the graph and, with `signal`, counts as read.

        A link may also lead to a forum of OpenReview or to a PDF. `refresh` looks for a newer
        version, and has a language model write again.
        """
        from papertide.app.reports import report_on

        if isinstance(paper, str) and paper.strip().removeprefix("#").isdecimal():
            paper = self._paper(paper).id
        made = report_on(self._journal, paper, refresh=refresh)
        if signal:
            self._record(Reading(paper=made.paper.id))
        return made

    def stored_report(self, paper: str) -> "Report | None":
        """The last report on a paper, if one was made. Nothing is fetched or changed."""
        from papertide.app.reports import stored_report

        return stored_report(self._journal, self._paper(paper).id)

    def just_selected(self) -> list[Paper]:
        """The picks from the newest digest that has any."""
        ids = self._journal.latest_selections()
        found = self._home.papers(ids)
        return [found[each] for each in ids]

    def open(self, paper: str) -> Paper:
        """Record that a paper was opened: weak evidence."""
        found = self._paper(paper)
        self._record(Reading(paper=found.id, strong=False))
        return found

    def undo(self) -> str:
        """Take back the last feedback, reading or edit. Returns what it was."""
        event = self._journal.undo()
        self.profile()
        return in_words(event)

    def add(
        self, part: Part, value: str, *, weight: float | None = None, detail: str = ""
    ) -> tuple[str, ...]:
        """Add an item to the profile, or set its weight. Returns the changes in words.

        `detail` is the kind of a must-read rule, or the choice for a report preference.
        """
        from papertide.recommend.commands.grammar import rule_kind

        profile = self.profile()
        if part == "must-read" and not detail:
            detail = rule_kind(tidy(value), cache(self._recent_papers))
        return self._edit(edits.setting(profile, part, value, weight, detail), profile)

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

    def export_profile(self) -> str:
        """JSON that `Library.import_profile` takes, here or in another home."""
        return onboarding.export_profile(self._home, self.profile())

    def reading_list(self) -> list[Paper]:
        """Every paper selected or read, oldest first."""
        ids = self._journal.reading_list()
        found = self._home.papers(ids)
        return [found[each] for each in ids]

    def week(self, date: dt.date | None = None, *, missed: bool = True) -> Week:
        """The seven days up to that date, or up to the newest digest.

        Finding the papers that were `missed` is the slow part.
        """
        from papertide.app.week import review

        return review(self._journal, date, missed=missed)

    def rate(self, answers: Mapping[str, int]) -> None:
        """Answer any of the pilot study's questions on the digest shown last, from 1 to 5."""
        for question, answer in answers.items():
            if question not in pilot.QUESTIONS or answer not in range(1, 6):
                raise InputError(
                    f"Rate {', '.join(pilot.QUESTIONS)} from 1 to 5; not {question} {answer}."
                )
        if not answers:
            raise InputError("No question was answered.")
        self._record(Survey(digest=self._shown().date, answers=dict(answers)))

    def stats(self) -> list[pilot.Stats]:
        """How well the digests served, by method, from the reader's own log."""
        return pilot.stats(self._journal)

    def _edit(self, edit: Edit, profile: Profile) -> tuple[str, ...]:
        return self._record(
            Feedback(edits=(edit,), changes=(edits.describe_edit(profile, edit),)), profile
        )

    def _record(self, event: Event, before: Profile | None = None) -> tuple[str, ...]:
        """Log the event, then learn from it. Returns what that changed, in words."""
        from papertide.recommend.learning.drift import drift_messages
        from papertide.recommend.profile.naming import with_categories

        if isinstance(event, Feedback) and before:
            event = with_categories(event, before, self._home.embeddings)
        self._journal.record(event)
        after = self.profile()
        said = event.changes if isinstance(event, Feedback) else ()
        return (*said, *drift_messages(before, after)) if before else said

    def _shown(self) -> Digest:
        if digest := self.last_digest():
            return digest
        raise NotFoundError("No digest has been shown yet. Start with `papertide digest`.")

    def _paper(self, typed: str) -> Paper:
        number = typed.strip().removeprefix("#")
        if not (number.isdecimal() and len(number) < 7):
            return fetch.find_paper(self._home, typed)
        entries = self._shown().entries
        if not 1 <= int(number) <= len(entries):
            raise NotFoundError(
                f"There is no number {number}: the digest has {counted(len(entries), 'paper')}."
            )
        return entries[int(number) - 1].paper

    def _recent_papers(self) -> list[Paper]:
        with self._home.database.reading() as connection:
            day = readers.day_shown_last(
                connection, self._journal.reader_id
            ) or papers.last_listing_day(connection)
            return papers.listed_on(connection, day) if day else []
