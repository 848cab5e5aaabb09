"""How well `search` and `similar` find the papers that were judged relevant."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import NonNegativeInt, model_validator

from papertide.app import search
from papertide.app.home import Home
from papertide.bench.jsonl import Id, Row, read_records
from papertide.bench.measures import mean, ndcg, ratio
from papertide.bench.passing_home import passing_home
from papertide.core.errors import InputError
from papertide.core.records.paper import Paper
from papertide.core.records.search import Scope
from papertide.core.text import counted, tidy
from papertide.nlp.embedding import Embeddings

_TOP = 10
_SIMILAR_FROM = 2
"""The least grade, of CSFCube's 0 to 3, at which a paper counts as similar."""


@dataclass(frozen=True, slots=True)
class JudgedQuery:
    """A typed query, or else a paper, with the grades of the papers that it should find."""

    query: str
    paper: str
    grades: Mapping[str, int]


class _JudgedRow(Row):
    query: str = ""
    claim: str = ""
    paper: Id = ""
    relevant: dict[Id, NonNegativeInt] | list[Id]

    @model_validator(mode="after")
    def _asks(self) -> Self:
        if not (self.query or self.claim or self.paper):
            raise ValueError("it needs a query, a claim or a paper")
        return self


class _PaperRow(Row):
    id: Id
    title: str
    abstract: str = ""
    sentences: tuple[str, ...] = ()


def read_judged(path: Path) -> list[JudgedQuery]:
    found = []
    for row in read_records(path, _JudgedRow):
        grades = row.relevant if isinstance(row.relevant, dict) else dict.fromkeys(row.relevant, 1)
        if any(grades.values()):
            found.append(JudgedQuery(row.query or row.claim, row.paper, grades))
    if not found:
        raise InputError(f"{path} has no query with a relevant paper.")
    return found


@contextmanager
def home_with_corpus(home: Home, corpus: Path) -> Iterator[Home]:
    """A passing home that holds only the corpus, and shares this one's embedder and its cache."""
    papers = [
        Paper(row.id, tidy(row.title), tidy(row.abstract or " ".join(row.sentences)))
        for row in read_records(corpus, _PaperRow)
    ]
    with passing_home(home) as passing:
        passing.embeddings = home.embeddings
        passing.keep(papers)
        yield passing


def search_report(home: Home, judged: Sequence[JudgedQuery]) -> dict[str, Any]:
    """Typed queries search the whole store, embedded. A paper ranks only those judged for it."""
    wanted = {id for each in judged for id in (each.paper, *each.grades) if id}
    if absent := sorted(wanted - home.papers(wanted).keys()):
        raise InputError(
            f"The queries name {counted(len(absent), 'paper')} that would not be searched, such as "
            f"{absent[0][:80]}. Give the corpus with --corpus, or import it."
        )
    size = search.index(home, embed=bool(home.embeddings.model) and any(e.query for e in judged))
    methods = {}
    for name, used in (("papertide", home), ("words-alone", without_embedder(home))):
        asked = home.progress.track(judged, f"Searching: {name}", len(judged))
        scores = [_typed(used, each) if each.query else _similar(used, each) for each in asked]
        measures = dict.fromkeys(measure for each in scores for measure in each)
        methods[name] = {key: mean(each.get(key) for each in scores) for key in measures}
    return {"queries": len(judged), "papers": size.papers, "methods": methods}


def without_embedder(home: Home) -> Home:
    view = copy.copy(home)
    view.embeddings = Embeddings()
    return view


def _typed(home: Home, judged: JudgedQuery) -> dict[str, float]:
    hits = search.search(home, judged.query, Scope(), _TOP, paragraphs=False)
    return at_the_top([hit.paper.id for hit in hits], judged.grades, least=1)


def _similar(home: Home, judged: JudgedQuery) -> dict[str, float]:
    """A paper that is not listed counts as missed."""
    grades = {id: grade for id, grade in judged.grades.items() if id != judged.paper}
    related = search.similar(home, judged.paper, Scope(frozenset(grades)), search.MOST_RESULTS)
    ids = [each.paper.id for each in related]
    ranks = [rank for rank, id in enumerate(ids, 1) if grades.get(id, 0) >= _SIMILAR_FROM]
    precisions = sum(found / rank for found, rank in enumerate(ranks, 1))
    relevant = sum(grade >= _SIMILAR_FROM for grade in grades.values())
    return at_the_top(ids, grades, _SIMILAR_FROM) | {"MAP": ratio(precisions, relevant)}


def at_the_top(ids: Sequence[str], grades: Mapping[str, int], least: int) -> dict[str, float]:
    earned, possible = [grades.get(id, 0) for id in ids[:_TOP]], sorted(grades.values())[::-1]
    found, relevant = (sum(grade >= least for grade in each) for each in (earned, possible))
    return {"nDCG@10": ndcg(earned, possible[:_TOP]), "recall@10": ratio(found, relevant)}
