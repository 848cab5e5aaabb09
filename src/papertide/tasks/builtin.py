"""The ten tasks of ResearchArcade."""

import re
from collections import Counter
from dataclasses import replace
from itertools import takewhile

from papertide.core.records.graph import (
    Change,
    Citation,
    Figure,
    Paragraph,
    ParagraphCitation,
    Review,
    Revision,
    Section,
    Submission,
    Table,
    Version,
)
from papertide.tasks.blinding import is_back_matter
from papertide.tasks.paper_graph import text_of
from papertide.tasks.responses import response_to
from papertide.tasks.snapshot import PaperSnapshot
from papertide.tasks.task import Question, Task

_INGEST_HINT = "Add some with `papertide graph ingest ARXIV_ID_OR_PATH...`."
_IMPORT_HINT = (
    "Add some with `papertide graph ingest --venue VENUE` or `papertide graph import FILE`."
)
_NEEDS_REVISIONS = (
    "two versions of a text. Add some with `papertide graph ingest --venue VENUE`, "
    "`graph ingest ARXIV_ID --all-versions`, or `graph import FILE` with `before` and `after`."
)
_PARTS = (Section, Paragraph, Figure, Table)
_FEWEST_BODY_WORDS = 30
_FEWEST_PARTS = 3
_EXPERIMENTS = re.compile(r"experiment|evaluation|results|benchmark|empirical", re.IGNORECASE)
_REVISING_CHANGES = ("changed", "removed", "split", "merged")
_MOST_SIMILARITY = 0.95
"""Above this similarity, only a word or a cross-reference has changed."""
_FEWEST_REVISED_WORDS = 10
_SUMMARY_LENGTH = 600
_NEAREST_PARAGRAPHS = 3


class CitationPrediction(Task):
    """Which of the paper's references belongs at a place in a paragraph?"""

    name = "citation-prediction"
    kind = "ranking"
    target = ParagraphCitation
    hops = 3
    per_paper = 20
    metrics = ("mrr", "accuracy", "recall@5", "auc")
    instructions = "Choose the candidate that the given paragraph cites at [MASK]."
    needs = f"full texts whose paragraphs cite references. {_INGEST_HINT}"

    def targets(self, paper: PaperSnapshot) -> list[ParagraphCitation]:
        edges = paper.all(ParagraphCitation)
        edges = [edge for edge in edges if paper.get(Citation, edge.citation_id)]
        cited = {edge.citation_id for edge in edges}
        counts = Counter(edge.paragraph_id for edge in edges)
        return [edge for edge in edges if counts[edge.paragraph_id] < len(cited)]

    def question(self, target: ParagraphCitation, paper: PaperSnapshot) -> Question:
        """Only cited entries are candidates: a .bib file may hold hundreds of others."""
        question = super().question(target, paper)
        cited = {edge.citation_id for edge in paper.all(ParagraphCitation)}
        candidates = [citation for citation in question.candidates if citation.id in cited]
        return replace(question, candidates=candidates)


class ParagraphGeneration(Task):
    """Write a missing paragraph from those around it, and from what it cites and shows."""

    name = "paragraph-generation"
    kind = "generation"
    target = Paragraph
    label = "text"
    per_paper = 5
    instructions = "Write the paragraph of this paper that is missing at [MASK], and nothing else."
    needs = f"full texts. {_INGEST_HINT}"

    def targets(self, paper: PaperSnapshot) -> list[Paragraph]:
        paragraphs = paper.all(Paragraph)
        return list(filter(_is_body, paragraphs)) if len(paragraphs) >= _FEWEST_PARTS else []

    def question(self, target: Paragraph, paper: PaperSnapshot) -> Question:
        section = paper.get(Section, target.section_id)
        place = [replace(paper.version, abstract=""), *([section] if section else [])]
        return Question([*place, target], target.text)


class RevisionRetrieval(Task):
    """Which paragraphs will the authors change, given the reviews?"""

    name = "revision-retrieval"
    kind = "ranking"
    target = Revision
    time = "before-revision"
    hops = 1
    metrics = ("f1@5", "precision@5", "recall@5", "mrr")
    instructions = "Choose the candidate paragraphs that the authors will change after the reviews."
    needs = _NEEDS_REVISIONS

    def targets(self, paper: PaperSnapshot) -> list[Revision]:
        return paper.all(Revision) if len(_prose(paper)) > 1 and _revised_paragraphs(paper) else []

    def question(self, target: Revision, paper: PaperSnapshot) -> Question:
        return Question(_reviews_of(paper), _revised_paragraphs(paper), _prose(paper))


