"""One paper's row of a comparison: from its report, and from questions that are put to it."""

from collections.abc import Sequence

from papertide.core.records.comparison import ComparisonCell, ComparisonRow
from papertide.core.records.document import Document
from papertide.core.records.paper import Paper
from papertide.core.records.report import Claim
from papertide.nlp.embedding import Embeddings
from papertide.nlp.llm import LanguageModel
from papertide.reports.build import ReportContext, write_report
from papertide.reports.questions.answering import answer_from
from papertide.reports.questions.features import Asked
from papertide.reports.questions.passages import PaperPassage, paper_passages

COLUMNS: dict[str, str | Asked] = {
    "Problem": "research_background",
    "Method": "core_method",
    "Data": Asked("Which datasets or observations do they use?"),
    "Main result": "key_results",
    "Limitations": "limitations",
}
"""Each is filled from a section of the report, or by a question."""
_PASSAGES_FOR_MODEL = 5


def comparison_row(
    paper: Paper,
    document: Document | None,
    questions: Sequence[str],
    embeddings: Embeddings,
    model: LanguageModel | None,
) -> tuple[ComparisonRow, list[str]]:
    """The row, with a further cell for each question; and what went wrong with the model."""
    report = write_report(paper, document, ReportContext(), embeddings, model)
    passages, notes = paper_passages(paper, document), list(report.notes)

    def answered(asked: Asked) -> ComparisonCell | None:
        answer = answer_from(asked, passages, embeddings, model, _PASSAGES_FOR_MODEL)
        notes.extend(answer.notes)
        if answer.answer is None:
            return None
        cited = dict.fromkeys(answer.evidence[one.evidence] for one in answer.written)
        evidence = tuple(cited) or answer.evidence[:1]
        return ComparisonCell(text=answer.answer, evidence=evidence, generated=bool(cited))

    cells = tuple(
        answered(source)
        if isinstance(source, Asked)
        else _claimed(report.claims.get(source, ()), passages)
        for source in (*COLUMNS.values(), *map(Asked, questions))
    )
    return ComparisonRow(paper=paper, cells=cells, abstract_only=document is None), notes


def _claimed(claims: Sequence[Claim], passages: Sequence[PaperPassage]) -> ComparisonCell | None:
    prose = {one.paragraph: one for one in passages if one.kind in ("abstract", "paragraph")}
    for claim in claims:
        quoted = [one for one in claim.evidence if one.paragraph in prose]
        if evidence := tuple(prose[one.paragraph].excerpt(one.quote) for one in quoted):
            return ComparisonCell(text=claim.text, evidence=evidence, generated=claim.generated)
    return None
