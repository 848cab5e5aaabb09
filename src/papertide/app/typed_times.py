"""Days, times of day and time zones, as people type them."""

import datetime as dt
import re
from difflib import get_close_matches
from zoneinfo import ZoneInfo, available_timezones

from papertide.app.home import local_now
from papertide.core import formats
from papertide.core.errors import InputError

_DAYS_BACK = {"today": 0, "yesterday": 1}
_TIME = r"(?P<hour>\d\d?)(?:[:.h]?(?P<minute>\d\d))?(?::00)? ?(?:(?P<half>[ap])\.?m\.?)?"


def read_day(text: str) -> dt.date:
    """A date, "today" or "yesterday"."""
    back = _DAYS_BACK.get(text.strip().lower())
    day = formats.read_day(text) if back is None else local_now().date() - dt.timedelta(days=back)
    if not 1900 <= day.year <= 2999:
        raise InputError(f"{day} is too far from the present.")
    return day


def read_time(text: str) -> dt.time:
    if found := re.fullmatch(_TIME, text.strip().lower()):
        hour, minute, half = int(found["hour"]), int(found["minute"] or 0), found["half"]
        if minute < 60 and not half and hour < 24:
            return dt.time(hour, minute)
        if minute < 60 and half and 1 <= hour <= 12:
            return dt.time(hour % 12 + (12 if half == "p" else 0), minute)
    raise InputError(f"{text[:40]!r} is no time of day. Write it like 6:45, 18:10 or 7pm.")


def read_zone(text: str) -> ZoneInfo | None:
    """None stands for the machine's own."""
    if not (typed := text.strip().lower().replace(" ", "_")[:60]):
        return None
    zones = {name.lower(): name for name in available_timezones()}
    if typed in zones:
        return ZoneInfo(zones[typed])
    cities = sorted(key for key in zones if key.endswith(f"/{typed}"))
    close = cities or get_close_matches(typed, zones, n=1)
    hint = f"Did you mean {zones[close[0]]}?" if close else "Name it like Europe/Berlin."
    raise InputError(f"There is no time zone {text[:60]!r}. {hint}")
