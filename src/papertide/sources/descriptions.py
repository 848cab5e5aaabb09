"""The description of a feed's entry: its abstract, told from what publishers put around it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from papertide.core.formats import html_lines, html_text
from papertide.core.text import words
from papertide.sources.metadata import abstract_of, stated_ids
from papertide.sources.names import is_byline, read_byline, split_names

_LONGEST_CITATION = 250
_LONGEST_BYLINE = 5_000
_LONGEST_SNIPPET = 200_000
_LINK = re.compile(r"<a\b[^<>]*>(.{1,200}?)</a>", re.IGNORECASE | re.DOTALL)
_HEADING = re.compile(r"(?:no )?(?:abstract|summary)[:.]?", re.IGNORECASE)
_OPENING = re.compile(r"(?:Abstract|ABSTRACT)\s*(?:[:.]\s*|$|(?=[A-Z]))|摘要[:：]?|<正>")
_LABELLED = re.compile(r"(author\(s\)|authors?|source|publication date)\s*:\s*(.*)", re.IGNORECASE)
_CITATION = re.compile(
    r"\bvol(?:ume|\.) ?\d+(?:$|[,.;(]| (?:issue|no)\b)|\bearly ?view\b|\bahead of print\b"
    r"|\baccepted article\b|\bpublished online\b|\] published \w|\bdoi: ?10\.|^PMID\b"
    r"|\b\d{4}(?: \w{3}(?: \d\d?)?)?;\d+[(:]|^no abstract\b|^(?:©|copyright\b)"
    r"|\b\d+(?:\(\d+\))?: ?\w?\d+(?:[-–]\d+)?$",
    re.IGNORECASE,
)
_BYLINE = re.compile(
    r"(?P<by>[Bb]y:? )?(?P<names>.+?)"
    r"(?: in (?P<venue>(?=.*(?:\d|Proceedings|Journal|Transactions|Conference|Workshop))[A-Z].*))?"
)


@dataclass(slots=True)
class Description:
    """What the description does not say is empty."""

    abstract: str = ""
    authors: tuple[str, ...] = ()
    venue: str = ""
    ids: list[str] = field(default_factory=list)
    """The parts of its citation that may be the paper's DOI."""


def read_description(snippets: Iterable[str], title: str, authors: Sequence[str]) -> Description:
    """Of several snippets, the fullest abstract is taken. `authors` are those known already."""
    found = Description(authors=tuple(authors))
    for snippet in snippets:
        prose = _prose(snippet[:_LONGEST_SNIPPET], title, found)
        found.abstract = max(found.abstract, abstract_of(prose, title), key=len)
    return found


def _prose(snippet: str, title: str, found: Description) -> list[str]:
    """The lines of the abstract. What the other lines say is added to `found`."""
    links = {word for link in _LINK.findall(snippet) for word in words(html_text(link))}
    prose: list[str] = []
    for line in html_lines(snippet):
        if opening := _OPENING.match(line):
            prose = [earlier for earlier in prose if len(earlier) > _LONGEST_CITATION]
            line = line[opening.end() :]
        elif _takes_label(line, found) or (not prose and _takes_byline(line, title, found)):
            continue
        if len(line.replace(title, "")) <= _LONGEST_CITATION and _CITATION.search(line):
            found.ids += (id for part in re.split(r"[.,;)] ", line) for id in stated_ids(part))
        elif any(map(str.isalpha, line)) and not _HEADING.fullmatch(line):
            is_only_links = len(line) <= _LONGEST_CITATION and links.issuperset(words(line))
            prose += [] if is_only_links else [line]
    return prose


def _takes_label(line: str, found: Description) -> bool:
    label = _LABELLED.fullmatch(line)
    if label and label[1].lower().startswith("author"):
        found.authors = found.authors or split_names(label[2])
    elif label and label[1].lower() == "source":
        found.venue = label[2].partition(", Volume")[0]
    return bool(label)


def _takes_byline(line: str, title: str, found: Description) -> bool:
    """Names in front of the abstract, as in "by A and B", "A;B;" or "A and B in Proceedings"."""
    parts = _BYLINE.fullmatch(line[:_LONGEST_BYLINE])
    if parts is None or words(line) == words(title) or not is_byline(parts["names"]):
        return False
    names = read_byline(parts["names"].replace("；", ";")).authors
    is_marked = parts["by"] or parts["venue"] or line.endswith((";", "；"))
    is_list = len(names) > 1 and all(" " in name for name in names) and not line.endswith(".")
    if not (is_marked or (names == found.authors if found.authors else is_list)):
        return False
    found.authors, found.venue = found.authors or names, parts["venue"] or found.venue
    return True
