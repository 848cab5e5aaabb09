"""The templates, and the filters by which they set matches, evidence, changes and dates."""

import calendar
import datetime as dt
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib.metadata import version
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from papertide.app.digest_view import rule_for
from papertide.app.guards import feed_handle
from papertide.app.reading_list import note_version
from papertide.app.views import phrase_spans
from papertide.core.categories import CATEGORIES
from papertide.core.http.service import is_address, public_address
from papertide.core.records.digest import digest_note, tier_label
from papertide.core.records.lab import club_date_in_words, names_in_words
from papertide.core.records.paper import Paper, known_date
from papertide.core.records.profile import item_handle, state_in_words
from papertide.core.records.reviewing import reviews_in_brief, venue_name
from papertide.core.records.search import Snippet
from papertide.core.records.unread import search_link
from papertide.core.text import FORMULA, counted
from papertide.core.word_diff import word_changes
from papertide.frontends.web.advice import for_a_page
from papertide.reports.render import readable
from papertide.reports.render.html import Highlight, marked, span_of, with_math
from papertide.reports.render.reviews import review_html

_STEP = re.compile(r"(.*): (?:`papertide (read|similar) (\S+)`\.|(https?://\S+))")
_CODE = re.compile(r"`([^`]+)`")
_WORDS_OF_CONTEXT = 12


def with_phrases(text: str, phrases: Iterable[str]) -> Markup:
    return marked(text, [Highlight(*span) for span in phrase_spans(text, phrases)])


def with_quotes(text: str, quotes: Mapping[str, str]) -> Markup:
    """Each quote under its anchor."""
    return marked(text, [span_of(text, quote, anchor) for anchor, quote in quotes.items()])


def snippet(found: Snippet) -> Markup:
    return marked(found.text, [Highlight(*span) for span in found.marks])


def changed(before: str, after: str) -> Markup:
    """The words that were removed and added, with a few of those around them."""

    def shown(kind: str, text: str) -> Markup:
        words = text.split()
        if kind == "kept" and len(words) > 3 * _WORDS_OF_CONTEXT:
            text = " ".join([*words[:_WORDS_OF_CONTEXT], "…", *words[-_WORDS_OF_CONTEXT:]])
        form = {"removed": "<del>{}</del>", "added": "<ins>{}</ins>", "kept": "{}"}[kind]
        return Markup(form).format(with_math(text))

    runs = word_changes(_with_whole_formulas(before), _with_whole_formulas(after))
    return Markup(" ").join(shown(kind, text.replace("\0", " ")) for kind, text in runs)


def _verbatim(text: str) -> Markup:
    return with_math(text, is_verbatim=True)


def message(text: str, words: Callable[[str], Markup] = _verbatim) -> Markup:
    """One of Papertide's own, with advice that can be followed on a page."""
    return with_code(for_a_page(text), words)


def with_code(text: str, words: Callable[[str], Markup] = _verbatim) -> Markup:
    """A sentence, with its `commands` set apart."""
    if not text.endswith((".", "!", "?", "…")):
        text += "."
    pieces = _CODE.split(text)
    return Markup().join(
        Markup("<code>{}</code>").format(piece) if place % 2 else words(piece)
        for place, piece in enumerate(pieces)
    )


def step(advice: str) -> tuple[str, str, str]:
    """The words of a next action, the command or "link" that ends it, and its target."""
    if found := _STEP.fullmatch(advice):
        return found[1], found[2] or "link", found[3] or found[4]
    return advice, "", ""


def _with_whole_formulas(text: str) -> str:
    """A formula counts as one word."""
    return FORMULA.sub(lambda formula: formula[0].replace(" ", "\0"), text)


def path_to(page: str, id: str = "", /, **query: object) -> str:
    path = f"/{page}/{quote(id, safe='')}" if id else f"/{page}"
    wanted = {name: value for name, value in query.items() if value}
    return f"{path}?{urlencode(wanted, doseq=True)}" if wanted else path


def _day(day: dt.date, form: str = "{0.day} {0:%b} {0.year}") -> str:
    return form.format(day)


def _published(paper: Paper) -> Markup:
    """Only as much of the date as is known."""
    known = known_date(paper)
    form = ("{0.year}", "{0:%b} {0.year}", "{0.day} {0:%b} {0.year}")[known.count("-")]
    return Markup('<time datetime="{}">{}</time>').format(known, form.format(paper.date))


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
    "verbatim": _verbatim,
    "readable": readable,
    "review": review_html,
    "reviews_in_brief": reviews_in_brief,
    "venue_name": venue_name,
    "with_phrases": with_phrases,
    "with_quotes": with_quotes,
    "snippet": snippet,
    "message": message,
    "with_code": with_code,
    "step": step,
    "counted": counted,
    "day": _day,
    "published": _published,
    "moment": _moment,
    "byline": _byline,
    "names": names_in_words,
    "club_date": club_date_in_words,
    "category_name": _category_name,
    "handle": item_handle,
    "note_version": note_version,
    "feed_handle": feed_handle,
    "public_address": public_address,
    "web_link": lambda url: url if is_address(url) else "",
}
TEMPLATES.globals |= {
    "path_to": path_to,
    "search_link": search_link,
    "rule_for": rule_for,
    "changed": changed,
    "state_in_words": state_in_words,
    "digest_note": digest_note,
    "tier_label": tier_label,
    "days": dt.timedelta,
    "weeks_of": calendar.Calendar().monthdatescalendar,
    "version": version("papertide"),
}
