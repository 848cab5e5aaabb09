"""From passages to an answer: the best quote, or a language model's checked sentences."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from papertide.core.records.answer import Answer
from papertide.nlp.embedding import Embeddings
from papertide.nlp.llm import LanguageModel
from papertide.nlp.reranker import Reranker
from papertide.nlp.terms import runs
from papertide.reports.questions.features import Asked
from papertide.reports.questions.llm import reworded
from papertide.reports.questions.passages import PaperPassage
from papertide.reports.questions.relevance import (
    Ranked,
    best_part,
    is_answered,
    rank_passages,
    reranked,
)
from papertide.reports.questions.reviews import ranked_points

_POINTS_BACK = re.compile(
    r"^(?:and|(?:what|how) about)\b|\b(?:it|its|them|these|those)\b|\b(?:that|this)\W*$",
    re.IGNORECASE,
)
_SAME_PAPER_AGAIN = 1.0
"""What a passage's score loses for each better one of its paper, so that other papers are heard."""


class AnswerModels(NamedTuple):
    embeddings: Embeddings
    reranker: Reranker | None = None
    language_model: LanguageModel | None = None


def in_context(question: str, earlier: Sequence[str]) -> Asked:
    """A question that cannot stand alone, such as "How large is it?", takes up those before it."""
    if not earlier or (any(runs(question)) and not _POINTS_BACK.search(question)):
        return Asked(question)
    return Asked(question, in_context(earlier[-1], earlier[:-1]).in_full)


def answer_from(
    asked: Asked, passages: Sequence[PaperPassage], models: AnswerModels, limit: int
) -> Answer:
    embeddings, reranker, model = models
    if not passages:
        return Answer(question=asked.text, answer=None)
    if passages[0].kind == "review":
        best, has_answer = ranked_points(asked, passages, embeddings)[:limit], True
    else:
        ranked = rank_passages(asked, passages, embeddings)
        ranked = reranked(asked, ranked, reranker) if reranker else ranked
        best, has_answer = _across_papers(ranked)[:limit], is_answered(ranked)
    evidence = tuple(passage.excerpt(best_part(asked, passage)) for passage in best)
    quote = evidence[0].quote if has_answer else None
    found = Answer(question=asked.text, answer=quote, evidence=evidence)
    return reworded(found, asked, best, model) if model else found


def _across_papers(ranked: Ranked) -> list[PaperPassage]:
    taken: Counter[str] = Counter()
    scores = []
    for passage, score in zip(ranked.passages, ranked.scores, strict=True):
        scores.append(score - _SAME_PAPER_AGAIN * taken[passage.paper.id])
        taken[passage.paper.id] += 1
    return [ranked.passages[at] for at in sorted(range(len(scores)), key=lambda at: -scores[at])]
