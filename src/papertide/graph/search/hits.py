"""Rows of the index as hits: their papers, and snippets with the matches marked."""

from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np

from papertide.core.records.paper import Paper
from papertide.core.records.search import Hit, Snippet
from papertide.graph import versions
from papertide.graph.search.indexing import SearchContext
from papertide.graph.search.query import Query
from papertide.store import search_index
from papertide.store.search_index import owners, position

_SNIPPET_LENGTH = 240
_LEAD = 60
"""The most that is shown before the first match."""


def hits(context: SearchContext, scores: Mapping[int, float], terms: Sequence[str]) -> list[Hit]:
    """For these rows, in their order, with the terms marked."""
    numbers = owners(np.array(list(scores), np.int64))
    ids, texts = context.index.ids_of(numbers), context.index.texts(scores)
    with context.database.reading() as connection:
        stored = versions.papers_or_submissions(connection, ids.values())
    # Another process may have deleted a paper by now.
    found = {
        row: paper
        for row, number in zip(scores, numbers.tolist(), strict=True)
        if row in texts and (paper := stored.get(ids.get(number, "")))
    }
    titles = search_index.marked([paper.title for paper in found.values()], terms)
    bodies = search_index.marked([texts[row].body for row in found], terms)
    return [
        Hit(paper, round(scores[row], 4), title, _excerpt(body), position(row), texts[row].section)
        for (row, paper), title, body in zip(found.items(), titles, bodies, strict=True)
    ]


def hits_among(papers: Sequence[Paper], query: Query) -> list[Hit]:
    """Papers that were found elsewhere, in their order. A score tells only their place in it."""
    terms = list(chain(*query.spellings().values()))
    titles = search_index.marked([paper.title for paper in papers], terms)
    bodies = search_index.marked([paper.abstract for paper in papers], terms)
    return [
        Hit(paper, round(1 - place / len(papers), 4), titles[place], _excerpt(bodies[place]))
        for place, paper in enumerate(papers)
    ]


def _excerpt(whole: Snippet) -> Snippet:
    """Whole words around the stretch that has the most different matches."""
    text, marks = whole.text, whole.marks

    def variety(first: int) -> int:
        inside = (
            text[a:b].lower()
            for a, b in marks
            if first <= a and b <= first + _SNIPPET_LENGTH - _LEAD
        )
        return sum(map(len, set(inside)))

    first = max((start for start, _ in marks), key=variety, default=0)
    start = _opening(text, first)
    end = len(text)
    if end > start + _SNIPPET_LENGTH:
        end = max(text.rfind(" ", start, start + _SNIPPET_LENGTH), start + _SNIPPET_LENGTH // 2)
    lead = "…" if start > 0 else ""
    tail = "…" if end < len(text) else ""
    shift = len(lead) - start
    kept = ((max(a, start) + shift, min(b, end) + shift) for a, b in marks if a < end and b > start)
    return Snippet(lead + text[start:end] + tail, tuple(kept))


def _opening(text: str, first: int) -> int:
    """The start of the match's sentence if that is near, and else of a word."""
    if first <= _LEAD or len(text) <= _SNIPPET_LENGTH:
        return 0
    sentence = text.rfind(". ", first - _LEAD, first)
    if sentence >= 0:
        return sentence + 2
    return text.find(" ", first - _LEAD, first) + 1 or first
