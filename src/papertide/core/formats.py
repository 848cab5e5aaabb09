"""Reading what came from anywhere: XML, JSON, snippets of HTML, and dates in any spelling."""

import datetime as dt
import html
import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeVar
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from papertide.core.errors import InputError
from papertide.core.months import month_named
from papertide.core.text import tidy

HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCK_TAGS = frozenset(
    {"address", "article", "aside", "blockquote", "div", "header", "main", "p", "pre", "section"}
    | {"dd", "dl", "dt", "li", "ol", "ul", "table", "td", "th", "tr", *HEADING_TAGS}
)
_MARKUP = re.compile(r"</[a-zA-Z][\w:-]*>|<(?:br|hr|img|p)\b[^<>]*>", re.IGNORECASE)
_HTML_PAGE = re.compile(rb"[^!-~]*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body)\b", re.I)
_WEB_LINK = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)

_Entry = TypeVar("_Entry")
_Result = TypeVar("_Result")

_YEAR_FIRST = re.compile(r"(\d{4})[-/.年년] ?(\d\d?)[-/.月월] ?(\d\d?)(?!\d)")
# As in a feed, after a weekday in any language: "Mi, 30 Jun 2021", "mar., 5 de oct. de 2021".
_WITH_MONTH_NAME = re.compile(
    r"(?:\D{1,20}[, ])?(\d\d?)\.? (?:de )?([^\W\d]{3,}|\d\d?[月월])\.?,? (?:de )?(\d{4})\b"
)
_FULL_YEAR = re.compile(r"\d{4}")
_DAY_IN_NAME = re.compile(r"(?<!\d)((?:19|20)\d\d)[-_.]?(\d\d)[-_.]?(\d\d)(?!\d)")
# What a text leaves out comes from a default, so two defaults show whether anything was left out.
_DEFAULTS = (dt.datetime(2000, 1, 1), dt.datetime(2004, 3, 3))


class JsonNumber(str):
    """A number with a point, as it is written: as a float, 2501.00010 would lose its last digit."""


def parse_xml(document: str | bytes) -> Element:
    try:
        root: Element = fromstring(document.lstrip())
    except DefusedXmlException as error:
        raise InputError("it declares XML entities, which are not allowed") from error
    except (ParseError, LookupError, ValueError) as error:
        raise InputError(f"it is not well-formed XML ({error})") from error
    return root


def child_text(element: Element, *names: str) -> str:
    """The text of the first of these children that has any, in whatever namespace."""
    texts = (element.findtext(f"{{*}}{name}", "").strip() for name in names)
    return next(filter(None, texts), "")


def parse_json(document: str | bytes, parse_float: Callable[[str], object] = JsonNumber) -> Any:
    """NaN and the infinities, which data frames write for what is absent, become None."""
    try:
        return json.loads(document, parse_float=parse_float, parse_constant=lambda _: None)
    except RecursionError as error:
        raise InputError("it is nested too deeply") from error
    except ValueError as error:
        raise InputError(f"it is not valid JSON ({error})") from error


def json_text(value: object) -> str:
    """A JSON field that should hold text. Anything else counts as absent."""
    if isinstance(value, JsonNumber):
        return value.removesuffix(".0")  # pandas makes floats of a column with gaps.
    return tidy(str(value)) if isinstance(value, str) or type(value) is int else ""


def json_list(value: object) -> list[Any]:
    """A JSON field that should hold a list. Any other value counts as its only item."""
    return value if isinstance(value, list) else [value]


def is_web_page(data: bytes) -> bool:
    return bool(_HTML_PAGE.match(data[:1000]))


def html_lines(snippet: str) -> list[str]:
    """The paragraphs of a snippet that may be HTML or plain text."""
    if _MARKUP.search(snippet):
        from bs4 import BeautifulSoup, ParserRejectedMarkup

        try:
            soup = BeautifulSoup(tidy(snippet).replace("</br>", "<br>"), "html.parser")
        except ParserRejectedMarkup:
            return [tidy(snippet)]
        for tag in soup.find_all([*BLOCK_TAGS, "br"]):
            tag.insert_before("\n")
            tag.insert_after("\n")
        text = soup.get_text()
    else:
        text = html.unescape(snippet)
    return [line for line in map(tidy, text.split("\n")) if line]


def html_text(snippet: str) -> str:
    return " ".join(html_lines(snippet))


def web_link(*candidates: str) -> str:
    """The first http(s) address. Others, such as `javascript:`, must never become links."""
    return next(filter(_WEB_LINK.fullmatch, map(tidy, candidates)), "")


def read_entries(
    entries: Iterable[_Entry], read: Callable[[_Entry], _Result], label: str
) -> tuple[tuple[_Result, ...], tuple[str, ...]]:
    """What each entry of a reply gives, and a problem, by label and number, for each bad one."""
    results, problems = [], []
    for number, entry in enumerate(entries, 1):
        try:
            results.append(read(entry))
        except InputError as error:
            problems.append(f"{label} {number}: {error}.")
        except Exception as error:  # A form that nobody foresaw must not cost the other entries.
            problems.append(f"{label} {number}: it cannot be read ({type(error).__name__}).")
    return tuple(results), tuple(problems)


def read_day(text: str) -> dt.date:
    """The day as it is written, whatever the time zone. One that is ambiguous is refused."""
    text = text.strip()[:100]
    try:
        if parts := _YEAR_FIRST.match(text):
            return dt.date(*map(int, parts.groups()))
        if (parts := _WITH_MONTH_NAME.match(text)) and (month := month_named(parts[2])):
            return dt.date(int(parts[3]), month, int(parts[1]))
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
