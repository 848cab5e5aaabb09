"""What a search asks for and what it finds."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from papertide.core.records.paper import Paper

RelationKind = Literal[
    "cites",
    "cited-by",
    "shared-references",
    "co-cited",
    "shared-authors",
    "same-subject",
    "submission",
]


@dataclass(frozen=True, slots=True)
class Scope:
    """Which papers may be found. What is empty or None limits nothing."""

    papers: frozenset[str] | None = None
    since: dt.date | None = None
    until: dt.date | None = None
    categories: tuple[str, ...] = ()
    """Codes of categories or of whole archives; a paper needs one of them."""
    author: str = ""
    full_text: bool = False


@dataclass(frozen=True, slots=True)
class Snippet:
    """Plain text, with the start and end of each stretch that matches the query."""

    text: str
    marks: tuple[tuple[int, int], ...] = ()

    def pieces(self) -> Iterator[tuple[str, bool]]:
        """The whole text in order, each piece with whether it matches."""
        done = 0
        for start, end in self.marks:
            yield self.text[done:start], False
            yield self.text[start:end], True
            done = end
        yield self.text[done:], False


@dataclass(frozen=True, slots=True)
class Hit:
    paper: Paper
    score: float
    """From 0 to 1. It compares the hits of one search, not those of two."""
    title: Snippet
    snippet: Snippet
    paragraph: int | None = None
    """The snippet's paragraph, counted from 0 as in `parse`; None for the abstract."""
    section: str = ""
    in_zotero: bool = False
    """Whether the last sync found the paper in the reader's Zotero library."""


@dataclass(frozen=True, slots=True)
class Relation:
    kind: RelationKind
    text: str
    """Of the related paper, such as "shares 4 references with it"."""


@dataclass(frozen=True, slots=True)
class Related:
    paper: Paper
    """For a `submission`, the forum as a paper: its `link` leads to OpenReview. For a cited work
    that is not stored, what its references say, with the `source` "citation"."""
    score: float
    relations: tuple[Relation, ...]


@dataclass(frozen=True, slots=True)
class IndexSize:
    papers: int
    embedded: int
    """Those that a search can reach by meaning alone."""
