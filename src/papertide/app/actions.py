"""All that a reader can do through a server, each action with its arguments and its description.

An action is safe to run for a caller from outside: it reads no file of this machine's, and fetches
only from the paper services and from public addresses. A front end offers `ACTIONS` by their names.
"""

import datetime as dt
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, Json
from pydantic.json_schema import SkipJsonSchema

from papertide import app
from papertide.app import corrections, feedback, guards, reading_list, undoing
from papertide.app.library import Library
from papertide.app.onboarding import StartInputs
from papertide.app.reader import Reader, log_of
from papertide.core.errors import InputError, NotFoundError
from papertide.core.http.service import public_only
from papertide.core.records.digest import Verdict, digest_note
from papertide.core.records.events import Part, Reply
from papertide.core.records.report import ReadState
from papertide.core.text import counted

Day = Annotated[dt.date, Field(ge=dt.date(1900, 1, 1), le=dt.date(2999, 12, 31))]
PaperId = Annotated[str, Field(max_length=500, description="The id or link of a stored paper.")]
_WorkId = Annotated[str, Field(max_length=500, description="The id of a cited work or a paper.")]
_DirectionName = Annotated[str, Field(description="By default, the one under observation.")]

# What a page showed, so that an action does no more than its reader could see. These are no part
# of the API.
_InView = SkipJsonSchema[Json[dict[int, str]] | None]
_NoteVersion = SkipJsonSchema[str]
_EventId = SkipJsonSchema[int | None]


@dataclass(frozen=True, slots=True)
class Done:
    """How slow work ended."""

    changes: Sequence[str] = ()
    report_on: str = ""
    """The id of the paper, if a report was written."""
    draft: str | None = None
    """What is left of a reply, to correct; None unless the reader has an answer to attend to."""
    event: int = 0
    """The id of what it logged, if that can be taken back."""
    selected: Sequence[str] = ()
    rejected: Sequence[str] = ()
    """The ids of the papers that a reply judged."""


@dataclass(frozen=True, slots=True)
class SlowWork:
    """What is left to do of an action that may take long. The front end chooses when to run it."""

    label: str
    run: Callable[[], Done]
    key: str = ""
    """Equal for work that need not run twice at once."""
    fetches: bool = False
    """Whether it may contact a service."""


Result = Sequence[str] | SlowWork
"""What changed, in words; or the work that is still to be run."""


