"""Reading XML, JSON and snippets of HTML that came from anywhere."""

import html
import json
import re
from collections.abc import Callable
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from papertide.core.errors import InputError
from papertide.core.text import tidy

HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCK_TAGS = frozenset(
    {"address", "article", "aside", "blockquote", "div", "header", "main", "p", "pre", "section"}
    | {"dd", "dl", "dt", "li", "ol", "ul", "table", "td", "th", "tr", *HEADING_TAGS}
)
_MARKUP = re.compile(r"</[a-zA-Z][\w:-]*>|<(?:br|hr|img|p)\b[^<>]*>", re.IGNORECASE)
_HTML_PAGE = re.compile(rb"[^!-~]*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body)\b", re.I)
_WEB_LINK = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)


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
            soup = BeautifulSoup(tidy(snippet), "html.parser")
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