class RevisionGeneration(Task):
    """Revise a paragraph as its authors did, given the reviews in short."""

    name = "revision-generation"
    kind = "generation"
    target = Change
    time = "before-revision"
    hops = 1
    per_paper = 10
    instructions = "Revise the given paragraph to answer the reviews. Write only the new paragraph."
    needs = _NEEDS_REVISIONS

    def targets(self, paper: PaperSnapshot) -> list[Change]:
        return [
            change
            for change in paper.all(Change)
            if change.kind == "changed" and change.similarity <= _MOST_SIMILARITY
            if (old := paper.get(Paragraph, change.before_id)) and old.kind == "prose"
            if len(old.text.split()) >= _FEWEST_REVISED_WORDS and paper.revised(change)
        ]

    def question(self, target: Change, paper: PaperSnapshot) -> Question:
        old, new = paper.get(Paragraph, target.before_id), paper.revised(target)
        assert old and new
        summaries = [
            replace(review, text=self.aids.summary(review.text, old.text, _SUMMARY_LENGTH))
            for review in _reviews_of(paper)
        ]
        return Question([old], new.text, near=summaries)


class AcceptancePrediction(Task):
    """Will a submission be accepted? Judged from its text alone, by earlier years."""

    name = "acceptance-prediction"
    kind = "classification"
    target = Submission
    time = "submitted"
    split = "time"
    types = _PARTS
    metrics = ("auc", "accuracy", "mcc")
    instructions = "Will the conference accept this paper?"
    needs = f"submissions with an abstract and a decision. {_IMPORT_HINT}"

    def targets(self, paper: PaperSnapshot) -> list[Submission]:
        return paper.all(Submission) if _has_text(paper) else []

    def is_labelled(self, target: Submission) -> bool:
        return target.outcome in ("accepted", "rejected")

    def question(self, target: Submission, paper: PaperSnapshot) -> Question:
        return Question([paper.version], target.outcome == "accepted")


class RebuttalGeneration(Task):
    """Answer a review as the authors did, given the three paragraphs nearest to it."""

    name = "rebuttal-generation"
    kind = "generation"
    target = Review
    time = "submitted"
    types = _PARTS
    instructions = "You wrote this paper. Write your response to the given review."
    needs = f"reviews with the authors' responses. {_IMPORT_HINT}"

    def targets(self, paper: PaperSnapshot) -> list[Review]:
        return [review for review in _reviews_of(paper) if response_to(review, paper.all(Review))]

    def question(self, target: Review, paper: PaperSnapshot) -> Question:
        body = list(filter(_is_body, paper.all(Paragraph))) or paper.all(Paragraph)
        nearest = self.aids.nearest(target.text, [row.text for row in body], _NEAREST_PARAGRAPHS)
        near = [paper.version, *(body[index] for index in nearest)]
        response = response_to(target, paper.all(Review))
        return Question([target], response, near=near, hide=paper.all(Paragraph))


class IdeaGeneration(Task):
    """Write a paper's abstract from the works that it cites, without its title."""

    name = "idea-generation"
    kind = "generation"
    target = Version
    label = "abstract"
    hops = 1
    types = (Citation,)
    instructions = "Propose a new paper that builds on these works. Write only its abstract."
    needs = f"full texts with abstracts and references. {_INGEST_HINT}"

    def targets(self, paper: PaperSnapshot) -> list[Version]:
        is_whole = paper.version.abstract and len(paper.all(Citation)) >= _FEWEST_PARTS
        return [paper.version] if is_whole else []

    def question(self, target: Version, paper: PaperSnapshot) -> Question:
        return Question([replace(target, title="")], target.abstract)


