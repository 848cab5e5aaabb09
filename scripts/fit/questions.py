"""Fit the weights of `papertide.reports.questions.relevance` to QASPER's training questions.

    python scripts/fit/questions.py qasper/train.jsonl.gz

A passage's score is a weighted sum of its measures, plus a weight for each pair of one clue of the
question and one of its own. A softmax over the paper's passages should find a marked one.
"""

import argparse
import gzip
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from papertide.app.home import open_default_embeddings
from papertide.bench.question_sets import QuestionedPaper, read_questions
from papertide.core.progress import SILENT
from papertide.nlp.embedding import Embeddings
from papertide.reports.questions import features, relevance
from papertide.reports.questions.features import Asked, Measures, Numbers
from papertide.reports.questions.passages import paper_passages
from papertide.reports.questions.relevance import RelevanceWeights, rank_passages

CLUE_PENALTY, MEASURE_PENALTY = 80.0, 0.3
FEWEST_QUESTIONS, FEWEST_PAPERS = 8, 40
"""A rarer clue, of a question or of a text, gets no weight."""
REFUSED_SHARE = 0.05
"""Of the questions that have an answer, so many may be told that the paper does not say."""

ByName = dict[str, float]


@dataclass(frozen=True, slots=True)
class Example:
    paper: str
    asked: Set[str]
    clues: Sequence[Set[str]]
    measures: dict[str, Measures]
    """For each model that is fitted. The models share the weights of the clues."""
    is_marked: Sequence[bool]


def passage_examples(
    papers: Iterable[QuestionedPaper], embeddings: Embeddings
) -> Iterator[Example]:
    for each in papers:
        # Labellers had read the abstract and could not mark it, which says nothing of its worth.
        passages = [
            one for one in paper_passages(each.paper, each.document) if one.kind != "abstract"
        ]
        clues = list(map(features.passage_clues, passages))
        for question in each.questions:
            is_marked = [passage.paragraph in question.paragraphs for passage in passages]
            if any(is_marked):
                asked = Asked(question.text)
                words = features.passage_measures(asked, passages)
                meaning = features.meaning_measures(asked, passages, embeddings)
                assert meaning, "The embedder is needed."
                measures = {"words": words, "meaning": words | meaning}
                yield Example(each.paper.id, asked.clues(), clues, measures, is_marked)


def part_examples(papers: Iterable[QuestionedPaper]) -> Iterator[Example]:
    for each in papers:
        passages = paper_passages(each.paper, each.document)
        for question in each.questions:
            asked = Asked(question.text)
            for parts in (one.parts() for one in passages if one.paragraph in question.paragraphs):
                is_marked = [any(a in part or part in a for a in question.spans) for part in parts]
                if any(is_marked) and not all(is_marked):
                    clues = list(map(features.text_clues, parts))
                    measures = {"part": features.part_measures(asked, parts)}
                    yield Example(each.paper.id, asked.clues(), clues, measures, is_marked)


def common(groups: Iterable[Set[str]], fewest: int) -> list[str]:
    counts = Counter(clue for group in groups for clue in group)
    return sorted(clue for clue, count in counts.items() if count >= fewest)


def incidence(rows: Sequence[Set[str]], names: Sequence[str]) -> csr_array:
    places = {name: place for place, name in enumerate(names)}
    columns = [[places[clue] for clue in row if clue in places] for row in rows]
    starts = np.cumsum([0, *map(len, columns)])
    indices = np.concatenate(columns).astype(int)
    return csr_array((np.ones(len(indices)), indices, starts), (len(rows), len(names)))


