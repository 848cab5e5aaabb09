"""Paper ids: a versionless arXiv id, else a lower-case DOI, else a hash of the title."""

import hashlib
import re
from urllib.parse import unquote

from papertide.core.text import tidy, title_key

_ARXIV = (
    r"(?:(?P<new>\d{2}(?:0[1-9]|1[0-2])\.\d{4,5})"
    r"|(?P<archive>[a-z]+(?:-[a-z]+)?)(?:\.[a-z-]{2,})?/(?P<number>\d{7}))"
    r"(?:v(?P<version>\d{1,3}))?(?!\d)"
)
_ARXIV_MARK = r"(?:arxiv\.org/(?:abs|pdf|html|src|e-print)/|arxiv\.org:|arxiv\s*[:.]\s*|arxiv\s+)"
_BARE_ARXIV = re.compile(_ARXIV, re.IGNORECASE)
_MARKED_ARXIV = re.compile(_ARXIV_MARK + _ARXIV, re.IGNORECASE)
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"?#{}]+")
_PREPRINT_PAGE = re.compile(r"^(10\.(?:1101|64898)/[\d.]+\d)v\d+.*")
FORUM_PREFIX = "openreview:"
_FORUM = re.compile(rf"(?:{FORUM_PREFIX}|https?://openreview\.net/\w+\?(?:\S*&)?id=)([\w-]+)\S*")


def arxiv_reference(text: str) -> tuple[str, int | None] | None:
    """The id and version in a bare arXiv id, or in text that marks one (URL, `arXiv:`, DOI)."""
    match = _BARE_ARXIV.fullmatch(tidy(text)) or _MARKED_ARXIV.search(text)
    if match is None:
        return None
    versionless = match["new"] or f"{match['archive'].lower()}/{match['number']}"
    return versionless, int(match["version"]) if match["version"] else None


def arxiv_id(text: str) -> str | None:
    reference = arxiv_reference(text)
    return reference[0] if reference else None


def doi(text: str) -> str | None:
    """The first DOI in the text, in lower case."""
    match = _DOI.search(unquote(text))
    if match is None:
        return None
    found = match[0].lower().rstrip(".,;")
    if found.count(")") > found.count("("):
        found = found.rstrip(")")
    return _PREPRINT_PAGE.sub(r"\1", found)


def title_id(title: str) -> str:
    """The id of a paper that has no public one."""
    return "pt-" + hashlib.sha256(title_key(title).encode()).hexdigest()[:12]


def normal_id(typed: str) -> str:
    """What a typed id or link is stored under."""
    return arxiv_id(typed) or doi(typed) or tidy(typed)


def forum_id(text: str) -> str | None:
    """The id in a link to a forum, or in `openreview:ID`."""
    return match[1] if (match := _FORUM.fullmatch(text)) else None