class ExperimentPlanning(Task):
    """Write the main table of the experiments from all that comes before them."""

    name = "experiment-planning"
    kind = "generation"
    target = Table
    types = _PARTS
    instructions = (
        "Plan the main experiment of this paper. Write its table: a caption, then a line for each "
        "row, with | between the cells."
    )
    needs = f"LaTeX sources with a table in a section on experiments or results. {_INGEST_HINT}"

    def targets(self, paper: PaperSnapshot) -> list[Table]:
        """The largest table of the sections on experiments."""
        sections = {section.id for section in _experiment_sections(paper)}
        tables = [table for table in paper.all(Table) if table.section_id in sections]
        tables = [table for table in tables if table.cells or table.latex]
        return sorted(tables, key=lambda table: (sum(map(len, table.cells)), table.latex))[-1:]

    def question(self, target: Table, paper: PaperSnapshot) -> Question:
        """The abstract reports the results, so only the title is given."""
        sections = paper.all(Section)
        earlier = {row.id for row in sections[: sections.index(_experiment_sections(paper)[0])]}
        opening = takewhile(lambda row: row.section_id is None, paper.all(Paragraph))
        parts: list[Paragraph | Figure | Table] = [
            *paper.all(Paragraph)[len(list(opening)) :],
            *paper.all(Figure),
            *paper.all(Table),
        ]
        later = [row for row in parts if row.section_id not in earlier]
        hide = [*later, *filter(_is_abstract, paper.all(Paragraph))]
        return Question([replace(paper.version, abstract="")], text_of(target, paper), hide=hide)


class AbstractWriting(Task):
    """Write a paper's abstract from its body."""

    name = "abstract-writing"
    kind = "generation"
    target = Version
    label = "abstract"
    types = _PARTS
    instructions = "Write the abstract of this paper, and nothing else."
    needs = f"full texts with abstracts. {_INGEST_HINT}"

    def targets(self, paper: PaperSnapshot) -> list[Version]:
        is_whole = paper.version.abstract and len(paper.all(Paragraph)) >= _FEWEST_PARTS
        return [paper.version] if is_whole else []

    def question(self, target: Version, paper: PaperSnapshot) -> Question:
        copies = list(filter(_is_abstract, paper.all(Paragraph)))
        return Question([target], target.abstract, hide=copies)


class ReviewGeneration(Task):
    """Write a review of a submission."""

    name = "review-generation"
    kind = "generation"
    target = Review
    time = "submitted"
    types = _PARTS
    instructions = "Review this paper: say what it does, its strengths and its weaknesses."
    needs = f"submissions with their reviews. {_IMPORT_HINT}"

    def targets(self, paper: PaperSnapshot) -> list[Review]:
        reviews = _reviews_of(paper)
        return reviews if reviews and _has_text(paper) else []

    def question(self, target: Review, paper: PaperSnapshot) -> Question:
        return Question([paper.version], target.text)


TASKS: tuple[type[Task], ...] = (
    CitationPrediction,
    ParagraphGeneration,
    RevisionRetrieval,
    RevisionGeneration,
    AcceptancePrediction,
    RebuttalGeneration,
    IdeaGeneration,
    ExperimentPlanning,
    AbstractWriting,
    ReviewGeneration,
)


def _is_body(paragraph: Paragraph) -> bool:
    """Prose of some length, outside the abstract and the back matter."""
    return (
        paragraph.kind == "prose"
        and len(paragraph.text.split()) >= _FEWEST_BODY_WORDS
        and not (_is_abstract(paragraph) or is_back_matter(paragraph.heading))
    )


def _is_abstract(paragraph: Paragraph) -> bool:
    return paragraph.heading.strip().lower() == "abstract"


def _experiment_sections(paper: PaperSnapshot) -> list[Section]:
    """The main sections whose titles speak of experiments or results, with their subsections."""
    found: dict[str | None, Section] = {}
    for section in paper.all(Section):
        is_titled = section.parent_id is None and _EXPERIMENTS.search(section.title)
        if not section.appendix and (is_titled or section.parent_id in found):
            found[section.id] = section
    return list(found.values())


def _reviews_of(paper: PaperSnapshot) -> list[Review]:
    return [note for note in paper.all(Review) if note.kind == "review" and note.text]


def _prose(paper: PaperSnapshot) -> list[Paragraph]:
    return [row for row in paper.all(Paragraph) if row.kind == "prose"]


def _revised_paragraphs(paper: PaperSnapshot) -> list[Paragraph]:
    ids = {change.before_id for change in paper.all(Change) if change.kind in _REVISING_CHANGES}
    return [row for row in _prose(paper) if row.id in ids]


def _has_text(paper: PaperSnapshot) -> bool:
    return bool(paper.version.abstract) or bool(paper.all(Paragraph))