def fit(examples: Sequence[Example]) -> tuple[dict[str, ByName], dict[str, ByName]]:
    """The weights of the measures by model, and those of the clues in hundredths."""
    by_paper: dict[str, set[str]] = {}
    for example in examples:
        by_paper.setdefault(example.paper, set()).update(*example.clues)
    ours = common((example.asked for example in examples), FEWEST_QUESTIONS)
    theirs = common(by_paper.values(), FEWEST_PAPERS)
    questions = incidence([example.asked for example in examples], ours)
    texts = incidence([clues for example in examples for clues in example.clues], theirs)
    owners = np.repeat(np.arange(len(examples)), [len(example.clues) for example in examples])
    is_marked = np.concatenate([example.is_marked for example in examples])
    # Each text's clues, in a block of columns that belongs to its question.
    columns = texts.indices + np.repeat(owners, np.diff(texts.indptr)) * len(theirs)
    blocks = csr_array(
        (texts.data, columns, texts.indptr), (len(owners), len(examples) * len(theirs))
    )
    tables = {
        model: np.hstack([list(example.measures[model].values()) for example in examples]).T
        for model in examples[0].measures
    }
    cuts = np.cumsum([table.shape[1] for table in tables.values()])

    def loss(weights: Numbers) -> tuple[float, Numbers]:
        *dense, pairs = np.split(weights, cuts)
        by_clues = blocks @ (questions @ pairs.reshape(len(ours), -1)).ravel()
        value, slopes, errors = CLUE_PENALTY / 2 * pairs @ pairs, [], np.zeros(len(owners))
        for table, own in zip(tables.values(), dense, strict=True):
            odds = np.exp(table @ own + by_clues)
            total, marked = np.bincount(owners, odds), np.bincount(owners, odds * is_marked)
            error = (odds / total[owners] - odds * is_marked / marked[owners]) / len(tables)
            value += np.log(total / marked).sum() / len(tables) + MEASURE_PENALTY / 2 * own @ own
            slopes.append(table.T @ error + MEASURE_PENALTY * own)
            errors += error
        by_pair = questions.T @ (blocks.T @ errors).reshape(len(examples), -1)
        return float(value), np.concatenate([*slopes, by_pair.ravel() + CLUE_PENALTY * pairs])

    start = np.zeros(cuts[-1] + len(ours) * len(theirs))
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    *dense, pairs = np.split(best, cuts)
    hundredths = np.rint(100 * pairs).astype(int).reshape(len(ours), -1).tolist()
    return {
        model: dict(zip(examples[0].measures[model], own.round(3).tolist(), strict=True))
        for model, own in zip(tables, dense, strict=True)
    }, {
        clue: {other: weight for other, weight in zip(theirs, row, strict=True) if weight}
        for clue, row in zip(ours, hundredths, strict=True)
    }


def fit_answered(
    papers: Sequence[QuestionedPaper], embeddings: Embeddings, weights: RelevanceWeights
) -> ByName:
    """Besides those that people found no answer to, a paper is asked another paper's questions."""
    signs, has_answer = [], []
    for each, other in zip(papers, [*papers[1:], papers[0]], strict=True):
        passages = paper_passages(each.paper, each.document)
        for question in (*each.questions, *other.questions[:1]):
            signs.append(rank_passages(Asked(question.text), passages, embeddings, weights).signs)
            has_answer.append(question in each.questions and not question.is_unanswerable)
    table = np.array([list(row.values()) for row in signs])
    found = LogisticRegression(C=10, fit_intercept=False).fit(table, has_answer).coef_[0]
    found[list(signs[0]).index("always")] -= np.quantile((table @ found)[has_answer], REFUSED_SHARE)
    return dict(zip(signs[0], found.round(3).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    papers = read_questions(parser.parse_args().file)
    with open_default_embeddings(SILENT) as embeddings:
        measures, of_passages = fit(list(passage_examples(papers, embeddings)))
        part_measures, of_parts = fit(list(part_examples(papers)))
        measures |= part_measures
        weights = RelevanceWeights(measures, {"passage": of_passages, "part": of_parts})
        measures["answered"] = fit_answered(papers, Embeddings(), weights)
        measures["answered by meaning"] = fit_answered(papers, embeddings, weights)
    text = json.dumps(asdict(weights), separators=(",", ":"))
    relevance.WEIGHTS.write_bytes(gzip.compress(text.encode(), mtime=0))
    print(json.dumps(measures, indent=1))


if __name__ == "__main__":
    main()
