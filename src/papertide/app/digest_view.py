"""A stored digest as a page shows it. Nothing changes, and the cost does not grow with the log."""

import calendar
import datetime as dt
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from papertide.app.event_log import EventLog
from papertide.app.home import Home
from papertide.core.records.digest import Digest, DigestView, WeightSnapshot
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.nlp.people import author_named, is_named
from papertide.nlp.terms import distinct, phrases_of, runs, stemmed
from papertide.store import readers
from papertide.store.papers import last_listing_day, listed_on, listing_days

_OWN_PHRASES = 3
"""Of each direction, so many are never offered for muting."""


def sheet(journal: EventLog, digest: Digest) -> DigestView:
    day, profile = digest.date, journal.edited_profile()
    month = day.replace(day=1), day.replace(day=calendar.monthrange(day.year, day.month)[1])
    with journal.home.database.reading() as connection:
        days = readers.digest_days(connection, journal.reader_id, *month)
        earlier, later = readers.digest_days_around(connection, journal.reader_id, day)
        newest = last_listing_day(connection)
    papers = tuple(entry.paper for entry in digest.entries)
    verdicts = journal.verdicts(since=day)
    names = [rule.value for rule in profile.must_read if rule.kind == "author"]
    interests = tuple(
        words for each in profile.directions for words in (each.name, *each.phrases[:_OWN_PHRASES])
    )
    return DigestView(
        digest,
        {id: verdicts[id] for id in digest.ids() if id in verdicts},
        topics_of(journal.home, day, papers, interests),
        frozenset(filter(None, (author_named(paper, name) for paper in papers for name in names))),
        profile,
        tuple(days),
        earlier,
        later,
        newest,
    )


def rule_for(profile: Profile, author: str) -> str | None:
    """How the must-read rule that covers this author spells them."""
    rules = (rule.value for rule in profile.must_read if rule.kind == "author")
    return next((name for name in rules if is_named(author, name)), None)


def history(journal: EventLog, count: int) -> list[WeightSnapshot]:
    """The weights at each of the last digests, oldest first, and then as they are now."""
    with journal.home.database.reading() as connection:
        used = readers.digest_profiles(connection, journal.reader_id, count)
    points: list[WeightSnapshot] = []
    for day, profile in used:
        # A digest for a day that was passed over is made later, with a later profile.
        if not points or day > (points[-1].date or day):
            points.append(_standing(day, profile))
    return [*points, _standing(None, journal.profile())]


def _standing(day: dt.date | None, profile: Profile) -> WeightSnapshot:
    return WeightSnapshot(
        date=day,
        state=profile.drift.state,
        weights={each.key: each.weight for each in profile.subjects},
        names={each.key: each.name for each in profile.subjects},
    )


_OFFERED = 3
_TITLES = 4_000
_LOOK_BACK = dt.timedelta(days=7)
_OFTEN = 6
"""A phrase in this many titles is a topic beyond doubt."""
_SHARE_OF_THE_LIST = 0.3


@lru_cache(maxsize=16)
def topics_of(
    home: Home, day: dt.date, papers: tuple[Paper, ...], interests: tuple[str, ...]
) -> dict[str, list[str]]:
    """Phrases that other authors put in their titles too: any other would mute nothing else."""
    in_titles = _title_phrases(home, day)
    in_list = Counter(key for paper in papers for key in phrases_of(paper.text))
    too_many = max(_SHARE_OF_THE_LIST * len(papers), 2)

    def own(paper: Paper) -> list[str]:
        title, found = phrases_of(paper.title), phrases_of(paper.text)

        def merit(key: str) -> float:
            others = min(in_titles[key] - (key in title), _OFTEN)
            return (others + 0.1) * (4 if key in title else 1) * (1 + key.count(" ") / 2)

        known = (key for key in found if " " in key and in_titles[key] and in_list[key] <= too_many)
        best = sorted(known, key=merit, reverse=True)
        return distinct((found[key] for key in best), _OFFERED, interests)

    return {paper.id: own(paper) for paper in papers}


def _title_phrases(home: Home, day: dt.date) -> Counter[str]:
    recent: Sequence[Paper] = []
    with home.database.reading() as connection:
        for each in reversed(listing_days(connection, day - _LOOK_BACK, day)):
            if len(recent) < _TITLES:
                recent = [*recent, *listed_on(connection, each)]
    return Counter(key for paper in recent[:_TITLES] for key in _endings(paper.title))


def _endings(title: str) -> set[str]:
    """A subject ends its run of words, as a mere attribute such as "long term" seldom does."""
    return {stemmed(" ".join(run[-size:])).strip() for run in runs(title) for size in (2, 3, 4)}
