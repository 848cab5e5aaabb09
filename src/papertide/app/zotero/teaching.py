"""From the store's copy of a Zotero library to the reader's log.

The holdings say what has been learned. Their difference from the copy becomes one event, in one
transaction with them, so nothing is learned twice or missed when a sync is stopped.
"""

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence

from papertide.app import onboarding
from papertide.app.holdings import first_seeds, seed
from papertide.app.home import Home
from papertide.app.zotero.session import Session
from papertide.core.records.events import LibraryChange, Start
from papertide.core.records.profile import BEGINNING, Direction, Pick, Profile
from papertide.core.records.zotero import ZoteroItem, ZoteroLink, ZoteroSync
from papertide.nlp.embedding import Affinity
from papertide.recommend.learning.library import COLLECTION, with_library
from papertide.recommend.profile.coldstart import StartSource
from papertide.recommend.profile.items import directions_called
from papertide.recommend.profile.naming import describe_directions
from papertide.recommend.profile.sampling import FIRST_SEEDS
from papertide.store import holdings, readers, zotero
from papertide.store.holdings import IN_ZOTERO, Holding

MOST_PICKS = 30
"""More papers than this in one sync are an import, so only the newest count as picks."""
_FEWEST_SEEDS = 10


def teach(session: Session) -> ZoteroSync:
    home, profile = session.home, session.log.profile()
    with home.database.reading() as connection:
        items = zotero.items(connection, session.reader_id).values()
        held = {
            row.paper_id: row
            for row in holdings.find(connection, session.reader_id, start=IN_ZOTERO)
        }
        token = readers.last_event(connection, session.reader_id)
    works = [item for item in items if item.paper_id and not item.is_trashed]
    link = _with_directions(session, profile, works, token)
    wanted = _holdings(link, works)
    changed = [
        row for id, row in wanted.items() if id not in held or held[id].interest != row.interest
    ]
    gone = [row for id, row in held.items() if id not in wanted]
    ended = {one.key for one in profile.directions if one.key.startswith(COLLECTION)}
    ended &= {*session.link.directions.values()} - {*link.directions.values()}
    if not (changed or gone or ended):
        if link != session.link:
            session.save(interests=link.interests, directions=link.directions)
        return ZoteroSync()

    known = {pick.paper for pick in profile.picks() if pick.is_strong}
    selected = session.log.reading_list().keys()
    is_news = {item.paper_id for item in works if item.is_new} - held.keys() - known - selected
    picks = _picks([row for row in changed if row.paper_id in is_news], home.now().date())
    change = _change(home, link, profile, changed, picks if link.has_taught else [])
    change = change.replace(
        withdrawn=tuple(row.paper_id for row in gone),
        ended=tuple(sorted(ended)),
    )
    event = change if link.has_taught else _start(home, profile, change, changed)
    used = _used(event, profile, selected)
    with session.saving(
        interests=link.interests, directions=link.directions, has_taught=True
    ) as connection:
        if event != LibraryChange():
            readers.append(connection, session.reader_id, event, home.now())
        holdings.remove(connection, session.reader_id, gone)
        rows = [row._replace(is_waiting=row.paper_id not in used) for row in changed]
        holdings.put(connection, session.reader_id, rows)
    session.log.profile()
    return ZoteroSync(len(wanted.keys() - held.keys() - selected), len(gone))


def _with_directions(
    session: Session, profile: Profile, works: Sequence[ZoteroItem], token: int
) -> ZoteroLink:
    """Each chosen collection gets a direction once it has papers.

    It is no longer chosen when it is gone from Zotero, or the reader has removed its direction.
    """
    link, standing = session.link, {direction.key for direction in profile.directions}
    filled = {key for item in works for key in item.collections.split()}
    interests, directions = [], {}
    for key in link.interests:
        collection, made = link.collection(key), link.directions.get(key)
        if collection is None or (made and made not in standing):
            continue
        interests.append(key)
        if made:
            directions[key] = made
        elif filled & _within(link, key):
            namesakes = directions_called(profile.directions, collection.name)
            directions[key] = namesakes[0].key if namesakes else f"{COLLECTION}{key}-{token}"
    return link.replace(interests=tuple(interests), directions=directions)


def _within(link: ZoteroLink, key: str) -> set[str]:
    """A collection with all those below it."""
    found, level = {key}, {key}
    while level := {one.key for one in link.collections if one.parent in level} - found:
        found |= level
    return found


