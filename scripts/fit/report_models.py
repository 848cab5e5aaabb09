"""Fit the two models by which `papertide.reports.sentence_models` judges a paper's sentences.

python scripts/fit/report_models.py LABELLED

LABELLED holds `aclsum`, `csabstruct`, `scifact`, `scitldr`, `qasper` and `evidence-inference`.
`report_examples.py` says what is learned from each. The second model reads the first one's
verdicts, so it is given those of a first model that has not seen the paper.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import report_examples
from report_examples import Example, Worded
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from papertide.reports.sections import EXTRACTED
from papertide.reports.sentence_features import JOBS, Features, Numbers, in_paper, opening, wording
from papertide.reports.sentence_models import ALWAYS, WEIGHTS, LinearModel, chances

FOLDS = 3
JOB_PENALTY = 10.0
LEAST_USES = 4
LEAST_PAPERS = 10
LEAST_OPENINGS = 12
PLACE_PENALTY = 6.0
WORDING_SCALE = 0.8
"""Wording is penalised more than place, since it is more particular to a field."""


def matrix_of(examples: Iterable[Features], rows: dict[str, int]) -> csr_matrix:
    columns, values, ends = [], [], [0]
    for features in examples:
        for name, value in (features | {ALWAYS: 1.0}).items():
            if name in rows:
                columns.append(rows[name])
                values.append(value)
        ends.append(len(columns))
    return csr_matrix((values, columns, ends), shape=(len(ends) - 1, len(rows)))


def numbered(names: Iterable[str]) -> dict[str, int]:
    return {name: row for row, name in enumerate([ALWAYS, *sorted(names)])}


def fit_jobs(loose: Sequence[Worded], papers: Sequence[Example]) -> list[LinearModel]:
    """One without each fold of the papers, and last one with them all."""
    worded = [*loose, *(one for paper in papers for one in paper.worded)]
    sizes = [len(loose), *(len(paper.worded) for paper in papers)]
    folds = np.repeat([-1, *(number % FOLDS for number in range(len(papers)))], sizes)
    wordings = [wording(one.text) for one in worded]
    uses: Counter[str] = Counter()
    for features, one in zip(wordings, worded, strict=True):
        uses.update(dict.fromkeys(features, max(round(one.weight / 2), 1)))
    rows = numbered(name for name, count in uses.items() if count >= LEAST_USES)
    matrix = matrix_of(wordings, rows)
    allowed = np.array([[one.has(job) for job in JOBS] for one in worded])
    shares = np.array([one.weight for one in worded])

    def loss(flat: Numbers, shares: Numbers) -> tuple[float, Numbers]:
        """A softmax that is content with any of a sentence's possible jobs."""
        given = chances(matrix @ flat.reshape(len(rows), -1))
        right = (given * allowed).sum(axis=1, keepdims=True)
        slope = matrix.T @ (shares[:, None] * (given - given * allowed / right))
        value = -shares @ np.log(right[:, 0]) + JOB_PENALTY / 2 * flat @ flat
        return float(value), slope.ravel() + JOB_PENALTY * flat

    models, start = [], np.zeros(len(rows) * len(JOBS))
    for fold in range(FOLDS + 1):
        options: Any = {"maxiter": 50, "maxcor": 5}
        kept = shares * (folds != fold)
        best = minimize(loss, start, (kept,), jac=True, method="L-BFGS-B", options=options).x
        models.append(LinearModel(rows, best.reshape(len(rows), -1)))
    return models


def section_features(papers: Sequence[Example], jobs: Sequence[LinearModel]) -> list[Features]:
    found = []
    for number, paper in enumerate(papers):
        verdicts = chances(jobs[number % FOLDS].scores(paper.wordings))
        found += in_paper(paper.sentences, verdicts, paper.words, paper.title_words)
    return found


def fit_sections(papers: Sequence[Example], places: Sequence[Features]) -> LinearModel:
    wordings = [features for paper in papers for features in paper.wordings]
    users = Counter(name for paper in papers for name in set().union(*paper.wordings))
    common = {name for name, count in users.items() if count >= LEAST_PAPERS}
    uses = Counter(name for features in places for name in features)
    rows = numbered(common | {name for name, count in uses.items() if count >= 100})
    scale = np.array([WORDING_SCALE if name in common else 1.0 for name in rows])
    features = (one | other for one, other in zip(wordings, places, strict=True))
    matrix = matrix_of(features, rows).multiply(scale).tocsr()
    starts = np.cumsum([0, *(len(paper.sentences) for paper in papers)])
    columns = []
    for section in EXTRACTED:
        labels = {
            start + at: label
            for start, paper in zip(starts, papers, strict=False)
            for at, label in paper.labels.get(section.name, {}).items()
        }
        model = LogisticRegression(
            C=1 / PLACE_PENALTY, fit_intercept=False, solver="liblinear", tol=1e-3
        )
        columns.append(model.fit(matrix[list(labels)], list(labels.values())).coef_[0] * scale)
    return LinearModel(rows, np.array(columns).T)


def fit_openings(papers: Sequence[Example]) -> LinearModel:
    """A sentence that could open a paragraph does not need the one before."""
    examples = [
        (opening(sentence.text), not sentence.place)
        for paper in papers
        for sentence in paper.sentences
        if sentence.paragraph is not None
    ]
    uses = Counter(name for features, _ in examples for name in features)
    rows = numbered(name for name, count in uses.items() if count >= LEAST_OPENINGS)
    matrix = matrix_of((features for features, _ in examples), rows)
    model = LogisticRegression(C=0.3, fit_intercept=False, solver="liblinear", tol=1e-3)
    return LinearModel(rows, model.fit(matrix, [label for _, label in examples]).coef_.T)


def save(**models: LinearModel) -> None:
    arrays: dict[str, Any] = {}
    for name, model in models.items():
        hundredths = np.round(100 * model.weights).astype(np.int16)
        kept = np.abs(hundredths).max(axis=1) > 1
        features = "\n".join(feature for feature, row in model.rows.items() if kept[row])
        arrays[f"{name} features"] = np.frombuffer(features.encode(), dtype=np.uint8)
        arrays[f"{name} weights"] = hundredths[kept]
    np.savez_compressed(WEIGHTS, **arrays)
    print(f"{WEIGHTS.stat().st_size:,} bytes in {WEIGHTS}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labelled", type=Path)
    data = parser.parse_args().labelled
    papers = [
        *report_examples.aclsum(data),
        *report_examples.full_texts(data),
        *report_examples.scitldr(data),
        *report_examples.csabstruct(data),
    ]
    jobs = fit_jobs(list(report_examples.loose_sentences(data)), papers)
    sections = fit_sections(papers, section_features(papers, jobs))
    save(jobs=jobs[-1], sections=sections, openings=fit_openings(papers))


if __name__ == "__main__":
    main()
