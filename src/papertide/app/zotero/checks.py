"""What `doctor` and the page Status say of a reader's Zotero."""

from collections.abc import Iterator
from contextlib import closing

from papertide.app.event_log import EventLog
from papertide.app.zotero.session import last_problems, saved_link
from papertide.core.http.client import Http
from papertide.core.records.maintenance import Finding
from papertide.sources.zotero.client import NOT_RUNNING, ZoteroApi
from papertide.store.zotero import SavedLink

REMEDY = "Nothing is lost. The next daily run tries again. `papertide zotero sync` does so now."


def findings(name: str, log: EventLog) -> Iterator[Finding]:
    if not (saved := saved_link(log)):
        return
    problems, synced = last_problems(log), saved.link.synced_at
    for problem in problems:
        is_closed = NOT_RUNNING in problem
        yield Finding("zotero", "note" if is_closed else "fault", f"{name}: {problem}", REMEDY)
    if synced and not problems:
        yield Finding("zotero", "ok", f"{name}'s Zotero was last read on {synced:%Y-%m-%d}.")


def probe(name: str, saved: SavedLink, http: Http) -> str:
    link = saved.link
    with closing(ZoteroApi(http.settings, link.library, saved.key, is_local=link.is_local)) as api:
        api.server_id()
    return f"{name}: Zotero lets Papertide read {link.words}."
