"""Bringing the store's copy of a Zotero library up to date. Each page is kept as it comes."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from time import monotonic

from papertide.app.zotero.session import Session, forget_items
from papertide.core.errors import ServiceError
from papertide.core.records.paper import Paper, aliases, has_public_id, title_id
from papertide.core.records.zotero import ZoteroItem
from papertide.sources.zotero.client import MOST_KEYS, Json, ZoteroPage
from papertide.sources.zotero.items import read_collections, read_item
from papertide.store import papers, zotero
from papertide.store.database import Connection
from papertide.store.holdings import telling_title

_MOST_WALKS = 5


def pull(session: Session, seconds: float = math.inf) -> None:
    """Read what has changed. After so many seconds, a first reading leaves the rest for later."""
    deadline = monotonic() + seconds
    with session.on_record("reading"):
        if session.link.is_local and (found := session.api.server_id()) != session.link.server_id:
            with session.saving(server_id=found, version=None, is_whole=False) as connection:
                forget_items(connection, session.reader_id)
        link = session.link
        # A local reading that was cut short starts again, since only a walk sees the trash there.
        if link.version is None or link.is_read_only or (link.is_local and not link.is_whole):
            _read_all(session, deadline)
        else:
            _read_changes(session, link.version)
        if not session.link.is_whole and monotonic() < deadline:
            _compare_keys(session, deadline)
        session.save(synced_at=session.home.now())


def _read_all(session: Session, deadline: float) -> None:
    is_first, version = not session.link.is_whole, None
    for page in _counted(session, session.api.items(None)):
        if version is None:
            # Read after the version, so that no change up to it is missed.
            version, collections = page.version, read_collections(session.api.collections())
            session.save(version=version, collections=collections)
        _keep(session, page.objects, is_new=not is_first)
        if is_first and monotonic() > deadline:
            return
    _compare_keys(session, math.inf)


def _read_changes(session: Session, since: int) -> None:
    """A change between two pages can move an item across their border, so the walk starts again."""
    for _ in range(_MOST_WALKS):
        versions = set()
        for page in _counted(session, session.api.items(since)):
            versions.add(page.version)
            _keep(session, page.objects, is_new=True)
        if len(versions) <= 1:
            break
    else:
        raise ServiceError("The Zotero library keeps changing; try again later.")
    if not versions:
        return
    collections = read_collections(session.api.collections())
    if session.link.is_local:
        _compare_keys(session, math.inf)
    else:
        _bury(session, session.api.deleted(since))
    session.save(version=versions.pop(), collections=collections)


def _compare_keys(session: Session, deadline: float) -> None:
    """Finds what was deleted for good, and what a walk has missed or not yet reached."""
    keys = session.api.item_keys()
    with session.home.database.reading() as connection:
        known = zotero.items(connection, session.reader_id)
    read = {key for key, item in known.items() if item.stamp}
    _bury(session, sorted(read.difference(keys)))
    missing = [key for key in keys if key not in read]
    parts = [missing[start : start + MOST_KEYS] for start in range(0, len(missing), MOST_KEYS)]
    for part in session.home.progress.track(parts, "Reading Zotero", len(parts)) if parts else ():
        _keep(session, session.api.items_with(part), is_new=session.link.is_whole)
        if monotonic() > deadline and part is not parts[-1]:
            return
    session.save(is_whole=True)


def _counted(session: Session, pages: Iterator[ZoteroPage]) -> Iterator[ZoteroPage]:
    if first := next(pages, None):
        total = math.ceil(first.total / max(len(first.objects), 1))
        whole = chain([first], pages)
        progress = session.home.progress
        yield from progress.track(whole, "Reading Zotero", total) if total > 1 else whole


def _bury(session: Session, keys: Sequence[str]) -> None:
    with session.home.database.writing() as connection:
        zotero.put_items(connection, session.reader_id, list(map(ZoteroItem, keys)))


def _keep(session: Session, objects: Sequence[Json], *, is_new: bool) -> None:
    now, reader_id = session.home.now(), session.reader_id
    found = [read for one in objects if (read := read_item(one, now))]
    viewer = session.home.viewer
    with session.home.database.writing() as connection:
        known = zotero.items(connection, reader_id, [item.key for item, _ in found])
        changed = [
            (item._replace(is_new=old.is_new if old else is_new), paper)
            for item, paper in found
            if not (old := known.get(item.key)) or old.stamp != item.stamp
        ]
        # An item that was made here stands for its paper, even one with no id that Zotero keeps.
        begun = zotero.writes(connection, reader_id) if changed else {}
        ids = {write.key: paper for paper, write in begun.items() if write.version == 0}
        works = {item.key: paper for item, paper in changed if paper and item.key not in ids}
        ids |= _stored(connection, works, viewer)
        rows = [
            item._replace(paper_id=ids[item.key], title=telling_title(paper.title))
            if paper
            else item
            for item, paper in changed
        ]
        zotero.put_items(connection, reader_id, rows)


def _stored(connection: Connection, works: dict[str, Paper], viewer: str) -> dict[str, str]:
    """The ids of the papers. One that shows no sign of being published is the reader's alone."""
    if not works:
        return {}
    bare = {key: one for key, one in works.items() if not (has_public_id(one) or one.venue)}
    known = papers.resolve(connection, chain.from_iterable(map(aliases, bare.values())))
    private = {
        key: replace(paper, id=title_id(f"{paper.id} {viewer}"))
        for key, paper in bare.items()
        if known.keys().isdisjoint(aliases(paper))
    }
    papers.add_private(connection, list(private.values()), viewer)
    stored = papers.put(connection, list((works | private).values()))
    return {key: paper.id for key, paper in zip(works, stored, strict=True)}