def _holdings(link: ZoteroLink, works: Iterable[ZoteroItem]) -> dict[str, Holding]:
    # The smaller collection wins, where one that is chosen lies within another.
    parts = {key: _within(link, key) for key in link.directions}
    by_size = sorted(parts, key=lambda key: -len(parts[key]))
    interests = {part: link.directions[key] for key in by_size for part in parts[key]}
    rows: dict[str, Holding] = {}
    for item in sorted(works, key=lambda item: item.added or BEGINNING):
        id = item.paper_id or ""
        row = rows.get(id) or Holding(id, item.title, added=item.added)
        filed = (interests[key] for key in item.collections.split() if key in interests)
        rows[id] = row._replace(interest=row.interest or min(filed, default=""))
    return rows


def _picks(news: Sequence[Holding], today: dt.date) -> list[Pick]:
    """As papers that the reader went and found."""
    picks = [Pick(paper=row.paper_id, kind="read", day=row.added or today) for row in news]
    return sorted(picks, key=lambda pick: pick.day)[-MOST_PICKS:]


def _change(
    home: Home, link: ZoteroLink, profile: Profile, changed: Sequence[Holding], picks: list[Pick]
) -> LibraryChange:
    """With the first papers of each collection that has just become a direction."""
    picked = {pick.paper for pick in (*profile.picks(), *picks)}
    standing = {direction.key for direction in profile.directions}
    names = {key: one.name for one in link.collections if (key := link.directions.get(one.key))}
    count = max(FIRST_SEEDS // max(len(names), 1), _FEWEST_SEEDS)
    interests: list[Direction] = []
    seeds: list[Pick] = []
    for key in names:
        rows = [row for row in changed if row.interest == key]
        first = list(map(seed, first_seeds(rows, count)))
        seeds += (pick for pick in first if pick.paper not in picked)
        if key not in standing:
            since = max(profile.active_days, default=BEGINNING)
            origins = ("your Zotero collection",)
            interests.append(
                Direction(key=key, name=key, origins=origins, since=since, picks=tuple(first))
            )
    # Named for their subjects at first, since "Chapter 2" does not say what to follow.
    described = _described(home, interests)
    categories, alerts = onboarding.to_follow(home, described) if described else ([], [])
    picked |= {pick.paper for pick in seeds}
    return LibraryChange(
        picks=(*seeds, *picks),
        interests=tuple(one.replace(name=names[one.key], picks=()) for one in described),
        categories=tuple(categories),
        alerts=tuple(alerts),
        filed=_filed(changed, picked, profile),
    )


def _filed(changed: Iterable[Holding], picked: set[str], profile: Profile) -> dict[str, str]:
    """A paper that has left its collection is filed under nothing."""
    collected = {
        pick.paper
        for direction in profile.directions
        for pick in direction.picks
        if direction.key.startswith(COLLECTION) and pick.kind == "seed"
    }
    return {
        row.paper_id: row.interest
        for row in changed
        if row.paper_id in (picked if row.interest else collected)
    }


def _described(home: Home, interests: Sequence[Direction]) -> tuple[Direction, ...]:
    profile = Profile(directions=tuple(interests))
    papers, keys = home.papers(profile.paper_ids()), [one.key for one in interests]
    home.embeddings.vectors([paper.text for paper in papers.values()])
    return describe_directions(profile, papers, keys, home.embeddings).directions


def _start(home: Home, profile: Profile, change: LibraryChange, rows: Sequence[Holding]) -> Start:
    """The first lesson is a start like any other. Without collections, subjects are found."""
    if change.picks or change.filed:
        papers = home.papers(profile.paper_ids() | {pick.paper for pick in change.picks})
        return Start(profile=with_library(profile, change, Affinity(papers, home.embeddings)))
    first = {row.paper_id: row.added or BEGINNING for row in first_seeds(rows, FIRST_SEEDS)}
    source = StartSource("Zotero", papers=home.papers_in_order(first))
    found, _ = onboarding.first_profile(home, onboarding.StartInputs(sources=[source]))
    return Start(profile=onboarding.added_to(home, profile, _dated(found, first)))


def _dated(profile: Profile, days: Mapping[str, dt.date]) -> Profile:
    def dated(direction: Direction) -> Direction:
        picks = (pick.replace(day=days[pick.paper]) for pick in direction.picks)
        return direction.replace(picks=tuple(sorted(picks, key=lambda pick: pick.day)))

    return profile.replace(directions=tuple(map(dated, profile.directions)))


def _used(event: Start | LibraryChange, before: Profile, selected: Iterable[str]) -> set[str]:
    """The papers that have nothing more to teach after this event."""
    if isinstance(event, Start):
        return {pick.paper for pick in event.profile.picks()}
    kept = (one for one in before.subjects if one.key not in event.ended)
    picks = {pick.paper for direction in kept for pick in direction.picks}
    unfiled = {paper for paper, key in event.filed.items() if not key}
    return {*picks, *selected, *(pick.paper for pick in event.picks)} - unfiled
