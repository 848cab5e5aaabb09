"""A paper's full text, the same whether it was read from LaTeX, a PDF or JATS.

The parts point at each other by position: `section=2` means `document.sections[2]`. Text is one
tidy line with mathematics left in `$...$`. What is unknown is empty, as is `latex` without TeX.
"""

import datetime as dt
from dataclasses import dataclass, field
from typing import Literal

Format = Literal["latex", "pdf", "jats"]
ParagraphKind = Literal["prose", "footnote", "listing"]
MentionKind = Literal["citation", "figure", "table", "section", "equation", "other"]


@dataclass(frozen=True, slots=True)
class Author:
    name: str
    affiliations: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    level: int = 1
    """Depth in the tree, from 1."""
    parent: int | None = None
    number: str = ""
    """As printed: `3.1`, `A`."""
    appendix: bool = False
    label: str = ""
    latex: str = ""
    """From its heading to the next heading of any level."""


@dataclass(frozen=True, slots=True)
class Mention:
    """`paragraph.text[start:end]` cites a work or refers to a part of the paper.

    The span holds all that names the target ("Smith et al. [3]", or the "3" of "[3, 7]"), so
    masking it hides the answer. The works of a printed range such as "3-5" share one span.
    """

    kind: MentionKind
    key: str
    """A bibliography key or a label."""
    start: int
    end: int
    target: int | None = None
    """Position in the references, figures, tables or sections; None if it is not among them."""


@dataclass(frozen=True, slots=True)
class Equation:
    """`paragraph.text[start:end]` is a formula that the paper displays on lines of its own."""

    start: int
    end: int
    numbers: tuple[str, ...] = ()
    """Row by row, as printed but without brackets. A row that has none has an empty one."""


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    section: int | None = None
    """None before the first heading, and throughout a letter that has no headings."""
    mentions: tuple[Mention, ...] = ()
    latex: str = ""
    kind: ParagraphKind = "prose"
    """A footnote follows the paragraph that it belongs to. A listing is code or pseudo-code."""
    equations: tuple[Equation, ...] = ()

    @property
    def cites(self) -> tuple[str, ...]:
        """Bibliography keys, each once, in order."""
        return tuple(
            dict.fromkeys(mention.key for mention in self.mentions if mention.kind == "citation")
        )

    @property
    def refs(self) -> tuple[str, ...]:
        """Labels, each once, in order."""
        return tuple(
            dict.fromkeys(mention.key for mention in self.mentions if mention.kind != "citation")
        )


@dataclass(frozen=True, slots=True)
class Figure:
    """One numbered figure, with all its panels."""

    caption: str
    label: str = ""
    number: str = ""
    images: tuple[str, ...] = ()
    """Paths inside the source, with `/`. The file may be missing from it.

    For a PDF it is the figure's place: `#page=3`, with `&box=LEFT,BOTTOM,RIGHT,TOP` if known.
    """
    section: int | None = None
    cites: tuple[str, ...] = ()
    """Bibliography keys cited in it."""
    caption_latex: str = ""


@dataclass(frozen=True, slots=True)
class Table:
    caption: str
    label: str = ""
    number: str = ""
    cells: tuple[tuple[str, ...], ...] = ()
    """Row by row. A cell that spans columns is followed by empty ones."""
    section: int | None = None
    cites: tuple[str, ...] = ()
    """Bibliography keys cited in it."""
    caption_latex: str = ""
    latex: str = ""
    images: tuple[str, ...] = ()
    """As a figure's. A PDF's table has its place here if its cells could not be read for sure."""


@dataclass(frozen=True, slots=True)
class Reference:
    key: str
    """Unique within the document."""
    title: str = ""
    """Often empty in physics, whose styles print none."""
    authors: tuple[str, ...] = ()
    venue: str = ""
    year: int | None = None
    arxiv_id: str = ""
    """Versionless."""
    doi: str = ""
    text: str = ""
    """The whole entry as a reader would see it."""


@dataclass(frozen=True, slots=True)
class Document:
    format: Format
    title: str = ""
    abstract: str = ""
    authors: tuple[Author, ...] = ()
    affiliations: tuple[str, ...] = ()
    """Every institution named, also those that could not be tied to an author."""
    sections: tuple[Section, ...] = ()
    """In reading order, so a parent comes before its children."""
    paragraphs: tuple[Paragraph, ...] = ()
    """The body in reading order, without the abstract, captions and references."""
    figures: tuple[Figure, ...] = ()
    tables: tuple[Table, ...] = ()
    references: tuple[Reference, ...] = ()
    warnings: tuple[str, ...] = ()
    """What was skipped or guessed, such as an input file that is missing."""
    stamp: str = field(default="", compare=False)
    """The id with its version that arXiv printed on a PDF. The graph does not keep it."""
    dois: tuple[str, ...] = field(default=(), compare=False)
    """The DOIs on a PDF's first page, or an article's own. The graph does not keep them."""
    stamp_date: dt.date | None = field(default=None, compare=False)
    """The day in arXiv's stamp, on which that version was submitted."""

    @property
    def opening(self) -> str:
        return " ".join(paragraph.text for paragraph in self.paragraphs[:3])[:1_500]

    def section_title(self, section: int | None) -> str:
        return "" if section is None else self.sections[section].title

    def lineage(self, section: int | None) -> tuple[Section, ...]:
        """The section and those that contain it, outermost first."""
        found: list[Section] = []
        while section is not None:
            found.append(self.sections[section])
            section = found[-1].parent
        return tuple(reversed(found))
