"""One paper's row of a comparison: from its report, and from questions that are put to it."""

from collections.abc import Sequence

from papertide.core.records.answer import Answer
from papertide.core.records.comparison import ComparedPaper, ComparisonCell
from papertide.core.records.document import Document
from papertide.core.records.paper import Paper
from papertide.core.records.report import Claim
from papertide.reports.build import ReportContext, write_report
from papertide.reports.data_sentence import data_sentence
from papertide.reports.paper_structure import evidence
from papertide.reports.questions.answering import AnswerModels, answer_about
from papertide.reports.questions.features import Asked
from papertide.reports.questions.overview import prose_by_paragraph
from papertide.reports.questions.passages import PaperPassage, paper_passages
from papertide.reports.sections import BACKGROUND, LIMITATIONS, METHOD, RESULTS

COLUMNS = ("Problem", "Method", "Data", "Main result", "Limitations")
_REPORTED = (BACKGROUND, METHOD, RESULTS, LIMITATIONS)
_PASSAGES_FOR_MODEL = 5


def comparison_row(
    paper: Paper,
    document: Document | None,
    questions: Sequence[str],
    models: AnswerModels,
) -> tuple[ComparedPaper, list[str]]:
    """The row, with a further cell for each question; and what went wrong with the model."""
    embeddings, _, model = models
    report = write_report(
        paper, document, ReportContext(), embeddings, model, sections=_REPORTED, only_best=True
    )
    passages, notes = paper_passages(paper, document), list(report.notes)
    text = document or Document("pdf", abstract=paper.abstract)
    data = [evidence(text, sentence) for sentence in filter(None, [data_sentence(text)])]
    claimed = (
        report.claims.get("research_background", ()),
        report.claims.get("core_method", ()),
        [Claim(text=quote.quote, evidence=(quote,)) for quote in data],
        report.claims.get("key_results", ()),
        report.claims.get("limitations", ()),
    )
    answers = [
        answer_about(Asked(question), [(paper, document)], models, _PASSAGES_FOR_MODEL)
        for question in questions
    ]
    notes += (note for answer in answers for note in answer.notes)
    cells = (*(_claimed(claims, passages) for claims in claimed), *map(_answered, answers))
    return ComparedPaper(paper=paper, cells=cells, abstract_only=document is None), notes


def _claimed(claims: Sequence[Claim], passages: Sequence[PaperPassage]) -> ComparisonCell | None:
    prose = prose_by_paragraph(passages)
    for claim in claims:
        quoted = [one for one in claim.evidence if one.paragraph in prose]
        if excerpts := tuple(prose[one.paragraph].excerpt(one.quote) for one in quoted):
            return ComparisonCell(text=claim.text, evidence=excerpts, generated=claim.generated)
    return None


def _answered(answer: Answer) -> ComparisonCell | None:
    if answer.answer is None:
        return None
    cited = tuple(dict.fromkeys(answer.evidence[one.evidence] for one in answer.written))
    return ComparisonCell(
        text=answer.answer, evidence=cited or answer.evidence[:1], generated=bool(cited)
    )
