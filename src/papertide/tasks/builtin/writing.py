"""Tasks on a paper's own text."""

import re
from collections import Counter
from dataclasses import replace
from itertools import takewhile

from papertide.core.records.graph import (
    Citation,
    Figure,
    Paragraph,
    ParagraphCitation,
    Section,
    Table,
    Version,
)
from papertide.tasks.blinding import is_back_matter
from papertide.tasks.dossier import Dossier
from papertide.tasks.layout import text_of
from papertide.tasks.task import Question, Task

_INGEST = "Add some with `papertide graph ingest ARXIV_ID_OR_PATH...`."
_FEWEST_WORDS = 30
_FEWEST_PARTS = 3
_EXPERIMENTS = re.compile(r"experiment|evaluation|results|benchmark|empirical", re.IGNORECASE)


def is_body(paragraph: Paragraph) -> bool:
    """Prose of some length, outside the abstract and the back matter."""
    return (
        paragraph.kind == "prose"
        and len(paragraph.text.split()) >= _FEWEST_WORDS
        and not (_is_abstract(paragraph) or is_back_matter(paragraph.heading))
    )


def _is_abstract(paragraph: Paragraph) -> bool:
    return paragraph.heading.strip().lower() == "abstract"


class CitationPrediction(Task):
    """Which of the paper's references belongs at a place in a paragraph?"""

    name = "citation-prediction"
    kind = "ranking"
    target = ParagraphCitation
    hops = 3
    per_paper = 20
    metrics = ("mrr", "accuracy", "recall@5", "auc")
    instructions = "Choose the candidate that the given paragraph cites at [MASK]."
    needs = f"full texts whose paragraphs cite references. {_INGEST}"

    def targets(self, paper: Dossier) -> list[ParagraphCitation]:
        edges = [e for e in paper.all(ParagraphCitation) if paper.get(Citation, e.citation_id)]
        cited = {edge.citation_id for edge in edges}
        counts = Counter(edge.paragraph_id for edge in edges)
        return [edge for edge in edges if counts[edge.paragraph_id] < len(cited)]

    def question(self, target: ParagraphCitation, paper: Dossier) -> Question:
        """An entry that no paragraph cites is no rival: a .bib file may hold hundreds."""
        question = super().question(target, paper)
        cited = {edge.citation_id for edge in paper.all(ParagraphCitation)}
        return replace(question, candidates=[c for c in question.candidates if c.id in cited])


class ParagraphGeneration(Task):
    """Write a missing paragraph from those around it, and from what it cites and shows."""

    name = "paragraph-generation"
    kind = "generation"
    target = Paragraph
    label = "text"
    per_paper = 5
    instructions = "Write the paragraph of this paper that is missing at [MASK], and nothing else."
    needs = f"full texts. {_INGEST}"

    def targets(self, paper: Dossier) -> list[Paragraph]:
        paragraphs = paper.all(Paragraph)
        return list(filter(is_body, paragraphs)) if len(paragraphs) >= _FEWEST_PARTS else []

    def question(self, target: Paragraph, paper: Dossier) -> Question:
        section = paper.get(Section, target.section_id)
        place = [replace(paper.version, abstract=""), *([section] if section else [])]
        return Question([*place, target], target.text)


class AbstractWriting(Task):
    """Write a paper's abstract from its body."""

    name = "abstract-writing"
    kind = "generation"
    target = Version
    label = "abstract"
    types = (Section, Paragraph, Figure, Table)
    instructions = "Write the abstract of this paper, and nothing else."
    needs = f"full texts with abstracts. {_INGEST}"

    def targets(self, paper: Dossier) -> list[Version]:
        is_whole = paper.version.abstract and len(paper.all(Paragraph)) >= _FEWEST_PARTS
        return [paper.version] if is_whole else []

    def question(self, target: Version, paper: Dossier) -> Question:
        copies = list(filter(_is_abstract, paper.all(Paragraph)))
        return Question([target], target.abstract, hide=copies)


class IdeaGeneration(Task):
    """Write a paper's abstract from the works that it cites, without its title."""

    name = "idea-generation"
    kind = "generation"
    target = Version
    label = "abstract"
    hops = 1
    types = (Citation,)
    instructions = "Propose a new paper that builds on these works. Write only its abstract."
    needs = f"full texts with abstracts and references. {_INGEST}"

    def targets(self, paper: Dossier) -> list[Version]:
        is_whole = paper.version.abstract and len(paper.all(Citation)) >= _FEWEST_PARTS
        return [paper.version] if is_whole else []

    def question(self, target: Version, paper: Dossier) -> Question:
        return Question([replace(target, title="")], target.abstract)


class ExperimentPlanning(Task):
    """Write the main table of the experiments from all that comes before them."""

    name = "experiment-planning"
    kind = "generation"
    target = Table
    types = (Section, Paragraph, Figure, Table)
    instructions = (
        "Plan the main experiment of this paper. Write its table: a caption, then a line for each "
        "row, with | between the cells."
    )
    needs = f"LaTeX sources with a table in a section on experiments or results. {_INGEST}"

    def targets(self, paper: Dossier) -> list[Table]:
        """The largest table of those sections."""
        sections = {section.id for section in _experiment_sections(paper)}
        tables = [t for t in paper.all(Table) if t.section_id in sections and (t.cells or t.latex)]
        return sorted(tables, key=lambda table: (sum(map(len, table.cells)), table.latex))[-1:]

    def question(self, target: Table, paper: Dossier) -> Question:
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


def _experiment_sections(paper: Dossier) -> list[Section]:
    """Main sections that are so titled, with their subsections."""
    found: dict[str | None, Section] = {}
    for section in paper.all(Section):
        is_titled = section.parent_id is None and _EXPERIMENTS.search(section.title)
        if not section.appendix and (is_titled or section.parent_id in found):
            found[section.id] = section
    return list(found.values())
