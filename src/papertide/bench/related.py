"""How well `related` finds the papers that the passages of real papers cite."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from papertide.app import drafts, search
from papertide.app.home import Home
from papertide.bench.measures import mean
from papertide.bench.search import JudgedQuery, at_the_top, without_embedder
from papertide.core.records.search import Scope
from papertide.core.text import words
from papertide.nlp.terms import STOP_WORDS
from papertide.store.search_index import Index, any_of, phrase, with_index

_TOP = 10


def related_report(home: Home, judged: Sequence[JudgedQuery]) -> dict[str, Any]:
    """Each passage is a draft of its own, so it has no help from the rest of its paper."""
    size = search.index(home, embed=bool(home.embeddings.model))
    asked = home.progress.track(judged, "Searching: bm25", len(judged))
    path = home.path / search.INDEX_FILE
    found = {"bm25": with_index(path, home.progress, lambda file: _by_bm25(Index(file), asked))}
    for name, used in (("words-alone", without_embedder(home)), ("papertide", home)):
        asked = home.progress.track(judged, f"Searching: {name}", len(judged))
        found[name] = [_by_related(used, each.query) for each in asked]
    methods = {}
    for name, lists in reversed(found.items()):
        scores = [at_the_top(ids, one.grades, 1) for ids, one in zip(lists, judged, strict=True)]
        methods[name] = {key: mean(each[key] for each in scores) for key in scores[0]}
    return {"passages": len(judged), "papers": size.papers, "methods": methods}


def _by_related(home: Home, passage: str) -> list[str]:
    found = drafts.related(home, passage, Scope(), _TOP)
    return [one.paper.id for each in found.passages for one in each.papers]


def _by_bm25(index: Index, judged: Iterable[JudgedQuery]) -> list[list[str]]:
    """SQLite's own, on stems and without stop words. A word of the title counts three times."""
    everything, lists = index.numbers(), []
    for each in judged:
        terms = [word for word in words(each.query) if word not in STOP_WORDS and word.isalpha()]
        scores = index.scores(any_of(map(phrase, terms or [""])), everything)
        best = sorted(scores, key=lambda row: -scores[row])[:_TOP]
        ids = index.ids_of(np.array(best))
        lists.append([ids[row] for row in best])
    return lists
