"""A stored digest as a page shows it. Nothing changes, and the cost does not grow with the log."""

import calendar
import datetime as dt
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from papertide.app import holdings, inbox, subscriptions
from papertide.app.event_log import EventLog
from papertide.app.home import Home
from papertide.core.records.digest import Digest, DigestView, WeightSnapshot
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile, Signal
from papertide.nlp.people import author_named, is_named
from papertide.nlp.subjects import subjects_of, unlike
from papertide.nlp.terms import runs, stemmed
from papertide.nlp.vocabulary import known_topic
from papertide.store import papers, readers

_HISTORY = 90
"""Digests."""
_OFFERED = 3
_TITLES = 4_000
_LOOK_BACK = dt.timedelta(days=7)
_OFTEN = 6
"""A phrase in this many titles is a topic beyond doubt."""
_SHARE_OF_THE_LIST = 0.3
_OWN_PHRASES = 3
"""Of each direction, so many are never offered for muting."""


def view_of(home: Home, log: EventLog, digest: Digest) -> DigestView:
    day, profile = digest.date, log.edited_profile()
    month = day.replace(day=1), day.replace(day=calendar.monthrange(day.year, day.month)[1])
    with home.database.reading() as connection:
        days = readers.digest_days(connection, log.reader_id, *month)
        earlier, later = readers.digest_days_around(connection, log.reader_id, day)
        newest = papers.last_listing_day(connection, inbox.horizon(home))
        if newest and newest > day and not later:
            newest = (
                newest if inbox.waiting(home, connection, log.reader_id, newest).by_day else day
            )
    failures = subscriptions.last_failures(home, subscriptions.followed(profile))
    shown = tuple(entry.paper for entry in digest.entries)
    verdicts = log.verdicts(since=day)
    names = [rule.value for rule in profile.must_read if rule.kind == "author"]
    followed = (author_named(paper, name) for paper in shown for name in names)
    interests = tuple(
        phrase
        for direction in profile.directions
        for phrase in (direction.name, *direction.phrases[:_OWN_PHRASES])
    )
    return DigestView(
        digest=digest,
        verdicts={id: verdicts[id] for id in digest.ids() if id in verdicts},
        topics=_topics_to_mute(home, day, shown, interests),
        followed=frozenset(filter(None, followed)),
        profile=profile,
        month=tuple(days),
        earlier=earlier,
        later=later,
        newest_papers=newest,
        failures=() if later else tuple(failures.causes),
        in_zotero=frozenset(holdings.in_zotero(log, shown)),
    )


def rule_for(profile: Profile, author: str) -> str | None:
    """How the must-read rule that covers this author most closely spells them."""
    rules = (rule.value for rule in profile.must_read if rule.kind == "author")
    covering = (name for name in rules if is_named(author, name))
    return max(covering, key=lambda name: (name == author, len(name)), default=None)


def weight_history(home: Home, log: EventLog) -> list[WeightSnapshot]:
    """The weights at each of the last digests, oldest first, and then as they are now."""
    with home.database.reading() as connection:
        used = readers.digest_profiles(connection, log.reader_id, _HISTORY)
    points: list[WeightSnapshot] = []
    for day, profile in used:
        # A digest for a day that was passed over is made later, with a later profile.
        if not points or day > (points[-1].date or day):
            points.append(_snapshot(day, profile))
    return [*points, _snapshot(None, log.profile())]


def recurring_topics(profile: Profile) -> list[Signal]:
    """The reading signals that are real topics, by their usual names. Others are mere wording."""
    named = ((signal, known_topic(signal.topic)) for signal in profile.signals)
    return [signal.replace(topic=known.name) for signal, known in named if known]


def _snapshot(day: dt.date | None, profile: Profile) -> WeightSnapshot:
    return WeightSnapshot(
        date=day,
        state=profile.drift.state,
        weights={subject.key: subject.weight for subject in profile.subjects},
        names={subject.key: subject.name for subject in profile.subjects},
    )


@lru_cache(maxsize=16)
def _topics_to_mute(
    home: Home, day: dt.date, shown: tuple[Paper, ...], interests: tuple[str, ...]
) -> dict[str, list[str]]:
    """For each paper, real topics that other papers have too: any other would mute nothing else."""
    in_titles = _title_phrases(home, day)
    often = {key for key, count in in_titles.items() if count >= _OFTEN}
    subjects = {paper.id: subjects_of(paper, vouched=often) for paper in shown}
    in_list = Counter(key for found in subjects.values() for key in found)
    too_many = max(_SHARE_OF_THE_LIST * len(shown), 2)

    def topics(paper: Paper) -> list[str]:
        found = subjects[paper.id]

        def merit(key: str) -> float:
            topic = found[key]
            others = min(max(in_titles[key] - topic.is_in_title, 0), _OFTEN)
            return (others + 2) * (1 + 4 * topic.is_in_title) * (2 + key.count(" "))

        known = (key for key in found if key in often or known_topic(key))
        apt = (key for key in known if found[key].is_main and in_list[key] <= too_many)
        best = sorted(apt, key=merit, reverse=True)
        return unlike((found[key].name for key in best), _OFFERED, interests)

    return {paper.id: topics(paper) for paper in shown}


def _title_phrases(home: Home, day: dt.date) -> Counter[str]:
    recent: Sequence[Paper] = []
    with home.database.reading() as connection:
        for date in reversed(papers.listing_days(connection, day - _LOOK_BACK, day)):
            if len(recent) < _TITLES:
                recent = [*recent, *papers.listed_on(connection, date)]
    return Counter(key for paper in recent[:_TITLES] for key in _endings(paper.title))


def _endings(title: str) -> set[str]:
    """A subject ends its run of words, as a mere attribute such as "long term" seldom does."""
    return {stemmed(" ".join(run[-size:])).strip() for run in runs(title) for size in (2, 3, 4)}
