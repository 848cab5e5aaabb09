"""`Library.zotero`: connecting a reader's Zotero library, choosing what it does, and syncing."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from papertide.app import holdings
from papertide.app.event_log import EventLog, event_logs
from papertide.app.home import Home
from papertide.app.zotero import session, syncing
from papertide.app.zotero.connecting import continued, find_library, with_choices
from papertide.app.zotero.planning import plan
from papertide.app.zotero.reading import pull
from papertide.app.zotero.teaching import teach
from papertide.app.zotero.writing import preview
from papertide.core.errors import NotFoundError
from papertide.core.records.zotero import ZoteroLink, ZoteroStatus, ZoteroSync
from papertide.store import holdings as held
from papertide.store import zotero


class Zotero:
    """Get it from `Library.zotero`.

    A collection is named by its path, such as "Thesis/Methods", or by its name if that is unique.
    """

    def __init__(self, home: Home, reader: str, make_reader: Callable[[], object]) -> None:
        self._home, self._reader, self._make_reader = home, reader, make_reader

    def connect(
        self,
        key: str = "",
        *,
        group: str = "",
        interests: Sequence[str] | None = None,
        send_to: str | None = None,
    ) -> ZoteroStatus:
        """Learn from the Zotero on this machine or, with a key, from zotero.org.

        A reader who does not exist is made. `group` is a group's name or number. The rest is as
        for `choose`. Nothing is written to Zotero before the next sync.
        """
        link = find_library(self._home.settings, key := key.strip(), group.strip())
        if self._reader not in event_logs(self._home):
            with_choices(link, interests, send_to)  # A mistyped name must leave no empty reader.
            self._make_reader()
        self._save(link, key, interests, send_to)
        with session.opened(self._log) as opened:
            syncing.learn(opened)
        return self.status()

    def choose(
        self, *, interests: Sequence[str] | None = None, send_to: str | None = None
    ) -> ZoteroStatus:
        """Make these collections the interests, and send selected papers to that one.

        None leaves a choice as it is, and an empty one ends it. A collection to send to is made
        if there is none.
        """
        with session.opened(self._log) as opened:
            if interests or send_to:  # It may have been made just now.
                pull(opened, syncing.PATIENCE)
            opened.save(**dict(with_choices(opened.link, interests, send_to)))
            if not opened.link.target:
                session.note_outcome(self._log, "writing", "")
            teach(opened)
        return self.status()

    def sync(self, *, dry_run: bool = False) -> ZoteroSync:
        """Learn what has changed, and send what was selected if a collection is chosen for it.

        A dry run changes neither Zotero nor the profile. It says what would be sent, also before
        a collection is chosen.
        """
        with session.opened(self._log) as opened:
            pull(opened)
            if dry_run:
                return ZoteroSync(writes=preview(opened))
            first = teach(opened)
            rest = syncing.finish(opened, may_ask=True)
        holdings.learn_rest(self._log)
        return replace(
            rest, added=first.added + rest.added, withdrawn=first.withdrawn + rest.withdrawn
        )

    def status(self) -> ZoteroStatus:
        """As the last sync left it. Zotero is not asked. If it is not connected: NotFoundError."""
        log = self._log
        link = session.required_link(log).link
        with self._home.database.reading() as connection:
            items = zotero.items(connection, log.reader_id)
            rows = held.find(connection, log.reader_id, start=held.IN_ZOTERO)
        kept = {key for key, item in items.items() if not item.is_trashed}
        target = link.collection(link.target_key)
        return ZoteroStatus(
            library=link.words,
            synced_at=link.synced_at,
            papers=len(rows),
            pdfs=sum(items[key].pdf_of in kept for key in kept),
            is_whole=link.is_whole,
            waiting=sum(row.is_waiting for row in rows),
            collections=tuple(one.path for one in link.collections),
            interests=tuple(one.path for one in link.collections if one.key in link.interests),
            send_to=target.path if target else link.target,
            unsent=sum(step.is_needed for step in plan(log, link)) if link.target else 0,
            problems=session.last_problems(log),
        )

    def disconnect(self) -> None:
        """Forget the key and the library. The profile keeps what it has learned."""
        log = self._log
        session.required_link(log)
        with session.alone(log), self._home.database.writing() as connection:
            session.forget_items(connection, log.reader_id)
            zotero.drop_link(connection, log.reader_id)

    @property
    def _log(self) -> EventLog:
        if log := event_logs(self._home).get(self._reader):
            return log
        raise NotFoundError(session.NOT_CONNECTED)

    def _save(
        self, found: ZoteroLink, key: str, interests: Sequence[str] | None, send_to: str | None
    ) -> None:
        log = self._log
        self._home.protect_store()
        with session.alone(log), self._home.database.writing() as connection:
            old = zotero.get_link(connection, log.reader_id)
            same = continued(old.link, found) if old else None
            link = with_choices(same or found, interests, send_to)
            if same is None:
                zotero.drop_link(connection, log.reader_id)
            if link.version is None:
                session.forget_items(connection, log.reader_id)
            # What a local Zotero has once allowed stays allowed.
            is_kept = old and old.link.is_local and link.is_local
            zotero.put_link(connection, log.reader_id, link, old.key if old and is_kept else key)
        session.note_outcome(log, "writing", "")
