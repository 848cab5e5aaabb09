"""Looking at stored digests. Nothing changes, and the cost does not grow with the log."""

import calendar
import datetime as dt

from papertide.app.event_log import EventLog
from papertide.app.mute_suggestions import topics_of
from papertide.core.records.digest import Digest
from papertide.core.records.digest_view import DigestView, WeightSnapshot
from papertide.core.records.profile import Profile
from papertide.nlp.people import author_named, is_named
from papertide.store import digests, listings

_OWN_PHRASES = 3
"""Of each direction, so many are never offered for muting."""


def sheet(journal: EventLog, digest: Digest) -> DigestView:
    day, profile = digest.date, journal.edited_profile()
    month = day.replace(day=1), day.replace(day=calendar.monthrange(day.year, day.month)[1])
    with journal.home.database.reading() as connection:
        days = digests.days(connection, journal.reader, *month)
        earlier, later = digests.around(connection, journal.reader, day)
        newest = listings.last_day(connection)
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
        used = digests.profiles(connection, journal.reader, count)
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
