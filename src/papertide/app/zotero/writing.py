"""Sending selected papers to Zotero, so that a second try can do no harm.

A write names the library's version that it was planned for, so any change since then refuses it.
New objects have keys that follow from their papers. Of the reader's own objects only an item's list
of collections is ever changed, and nothing is deleted.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from html import escape

from papertide.app import reports
from papertide.app.zotero.planning import PlannedWrite, collection_named, plan
from papertide.app.zotero.reading import pull
from papertide.app.zotero.session import Session, note_outcome
from papertide.core.errors import PapertideError, ServiceError
from papertide.core.records.report import Report
from papertide.core.records.zotero import ZoteroItem, ZoteroSync, ZoteroWrite
from papertide.core.text import short_title
from papertide.reports.render import outline, readable, verdict
from papertide.sources.zotero.client import (
    MOST_WRITTEN,
    ChangedMeanwhileError,
    Json,
    NeedsConsentError,
    Refusal,
    UnsureWriteError,
)
from papertide.sources.zotero.items import key_for, new_item, new_note
from papertide.store import zotero
from papertide.store.zotero import BegunWrite

READ_ONLY = (
    "This version of Zotero lets no other program write to it. Update it to version 10, or connect "
    "with a key for zotero.org that has write access."
)
_MOST_REPORTS = 20
_MOST_SETBACKS = 5
_NEEDS_CONSENT = (
    "Zotero must first ask you whether Papertide may write to it. Sync once by hand, and choose "
    "“Always Allow” there; `papertide zotero sync` does that."
)


def preview(session: Session) -> tuple[ZoteroWrite, ...]:
    """What `push` would write if every report could be made."""
    steps = [step for step in plan(session.log, session.link) if step.is_needed]
    reported = {step.paper.id for step in _to_report_on(steps)}
    return tuple(
        replace(step.told, notes=step.notes or step.paper.id in reported) for step in steps
    )


def push(session: Session, *, may_ask: bool) -> ZoteroSync:
    """The store's copy must be whole. With `may_ask`, a local Zotero may show its dialog."""
    sending = _Sending(session, may_ask=may_ask)
    try:
        sending.run()
    except ServiceError as error:
        sending.problems.append(str(error))
    note_outcome(session.log, "writing", " ".join(sending.problems[-3:]))
    return ZoteroSync(writes=tuple(sending.done.values()), problems=tuple(sending.problems))


