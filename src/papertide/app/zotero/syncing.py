"""A whole sync, and its two halves, which stand before and after a digest."""

from dataclasses import replace

from papertide.app.event_log import EventLog
from papertide.app.zotero.reading import pull
from papertide.app.zotero.session import Session, opened
from papertide.app.zotero.teaching import teach
from papertide.app.zotero.writing import push
from papertide.core.errors import ServiceError
from papertide.core.records.zotero import ZoteroSync
from papertide.sources.zotero.client import ZoteroClosedError

PATIENCE = 30.0
"""Seconds. A digest waits no longer than this for the first reading of a large library."""


def learn(session: Session) -> ZoteroSync:
    pull(session, PATIENCE)
    return teach(session)


def finish(session: Session, *, may_ask: bool) -> ZoteroSync:
    """Read the rest of a large library, and send what was selected."""
    if not session.link.is_whole:
        pull(session)
    sent = push(session, may_ask=may_ask) if session.link.target else ZoteroSync()
    return replace(teach(session), writes=sent.writes, problems=sent.problems)


def before_digest(log: EventLog) -> bool:
    """False if Zotero is closed, which it may well be."""
    try:
        with opened(log, is_hurried=True) as session:
            learn(session)
    except ZoteroClosedError as error:
        log.home.progress.notice(f"{error} Its changes will be read next time.")
        return False
    return True


def after_digest(log: EventLog) -> None:
    with opened(log) as session:
        if problems := finish(session, may_ask=False).problems:
            raise ServiceError(" ".join(problems))
