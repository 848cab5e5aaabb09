"""Questions on papers with the passages that people marked: QASPER and Evidence Inference."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import ConfigDict

from papertide.bench.jsonl import Row, read_records
from papertide.core.errors import InputError
from papertide.core.records.document import Document, Paragraph, Section
from papertide.core.records.paper import Paper
from papertide.core.text import tidy

_HEADING = re.compile(r"([A-Z][^a-z]*):\s*")


@dataclass(frozen=True, slots=True)
class LabelledQuestion:
    text: str
    paragraphs: frozenset[int]
    """Those that anybody marked."""
    answers: tuple[str | None, ...] = ()
    """Each labeller's. None says that the paper has no answer."""
    spans: tuple[str, ...] = ()
    """The words within those paragraphs that were copied as the answer."""

    @property
    def is_unanswerable(self) -> bool:
        return set(self.answers) == {None}


@dataclass(frozen=True, slots=True)
class QuestionedPaper:
    paper: Paper
    document: Document
    questions: tuple[LabelledQuestion, ...]


class _Answer(Row):
    type: str
    text: str = ""
    spans: tuple[str, ...] = ()
    evidence_paragraphs: tuple[int, ...] = ()


class _Question(Row):
    question: str = ""
    answers: tuple[_Answer, ...] = ()
    intervention: str = ""
    comparator: str = ""
    outcome: str = ""
    evidence: tuple[tuple[int, int], ...] = ()


class _Section(Row):
    heading: str | None = None
    paragraphs: list[str]


class _PaperRow(Row):
    model_config = ConfigDict(str_strip_whitespace=False)  # Offsets count into `text`.

    id: str
    title: str = ""
    abstract: str = ""
    sections: tuple[_Section, ...] = ()
    text: str = ""
    questions: list[_Question]


def read_questions(path: Path) -> list[QuestionedPaper]:
    rows = read_records(path, _PaperRow)
    found = [_trial(row) if row.text else _qasper(row) for row in rows]
    if not any(question.paragraphs for each in found for question in each.questions):
        raise InputError(f"{path} has no question with a marked paragraph.")
    return found


def _qasper(row: _PaperRow) -> QuestionedPaper:
    sections = tuple(Section((part.heading or "").replace(" ::: ", ". ")) for part in row.sections)
    paragraphs = tuple(
        Paragraph(tidy(text), place)
        for place, part in enumerate(row.sections)
        for text in part.paragraphs
    )
    questions = tuple(
        LabelledQuestion(
            asked.question,
            frozenset(place for answer in asked.answers for place in answer.evidence_paragraphs),
            tuple(None if one.type == "unanswerable" else one.text for one in asked.answers),
            tuple(tidy(text) for answer in asked.answers for text in answer.spans),
        )
        for asked in row.questions
    )
    document = Document("latex", row.title, row.abstract, sections=sections, paragraphs=paragraphs)
    return QuestionedPaper(Paper(row.id, row.title, row.abstract), document, questions)


def _trial(row: _PaperRow) -> QuestionedPaper:
    """Its abstract counts among the paragraphs, since doctors marked it too."""
    sections: list[Section] = []
    lines = []
    for line in _lines(row.text):
        if heading := _HEADING.fullmatch(line[0]):
            sections.append(Section(heading[1].removeprefix("BODY.").replace(".", ". ").title()))
        else:
            lines.append((line, Paragraph(tidy(line[0]), len(sections) - 1 if sections else None)))
    questions = tuple(
        LabelledQuestion(
            f"What is the effect of {asked.intervention} on {asked.outcome}, "
            f"compared with {asked.comparator}?",
            frozenset(
                place
                for place, (line, _) in enumerate(lines)
                for start, end in asked.evidence
                if start < line.end() and line.start() < end
            ),
        )
        for asked in row.questions
    )
    paragraphs = tuple(paragraph for _, paragraph in lines)
    document = Document("pdf", sections=tuple(sections), paragraphs=paragraphs)
    return QuestionedPaper(Paper(row.id, document.opening[:200]), document, questions)


def _lines(text: str) -> Iterator[re.Match[str]]:
    return re.finditer(r"\S.*", text)