class _Sending:
    def __init__(self, session: Session, *, may_ask: bool) -> None:
        self._session, self._may_ask = session, may_ask
        self.done: dict[str, ZoteroWrite] = {}
        self.problems: list[str] = []
        self._tries: Counter[str] = Counter()

    def run(self) -> None:
        if not (steps := self._next()):
            return
        if self._session.link.is_read_only:
            raise ServiceError(READ_ONLY)
        self._write_reports(steps)
        setbacks = 0
        while steps := self._next():
            try:
                if self._has_target():
                    self._send(steps[: MOST_WRITTEN // 2])
                else:
                    self._make_target()
            except (ChangedMeanwhileError, UnsureWriteError):
                if (setbacks := setbacks + 1) > _MOST_SETBACKS:
                    raise
            pull(self._session)

    def _next(self) -> list[PlannedWrite]:
        self._find_target()
        steps = plan(self._session.log, self._session.link)
        # So that it is not put back if the reader takes it out.
        self._note({step.paper.id: BegunWrite(step.key, -1) for step in steps if step.is_settled})
        needed = (step for step in steps if step.is_needed)
        return [step for step in needed if self._tries[step.paper.id] < _MOST_SETBACKS]

    def _write_reports(self, steps: Sequence[PlannedWrite]) -> None:
        home, log, wanted = self._session.home, self._session.log, _to_report_on(steps)
        for step in home.progress.track(wanted, "Writing reports", len(wanted)) if wanted else ():
            try:
                reports.report_on(home, log, step.paper.id)
            except PapertideError as error:
                home.progress.notice(f"{step.paper.id} is sent without a report. {error}")

    def _find_target(self) -> None:
        link = self._session.link
        if not link.target_key:
            found = link.collection(key_for("collection", link.target, link.target_token))
            if found := found or collection_named(link, link.target):
                self._session.save(target_key=found.key)

    def _has_target(self) -> bool:
        link = self._session.link
        if link.target_key and not link.collection(link.target_key):
            raise ServiceError(
                f"The collection “{link.target}” is gone from Zotero, so nothing was sent. "
                "Choose one again with `papertide zotero choose`."
            )
        return bool(link.target_key)

    def _make_target(self) -> None:
        link = self._session.link
        key = key_for("collection", link.target, link.target_token)
        path, _, name = link.target.rpartition("/")
        parent = collection_named(link, path) if path and name else None
        collection = {"key": key, "version": 0, "name": link.target, "parentCollection": False}
        if parent:
            collection |= {"name": name.strip(), "parentCollection": parent.key}
        self._tries[key] += 1
        refusal = self._write("collections", [collection]).get(0)
        if refusal or self._tries[key] > _MOST_SETBACKS:
            cause = refusal.cause if refusal else ""
            raise ServiceError(f"Zotero did not make the collection “{link.target}”. {cause}")

    def _send(self, steps: Sequence[PlannedWrite]) -> None:
        objects = [(step, each) for step in steps for each in self._objects(step)]
        begun = {
            step.paper.id: BegunWrite(step.key, step.item.version if step.item else 0)
            for step in steps
            if step.files or step.item is None
        }
        self._note(begun)
        try:
            refusals = self._write("items", [each for _, each in objects])
        except UnsureWriteError:
            raise
        except ServiceError:
            self._note(dict.fromkeys(begun))
            raise
        self._tries.update(step.paper.id for step in steps)
        for place, (step, each) in enumerate(objects):
            self._take_answer(step, refusals.get(place), is_note=each["key"] == step.note_key)

    def _objects(self, step: PlannedWrite) -> list[Json]:
        session, objects = self._session, []
        target = session.link.target_key
        if step.item is None:
            objects.append(new_item(step.paper, step.key, target))
        elif step.files:
            collections = [*step.item.collections.split(), target]
            objects.append(
                {"key": step.key, "version": step.item.version, "collections": collections}
            )
        if step.notes and (
            report := reports.stored_report(session.home, session.log, step.paper.id)
        ):
            objects.append(new_note(_note_of(report), step.note_key, step.key))
        return objects

    def _take_answer(self, step: PlannedWrite, refusal: Refusal | None, *, is_note: bool) -> None:
        id, session = step.paper.id, self._session
        if is_note and (refusal is None or refusal.is_conflict):
            # A key that may not read notes would otherwise never see this one.
            with session.home.database.writing() as connection:
                zotero.put_items(connection, session.reader_id, [ZoteroItem(step.note_key)])
        if refusal is None:
            done = self.done.get(id) or ZoteroWrite(step.paper, False, False, False)
            self.done[id] = replace(done if is_note else step.told, notes=is_note)
            return
        if not is_note:
            self._note({id: None})
        # A note fails along with its item, which says why.
        is_its_own = not is_note or (not refusal.is_conflict and (step.item or id in self.done))
        is_last = not refusal.is_conflict or self._tries[id] >= _MOST_SETBACKS
        if is_its_own and is_last:
            self._tries[id] = _MOST_SETBACKS
            what = f"{'the report on ' if is_note else ''}“{short_title(step.paper.title)}”"
            self.problems.append(f"Zotero did not take {what}: {refusal.cause.rstrip('.')}.")

    def _write(self, kind: str, objects: Sequence[Json]) -> dict[int, Refusal]:
        session = self._session
        version, server = session.link.version or 0, session.link.server_id
        try:
            return session.api.write(kind, objects, version, server)
        except NeedsConsentError:
            if not self._may_ask:
                raise ServiceError(_NEEDS_CONSENT) from None
        session.home.progress.notice(
            "Zotero is asking whether Papertide may write. With “Always Allow”, daily runs can too."
        )
        session.api.authorise(server)
        session.save()
        return session.api.write(kind, objects, version, server)

    def _note(self, begun: Mapping[str, BegunWrite | None]) -> None:
        if begun:
            with self._session.home.database.writing() as connection:
                zotero.put_writes(connection, self._session.reader_id, begun)


def _to_report_on(steps: Sequence[PlannedWrite]) -> list[PlannedWrite]:
    return [step for step in steps if not step.notes][-_MOST_REPORTS:]


def _note_of(report: Report) -> str:
    """Zotero's notes know little HTML, and take their title from the first line."""

    def plain(text: str) -> str:
        return escape(readable(text))

    lines = ["<h1>Papertide’s report</h1>", f"<p>{plain(verdict(report))}</p>"]
    for section in outline(report):
        lines += [f"<h2>{plain(section.heading)}</h2>", "<ul>"]
        for item in section.items:
            place = f" <em>({plain(item.place)})</em>" if item.place else ""
            quotes = (
                f"<blockquote><p>{plain(one.quote)} <em>({plain(one.place)})</em></p></blockquote>"
                for one in item.quotes
            )
            lines.append(f"<li><p>{plain(item.text)}{place}</p>{''.join(quotes)}</li>")
        lines.append("</ul>")
    return "\n".join(lines)
