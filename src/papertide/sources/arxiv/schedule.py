"""When arXiv lists a paper. Listings are dated Monday to Friday, and go out the evening before."""

import datetime as dt
from email.utils import parsedate_to_datetime
from zoneinfo import ZoneInfo

from papertide.core.errors import InputError

DAY = dt.timedelta(days=1)
_EASTERN = ZoneInfo("America/New_York")
_DEADLINE = dt.time(14)
_FIRST_YEAR = 1991


def is_weekday(day: dt.date) -> bool:
    return day.weekday() < 5


def next_weekday(day: dt.date) -> dt.date:
    day += DAY
    return day if is_weekday(day) else next_weekday(day)


def weekdays_before(day: dt.date, count: int) -> dt.date:
    while count:
        day -= DAY
        count -= is_weekday(day)
    return day


def eastern_time(text: str) -> dt.datetime:
    """A moment in one of arXiv's spellings, ISO or RFC 822. A bare day means its noon in UTC."""
    try:
        if text[:4].isdigit():
            moment = dt.datetime.fromisoformat(text if len(text) > 10 else f"{text}T12:00")
        else:
            moment = parsedate_to_datetime(text)
        moment = moment.replace(tzinfo=moment.tzinfo or dt.UTC).astimezone(_EASTERN)
        moment + 7 * DAY  # Fails here, for this paper alone, on a date at the calendar's end.
    except (ValueError, OverflowError) as error:
        raise InputError(f"{text[:60]!r} is not a date") from error
    return moment


def id_month(paper_id: str) -> dt.date:
    """The first day of the month in which the paper was announced, as its id says."""
    digits = paper_id.rpartition("/")[2]
    year = 1900 + int(digits[:2])
    month = min(max(int(digits[2:4]), 1), 12)
    return dt.date(year if year >= _FIRST_YEAR else year + 100, month, 1)


def earliest_listing(paper_id: str, submitted: dt.datetime) -> dt.date:
    """The day a paper is listed unless moderation or a holiday holds it up."""
    deadline = submitted.date()
    if submitted.time() >= _DEADLINE or not is_weekday(deadline):
        deadline = next_weekday(deadline)
    return max(next_weekday(deadline), next_weekday(id_month(paper_id)))


def latest_listing(paper_id: str) -> dt.date:
    """The listing that goes out on the last evening of the id's month, or the next after it."""
    next_month = (id_month(paper_id) + 31 * DAY).replace(day=1)
    return next_weekday(next_month - DAY)
