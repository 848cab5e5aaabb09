"""OPML: the list of feeds that a feed reader exports."""

import re
import warnings
from pathlib import Path

from bs4 import BeautifulSoup, ParserRejectedMarkup, UnusualUsageWarning

from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE, opening_of, read_text
from papertide.core.formats import web_link

_OPML_LIMIT = 5 * MEGABYTE
_MOST_FEEDS = 500
_OPENING = re.compile(r"\s*(?:<!--.*?-->\s*|<[?!][^<>]*>\s*)*+<opml\b", re.IGNORECASE | re.DOTALL)


def is_opml(path: Path) -> bool:
    return path.is_file() and bool(_OPENING.match(opening_of(path, lambda _: False)))


def read_opml(path: Path) -> list[str]:
    """The http and https addresses of its feeds, from folders of any depth."""
    # Read as HTML, since feed readers often leave an ampersand bare, which XML forbids.
    text = re.sub(r"&(?!#?\w+;)", "&amp;", read_text(path, _OPML_LIMIT))
    try:
        with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
            outlines = BeautifulSoup(text, "html.parser").select("outline[xmlurl]")
    except ParserRejectedMarkup as error:
        raise InputError(f"{path} is OPML that cannot be read.") from error
    written = (str(outline["xmlurl"]).replace("feed://", "http://") for outline in outlines)
    feeds = list(dict.fromkeys(filter(None, map(web_link, written))))
    if not 0 < len(feeds) <= _MOST_FEEDS:
        amount = f"more than the limit of {_MOST_FEEDS}" if feeds else "no"
        raise InputError(f"{path} lists {amount} feeds.")
    return feeds
