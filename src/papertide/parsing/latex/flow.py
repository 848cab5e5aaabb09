"""Running text, collected as spans of the expanded source."""

from dataclasses import dataclass, field

from papertide.core.records.document import ParagraphKind
from papertide.parsing.latex.syntax import Cursor


@dataclass
class Passage:
    section: int | None = None
    spans: list[tuple[int, int]] = field(default_factory=list)
    """Several, where a float interrupts it."""
    lead: str = ""
    """LaTeX that is printed before it: "Theorem 1.", an item's label or a run-in heading."""
    kind: ParagraphKind = "prose"
    is_item: bool = False
    under_references: bool = False
    """It follows a heading "References" that was set by hand."""

    def latex(self, expanded: str) -> str:
        return self.lead + " ".join(expanded[start:end] for start, end in self.spans)


@dataclass
class Flow:
    """All that the cursor passes joins the open passage, unless it is cut out."""

    cursor: Cursor
    token_start: int = 0
    """Where the command being handled starts."""
    text_start: int = 0
    """Where the text not yet given to a passage starts."""
    section: int | None = None
    under_references: bool = False
    passages: list[Passage] = field(default_factory=list)
    _open: Passage = field(default_factory=Passage)
    _asides: list[Passage] = field(default_factory=list)

    @property
    def pending(self) -> str:
        return self.cursor.text[self.text_start : self.token_start]

    @property
    def is_interrupted(self) -> bool:
        """Whether the open passage has text from before something that was cut out."""
        return bool(self._open.spans)

    def cut_out(self) -> None:
        """Leave out what was just read, without ending the passage."""
        if self.pending.strip():
            self._open.spans.append((self.text_start, self.token_start))
        self.text_start = self.cursor.pos

    def end_passage(self) -> None:
        self.cut_out()
        if self._open.spans:
            self._open.section, self._open.under_references = self.section, self.under_references
            self.passages.append(self._open)
            self._open = Passage()
        self.passages += self._asides
        self._asides = []

    def start_passage(self, lead: str, is_item: bool = False) -> None:
        """Leads add up, as when a theorem opens with a list."""
        self.end_passage()
        self._open.lead += f"{lead} "
        self._open.is_item = is_item

    def start_section(self, section: int) -> None:
        self.end_passage()
        self._open, self.section, self.under_references = Passage(), section, False

    def add_aside(self, span: tuple[int, int], kind: ParagraphKind, lead: str = "") -> None:
        """A footnote or a listing waits until the passage that it interrupts has ended."""
        self._asides.append(Passage(self.section, [span], lead, kind))
