"""How well `ask` finds the paragraphs that people marked, and answers as they did."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from papertide.bench.measures import mean, ratio
from papertide.bench.question_sets import LabelledQuestion, QuestionedPaper
from papertide.core.progress import Progress
from papertide.nlp.embedding import Embeddings
from papertide.reports.questions.answering import AnswerModels, answer_about
from papertide.reports.questions.features import Asked, word_measures
from papertide.reports.questions.passages import PaperPassage, paper_passages

_SHOWN = 5
_Outcome = tuple[LabelledQuestion, list[int | None], str | None]
"""A question, the paragraphs that were shown for it, and the answer."""


def questions_report(
    papers: Sequence[QuestionedPaper],
    models: AnswerModels,
    progress: Progress,
) -> dict[str, Any]:
    outcomes: dict[str, list[_Outcome]] = {}
    for each in progress.track(papers, "Asking papers", len(papers)):
        passages = paper_passages(each.paper, each.document)
        for question in each.questions if passages else ():
            for name, outcome in _outcomes(question, each, passages, models):
                outcomes.setdefault(name, []).append(outcome)
    asked = [question for each in papers for question in each.questions]
    return {
        "questions": len(asked),
        "with_paragraphs": sum(bool(question.paragraphs) for question in asked),
        "unanswerable": sum(question.is_unanswerable for question in asked),
        "methods": {name: _scores(found) for name, found in outcomes.items()},
    }


def answer_f1(given: str | None, wanted: str | None) -> float:
    """QASPER's measure: the overlap of words, without case, punctuation and articles."""
    ours, theirs = (
        Counter(re.sub(r"[^\w\s]|\b(?:an?|the)\b", "", (text or "unanswerable").lower()).split())
        for text in (given, wanted)
    )
    return ratio(2 * (ours & theirs).total(), ours.total() + theirs.total())


def _outcomes(
    question: LabelledQuestion,
    paper: QuestionedPaper,
    passages: list[PaperPassage],
    models: AnswerModels,
) -> Iterator[tuple[str, _Outcome]]:
    asked = Asked(question.text)
    methods = {
        "papertide": models,
        "no-reranker": AnswerModels(models.embeddings),
        "words-alone": AnswerModels(Embeddings()),
    }
    for name, chosen in methods.items():
        answer = answer_about(asked, [(paper.paper, paper.document)], chosen, _SHOWN)
        yield name, (question, [one.paragraph for one in answer.evidence], answer.answer)
    body = [passage for passage in passages if passage.kind == "paragraph"] or passages
    scores = word_measures(asked, [passage.text for passage in body])["bm25"]
    best = [body[place] for place in np.argsort(-scores, kind="stable")[:_SHOWN]]
    yield "bm25", (question, [passage.paragraph for passage in best], best[0].text)


def _scores(outcomes: Sequence[_Outcome]) -> dict[str, float | None]:
    marked = [(asked.paragraphs, shown) for asked, shown, _ in outcomes if asked.paragraphs]
    answered = [(asked, answer) for asked, _, answer in outcomes if asked.answers]
    return {
        "first": mean(shown[0] in paragraphs for paragraphs, shown in marked),
        "in_five": mean(not paragraphs.isdisjoint(shown) for paragraphs, shown in marked),
        "answer_f1": mean(
            max(answer_f1(answer, wanted) for wanted in asked.answers) for asked, answer in answered
        ),
        "unanswerable_spotted": mean(
            answer is None for asked, answer in answered if asked.is_unanswerable
        ),
        "wrongly_refused": mean(
            answer is None for asked, _, answer in outcomes if asked.paragraphs
        ),
    }
