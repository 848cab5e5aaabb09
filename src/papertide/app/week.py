"""A week in review: what was read, how the profile moved, and what was missed."""

import datetime as dt

from papertide.app import candidates
from papertide.app.digests import rank
from papertide.app.event_log import EventLog
from papertide.core.config import DigestSettings
from papertide.core.errors import NotFoundError
from papertide.core.records.digest import Entry, Move, Week
from papertide.core.records.events import papers_in
from papertide.core.records.profile import BEGINNING, Profile
from papertide.recommend.ranking.features import CandidateFeatures
from papertide.store import papers, readers

MISSED = 5
_DAY = dt.timedelta(days=1)


def review(journal: EventLog, last: dt.date | None, *, missed: bool = True) -> Week:
    """The seven days up to `last`, by default those up to the newest digest."""
    home = journal.home
    with home.database.reading() as connection:
        last = last or readers.current_day(connection, journal.reader_id)
        if last == BEGINNING:
            raise NotFoundError("There is no week to sum up yet. Start with `papertide digest`.")
        first = last - 6 * _DAY
        made = readers.digests_between(connection, journal.reader_id, first, last)
    before, after = journal.profile(first - _DAY), journal.profile(last)
    chosen = [paper for paper, day in journal.reading_list().items() if first <= day <= last]
    found = home.papers(chosen)
    answered = journal.answered_days()
    old, new = ({each.key: each for each in profile.directions} for profile in (before, after))
    return Week(
        first_date=first,
        date=last,
        digests=len(made),
        answered=sum(digest.date in answered for digest in made),
        read=tuple(found[paper] for paper in chosen),
        moves=tuple(
            Move(
                name=(old | new)[key].name,
                before=old[key].weight if key in old else None,
                after=new[key].weight if key in new else None,
            )
            for key in new | old
        ),
        transitions=tuple(each for each in after.drift.history if each.day >= first),
        state=after.drift.state,
        missed=_missed(journal, after, first, last) if missed else (),
    )


def _missed(
    journal: EventLog, profile: Profile, first: dt.date, last: dt.date
) -> tuple[Entry, ...]:
    """With hindsight: the week's papers that the reader never judged, ranked by today's profile."""
    with journal.home.database.reading() as connection:
        days = papers.listing_days(connection, first, last)
        listed = [paper for day in days for paper in papers.listed_on(connection, day)]
        background = candidates.background(connection, first)
    judged = papers_in(entry.event for entry in journal.entries())
    pool = CandidateFeatures([paper for paper in listed if paper.id not in judged], background)
    best = rank(journal.home, profile, pool, DigestSettings(size=MISSED, explore=0)).entries()
    return tuple(entry for entry in best if entry.tier != "edge_relevant")
