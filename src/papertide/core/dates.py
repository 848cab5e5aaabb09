"""Dates as services and people write them."""

import datetime as dt
import re
from contextlib import suppress

from papertide.core.errors import InputError

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_FULL_YEAR = re.compile(r"\d{4}")
_DAY_IN_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?!\d)")
# What a text leaves out comes from a default, so two defaults show whether anything was left out.
_DEFAULTS = (dt.datetime(2000, 1, 1), dt.datetime(2004, 3, 3))


def read_day(text: str) -> dt.date:
    """The day as it is written, whatever the time zone. One that is ambiguous is refused."""
    text = text.strip()[:100]
    try:
        if parts := _YEAR_FIRST.match(text):
            return dt.date(*map(int, parts.groups()))
        readings = _readings(text)
    except (ValueError, OverflowError) as error:
        raise InputError(f"{text!r} is not a date") from error
    if len(readings) > 1 or not _FULL_YEAR.search(text):
        raise InputError(f"the date {text!r} can mean more than one day; write it as YYYY-MM-DD")
    return readings.pop()


def first_day(*texts: str | None) -> dt.date | None:
    """The first of these that names one day beyond doubt."""
    for text in filter(None, texts):
        with suppress(InputError):
            return read_day(text)
    return None


def day_in_name(name: str) -> dt.date | None:
    return first_day(*("-".join(parts) for parts in _DAY_IN_NAME.findall(name)))


def _readings(text: str) -> set[dt.date]:
    from dateutil.parser import parse

    day_may_lead = not _FULL_YEAR.match(text)
    return {
        parse(text, default=default, dayfirst=day_first, ignoretz=True).date()
        for default, day_first in zip(_DEFAULTS, (False, day_may_lead), strict=True)
    }
