"""The templates, and the small helpers that they call."""

import calendar
import datetime as dt
import hashlib
from collections.abc import Sequence
from importlib.metadata import version
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from papertide.core.categories import CATEGORIES
from papertide.core.http.addresses import is_address, public_address
from papertide.core.records.digest import NOTHING_CLOSE
from papertide.core.records.profile import state_in_words
from papertide.core.text import counted
from papertide.frontends.web import text
from papertide.reports.render.html import with_math


def path_to(page: str, id: str = "", /, **query: object) -> str:
    path = f"/{page}/{quote(id, safe='')}" if id else f"/{page}"
    wanted = {name: value for name, value in query.items() if value}
    return f"{path}?{urlencode(wanted)}" if wanted else path


def feed_mark(address: str) -> str:
    """A page's name for a feed: its address may hold a key, and its number changes."""
    return f"feed-{hashlib.sha256(address.encode()).hexdigest()[:12]}"


def _day(day: dt.date, form: str = "{0.day} {0:%b} {0.year}") -> str:
    return form.format(day)


def _moment(moment: dt.datetime) -> str:
    return "{0.day} {0:%b}, {0:%H:%M}".format(moment.astimezone())


def _byline(authors: Sequence[str], most: int = 4) -> str:
    if len(authors) <= most + 1:
        return ", ".join(authors)
    return f"{', '.join(authors[:most])} and {len(authors) - most:,} others"


def _category_name(code: str) -> str:
    return CATEGORIES[code].name if code in CATEGORIES else code


TEMPLATES = Environment(
    loader=PackageLoader("papertide.frontends.web"),
    autoescape=True,
    undefined=StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters |= {
    "math": with_math,
    "with_phrases": text.with_phrases,
    "with_quotes": text.with_quotes,
    "snippet": text.snippet,
    "message": text.message,
    "step": text.step,
    "counted": counted,
    "day": _day,
    "moment": _moment,
    "byline": _byline,
    "category_name": _category_name,
    "feed_mark": feed_mark,
    "public_address": public_address,
    "web_link": lambda url: url if is_address(url) else "",
}
TEMPLATES.globals |= {
    "path_to": path_to,
    "changed": text.changed,
    "state_in_words": state_in_words,
    "NOTHING_CLOSE": NOTHING_CLOSE,
    "days": dt.timedelta,
    "weeks_of": calendar.Calendar().monthdatescalendar,
    "version": version("papertide"),
}
