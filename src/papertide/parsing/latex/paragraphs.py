"""Running text is collected as passages of the expanded source, which become paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TypeVar

from papertide.core.records.document import Equation, Mention, Paragraph, ParagraphKind
from papertide.parsing.latex.expansion import ExpandedText
from papertide.parsing.latex.prose import Renderer
from papertide.parsing.latex.syntax import Cursor

_FINISHED = re.compile(r"[.?!][”’\")\]]*$|\.\s*(?:\\end\{\w+\}\s*)*\$$")
_ONLY_FORMULA = re.compile(r"\$[^$]*\$\W*")
_CONTINUATION = re.compile(r"(?:\(\w{1,4}\) )?(?:[a-z]|\$|[,.;:)])")
_LONGEST_TO_EXTEND = 4000
_HAS_CONTENT = re.compile(r"\w")
_Span = TypeVar("_Span", Mention, Equation)


@dataclass
class Passage:
    """Source text that is to be one paragraph, or part of one."""

    section: int | None = None
    spans: list[tuple[int, int]] = field(default_factory=list)
    """There are several where a float interrupts the text."""
    lead: str = ""
    """LaTeX that is printed before it: "Theorem 1.", an item's label or a run-in heading."""
    kind: ParagraphKind = "prose"
    is_item: bool = False
    under_references: bool = False
    """It follows a heading "References" that was set by hand."""

    def latex(self, expanded: str) -> str:
        return self.lead + " ".join(expanded[start:end] for start, end in self.spans)


@dataclass
class PassageCollector:
    """Adds all that the cursor passes to the open passage, unless it is cut out."""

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


def read_paragraphs(
    passages: list[Passage], expanded: ExpandedText, renderer: Renderer
) -> list[Paragraph]:
    """Render the passages, joining those that a blank line parts at a formula or an item."""
    paragraphs: list[Paragraph] = []
    last_prose = None
    for passage in passages:
        paragraph = _render(passage, expanded, renderer)
        if paragraph is None:
            continue
        if paragraph.kind != "prose":
            paragraphs.append(paragraph)
        elif last_prose is not None and _continues(paragraphs[last_prose], paragraph, passage):
            paragraphs[last_prose] = _joined(paragraphs[last_prose], paragraph)
        else:
            last_prose = len(paragraphs)
            paragraphs.append(paragraph)
    return paragraphs


def _render(passage: Passage, expanded: ExpandedText, renderer: Renderer) -> Paragraph | None:
    unknown = renderer.unknown.total()
    prose = renderer.paragraph(passage.latex(expanded.text))
    # A word or two alone, in a command that is not known, is a package's setting.
    is_setting = renderer.unknown.total() > unknown and prose.text.count(" ") < 2
    if not prose.mentions and (is_setting or not _HAS_CONTENT.search(prose.text)):
        return None
    source = "\n".join(expanded.source(*span) for span in passage.spans)
    return replace(prose, section=passage.section, latex=source, kind=passage.kind)


def _continues(before: Paragraph, paragraph: Paragraph, passage: Passage) -> bool:
    if before.section != paragraph.section or len(before.text) > _LONGEST_TO_EXTEND:
        return False
    if _ONLY_FORMULA.fullmatch(paragraph.text):
        return True
    if _FINISHED.search(before.text[-80:]):
        return False
    is_fragment = len(paragraph.text) < 80 and not _FINISHED.search(paragraph.text)
    return (passage.is_item and is_fragment) or bool(_CONTINUATION.match(paragraph.text))


def _joined(first: Paragraph, second: Paragraph) -> Paragraph:
    shift = len(first.text) + 1

    def moved(spans: tuple[_Span, ...]) -> Iterator[_Span]:
        return (replace(old, start=old.start + shift, end=old.end + shift) for old in spans)

    return replace(
        first,
        text=f"{first.text} {second.text}",
        mentions=(*first.mentions, *moved(second.mentions)),
        equations=(*first.equations, *moved(second.equations)),
        latex=f"{first.latex}\n\n{second.latex}",
    )
