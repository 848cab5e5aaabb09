"""From passages to an answer: the best quote, or a language model's checked sentences."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import NamedTuple

from papertide.core.records.answer import Answer
from papertide.core.records.document import Document
from papertide.core.records.paper import Paper
from papertide.nlp.embedding import Embeddings
from papertide.nlp.llm import LanguageModel
from papertide.nlp.reranker import Reranker
from papertide.nlp.terms import runs
from papertide.reports.questions.features import Asked
from papertide.reports.questions.llm import reworded
from papertide.reports.questions.overview import reported, sections_asked_for
from papertide.reports.questions.passages import PaperPassage, Quoted, paper_passages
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
_NUMBERED = re.compile(r"(?P<kind>[A-Za-z]{3,})\.? ?(?P<number>[A-Z]?\d+(?:\.\d+)*|\b[IVX]+\b)")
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


def answer_about(
    asked: Asked, texts: Sequence[tuple[Paper, Document | None]], models: AnswerModels, limit: int
) -> Answer:
    """From the papers' reports if it asks for a section of those, or else from their passages."""
    if wanted := sections_asked_for(asked):
        each = [reported(wanted, paper, document, models.embeddings) for paper, document in texts]
        # The papers take turns, and a passage is shown once.
        best: dict[str, Quoted] = {}
        for one in filter(None, chain.from_iterable(zip_longest(*each))):
            best.setdefault(one.passage.text, one)
        if best:
            return _answer(asked, list(best.values())[:limit], models, has_answer=True)
    passages = [one for text in texts for one in paper_passages(*text)]
    found = answer_from(asked, passages, models, limit)
    # Where a report recognised nothing, only a model's checked sentence is better than a guess.
    return found.replace(answer=None) if wanted and not found.written else found


def answer_from(
    asked: Asked, passages: Sequence[PaperPassage], models: AnswerModels, limit: int
) -> Answer:
    embeddings, reranker, _ = models
    if not passages:
        return Answer(question=asked.text, answer=None)
    if passages[0].kind == "review":
        best, has_answer = ranked_points(asked, passages, embeddings)
    else:
        ranked = rank_passages(asked, passages, embeddings)
        ranked = reranked(asked, ranked, reranker) if reranker else ranked
        named = _named(asked, passages)
        best = named + [one for one in _across_papers(ranked) if one not in named]
        has_answer = bool(named) or is_answered(ranked)
    quoted = [Quoted(one, best_part(_besides(asked, one), one)) for one in best[:limit]]
    return _answer(asked, quoted, models, has_answer=has_answer)


def _answer(
    asked: Asked, best: Sequence[Quoted], models: AnswerModels, *, has_answer: bool
) -> Answer:
    evidence = tuple(passage.excerpt(quote) for passage, quote in best)
    quote = evidence[0].quote if has_answer else None
    found = Answer(question=asked.text, answer=quote, evidence=evidence)
    model = models.language_model
    return reworded(found, asked, [one.passage for one in best], model) if model else found


def _named(asked: Asked, passages: Sequence[PaperPassage]) -> list[PaperPassage]:
    return [passage for passage in passages if _besides(asked, passage) != asked]


def _besides(asked: Asked, passage: PaperPassage) -> Asked:
    """The question without its mention of the passage by number: "Table 3", or "Theorem 1.2"."""
    name = re.split(r"\. | \(", passage.text)[0] if passage.kind == "paragraph" else passage.place
    if own := _NUMBERED.fullmatch(name):
        rest = _NUMBERED.sub(lambda one: one[0] * (_label(one) != _label(own)), asked.text)
        return replace(asked, text=rest)
    return asked


def _label(numbered: re.Match[str]) -> tuple[str, str]:
    """The same for "Fig. 2" as for "Figure 2"."""
    return numbered["kind"][:3].lower(), numbered["number"]


def _across_papers(ranked: Ranked) -> list[PaperPassage]:
    taken: Counter[str] = Counter()
    scores = []
    for passage, score in zip(ranked.passages, ranked.scores, strict=True):
        scores.append(score - _SAME_PAPER_AGAIN * taken[passage.paper.id])
        taken[passage.paper.id] += 1
    return [ranked.passages[at] for at in sorted(range(len(scores)), key=lambda at: -scores[at])]
