"""What a reader's field is looking at: fetching Hugging Face's daily lists, and reading them."""

import calendar
import datetime as dt
from collections.abc import Iterable

from papertide import sources
from papertide.app.home import Home
from papertide.core.categories import archive_of
from papertide.core.errors import ServiceError
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.recommend.ranking.features import BACKGROUND_DAYS
from papertide.store import attention

FIELDS = ("cs.AI", "cs.CL", "cs.CV", "cs.GR", "cs.IR", "cs.LG", "cs.MA", "cs.MM", "cs.RO", "cs.SD")
"""The categories of which the list names a paper in fifty or more."""
MOST_DAYS_BACK = 21


def applies_to(home: Home, profile: Profile) -> bool:
    followed = profile.followed_categories()
    is_in_fields = any(code in followed or archive_of(code) in followed for code in FIELDS)
    return is_in_fields and home.settings.digest.attention and not home.settings.offline


def fetch_lists(home: Home, profile: Profile, first: dt.date, last: dt.date) -> None:
    """The lists for a digest of these days and for its background, newest first.

    A failure is one notice, and the digest goes on with the lists that it has.
    """
    if not applies_to(home, profile):
        return
    for day in _missing_days(home, first, last):
        try:
            found = sources.attention.daily_list(home.impatient_http, day)
        except ServiceError as error:
            home.progress.notice(f"{error} Ranking without its latest upvotes.")
            return
        if found:
            with home.database.writing() as connection:
                attention.put(connection, day, found)


def upvotes_of(
    home: Home, profile: Profile, papers: Iterable[Paper], day: dt.date
) -> dict[str, int]:
    """By id, for those of these papers and of the reader's own that were listed by that day."""
    if not applies_to(home, profile):
        return {}
    ids = {paper.id for paper in papers} | profile.paper_ids()
    with home.database.reading() as connection:
        return attention.upvotes(connection, ids, day)


def _missing_days(home: Home, first: dt.date, last: dt.date) -> list[dt.date]:
    """A list fills through its day, so the newest stored one counts as missing too."""
    back = min((last - first).days + BACKGROUND_DAYS, MOST_DAYS_BACK)
    days = [last - dt.timedelta(days=count) for count in range(back + 1)]
    with home.database.reading() as connection:
        complete = attention.days_between(connection, days[-1], last)[:-1]
    return [day for day in days if day.weekday() < calendar.SATURDAY and day not in complete]
