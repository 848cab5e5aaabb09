"""All that a reader can do. Each action is a form at /do/NAME and JSON at /api/NAME."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from papertide.app.reader import Reader, Reply
from papertide.core.errors import NotFoundError
from papertide.core.http.addresses import is_address, public_only
from papertide.core.records.events import Part
from papertide.core.records.ids import arxiv_id, doi, forum_id
from papertide.core.records.report import ReadState
from papertide.core.text import counted
from papertide.frontends.web.jobs import Job
from papertide.frontends.web.parameters import Day, PaperId
from papertide.frontends.web.request_context import RequestContext
from papertide.frontends.web.templating import feed_mark, path_to

Result = Sequence[str] | Job
"""What changed, in words; or slow work, whose result is such words."""
DirectionName = Annotated[str, Field(description="By default, the one under observation.")]


class Action(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    @abstractmethod
    def run(self, visit: RequestContext) -> Result: ...


class _OnPaper(Action):
    paper: PaperId


class Select(_OnPaper):
    """Select a paper. The rest of its digest counts as skipped."""

    def run(self, visit: RequestContext) -> Result:
        return visit.desk.judge(self.paper, "selected")


class Reject(_OnPaper):
    """Reject a paper. The rest of its digest counts as skipped."""

    def run(self, visit: RequestContext) -> Result:
        return visit.desk.judge(self.paper, "rejected")


class Clear(_OnPaper):
    """Withdraw a paper's selection or rejection. It leaves the reading list."""

    def run(self, visit: RequestContext) -> Result:
        return visit.desk.judge(self.paper, None)


class Open(_OnPaper):
    """Record that a paper was opened: weak evidence."""

    def run(self, visit: RequestContext) -> Result:
        visit.desk.open(self.paper)
        return ()


class Mute(Action):
    """Hide a topic from later digests."""

    topic: str

    def run(self, visit: RequestContext) -> Result:
        return visit.desk.mute(self.topic)


class Unmute(Action):
    """Show a muted topic again."""

    topic: str

    def run(self, visit: RequestContext) -> Result:
        return visit.desk.mute(self.topic, on=False)


class Follow(Action):
    """Always show an author's papers."""

    author: str

    def run(self, visit: RequestContext) -> Result:
        return visit.desk.follow(self.author)


class Unfollow(Action):
    """Stop following an author."""

    author: str

    def run(self, visit: RequestContext) -> Result:
        return visit.desk.follow(self.author, on=False)


class Undo(Action):
    """Take back the last feedback, reading or edit. Openings are passed over."""

    def run(self, visit: RequestContext) -> Result:
        return [f"Took back: {visit.desk.undo()}"]


class Feedback(Action):
    """Answer a digest in words, such as "1 4, not 7, more on surface codes"."""

    text: str
    date: Day | None = None
    """The digest whose numbers are meant. By default, the newest."""

    def run(self, visit: RequestContext) -> Result:
        reader, day = visit.reader, self.date or visit.desk.newest_day()
        return Job(
            "Reading your feedback",
            lambda: _in_words(reader.feedback(self.text, date=day)),
            then=visit.back,
        )


class Digest(Action):
    """Fetch what is new and make the digest, or make that of one day."""

    date: Day | None = None
    refresh: bool = False
    """Rank a day that was not answered again, with the profile as it is now."""

    def run(self, visit: RequestContext) -> Result:
        reader = visit.reader

        def make() -> list[str]:
            newest = reader.desk.newest_day()
            made = reader.digest(self.date, refresh=self.refresh)
            is_old = newest and made.date <= newest and not (self.date or self.refresh)
            return [f"No day after {made.date} has papers yet"] if is_old else []

        then = f"/day/{self.date}" if self.date else "/"
        return Job("Making your digest", make, key=repr(self), then=then, fetches=True)


class Report(_OnPaper):
    """Write a reading report. The paper counts as read. An unknown one is looked up first."""

    refresh: bool = False
    """Write it anew, even if nothing has changed."""

    def run(self, visit: RequestContext) -> Result:
        reader = visit.reader
        try:
            id = reader.desk.paper(self.paper).id
        except NotFoundError:
            # Only these, since a report on any other address would download it.
            forum = self.paper if forum_id(self.paper) else ""
            if not (id := forum or arxiv_id(self.paper) or doi(self.paper) or ""):
                raise
        return reading(reader, id, refresh=self.refresh)


class Mark(_OnPaper):
    """Set the read state of a paper in the reading list."""

    state: ReadState

    def run(self, visit: RequestContext) -> Result:
        visit.desk.mark(self.paper, state=self.state)
        return [f"Marked as {self.state}"]


class Note(_OnPaper):
    """Replace the note on a paper in the reading list."""

    text: str = ""

    def run(self, visit: RequestContext) -> Result:
        visit.desk.mark(self.paper, note=self.text)
        return ["Saved your note"]


class Add(Action):
    """Add an item to the profile, or set its weight. A feed must be at a public address."""

    part: Part
    value: str
    weight: float | None = None
    """From 0 to 1; for a method, an application or a paper type, from -1."""
    detail: str = ""
    """The kind of a must-read rule, or the choice for a report preference."""

    def run(self, visit: RequestContext) -> Result:
        value = public_only(self.value) if self.part == "feed" else self.value
        return visit.reader.add(self.part, value, weight=self.weight, detail=self.detail)


class Remove(Action):
    """Remove an item from the profile."""

    part: Part
    value: str
    """For a feed, its number from 1 will do, since its address is never shown whole."""

    def run(self, visit: RequestContext) -> Result:
        value = self.value
        if self.part == "feed" and not is_address(value):
            feeds = visit.reader.profile().feeds
            named = {key: f for n, f in enumerate(feeds, 1) for key in (str(n), feed_mark(f))}
            if value not in named:
                raise NotFoundError(f"That is not among your {counted(len(feeds), 'feed')}.")
            value = named[value]
        return visit.reader.remove(self.part, value)


class Rename(Action):
    """Give a direction another name."""

    direction: str
    name: str

    def run(self, visit: RequestContext) -> Result:
        return visit.reader.rename(self.direction, self.name)


class Confirm(Action):
    """Accept a new direction at once."""

    direction: DirectionName = ""

    def run(self, visit: RequestContext) -> Result:
        return visit.reader.confirm(self.direction)


class Dismiss(Action):
    """Drop a new direction for good."""

    direction: DirectionName = ""

    def run(self, visit: RequestContext) -> Result:
        return visit.reader.dismiss(self.direction)


ACTIONS: tuple[type[Action], ...] = (
    *(Digest, Select, Reject, Clear, Open, Mute, Unmute, Follow, Unfollow, Feedback, Undo),
    *(Report, Mark, Note, Add, Remove, Rename, Confirm, Dismiss),
)


def reading(reader: Reader, paper: str | Path, *, refresh: bool = False) -> Job:
    def write() -> list[str]:
        job.then = path_to("paper", reader.report(paper, refresh=refresh).paper.id)
        return []

    job = Job("Reading the paper", write, key=f"report {paper}", then="/library", fetches=True)
    return job


def _in_words(reply: Reply) -> list[str]:
    verdicts = {"Selected": reply.selected, "Rejected": reply.rejected}
    said = [f"{verb} {counted(len(each), 'paper')}" for verb, each in verdicts.items() if each]
    unclear = [f"Not understood, so it changed nothing: {each}" for each in reply.not_understood]
    return [*said, *reply.changes, *unclear] or ["Noted: none of these"]
