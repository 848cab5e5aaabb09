"""Tools for the reader's day: the digest, the answers to it, and the profile that they teach."""

import datetime as dt
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from papertide import app
from papertide.core.errors import InputError, NotFoundError
from papertide.core.records.digest import Entry, digest_heading, digest_note, tier_label
from papertide.core.records.events import Feedback
from papertide.core.records.profile import state_in_words
from papertide.core.records.reviewing import reviews_in_brief
from papertide.core.text import shortened
from papertide.frontends.mcp.replies import ToolReply, paged
from papertide.frontends.mcp.session import AssistantSession
from papertide.frontends.mcp.tool import ONE_OR_MORE, AssistantTool, SomePapers, Start

Day = Annotated[dt.date, Field(ge=dt.date(1900, 1, 1), le=dt.date(2999, 12, 31))]

_USUAL_SIZE = 20
_PHRASES = 5


class StoredDigestTool(AssistantTool):
    """The researcher's newest digest, or that of a day: new papers ranked for them, with reasons.

    It shows a digest that exists, and makes none.
    """

    date: Day | None = None
    start: Start = 1

    def run(self, session: AssistantSession) -> ToolReply:
        if self.date or session.reader.newest_day():
            return _shown(session, self.date, self.start)
        papers = list(map(_entry, session.reader.suggestions(_USUAL_SIZE)))
        note = "No digest has been made yet. These are the best of the latest papers."
        return _page({"notes": [note]}, papers, self.start)


class DigestTool(AssistantTool):
    """The researcher's digest: the new papers ranked for them, with reasons.

    It fetches what is new and makes the day's list, once, unless that is made already. This teaches
    the profile nothing.
    """

    changes = True

    date: Day | None = None
    """By default, everything since the last digest."""
    more: bool = False
    """Lengthen the list by the next best papers, and show those."""
    start: Start = 1

    def run(self, session: AssistantSession) -> ToolReply:
        reader = session.reader
        if self.start > 1:
            return _shown(session, self.date or session.day, self.start)
        day = self.date or (session.day if self.more else None)
        before = reader.stored_digest(day) if self.more else None
        done = _finished(app.actions.MakeDigest(date=day, more=self.more).run(reader))
        shown = reader.last_digest()
        start = len(before.entries) + 1 if before else 1
        if before and shown and start > len(shown.entries):
            return {"date": shown.date, "papers": [], "notes": done.changes}
        return _shown(session, shown.date if shown else None, start, done.changes)


class FeedbackTool(AssistantTool):
    """Pass on the researcher's answer to a digest, which teaches their profile.

    Use it only for what they said themselves, and tell them what was understood. When they pick
    some papers, the others that were shown count as skipped. `undo` takes it back.
    """

    changes = True
    fetches = False

    text: str
    """In English, such as "1 4, not 7, more on LDPC codes, mute surveys, always show Ada Quill"."""
    date: Day | None = None
    """The digest whose ranks are meant. By default, the one shown last."""

    def run(self, session: AssistantSession) -> ToolReply:
        reader = session.reader
        last = reader.last_digest()
        day = self.date or (last.date if last else None)
        if not self.date and session.day not in (None, day):
            raise InputError(
                f"The digest that was shown here is of {session.day}, but that of {day} has been "
                "shown elsewhere since. Nothing was changed. Give the `date` that is meant."
            )
        action = app.actions.GiveFeedback(text=self.text, date=day)
        action.in_view = session.in_view if day and day == session.day else None
        done = _finished(action.run(reader))
        judged = {"date": day, "selected": done.selected, "rejected": done.rejected}
        return judged | _changed(session, done.changes, [done.event])


class JudgeTool(AssistantTool):
    """Add papers to the researcher's library (select), reject them, or withdraw either (clear).

    It teaches their profile, so use it only when they ask for it. `undo` takes it back. `known`
    only takes a work off `unread`.
    """

    changes = True

    papers: Annotated[SomePapers, Field(min_length=1)]
    verdict: Literal["select", "reject", "clear", "known"]

    def run(self, session: AssistantSession) -> ToolReply:
        def judge(typed: str) -> tuple[Sequence[str], int]:
            reader = session.reader
            log = app.reader.log_of(reader)
            if self.verdict == "known":
                return reader.mark_known(typed), log.recorded
            try:
                paper = session.readable_paper(typed)
            except NotFoundError as error:
                if self.verdict != "select":
                    raise
                return reader.save(app.unread.cited_work(log.home, typed, error).id), log.recorded
            # With nothing in view, no other paper of its digest counts as skipped.
            action = app.actions.ACTIONS[self.verdict].model_validate(
                {"paper": paper.id, "in_view": "{}"}
            )
            return _finished(action.run(reader)).changes, log.recorded

        done = session.each(judge, self.papers)
        said = [change for changes, _ in done for change in changes]
        return _changed(session, said, [event for _, event in done])


