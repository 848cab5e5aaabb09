"""Related work for a draft, of which nothing is stored: not its text, and not its vectors."""

import math
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from papertide import app
from papertide.app import search
from papertide.app.bibtex import to_bibtex
from papertide.app.home import Home
from papertide.core.errors import InputError
from papertide.core.files import typed_path
from papertide.core.records.document import Document
from papertide.core.records.draft import DraftPassage, RelatedWork, UncitedPaper
from papertide.core.records.paper import Paper
from papertide.core.records.search import Scope
from papertide.core.text import FORMULA, words
from papertide.graph.cited import CitedBy
from papertide.graph.search.citable import Citable, citable_among
from papertide.nlp.search_words import search_words
from papertide.nlp.subjects import subjects_of, unlike
from papertide.nlp.terms import stemmed
from papertide.parsing.drafts import LONGEST_TEXT, read_draft
from papertide.reports.questions.passages import PaperPassage, paper_passages

__all__ = ["LONGEST_TEXT", "file_or_text", "queries_for", "read", "related"]

Draft = Path | str | Document

MOST_PASSAGES, MOST_PAPERS = 3_000, 30
_PROPOSED_QUERIES = 10
"""They take a tenth of OpenAlex's free budget for a day."""
_FEWEST_WORDS = 12
"""A shorter paragraph is a scrap between two formulas, unless the draft has no other."""
_TOPICS, _OPENING = 3, 8
"""So many topics name a draft, and they come from so many of its first passages."""


def related(
    home: Home, source: Draft, scope: Scope, limit: int, queries: Sequence[str] | None = None
) -> RelatedWork:
    """Among the stored papers, or among those that OpenAlex finds for the `queries`."""
    if not 1 <= limit <= MOST_PAPERS:
        raise InputError(f"The limit must be from 1 to {MOST_PAPERS}.")
    draft = read(source)
    for warning in draft.warnings:
        home.progress.notice(warning)
    passages = _passages(draft)
    embedder = home.settings.embedder
    if embedder.enabled and (embedder.preset or embedder.url):
        home.progress.notice("The draft's passages are sent to your embedding endpoint.")
    texts = [passage.text for passage in passages]
    if queries is None:
        found = search.citable(home, texts, scope)
    else:
        found = citable_among(home.embeddings, texts, app.beyond.papers_for(home, queries, scope))
    cited = CitedBy(draft)
    papers = {one.paper.id: one.paper for fitting in found for one in fitting}
    known = {id: paper for id, paper in papers.items() if paper in cited}
    chosen = _each_where_it_fits_best(found, known, limit)
    return RelatedWork(
        passages=tuple(
            DraftPassage(
                place=passage.place,
                text=passage.text,
                papers=tuple(
                    UncitedPaper(paper=one.paper, score=one.score, bibtex=to_bibtex([one.paper]))
                    for one in fitting
                ),
            )
            for passage, fitting in zip(passages, chosen, strict=True)
            if fitting
        ),
        searched=len(passages),
        cited=tuple(known.values()),
        subject=_subject(draft, texts),
        bibtex=to_bibtex(one.paper for fitting in chosen for one in fitting),
        is_beyond=queries is not None,
    )


def queries_for(source: Draft) -> list[str]:
    """For the abstract, and then for the passages that cite most, where more may be wanted."""
    draft = read(source)
    passages = _passages(draft)
    whole = " ".join(passage.text for passage in passages)

    def need(passage: PaperPassage) -> float:
        at = passage.paragraph
        return math.inf if at is None else len(draft.paragraphs[at].cites)

    queries: dict[frozenset[str], str] = {}
    for passage in sorted(passages, key=need, reverse=True)[: 3 * _PROPOSED_QUERIES]:
        title = draft.title if passage.kind == "abstract" else ""
        if query := search_words(passage.text, title, whole):
            queries.setdefault(frozenset(stemmed(query).split()), query)
    return list(queries.values())[:_PROPOSED_QUERIES]


def read(source: Draft) -> Document:
    return source if isinstance(source, Document) else read_draft(source)


def file_or_text(typed: str) -> Path | str:
    """One word with a suffix is taken for a file, so that a mistyped name is an error."""
    path = typed_path(typed)
    is_name = len(typed.split()) == 1 and path.suffix[1:].isalpha()
    # Unlike `Path.exists`, this does not raise on a name that is too long.
    return path if typed.strip() and (is_name or os.path.exists(path)) else typed  # noqa: PTH110


def _passages(draft: Document) -> list[PaperPassage]:
    prose = [
        passage
        for passage in paper_passages(Paper("", draft.title), draft)
        if passage.kind in ("abstract", "paragraph") and words(passage.text)
    ]
    if not prose:
        raise InputError("The draft has no text.")
    if len(prose) > MOST_PASSAGES:
        raise InputError(f"A draft can have {MOST_PASSAGES:,} paragraphs; this has {len(prose):,}.")
    return [one for one in prose if _may_cite(one)] or prose


def _may_cite(passage: PaperPassage) -> bool:
    """Thanks, proofs and outlines do not, and formulas name no subject."""
    return passage.role != "aside" and len(words(FORMULA.sub(" ", passage.text))) >= _FEWEST_WORDS


def _each_where_it_fits_best(
    found: Sequence[Sequence[Citable]], known: Mapping[str, Paper], limit: int
) -> list[list[Citable]]:
    """A passage whose best papers stand under others is not filled up with worse ones."""
    pairs = [
        (one, place)
        for place, fitting in enumerate(found)
        for one in [one for one in fitting if one.paper.id not in known][:limit]
    ]
    chosen: list[list[Citable]] = [[] for _ in found]
    taken = set()
    for one, place in sorted(pairs, key=lambda pair: -pair[0].score):
        if one.paper.id not in taken:
            taken.add(one.paper.id)
            chosen[place].append(one)
    return chosen


def _subject(draft: Document, texts: Sequence[str]) -> str:
    """The topics of its title, and those that it returns to most."""
    weights: Counter[str] = Counter()
    for topic in subjects_of(Paper("", draft.title, " ".join(texts[:_OPENING]))).values():
        weights[topic.name] = topic.uses + len(texts[:_OPENING]) * topic.is_in_title
    return ", ".join(unlike((name for name, _ in weights.most_common()), _TOPICS))
