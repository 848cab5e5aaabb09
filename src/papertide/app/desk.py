"""What a page asks of a reader's store. It answers at once: learning waits until it is needed."""

import datetime as dt
from typing import TYPE_CHECKING

from papertide.app import digest_view, reading_list
from papertide.app.event_log import EventLog
from papertide.core.errors import NotFoundError
from papertide.core.records.digest import Digest, DigestView, Verdict, WeightSnapshot
from papertide.core.records.events import Edit, Event, Feedback, Reading, Survey
from papertide.core.records.ids import normal_id
from papertide.core.records.paper import Paper
from papertide.core.records.profile import BEGINNING, Profile
from papertide.core.records.report import ReadingListItem, ReadState
from papertide.core.text import tidy
from papertide.recommend.profile import edits
from papertide.store import papers, readers

if TYPE_CHECKING:
    from papertide.graph.figure_images import FigureImages

HISTORY = 90
_TITLE_IN_A_NOTICE = 60


class Desk:
    """Get it from `Reader.desk`. A `paper` is the id or link of a stored one; none is fetched."""

    def __init__(self, journal: EventLog) -> None:
        self._journal, self._home = journal, journal.home

    def paper(self, paper: str) -> Paper:
        names = [paper, normal_id(paper)]
        with self._home.database.reading() as connection:
            found = papers.get(connection, [paper]) or papers.get(
                connection, papers.resolve(connection, names).values()
            )
        if not found:
            raise NotFoundError(f"No stored paper has the id {tidy(paper)[:80]!r}.")
        return next(iter(found.values()))

    def newest_day(self) -> dt.date | None:
        """The date of the newest digest."""
        with self._home.database.reading() as connection:
            day = readers.current_day(connection, self._journal.reader_id)
        return None if day == BEGINNING else day

    def digest(self, date: dt.date | None = None) -> Digest | None:
        """One that was made already, by default the newest."""
        reader = self._journal.reader_id
        with self._home.database.reading() as connection:
            return readers.get_digest(
                connection, reader, date or readers.current_day(connection, reader)
            )

    def sheet(self, date: dt.date | None = None) -> DigestView | None:
        """That digest, with the reader's answers to it."""
        digest = self.digest(date)
        return digest_view.sheet(self._journal, digest) if digest else None

    def count_as_shown(self, date: dt.date) -> None:
        """From now on, the numbers in `papertide feedback` are those of that day's digest."""
        reader, database = self._journal.reader_id, self._home.database
        with database.reading() as connection:
            if readers.day_shown_last(connection, reader) == date:
                return
        with database.writing() as connection:
            readers.set_day_shown_last(connection, reader, date)

    def history(self) -> list[WeightSnapshot]:
        """The weights at each of the last digests, and now. This learns from all feedback first."""
        return digest_view.history(self._journal, HISTORY)

    def judge(self, paper: str, verdict: Verdict | None) -> tuple[str, ...]:
        """The rest of the paper's digest counts as skipped. None withdraws an earlier verdict."""
        found, reader = self.paper(paper), self._journal.reader_id
        with self._home.database.reading() as connection:
            day = readers.days_shown(connection, reader, [found.id]).get(found.id)
            shown = readers.get_digest(connection, reader, day) if day and verdict else None
        verb = verdict.capitalize() if verdict else "Withdrew your answer on"
        event = Feedback(
            digest=day,
            selected=(found.id,) * (verdict == "selected"),
            rejected=(found.id,) * (verdict == "rejected"),
            cleared=(found.id,) * (verdict is None),
            skipped=tuple(each for each in shown.ids() if each != found.id) if shown else (),
            changes=(f"{verb} {_called(found)}",),
        )
        self._journal.record(event)
        return event.changes

    def open(self, paper: str) -> None:
        self._journal.record(Reading(paper=self.paper(paper).id, strong=False))

    def mute(self, topic: str, *, on: bool = True) -> tuple[str, ...]:
        profile = self._journal.edited_profile()
        if on:
            return self._edit(edits.setting(profile, "muted", topic, None, ""), profile)
        return self._edit(edits.removal(profile, "muted", topic), profile)

    def follow(self, author: str, *, on: bool = True) -> tuple[str, ...]:
        profile = self._journal.edited_profile()
        if on:
            return self._edit(edits.setting(profile, "must-read", author, None, "author"), profile)
        rule = digest_view.rule_for(profile, author) or author
        return self._edit(edits.removal(profile, "must-read", rule), profile)

    def undo(self) -> str:
        """As `Reader.undo`, but for openings, which a reader does not think of as an answer."""
        return in_words(self._journal.undo(openings=False))

    def shelf(self, query: str = "") -> list[ReadingListItem]:
        """The reading list, newest first; with a query, the papers that hold its words."""
        return reading_list.shelved(self._journal, query)

    def mark(self, paper: str, *, state: ReadState | None = None, note: str | None = None) -> None:
        """Set the read state of a paper in the reading list, or replace its note."""
        reading_list.mark(self._journal, self.paper(paper).id, state, note)

    def gallery(self) -> "FigureImages":
        from papertide.graph.figure_images import FigureImages

        return FigureImages(self._home)

    def _edit(self, edit: Edit, profile: Profile) -> tuple[str, ...]:
        event = Feedback(edits=(edit,), changes=(edits.describe_edit(profile, edit),))
        self._journal.record(event)
        return event.changes


def in_words(event: Event) -> str:
    if isinstance(event, Feedback):
        return f"“{event.text}”" if event.text else "; ".join(event.changes)
    if isinstance(event, Reading):
        return f"{'reading' if event.strong else 'opening'} {event.paper}"
    return "your ratings" if isinstance(event, Survey) else "the last init or profile import"


def _called(paper: Paper) -> str:
    """Shortened between words, and never inside a formula."""
    title = paper.title
    if len(title) > _TITLE_IN_A_NOTICE:
        title = title[:_TITLE_IN_A_NOTICE].rsplit(" ", 1)[0]
        title = (title.rpartition("$")[0] if title.count("$") % 2 else title).rstrip(" ,:;") + "…"
    return f"“{title}”"
