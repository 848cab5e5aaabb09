"""Times of day and time zones, as people type them."""

import datetime as dt
import re
from difflib import get_close_matches
from zoneinfo import ZoneInfo, available_timezones

from papertide.core.errors import InputError


def read_time(text: str) -> dt.time:
    found = re.fullmatch(
        r"(\d\d?)(?:[:.h]?(\d\d))?(?::00)? ?(?:([ap])\.?m\.?)?", text.strip().lower()
    )
    if found:
        hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
        if minute < 60 and (1 <= hour <= 12 if half else hour < 24):
            return dt.time(hour % 12 + 12 * (half == "p") if half else hour, minute)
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
