"""What `ask` costs: a second question against the first, and a large library against a small."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import cycle, islice
from time import process_time

from papertide.app import questions, search
from papertide.app.home import Home
from papertide.bench.measures import ratio
from papertide.bench.passing_home import passing_home
from papertide.bench.question_sets import QuestionedPaper
from papertide.core.records.paper import Paper
from papertide.core.records.search import Scope
from papertide.graph.graph import Graph

_PAPERS_ASKED, _LIBRARY_QUESTIONS, _PASSAGES = 7, 6, 5
_WARM_UP = "Which data are used?"
"""The first question of all also loads the models, so it is not timed."""


def cost_report(home: Home, papers: Sequence[QuestionedPaper], size: int) -> dict[str, float]:
    """Ratios of CPU time. The libraries have `size` full texts and a tenth of that."""
    asked = [each for each in papers if each.questions]
    texts = [each.questions[0].text for each in asked[:_LIBRARY_QUESTIONS]]
    first = second = 0.0
    with _library(home, asked, _PAPERS_ASKED) as (small, stored):
        _seconds(small, _WARM_UP, stored[:1], Scope())
        for paper, each in zip(stored[1:], islice(cycle(asked), 1, None), strict=False):
            first += _seconds(small, each.questions[0].text, [paper], Scope())
            second += _seconds(small, each.questions[-1].text + " And why?", [paper], Scope())
    seconds = []
    for count in (max(size // 10, 1), size):
        with _library(home, papers, count) as (library, stored):
            search.index(library, embed=bool(library.embeddings.model))
            scope = Scope(frozenset(paper.id for paper in stored))
            _seconds(library, _WARM_UP, [], scope)
            seconds.append(sum(_seconds(library, text, [], scope) for text in texts))
    return {"second_to_first": ratio(second, first), "large_to_small": ratio(*seconds[::-1])}


@contextmanager
def _library(
    home: Home, papers: Sequence[QuestionedPaper], count: int
) -> Iterator[tuple[Home, list[Paper]]]:
    """A passing home with no cached vector. If the papers are too few, they come again."""
    with passing_home(home) as passing:
        graph, stored = Graph(passing), []
        chosen = home.progress.track(islice(cycle(papers), count), "Adding texts", count)
        for number, each in enumerate(chosen):
            stored.append(replace(each.paper, id=f"text-{number}"))
            graph.add(stored[-1], each.document)
        yield passing, stored


def _seconds(home: Home, question: str, papers: Sequence[Paper], scope: Scope) -> float:
    start = process_time()
    questions.ask(home, question, papers, scope, _PASSAGES, ())
    return process_time() - start