class UndoTool(AssistantTool):
    """Take back a call of `feedback` or `judge`: by default, the last."""

    changes = is_final = True
    fetches = False

    events: Annotated[tuple[int, ...], Field(max_length=20), ONE_OR_MORE] = ()
    """The `events` of that call's reply."""

    def run(self, session: AssistantSession) -> ToolReply:
        # What the reader did elsewhere must not be lost to one undo too many.
        if not (events := self.events or (session.made.pop() if session.made else ())):
            raise NotFoundError(
                "This server has made no change that is left to undo. For an earlier one, give its "
                "`events`. `papertide undo` takes back what was done elsewhere."
            )
        session.made = [made for made in session.made if not set(made) <= set(events)]

        logged = app.reader.log_of(session.reader).entries()
        others = {entry.id for entry in logged if not isinstance(entry.event, Feedback)}

        def undo(event: str) -> Sequence[str]:
            if int(event) in others:
                raise InputError(f"Event {event} is of no `feedback` or `judge`, so it stands.")
            return _finished(app.actions.UndoLast(event=int(event)).run(session.reader)).changes

        undone = session.each(undo, list(map(str, sorted(events, reverse=True))))
        return {"changes": [change for changes in undone for change in changes]}


class ProfileTool(AssistantTool):
    """What the researcher works on: their directions with weights, and their standing rules."""

    fetches = False

    start: Start = 1

    def run(self, session: AssistantSession) -> ToolReply:
        profile = app.views.profile(session.reader)
        head = {
            "about": shortened(profile.about, 1_000),
            "muted": list(profile.muted),
            "must_read": [f"{rule.kind}: {rule.value}" for rule in profile.must_read],
            "categories": profile.categories,
            "drift": state_in_words(profile),
        }
        directions = [
            {"name": one.name, "weight": round(one.weight, 2), "phrases": one.phrases[:_PHRASES]}
            for one in profile.directions
        ]
        return paged(head, "directions", directions, self.start)


def _shown(
    session: AssistantSession, day: dt.date | None, start: int, said: Sequence[str] = ()
) -> ToolReply:
    view = session.reader.digest_view(day)
    if view is None:
        raise NotFoundError(f"No digest{f' of {day}' if day else ''} has been made.")
    digest = view.digest
    notes = [digest_note(digest.replace(citing=())), *view.failures, *said]
    if view.newest_papers and view.newest_papers > digest.date and not view.later:
        notes.append(f"Papers up to {view.newest_papers} are in no digest yet.")
    head = {"date": digest.date, "heading": digest_heading(digest), "notes": notes}
    head |= {"earlier": view.earlier, "later": view.later, "citing": digest.citing or None}
    papers = [
        _entry(entry)
        | {"verdict": view.verdicts.get(id), "in_zotero": id in view.in_zotero or None}
        for id, entry in zip(digest.ids(), digest.entries, strict=True)
    ]
    reply = _page(head, papers, start)
    earlier = session.in_view if start > 1 and session.day == digest.date else {}
    session.day = digest.date
    session.in_view = earlier | {paper["rank"]: paper["id"] for paper in reply["papers"]}
    return reply


def _page(head: ToolReply, papers: list[ToolReply], start: int) -> ToolReply:
    """The last papers go without their findings, if that lets a usual day's list fit one reply."""
    wanted = papers[start - 1 :][:_USUAL_SIZE]
    for paper in reversed(wanted):
        if paged(head, "papers", wanted, 1)["next_start"] is None:
            break
        del paper["finding"]
    return paged(head, "papers", papers, start, _USUAL_SIZE)


def _entry(entry: Entry) -> ToolReply:
    return {
        "rank": entry.rank,
        "id": entry.paper.id,
        "title": entry.paper.title,
        "tier": tier_label(entry),
        "why": entry.why,
        "finding": entry.finding,
    } | ({"reviews": reviews_in_brief(entry.reviewing)} if entry.reviewing else {})


def _finished(result: "app.actions.Result") -> "app.actions.Done":
    return result.run() if isinstance(result, app.actions.SlowWork) else app.actions.Done(result)


def _changed(session: AssistantSession, said: Sequence[str], events: Sequence[int]) -> ToolReply:
    if logged := list(filter(None, events)):
        session.made.append(logged)
    return {"changes": said, "events": logged or None}
