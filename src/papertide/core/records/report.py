"""A reading report, with the evidence for what it says, and the reading list."""

import datetime as dt
from typing import Literal, NamedTuple

from papertide.core.records.base import Record
from papertide.core.records.paper import Paper

Field = Literal[
    "one_sentence_summary",
    "research_background",
    "main_contributions",
    "core_method",
    "key_results",
    "limitations",
    "relevance_points",
    "reading_focus",
]
Basis = Literal["latex", "pdf", "abstract"]
ReadState = Literal["unread", "reading", "read"]

HEADINGS: dict[Field, str] = {
    "one_sentence_summary": "Summary",
    "research_background": "Background",
    "main_contributions": "Contributions",
    "core_method": "Method",
    "key_results": "Results",
    "limitations": "Limitations",
    "relevance_points": "Relevance to you",
    "reading_focus": "What to read first",
}
BASES: dict[Basis, str] = {
    "latex": "the LaTeX source",
    "pdf": "the PDF",
    "abstract": "the abstract alone",
}


class Evidence(Record):
    quote: str
    """Verbatim."""
    paragraph: int | None = None
    """Its position in the document's paragraphs; None for the abstract."""
    section: str = ""

    @property
    def place(self) -> str:
        """Its section and paragraph as people are shown them, counting from 1."""
        if self.paragraph is None:
            return "Abstract"
        return f"{self.section}, ¶{self.paragraph + 1}".removeprefix(", ")


class Claim(Record):
    text: str
    evidence: tuple[Evidence, ...] = ()
    generated: bool = False
    """Whether a language model wrote it."""


class Exhibit(Record):
    """A figure or a table."""

    position: int
    """Its position among the document's figures, or among its tables."""
    name: str
    caption: str
    cells: tuple[tuple[str, ...], ...] = ()


class CitedWork(Record):
    title: str
    paper: str = ""
    """Its id, if it is stored."""
    link: str = ""
    mentions: int = 0
    paragraph: int | None = None
    """The first paragraph that cites it."""


class Concern(Record):
    quote: str
    review: str
    writer: str = ""


class Reviewing(Record):
    submission: str
    venue: str
    decision: str = ""
    scores: tuple[str, ...] = ()
    concerns: tuple[Concern, ...] = ()


class Report(Record):
    paper: Paper
    basis: Basis
    version: str = ""
    """The version in the graph whose paragraphs the evidence counts; empty for an abstract."""
    claims: dict[Field, tuple[Claim, ...]]
    """A field that the paper says nothing for is left out."""
    recommendation: str
    """`read_closely`, `skim` or `skip`; empty if the reader has no interests to go by."""
    minutes: int
    next_actions: tuple[str, ...] = ()
    figure: Exhibit | None = None
    table: Exhibit | None = None
    yours: tuple[CitedWork, ...] = ()
    """The reader's own papers that it cites."""
    leans_on: tuple[CitedWork, ...] = ()
    reviewing: tuple[Reviewing, ...] = ()
    changes: tuple[str, ...] = ()
    """What each new version changed."""
    model: str = ""
    """The language model, if any claim is generated."""
    notes: tuple[str, ...] = ()
    """Why a better text was not used, and what of a model's reply was dropped."""
    date: dt.date | None = None
    abstract: str = ""
    """As the text has it, which may differ from the paper's record."""
    passages: dict[int, str] = {}  # noqa: RUF012
    """The paragraphs that the evidence is in."""

    def evidence(self) -> list[Evidence]:
        """Each passage once, in the report's order."""
        claims = (claim for field in HEADINGS for claim in self.claims.get(field, ()))
        return list(dict.fromkeys(passage for claim in claims for passage in claim.evidence))


class ReadingMark(NamedTuple):
    state: ReadState | None = None
    """None until the reader sets one."""
    note: str = ""


class ReadingListItem(Record):
    paper: Paper
    added: dt.date | None
    """The date of the reader's newest digest at the time, if they had one."""
    state: ReadState
    note: str = ""
