"""Fit the weights of `papertide.graph.search.hybrid`, and print them.

    python scripts/fit/search_weights.py SCIFACT

SCIFACT is a folder with `corpus.jsonl.gz` and `train.jsonl.gz` (Wadden et al. 2020, CC BY 4.0).
The home must hold the arXiv listings of 2 to 27 March 2026, on which three more kinds of query
are asked: the model-written ones beside this file, and words drawn from titles and from abstracts.
The weights are those of a softmax over each query's candidates.
"""

import argparse
import random
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from papertide.app import search
from papertide.app.home import Home, open_default_home
from papertide.bench.measures import ndcg
from papertide.bench.search import JudgedQuery, home_with_corpus, read_judged
from papertide.core.progress import SILENT
from papertide.frontends.cli.common import print_table
from papertide.graph.search import hybrid
from papertide.graph.search.coverage import Numbers
from papertide.graph.search.indexing import SearchContext
from papertide.graph.search.query import read_query
from papertide.nlp.embedding import Embeddings
from papertide.nlp.terms import runs
from papertide.store.search_index import Index, with_index

EVERYDAY = Path(__file__).with_name("search_queries.jsonl")
DRAWN, FOLDS, PENALTY = 60, 5, 0.01


@dataclass(frozen=True)
class Example:
    kind: str
    fold: int
    """By the paper, since a claim and its denial are both among the queries."""
    measures: dict[str, Numbers]
    is_relevant: Numbers
    relevant: int

    def scores(self, names: Sequence[str], weights: Numbers) -> Numbers:
        scores: Numbers = weights @ np.array([self.measures[name] for name in names])
        return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scifact", type=Path)
    folder = parser.parse_args().scifact
    with (
        open_default_home(SILENT) as home,
        home_with_corpus(home, folder / "corpus.jsonl.gz") as corpus,
    ):
        claims = {"SciFact": read_judged(folder / "train.jsonl.gz")}
        examples = [*measured(corpus, claims), *measured(home, known_papers(home))]
    for names in hybrid.WEIGHTS, hybrid.WEIGHTS_OF_WORDS:
        report(list(names), [each for each in examples if each.measures.keys() == names.keys()])


def known_papers(home: Home) -> dict[str, list[JudgedQuery]]:
    chance, everyday = random.Random(0), read_judged(EVERYDAY)
    papers = home.papers_in_order(id for each in everyday for id in each.grades)

    def drawn(id: str, text: str, count: int) -> JudgedQuery:
        words = [word for run in runs(text) for word in run if len(word) > 3]
        places = sorted(chance.sample(range(len(words)), min(count, len(words))))
        return JudgedQuery(" ".join(words[place] for place in places), "", {id: 1})

    return {
        "Everyday": everyday,
        "Title words": [drawn(paper.id, paper.title, 2) for paper in papers],
        "Abstract words": [drawn(paper.id, paper.abstract, 4) for paper in papers[:DRAWN]],
    }


def measured(home: Home, kinds: dict[str, list[JudgedQuery]]) -> list[Example]:
    def examples(index: Index) -> Iterator[Example]:
        whole = SearchContext(home.database, index, home.embeddings, SILENT)
        for kind, each in ((kind, each) for kind, judged in kinds.items() for each in judged):
            wanted = list(index.numbers_of(each.grades).values())
            fold = zlib.crc32(min(each.grades).encode()) % FOLDS
            for context in whole, replace(whole, embeddings=Embeddings()):
                finder = hybrid.Finder(context, read_query(each.query), None, paragraphs=False)
                if rows := finder.first_candidates():
                    is_relevant = np.isin(rows, wanted).astype(float)
                    yield Example(kind, fold, finder.measures(rows), is_relevant, len(wanted))

    search.index(home, embed=True)
    path = home.path / search.INDEX_FILE
    return with_index(path, SILENT, lambda file: list(examples(Index(file))))


def fitted(names: Sequence[str], examples: Sequence[Example]) -> Numbers:
    found = [each for each in examples if each.is_relevant.any()]
    tables = [np.array([each.measures[name] for name in names]) for each in found]
    targets = [each.is_relevant / each.is_relevant.sum() for each in found]

    def loss(weights: Numbers) -> tuple[float, Numbers]:
        total, slope = PENALTY * weights @ weights, 2 * PENALTY * weights
        for table, target in zip(tables, targets, strict=True):
            chances = log_softmax(weights @ table)
            total -= target @ chances
            slope += table @ (np.exp(chances) - target)
        return float(total), slope

    start, bounds = np.full(len(names), 5.0), [(0, None)] * len(names)
    return np.array(minimize(loss, start, jac=True, bounds=bounds, tol=1e-5).x)


def report(names: Sequence[str], examples: Sequence[Example]) -> None:
    merits: dict[str, list[float]] = {each.kind: [] for each in examples}
    for fold in range(FOLDS):
        weights = fitted(names, [each for each in examples if each.fold != fold])
        for each in (each for each in examples if each.fold == fold):
            earned = each.is_relevant[np.argsort(-each.scores(names, weights))[:10]]
            merits[each.kind].append(ndcg(earned.tolist(), [1] * each.relevant))
    print(dict(zip(names, fitted(names, examples).round(1).tolist(), strict=True)))
    print_table("Cross-validated", {kind: {"nDCG@10": fmean(merits[kind])} for kind in merits})


if __name__ == "__main__":
    main()
