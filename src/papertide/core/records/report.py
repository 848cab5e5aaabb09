"""A reading report, with the evidence for what it says, and the reading list."""

import datetime as dt
from typing import Annotated, Literal, NamedTuple

from pydantic import WithJsonSchema

from papertide.core.records.base import Record
from papertide.core.records.paper import Paper
from papertide.core.records.reviewing import Reviewing


class ReportSection(NamedTuple):
    name: str
    """It is stored with reports, and is a key of their JSON."""
    heading: str
    kind: Literal["extracted", "computed", "attached"]
    """An extracted section has the paper's own sentences, chosen as `reports.sections` says. A
    computed one has Papertide's remarks, from `reports.build`. Both are in `Report.claims`. An
    attached one shows other fields of `Report`."""
    is_running_text: bool = False
    """Whether JSON has its claims as one text, and not as a list."""
    only_points: bool = False
    """Whether its evidence is shown as places alone, because other sections quote it."""


SECTIONS = (
    ReportSection("one_sentence_summary", "Summary", "extracted", is_running_text=True),
    ReportSection("research_background", "Background", "extracted", is_running_text=True),
    ReportSection("main_contributions", "Contributions", "extracted"),
    ReportSection("core_method", "Method", "extracted", is_running_text=True),
    ReportSection("key_results", "Results", "extracted"),
    ReportSection("limitations", "Limitations", "extracted"),
    ReportSection("relevance_points", "Relevance to you", "computed"),
    ReportSection("reading_focus", "What to read first", "computed", only_points=True),
    ReportSection("exhibits", "Key figure and table", "attached"),
    ReportSection("yours", "Papers of yours that it cites", "attached"),
    ReportSection("leans_on", "What it leans on", "attached"),
    ReportSection("reviewing", "Reviews at {venue}", "attached"),
    ReportSection("changes", "Between versions", "attached"),
    ReportSection("next_actions", "Next", "attached"),
    ReportSection("notes", "Notes", "attached"),
)
"""Every section of a report, in the order in which every format shows them."""
CLAIM_SECTIONS = {section.name: section for section in SECTIONS if section.kind != "attached"}
OWN_REMARKS = tuple(section.name for section in SECTIONS if section.kind == "computed")
_SectionName = Annotated[str, WithJsonSchema({"type": "string", "enum": list(CLAIM_SECTIONS)})]

Basis = Literal["latex", "pdf", "jats", "abstract"]
ReadState = Literal["unread", "reading", "read"]

BASES: dict[Basis, str] = {
    "latex": "the LaTeX source",
    "pdf": "the PDF",
    "jats": "the publisher's XML",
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


class Report(Record):
    paper: Paper
    basis: Basis
    version: str = ""
    """The version in the graph whose paragraphs the evidence counts; empty for an abstract."""
    claims: dict[_SectionName, tuple[Claim, ...]]
    """A section that the paper says nothing for is left out."""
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
        claims = (claim for name in CLAIM_SECTIONS for claim in self.claims.get(name, ()))
        return list(dict.fromkeys(passage for claim in claims for passage in claim.evidence))


class ReadingMark(NamedTuple):
    state: ReadState | None = None
    """None until the reader sets one."""
    note: str = ""


class ReadingListItem(Record):
    paper: Paper
    added: dt.date | None
    """The day on which the reader selected or read it."""
    state: ReadState
    note: str = ""
