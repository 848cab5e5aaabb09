"""The graph's schema. Each class is a table; storage, walks, dates and exports derive from it.

What is unknown is empty or None. Times are in UTC. A change here needs a migration.
"""

import datetime as dt
from dataclasses import dataclass, field
from typing import Annotated, Any

from papertide.core.records import document
from papertide.core.records.kinds import Indexed, Kind, Since, To, declare, table
from papertide.core.records.paper import Paper

Time = dt.datetime | None
OfVersion = Annotated[str | None, To("versions", owner=True)]
InSection = Annotated[str | None, To("sections")]
OfParagraph = Annotated[str, To("paragraphs", owner=True)]
OfSubmission = Annotated[str | None, To("submissions", owner=True)]

PAPERS = declare(Kind("papers", Paper, dated_by="date"))


@dataclass(frozen=True, slots=True)
class GraphNode:
    id: str
    placeholder: bool = field(default=False, kw_only=True)
    """Known only because another row points to it."""


@table("categories")
class Category(GraphNode):
    """Its id is its code, such as `cs.CL`."""

    description: str = ""
    number: str = ""
    """What ResearchArcade's tables call it."""


@table("authors")
class Author(GraphNode):
    """One person, by Semantic Scholar's or OpenReview's id, or by one made from a first paper's."""

    name: str = ""
    source: str = ""
    """`semantic-scholar`, `openreview`, or `byline` for a name on an arXiv or local paper."""
    homepage: str = ""
    email: str = ""
    affiliation: Annotated[str, Since("modified")] = ""
    dblp: str = ""
    venue: Annotated[str, Since("met")] = ""
    """Where the author was first met."""
    modified: Time = None
    met: Time = None
    """By when their name was public there."""


@table("submissions")
class Submission(GraphNode):
    venue: Annotated[str, Indexed] = ""
    title: Annotated[str, Since("modified")] = ""
    abstract: Annotated[str, Since("modified")] = ""
    keywords: Annotated[tuple[str, ...], Since("modified")] = ()
    area: str = ""
    pdf: Annotated[str, Since("modified")] = ""
    decision: Annotated[str, Since("decided")] = ""
    """In the venue's words."""
    outcome: Annotated[str, Since("decided")] = ""
    """`accepted`, `rejected`, `withdrawn`, `desk-rejected` or `other`."""
    presentation: Annotated[str, Since("decided")] = ""
    paper_id: Annotated[str | None, To("papers")] = None
    arxiv_id: Annotated[str, Since("paper_id"), Indexed] = ""
    """Becomes `paper_id` when that paper arrives."""
    time: Time = None
    modified: Time = None
    decided: Time = None
    linked_by: Annotated[str, Since("paper_id")] = ""
    """What its paper was found by: `title` or `abstract`. Empty for a link that was given."""

    @property
    def withdrawn(self) -> bool:
        return self.outcome == "withdrawn"


@table("versions")
class Version(GraphNode):
    """One state of a paper (`2303.14172v2`) or of a submission. The full text hangs from it."""

    paper_id: Annotated[str | None, To("papers", owner=True)] = None
    submission_id: OfSubmission = None
    number: int | None = None
    title: str = ""
    abstract: str = ""
    time: Time = None
    format: str = ""
    """`latex` or `pdf`; empty until a file has been parsed for it."""
    fingerprint: str = ""
    """Equal for equal texts."""
    byline: tuple[document.Author, ...] = ()
    affiliations: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    citation_count: Annotated[int | None, Since("counted")] = None
    counted: Time = None
    """When Semantic Scholar answered for it."""
    research_question: str = ""
    method_description: str = ""
    generated_by: str = ""
    """The model that wrote the two above."""
    estimated: bool = False
    """Whether `time` is only inferred, from the paper's date or from the ingest."""


@table("sections")
class Section(GraphNode):
    version_id: OfVersion = None
    position: int | None = None
    """Counts from 0 in its version, as every position does."""
    title: str = ""
    parent_id: InSection = None
    level: int = 1
    number: str = ""
    appendix: bool = False
    label: str = ""
    latex: str = ""


@table("paragraphs")
class Paragraph(GraphNode):
    version_id: OfVersion = None
    position: int | None = None
    text: str = ""
    section_id: InSection = None
    heading: str = ""
    place: int | None = None
    """Its position among the paragraphs under that heading."""
    kind: document.ParagraphKind = "prose"
    mentions: tuple[document.Mention, ...] = ()
    latex: str = ""
    equations: tuple[document.Equation, ...] = ()


@dataclass(frozen=True, slots=True)
class _Captioned(GraphNode):
    version_id: OfVersion = None
    position: int | None = None
    caption: str = ""
    section_id: InSection = None
    label: str = ""
    number: str = ""
    cites: tuple[str, ...] = ()
    caption_latex: str = ""


@table("figures")
class Figure(_Captioned):
    images: tuple[str, ...] = ()
    """Paths inside the source; the files themselves are not stored."""
    description: str = ""
    generated_by: str = ""


@table("tables")
class Table(_Captioned):
    cells: tuple[tuple[str, ...], ...] = ()
    latex: str = ""
    images: tuple[str, ...] = ()
    """Its place in a PDF, if its cells could not be read."""


@table("works")
class Work(GraphNode):
    """What references mean: one paper, book or program, however each of them spells it."""

    title: Annotated[str, Since("described")] = ""
    authors: Annotated[tuple[str, ...], Since("described")] = ()
    year: Annotated[int | None, Since("described")] = None
    arxiv_id: Annotated[str, Since("arxiv_id_given"), Indexed] = ""
    doi: Annotated[str, Since("doi_given"), Indexed] = ""
    paper_id: Annotated[str | None, To("papers")] = None
    """The stored paper that it is."""
    time: Time = None
    """When it was first cited."""
    text: Annotated[str, Since("described")] = ""
    """An entry as it was printed, if none gives a title."""
    described: Time = None
    """When its title, authors and year were first given in these words."""
    arxiv_id_given: Time = None
    doi_given: Time = None


