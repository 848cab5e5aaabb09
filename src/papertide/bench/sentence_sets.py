"""Papers whose sentences people labelled by their job: ACLSum, MuLMS-AZ, NCG and trial reports."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from papertide.bench.jsonl import Row, read_records
from papertide.core.errors import InputError
from papertide.core.records.document import Document, Paragraph, Section
from papertide.core.sentences import is_finished
from papertide.core.text import tidy

_SECTIONS = {
    "research_background": {"challenge", "Background", "Motivation", "research-problem"},
    "core_method": {"approach", "Experiment", "model"},
    "key_results": {"outcome", "Results", "Conclusion", "results", "ablation-analysis"},
    "limitations": {"limitation"},
}
"""The labels of all four sets, by the section of a report that they belong in."""
_NOT_PROSE = {"Metadata", "Caption", "Figure/Table", "References"}
_LOOSE_SPACE = re.compile(r" (?=[.,;:?!)\]%]|'s\b)|(?<=[(\[]) ")
_LONGEST_HEADING = 12


@dataclass(frozen=True, slots=True)
class LabelledPaper:
    id: str
    document: Document
    judged: tuple[str, ...]
    """The sentences that people looked at."""
    marked: Mapping[str, Sequence[str]]
    """Those that belong in each section of a report."""


class _Sentence(Row):
    text: str
    labels: tuple[str, ...] = ()
    part: str = ""


class _Section(Row):
    heading: str | None = None
    paragraphs: list[str]


class _Limitation(Row):
    sentence: int


class _PaperRow(Row):
    id: str
    title: str = ""
    sentences: list[_Sentence | str]
    sections: tuple[_Section, ...] = ()
    units: dict[str, list[int]] = {}  # noqa: RUF012
    limitations: tuple[_Limitation, ...] = ()


def read_labelled(path: Path) -> list[LabelledPaper]:
    papers = list(map(_paper, read_records(path, _PaperRow)))
    if not any(paper.marked for paper in papers):
        raise InputError(f"{path} has no sentence that is labelled for a section of a report.")
    return papers


def _paper(row: _PaperRow) -> LabelledPaper:
    units = row.units | {"limitation": [each.sentence for each in row.limitations]}
    given: Sequence[_Sentence | str] = row.sentences
    sentences = [
        _Sentence(text=one, labels=tuple(unit for unit in units if place in units[unit]))
        if isinstance(one, str)
        else one
        for place, one in enumerate(given)
    ]
    prose = [one for one in sentences if _NOT_PROSE.isdisjoint(one.labels)]
    if row.sections:
        abstract = _joined(one for one in sentences if one.part == "abstract")
        document = _document(abstract, row.sections)
    elif any("Heading" in one.labels for one in prose):
        document = _under_headings(prose, lambda one: "Heading" in one.labels)
    else:
        document = _under_headings(prose, _looks_like_heading)
    marked = {
        name: texts
        for name, labels in _SECTIONS.items()
        if (texts := [one.text for one in sentences if labels.intersection(one.labels)])
    }
    # MuLMS-AZ says of some sentences only that they are in the abstract.
    judged = tuple(one.text for one in sentences if one.labels != ("Abstract",))
    title = row.title or (sentences[0].text if sentences else "")
    return LabelledPaper(row.id, replace(document, title=title), judged, marked)


def _looks_like_heading(sentence: _Sentence) -> bool:
    text = sentence.text
    return len(text.split()) <= _LONGEST_HEADING and not is_finished(text)


def _under_headings(
    sentences: Sequence[_Sentence], is_heading: Callable[[_Sentence], bool]
) -> Document:
    """The sets mark no paragraphs. The abstract is what comes before the introduction."""
    sections = [_Section(paragraphs=[])]
    for are_headings, run in groupby(sentences[1:], is_heading):  # The first is the title.
        if are_headings:
            sections += [_Section(heading=one.text, paragraphs=[]) for one in run]
        else:
            sections[-1].paragraphs.append(_joined(run))
    # A structured abstract has a "Background" too, so the last one near the start counts.
    openings = (
        place
        for place, section in enumerate(sections[:14])
        if re.match(r"(?i)[\d. ]*(?:introduction|background)", section.heading or "")
    )
    start = max(openings, default=0)
    abstract = " ".join(text for section in sections[:start] for text in section.paragraphs)
    return _document(abstract, sections[start:])


def _document(abstract: str, sections: Sequence[_Section]) -> Document:
    return Document(
        "pdf",
        abstract=abstract,
        sections=tuple(Section(section.heading or "") for section in sections),
        paragraphs=tuple(
            Paragraph(tidy(text), place)
            for place, section in enumerate(sections)
            for text in section.paragraphs
        ),
    )


def _joined(sentences: Iterable[_Sentence]) -> str:
    """As prose: two of the sets have a space before each comma."""
    return _LOOSE_SPACE.sub("", tidy(" ".join(sentence.text for sentence in sentences)))
