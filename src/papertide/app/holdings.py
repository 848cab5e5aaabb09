"""A reader's own library: which papers they have, and learning from a large one in steps."""

import datetime as dt
from collections.abc import Collection, Sequence

from papertide.app.event_log import EventLog
from papertide.app.home import Home
from papertide.core.records.events import LibraryChange, Start
from papertide.core.records.paper import Paper
from papertide.core.records.profile import BEGINNING, Pick, Profile
from papertide.recommend.profile.sampling import MOST_SEEDS, representatives, spread
from papertide.store import holdings, readers, zotero
from papertide.store.database import Connection
from papertide.store.holdings import IN_ZOTERO, Holding, telling_title

_SEEDS_A_STEP = 100
_MOST_COMPARED = 1_000
"""A step compares each of its papers with each other one."""


def log_start(
    home: Home,
    connection: Connection,
    reader_id: int,
    profile: Profile,
    rest: Sequence[Paper],
    *,
    replace: bool,
) -> None:
    """With the papers that it has yet to learn from. To `replace` is to forget earlier files."""
    if replace:
        held = holdings.find(connection, reader_id)
        holdings.remove(connection, reader_id, [row for row in held if row.start != IN_ZOTERO])
    readers.append(connection, reader_id, Start(profile=profile), home.now())
    start = readers.last_event(connection, reader_id)
    rows = [Holding(paper.id, telling_title(paper.title), start) for paper in rest]
    holdings.put(connection, reader_id, rows)


def held_ids(log: EventLog) -> set[str]:
    with log.home.database.reading() as connection:
        return {row.paper_id for row in holdings.find(connection, log.reader_id)}


def brought_ids(log: EventLog) -> set[str]:
    """Of the papers that the reader started with, or has in a file or in Zotero."""
    return held_ids(log) | {pick.paper for pick in log.profile().picks() if pick.kind == "seed"}


def syncs_with_zotero(log: EventLog) -> bool:
    if log.home.settings.offline:
        return False
    with log.home.database.reading() as connection:
        return zotero.get_link(connection, log.reader_id) is not None


def in_zotero(log: EventLog, papers: Collection[Paper]) -> set[str]:
    """The ids of those papers that the last sync found in the reader's Zotero library."""
    with log.home.database.reading() as connection:
        return holdings.among(connection, log.reader_id, papers, start=IN_ZOTERO)


def pdfs_in_zotero(log: EventLog, paper: Paper) -> list[str]:
    """The keys of its attachments, oldest first."""
    with log.home.database.reading() as connection:
        return zotero.pdfs_of(connection, log.reader_id, paper.id, telling_title(paper.title))


def learn_rest(log: EventLog, most_steps: int | None = None) -> None:
    """Learn from the papers that wait. Each step is kept, so a run that is stopped goes on."""
    with log.home.database.reading() as connection:
        waiting = holdings.find(connection, log.reader_id, is_waiting=True)
    if not waiting:
        return
    profile = log.profile()
    room = max(MOST_SEEDS - sum(pick.kind == "seed" for pick in profile.picks()), 0)
    share = min(room / len(waiting), 1)
    size = int(min(_SEEDS_A_STEP / share, _MOST_COMPARED)) if share else len(waiting)
    steps = _steps(waiting, size)[:most_steps]
    known = profile.paper_ids()
    for rows in log.home.progress.track(steps, "Learning from your library", len(steps)):
        _learn(log, rows, round(share * len(rows)), known)
    log.profile()


def seed(row: Holding) -> Pick:
    return Pick(paper=row.paper_id, kind="seed", day=row.added or BEGINNING)


def first_seeds(rows: Sequence[Holding], count: int) -> list[Holding]:
    newest = sorted(rows, key=lambda row: row.added or dt.date.min, reverse=True)
    return spread(newest, count)


def _steps(waiting: Sequence[Holding], size: int) -> list[list[Holding]]:
    """Each has papers from all over one library."""
    steps = []
    for start in dict.fromkeys(row.start for row in waiting):
        own = [row for row in waiting if row.start == start]
        count = -(-len(own) // size)
        steps += [own[first::count] for first in range(count)]
    return steps


def _learn(log: EventLog, rows: Sequence[Holding], count: int, known: Collection[str]) -> None:
    home = log.home
    new = {row.paper_id: row for row in rows if row.paper_id not in known}
    found = representatives(home.papers_in_order(new), count) if count else []
    home.embeddings.vectors([paper.text for paper in found])
    with home.database.writing() as connection:
        # A sync or another run may have changed some meanwhile.
        ids = [row.paper_id for row in rows]
        still = set(rows).intersection(holdings.find(connection, log.reader_id, ids))
        if chosen := [new[paper.id] for paper in found if new[paper.id] in still]:
            change = LibraryChange(
                picks=tuple(map(seed, chosen)),
                filed={row.paper_id: row.interest for row in chosen if row.interest},
                start=chosen[0].start,
            )
            readers.append(connection, log.reader_id, change, home.now())
        holdings.put(connection, log.reader_id, [row._replace(is_waiting=False) for row in still])