@table("citations", ends=("version_id", "paper_id"))
class Citation(GraphNode):
    """An entry of a bibliography. Once resolved, it also joins its version to the cited paper."""

    version_id: OfVersion = None
    position: int | None = None
    key: str = ""
    title: str = ""
    paper_id: Annotated[str | None, To("papers")] = None
    resolved_by: Annotated[str, Since("paper_id")] = ""
    """`arxiv-id`, `doi`, `title`, `semantic-scholar`, or `work` if other entries told."""
    authors: tuple[str, ...] = ()
    venue: str = ""
    year: int | None = None
    arxiv_id: Annotated[str, Indexed] = ""
    doi: Annotated[str, Indexed] = ""
    title_key: Annotated[str, Indexed] = ""
    text: str = ""
    headings: tuple[str, ...] = ()
    """Of the sections that cite it."""
    paragraphs: tuple[int, ...] = ()
    """The positions of those that cite it."""
    work_id: Annotated[str | None, To("works")] = None
    """None if the entry says too little to tell which work it means."""


@table("reviews")
class Review(GraphNode):
    """Any note in a forum."""

    submission_id: OfSubmission = None
    kind: str = ""
    """`review`, `rebuttal`, `comment`, `meta-review` or `decision`."""
    parent_id: Annotated[str | None, To("reviews")] = None
    """None for a reply to the submission itself."""
    writer: str = ""
    title: Annotated[str, Since("modified")] = ""
    text: Annotated[str, Since("modified")] = ""
    content: Annotated[dict[str, Any] | None, Since("modified")] = None
    raw_score: Annotated[str, Since("modified")] = ""
    score: Annotated[float | None, Since("modified")] = None
    normalised_score: Annotated[float | None, Since("modified")] = None
    """From 0 to 1, where the venue's scale is known."""
    raw_confidence: Annotated[str, Since("modified")] = ""
    normalised_confidence: Annotated[float | None, Since("modified")] = None
    time: Time = None
    modified: Time = None


@table("revisions")
class Revision(GraphNode):
    """The step from one version to the next. It has the id of the later one."""

    before_id: OfVersion = None
    after_id: OfVersion = None
    submission_id: OfSubmission = None
    time: Time = None
    hunks: tuple[dict[str, Any], ...] = ()
    """The changed text with its context, under ResearchArcade's keys."""
    categories: tuple[str, ...] = ()
    generated_by: str = ""


@table("changes")
class Change(GraphNode):
    """What became of a paragraph. A split or a merge has one row for each piece."""

    revision_id: Annotated[str | None, To("revisions", owner=True)] = None
    position: int | None = None
    """That of its hunk."""
    kind: str = ""
    """`changed`, `added`, `removed`, `split`, `merged` or `moved`."""
    before_id: Annotated[str | None, To("paragraphs")] = None
    after_id: Annotated[str | None, To("paragraphs")] = None
    similarity: float = 0.0


@table("version_authors", key=("version_id", "author_id"))
class VersionAuthor:
    version_id: Annotated[str, To("versions", owner=True)]
    author_id: Annotated[str, To("authors", owner=True)]
    position: int | None = None
    name: str = ""


@table("version_categories", key=("version_id", "category_id"))
class VersionCategory:
    version_id: Annotated[str, To("versions", owner=True)]
    category_id: Annotated[str, To("categories", owner=True)]


@table("paragraph_citations", key=("paragraph_id", "citation_id"))
class ParagraphCitation:
    paragraph_id: OfParagraph
    citation_id: Annotated[str, To("citations", owner=True)]


@table("paragraph_figures", key=("paragraph_id", "figure_id"))
class ParagraphFigure:
    paragraph_id: OfParagraph
    figure_id: Annotated[str, To("figures", owner=True)]


@table("paragraph_tables", key=("paragraph_id", "table_id"))
class ParagraphTable:
    paragraph_id: OfParagraph
    table_id: Annotated[str, To("tables", owner=True)]


@table("figure_citations", key=("figure_id", "citation_id"))
class FigureCitation:
    figure_id: Annotated[str, To("figures", owner=True)]
    citation_id: Annotated[str, To("citations", owner=True)]


@table("table_citations", key=("table_id", "citation_id"))
class TableCitation:
    table_id: Annotated[str, To("tables", owner=True)]
    citation_id: Annotated[str, To("citations", owner=True)]


@table("paragraph_references", key=("paragraph_id", "label"), ends=("paragraph_id", "section_id"))
class ParagraphReference:
    """Any label that a paragraph refers to. It is an edge where the label is a section's."""

    paragraph_id: OfParagraph
    label: str
    kind: str = ""
    section_id: InSection = None


@table("submission_authors", key=("submission_id", "author_id"))
class SubmissionAuthor:
    submission_id: Annotated[str, To("submissions", owner=True)]
    author_id: Annotated[str, To("authors", owner=True)]
    position: int | None = None
    name: str = ""
    time: Time = None
    """By when the name was public: reviewing is often anonymous."""


@table("revision_reviews", key=("revision_id", "review_id"))
class RevisionReview:
    """A note written after the earlier version and before the later."""

    revision_id: Annotated[str, To("revisions", owner=True)]
    review_id: Annotated[str, To("reviews", owner=True)]
