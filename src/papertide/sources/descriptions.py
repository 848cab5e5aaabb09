"""Telling the abstract in a feed entry's description from what publishers put around it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from papertide.core.markup import html_lines

_LONGEST_CITATION = 250
_LONGEST_SNIPPET = 200_000
_HEADING = re.compile(r"(?:no )?(?:abstract|summary)[:.]?", re.IGNORECASE)
_LEADING_HEADING = re.compile(r"^(?:Abstract|ABSTRACT)\s*[:.]?\s*(?=[A-Z])")
_LABELLED = re.compile(r"(author\(s\)|authors?|source|publication date)\s*:\s*(.*)", re.IGNORECASE)
_CITATION = re.compile(
    r"\bvol(?:ume|\.) ?\d+(?:$|[,.;(]| (?:issue|no)\b)|\bearly ?view\b|\bahead of print\b"
    r"|\baccepted article\b|\bpublished online\b|\] published \w|\bdoi: ?10\.|^PMID\b"
    r"|\b\d{4}(?: \w{3}(?: \d\d?)?)?;\d+[(:]|^no abstract\b|^(?:©|copyright\b)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Description:
    abstract: str
    authors: str
    venue: str
    citation: tuple[str, ...]
    """The lines that say where the paper appeared. They may hold its DOI."""


def read_description(snippets: Iterable[str]) -> Description:
    """An entry may be described several times over; the fullest abstract is taken."""
    abstracts, citation = [""], []
    labelled: dict[str, str] = {}
    for snippet in snippets:
        prose = []
        for line in html_lines(snippet[:_LONGEST_SNIPPET]):
            if label := _LABELLED.fullmatch(line):
                labelled[label[1].lower().removesuffix("(s)").removesuffix("s")] = label[2]
            elif len(line) <= _LONGEST_CITATION and _CITATION.search(line):
                citation.append(line)
            elif any(map(str.isalpha, line)) and not _HEADING.fullmatch(line):
                prose.append(line)
        abstracts.append(_LEADING_HEADING.sub("", " ".join(prose)))
    return Description(
        abstract=max(abstracts, key=len),
        authors=labelled.get("author", ""),
        venue=labelled.get("source", "").partition(", Volume")[0],
        citation=tuple(citation),
    )
