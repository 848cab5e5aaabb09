"""A week in review: what was read, how the profile moved, and what was missed."""

import datetime as dt

from papertide.app import candidates, digests
from papertide.app.event_log import EventLog
from papertide.app.home import Home
from papertide.core.config import DigestSettings
from papertide.core.errors import NotFoundError
from papertide.core.records.digest import Entry, Move, Week
from papertide.core.records.events import papers_in
from papertide.core.records.profile import BEGINNING, Profile
from papertide.recommend.ranking.features import CandidateFeatures
from papertide.store import holdings, papers, readers

_MOST_MISSED = 5
_DAY = dt.timedelta(days=1)


def review(home: Home, log: EventLog, last: dt.date | None, *, missed: bool = True) -> Week:
    """The seven days up to `last`, by default those up to the newest digest."""
    with home.database.reading() as connection:
        last = last or readers.current_day(connection, log.reader_id)
        if last == BEGINNING:
            raise NotFoundError("There is no week to sum up yet. Start with `papertide digest`.")
        first = last - 6 * _DAY
        made = readers.digests_between(connection, log.reader_id, first, last)
    before, after = log.profile(first - _DAY), log.profile(last)
    chosen = [paper for paper, entry in log.reading_list().items() if first <= entry.day <= last]
    answered = log.answered_days()
    old = {direction.key: direction for direction in before.directions}
    new = {direction.key: direction for direction in after.directions}
    return Week(
        first_date=first,
        date=last,
        digests=len(made),
        answered=sum(digest.date in answered for digest in made),
        read=tuple(home.papers_in_order(chosen)),
        moves=tuple(
            Move(
                name=(old | new)[key].name,
                before=old[key].weight if key in old else None,
                after=new[key].weight if key in new else None,
            )
            for key in new | old
        ),
        transitions=tuple(step for step in after.drift.history if step.day >= first),
        state=after.drift.state,
        missed=_missed(home, log, after, first, last) if missed else (),
    )


def _missed(
    home: Home, log: EventLog, profile: Profile, first: dt.date, last: dt.date
) -> tuple[Entry, ...]:
    """With hindsight: the week's papers that the reader never judged, ranked by today's profile."""
    with home.database.reading() as connection:
        days = papers.listing_days(connection, first, last)
        listed = [paper for day in days for paper in papers.listed_on(connection, day)]
        background = candidates.background(connection, first)
        held = holdings.among(connection, log.reader_id, listed)
    judged = papers_in(log.events()) | held
    pool = CandidateFeatures(
        [paper for paper in listed if paper.id not in judged], background, use_vocabulary=True
    )
    best = digests.rank_pool(home, profile, pool, DigestSettings(size=_MOST_MISSED, explore=0))
    return tuple(entry for entry in best.entries() if entry.tier != "edge_relevant")