class ReaderAction(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    @abstractmethod
    def run(self, reader: Reader) -> Result: ...


class _PaperAction(ReaderAction):
    paper: PaperId


class _Judgement(_PaperAction):
    in_view: _InView = None

    def _judge(self, reader: Reader, verdict: Verdict | None) -> Result:
        paper = reader.stored_paper(self.paper)
        return feedback.judge(log_of(reader), paper, verdict, self.in_view)


class MakeDigest(ReaderAction):
    """Fetch what is new and make the digest, or make that of one day."""

    date: Day | None = None
    refresh: bool = False
    """Rank a day that was not answered again, with the profile as it is now."""
    more: bool = False
    """Add the next papers to a digest that was made, by default to the newest."""

    def run(self, reader: Reader) -> Result:
        def add() -> Done:
            added = reader.digest(self.date or reader.newest_day(), refresh=self.refresh, more=True)
            count = counted(len(added.entries), "paper")
            return Done([f"Added {count}" if added.entries else digest_note(added).rstrip(".")])

        def make() -> Done:
            before = reader.stored_digest()
            digest = reader.digest(self.date, refresh=self.refresh)
            if self.date or self.refresh or not before or digest.date != before.date:
                return Done()
            if late := digest.considered - before.considered:
                listed = len(digest.entries) - len(before.entries)
                return Done([f"Added {listed} of {counted(late, 'paper')} that arrived later"])
            # A failed fetch has given its own notice, and does not show that nothing is new.
            return Done(
                [] if digest.fetch_failed else [f"No day after {digest.date} has papers yet"]
            )

        if self.more:
            return SlowWork("Finding more papers", add, key=repr(self))
        return SlowWork("Making your digest", make, key=repr(self), fetches=True)


class Select(_Judgement):
    """Select a paper. The rest of its digest counts as skipped."""

    def run(self, reader: Reader) -> Result:
        return self._judge(reader, "selected")


class Reject(_Judgement):
    """Reject a paper. The rest of its digest counts as skipped."""

    def run(self, reader: Reader) -> Result:
        return self._judge(reader, "rejected")


class Clear(_Judgement):
    """Withdraw a paper's selection or rejection. It leaves the reading list."""

    def run(self, reader: Reader) -> Result:
        return self._judge(reader, None)


class Open(_PaperAction):
    """Record that a paper was opened: weak evidence."""

    def run(self, reader: Reader) -> Result:
        reader.count_as_opened(self.paper)
        return ()


class Mute(ReaderAction):
    """Hide a topic from later digests."""

    topic: str

    def run(self, reader: Reader) -> Result:
        return reader.mute(self.topic)


class Unmute(ReaderAction):
    """Show a muted topic again."""

    topic: str

    def run(self, reader: Reader) -> Result:
        return reader.mute(self.topic, on=False)


class Follow(ReaderAction):
    """Always show an author's papers."""

    author: str

    def run(self, reader: Reader) -> Result:
        return reader.follow(self.author)


class Unfollow(ReaderAction):
    """Stop following an author."""

    author: str

    def run(self, reader: Reader) -> Result:
        return reader.follow(self.author, on=False)


class GiveFeedback(ReaderAction):
    """Answer a digest in words, such as "1 4, not 7, more on surface codes"."""

    text: str
    date: Day | None = None
    """The digest whose numbers are meant. By default, the newest."""
    in_view: _InView = None

    def run(self, reader: Reader) -> Result:
        log, digest = log_of(reader), reader.stored_digest(self.date)
        if self.date and not digest:
            raise NotFoundError(f"You have no digest of {self.date}.")

        def learn() -> Done:
            reply = feedback.learn_from_reply(log.home, log, self.text, digest, self.in_view)
            return _outcome_of(reply, log.recorded)

        return SlowWork("Reading your feedback", learn, key=repr(self))


class UndoLast(ReaderAction):
    """Take back the last feedback, reading or edit. Openings are passed over."""

    event: _EventId = None

    def run(self, reader: Reader) -> Result:
        if self.event is None:
            return [f"Took back: {reader.undo_answer()}"]
        return [f"Took back: {undoing.undo_event(log_of(reader), self.event)}"]


class WriteReport(_PaperAction):
    """Write a reading report. The paper counts as read. An unknown one is looked up first."""

    refresh: bool = False
    """Write it anew, even if nothing has changed."""
    learn: bool = True
    """If false, the paper does not count as read: the profile and reading list stay as they are."""

    def run(self, reader: Reader) -> Result:
        try:
            id = reader.stored_paper(self.paper).id
        except NotFoundError:
            if not (id := guards.known_service_id(self.paper) or ""):
                raise
        return _report(reader, id, refresh=self.refresh, learn=self.learn)


class RemoveText(_PaperAction):
    """Delete a paper's full text, or the version of that id, with the reports on it."""

    def run(self, reader: Reader) -> Result:
        return [reader.remove_text(self.paper)]


class SetReadState(_PaperAction):
    """Set the read state of a paper in the reading list."""

    state: ReadState
    text: SkipJsonSchema[str] = ""
    """A note that was being typed. It is saved too."""
    version: _NoteVersion = ""

    def run(self, reader: Reader) -> Result:
        paper, note = reader.stored_paper(self.paper).id, self.text if self.version else None
        return reading_list.mark(log_of(reader), paper, self.state, note, self.version)


class SetNote(_PaperAction):
    """Replace the note on a paper in the reading list."""

    text: str = ""
    version: _NoteVersion = ""

    def run(self, reader: Reader) -> Result:
        paper = reader.stored_paper(self.paper).id
        return reading_list.mark(log_of(reader), paper, None, self.text, self.version)


class SaveWork(ReaderAction):
    """Put a cited work in the reading list. One that is not stored is looked up first."""

    paper: _WorkId

    def run(self, reader: Reader) -> Result:
        def save() -> Done:
            return Done(reader.save(self.paper), event=log_of(reader).recorded)

        return SlowWork("Saving the work", save, key=repr(self))


class MarkKnown(ReaderAction):
    """Take a work off the list of unread works. It teaches the profile nothing."""

    paper: _WorkId

    def run(self, reader: Reader) -> Result:
        return reader.mark_known(self.paper)


class FetchReferences(ReaderAction):
    """Ask OpenAlex and arXiv for the references of the library's papers that lack them."""

    def run(self, reader: Reader) -> Result:
        def fetch() -> Done:
            return Done(app.unread.fetch_more(log_of(reader)))

        return SlowWork("Fetching references", fetch, key="references", fetches=True)


class Add(ReaderAction):
    """Add an item to the profile, or set its weight. A feed must be at a public address."""

    part: Part
    value: str
    weight: float | None = None
    """From 0 to 1; for a method, an application or a paper type, from -1."""
    detail: str = ""
    """The kind of a must-read rule or of an alert, or the choice for a report preference."""

    def run(self, reader: Reader) -> Result:
        value = public_only(self.value) if self.part == "feed" else self.value
        return reader.add(self.part, value, weight=self.weight, detail=self.detail)


class Remove(ReaderAction):
    """Remove an item from the profile."""

    part: Part
    value: str
    """For a feed, its number from 1 will do, since its address is never shown whole."""

    def run(self, reader: Reader) -> Result:
        if self.part == "feed":
            return reader.remove("feed", guards.feed_named(reader.profile().feeds, self.value))
        return reader.remove(self.part, self.value)


class Rename(ReaderAction):
    """Give a direction another name."""

    direction: str
    name: str

    def run(self, reader: Reader) -> Result:
        return reader.rename(self.direction, self.name)


class Confirm(ReaderAction):
    """Accept a new direction at once."""

    direction: _DirectionName = ""

    def run(self, reader: Reader) -> Result:
        return reader.confirm(self.direction)


class Dismiss(ReaderAction):
    """Drop a new direction for good."""

    direction: _DirectionName = ""

    def run(self, reader: Reader) -> Result:
        return reader.dismiss(self.direction)


ACTIONS: dict[str, type[ReaderAction]] = {
    "digest": MakeDigest,
    "select": Select,
    "reject": Reject,
    "clear": Clear,
    "open": Open,
    "mute": Mute,
    "unmute": Unmute,
    "follow": Follow,
    "unfollow": Unfollow,
    "feedback": GiveFeedback,
    "undo": UndoLast,
    "report": WriteReport,
    "remove-text": RemoveText,
    "mark": SetReadState,
    "note": SetNote,
    "save": SaveWork,
    "known": MarkKnown,
    "references": FetchReferences,
    "add": Add,
    "remove": Remove,
    "rename": Rename,
    "confirm": Confirm,
    "dismiss": Dismiss,
}


def start_reader(
    library: Library,
    name: str | None,
    *,
    about: str,
    papers: Sequence[str],
    page: str,
    categories: str,
    journals: str = "",
    author: str = "",
    uploads: Sequence[Path],
    is_new: bool = False,
    corrects: int = 0,
) -> SlowWork:
    """Make a reader or, unless `is_new`, add to one.

    `uploads` are files that the front end itself has saved. `corrects` is the event of an earlier
    start, whose place this one takes.
    """
    if not (about or author or page or any(papers) or uploads):
        raise InputError("Say what you work on, or add a library or a few papers.")
    # Anything but a public address could be a file, or a server, of this machine's.
    pages = [public_only(page)] if page else []
    said: list[str] = []
    feeds, uploads = app.feed_lists.take_feeds(uploads, said.append, public_only)
    pdfs = [path for path in uploads if path.suffix.lower() == ".pdf"]
    libraries = [path for path in uploads if path not in pdfs]
    codes = [categories] if categories else []
    inputs = StartInputs(
        about, codes, feeds, papers, libraries, pdfs, pages, journals.split(";"), author
    )

    def start() -> Done:
        event = corrections.start_once(library, name, inputs, corrects, is_new=is_new)
        return Done(said, event=event)

    return SlowWork("Making your profile", start)


def check_health(library: Library, reader: Reader) -> SlowWork:
    """Try the reader's sources and the models."""

    def check() -> Done:
        findings = library.delivery.health(reader.name, check=True)
        faults = sum(finding.state == "fault" for finding in findings)
        return Done([f"{counted(faults, 'fault')} found" if faults else "No fault found"])

    return SlowWork("Trying the sources and the models", check, key="check", fetches=True)


def report_on_upload(reader: Reader, upload: Path, *, learn: bool, paper: str = "") -> SlowWork:
    """Add a PDF that the front end itself has saved, and report on its paper's best text."""
    if upload.suffix.lower() not in (".pdf", ".xml", ".nxml"):
        raise InputError("Choose a PDF, or an article in JATS XML.")

    def write() -> Done:
        id = reader.add_text(upload, paper).id
        return _report(reader, id, refresh=False, learn=learn).run()

    return SlowWork("Reading the paper", write, fetches=True)


def _report(reader: Reader, paper: str, *, refresh: bool, learn: bool) -> SlowWork:
    def write() -> Done:
        return Done(report_on=reader.report(paper, signal=learn, refresh=refresh).paper.id)

    return SlowWork("Reading the paper", write, key=f"report {paper} {learn}", fetches=True)


def _outcome_of(reply: Reply, event: int) -> Done:
    judged = {"Selected": reply.selected, "Rejected": reply.rejected}
    said = [f"{verb} {counted(len(papers), 'paper')}" for verb, papers in judged.items() if papers]
    unclear = [f"Not understood, so it changed nothing: {text}" for text in reply.not_understood]
    said = [*said, *reply.changes, *reply.answers] or ["Noted: none of these"]
    guess = [f"Did you mean “{reply.guess}”?"] if reply.guess else []
    draft = reply.unclear_text if unclear or reply.answers else None
    selected, rejected = ([paper.id for paper in papers] for papers in judged.values())
    lines = [*said, *unclear, *guess]
    return Done(lines, draft=draft, event=event, selected=selected, rejected=rejected)
