"""Questions on a paper as a whole, such as "What are its main findings?", which its report answers.

They share no telling word with their answers, so no search for passages finds those.
"""

from collections.abc import Iterator, Sequence

from papertide.core.records.document import Document
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Profile
from papertide.core.text import words
from papertide.nlp.embedding import Embeddings
from papertide.nlp.terms import STOP_WORDS, stem
from papertide.reports import sections
from papertide.reports.build import ReportContext, write_report
from papertide.reports.questions.features import Asked
from papertide.reports.questions.passages import PaperPassage, Quoted, paper_passages
from papertide.reports.sections import ExtractedSection

_NAMES = {
    sections.SUMMARY: "summary summarise summarize overview gist idea point topic tldr tl dr",
    sections.BACKGROUND: "problem motivation background gap solve address tackle",
    sections.CONTRIBUTIONS: "contribution contribute new novel novelty",
    sections.METHOD: "method methodology approach",
    sections.RESULTS: "result finding find found conclusion conclude takeaway",
    sections.LIMITATIONS: "limitation weakness shortcoming drawback caveat",
}
_THE_PAPER = "paper article study work research author"
_FILLING = "main key central overall please give tell explain describe briefly try propose proposed"


def sections_asked_for(asked: Asked) -> list[ExtractedSection]:
    """None if the question has a subject of its own, as in "What are the results on ImageNet?"."""
    said = _stems(asked.in_full) - _stems(_FILLING)
    if not said or said - _stems(" ".join([_THE_PAPER, *_NAMES.values()])):
        return []
    if named := [section for section, names in _NAMES.items() if said & _stems(names)]:
        return named
    # "Who wrote the paper?" has no other telling word either.
    is_open = words(asked.text)[0] in ("what", "explain", "describe", "tell")
    return [sections.SUMMARY] if is_open else []


def reported(
    wanted: Sequence[ExtractedSection], paper: Paper, text: Document | None, embeddings: Embeddings
) -> Iterator[Quoted]:
    """The sentences that the paper's report has in those sections."""
    report = write_report(paper, text, ReportContext(Profile()), embeddings, sections=wanted)
    prose = prose_by_paragraph(paper_passages(paper, text))
    for section in wanted:
        for claim in report.claims.get(section.name, ()):
            quotes = (one for one in claim.evidence if one.paragraph in prose)
            yield from (Quoted(prose[one.paragraph], one.quote) for one in quotes)


def prose_by_paragraph(passages: Sequence[PaperPassage]) -> dict[int | None, PaperPassage]:
    """By position as a report's evidence gives it, which is None for the abstract."""
    return {one.paragraph: one for one in passages if one.kind in ("abstract", "paragraph")}


def _stems(text: str) -> set[str]:
    return {stem(word) for word in words(text) if word not in STOP_WORDS}
