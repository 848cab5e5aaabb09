"""A model for each of a reader's directions, learned from their picks, skips and rejections."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from papertide.core.records.paper import Paper
from papertide.core.records.profile import BEGINNING, Direction, Profile
from papertide.recommend.ranking.features import CandidateFeatures, background_sample
from papertide.recommend.ranking.ridge import Matrix, Ridge, fit, meaning_kernel
from papertide.recommend.ranking.scoring import kinship

PICK_WEIGHTS = {"seed": 1.0, "selected": 1.0, "read": 1.0, "opened": 0.3}
REJECTION_WEIGHT = 2.0
REJECTION_TARGET = -0.3
SKIP_WEIGHT = 0.3
BACKGROUND_WEIGHT = 0.1
HALF_LIFE_DAYS = 84
LEAST_TARGET = 0.25
FIRST_SCALE = 0.2
"""What a good paper scores against a direction that has no history yet."""
SCALE_PRIOR = 3.0
STATEMENT_WEIGHT, UNRELATED = 1.0, 0.2


@dataclass(frozen=True, slots=True)
class Example:
    paper: Paper
    weight: float
    direction: int | None = None
    """The column that `target` is for; None for all of them."""
    target: float = 0.0


class Examples:
    """A reader's evidence as a training set. Its columns are `directions`."""

    def __init__(
        self, profile: Profile, papers: Mapping[str, Paper], pool: CandidateFeatures
    ) -> None:
        self.directions: Sequence[Direction] = profile.subjects
        self.kin = kinship(profile)
        self.rows = [
            example
            for column, direction in enumerate(self.directions)
            for example in _positives(direction, column, papers)
        ]
        self.rows += [
            Example(papers[each.paper], REJECTION_WEIGHT, target=REJECTION_TARGET)
            for each in profile.rejected
        ]
        self.rows += [Example(papers[each.paper], SKIP_WEIGHT) for each in profile.skipped]
        background = _background(pool, {row.paper.id for row in self.rows})
        self.words = sparse.vstack(
            [pool.vectors([row.paper for row in self.rows]), background], format="csr"
        )
        weights = [row.weight for row in self.rows] + [BACKGROUND_WEIGHT] * background.shape[0]
        self.weights = np.array(weights, dtype=np.float32)
        self.targets = np.zeros((len(weights), len(self.directions)), dtype=np.float32)
        for index, row in enumerate(self.rows):
            self.targets[index, slice(None) if row.direction is None else row.direction] = (
                row.target
            )

    def texts(self) -> list[str]:
        return [row.paper.text for row in self.rows]


class InterestModel:
    """Scores are scaled so that 1 is a typical pick, however much history a direction has."""

    def __init__(self, examples: Examples, vectors: Matrix | None = None) -> None:
        self.examples = examples
        self.ridge: Ridge = fit(examples.words, examples.targets, examples.weights, vectors)
        is_pick = examples.targets > 0
        is_pick[[index for index, row in enumerate(examples.rows) if not row.paper.id]] = False
        # Kin split the credit for a paper among them, so they are scaled as one.
        is_pick = is_pick @ examples.kin > 0
        held_out = np.maximum((self.ridge.held_out @ examples.kin * is_pick).sum(axis=0), 0)
        self.scales = (held_out + SCALE_PRIOR * FIRST_SCALE) / (is_pick.sum(axis=0) + SCALE_PRIOR)

    def fit_of(self, words: sparse.csr_array, vectors: Matrix | None = None) -> Matrix:
        """How well each paper fits each direction."""
        fits: Matrix = self.ridge.predict(words, vectors) / self.scales
        if vectors is not None and self.ridge.vectors is not None:
            # A statement is too short to be a close neighbour of anything, so until picks take
            # over, plain similarity to it counts as well.
            for index, row in enumerate(self.examples.rows):
                if not row.paper.id and row.direction is not None:
                    alike = np.maximum(vectors @ self.ridge.vectors[index] - UNRELATED, 0)
                    picks = len(self.examples.directions[row.direction].picks)
                    fits[:, row.direction] += STATEMENT_WEIGHT * alike / (1 + picks)
        return fits

    def nearest_picks(
        self, words: sparse.csr_array, embedding: Matrix | None, column: int
    ) -> list[tuple[Paper, float]]:
        """The direction's few papers that are most like this one, with their kernel values."""
        examples = self.examples.rows
        rows = [i for i, row in enumerate(examples) if row.direction == column and row.paper.id]
        kernel = self.examples.words[rows] @ words.toarray()[0]
        if embedding is not None and self.ridge.vectors is not None:
            kernel += meaning_kernel(self.ridge.vectors[rows], embedding[None])[:, 0]
        return [(examples[rows[i]].paper, float(kernel[i])) for i in np.argsort(-kernel)[:5]]


def _positives(direction: Direction, column: int, papers: Mapping[str, Paper]) -> list[Example]:
    """Older picks count for less. Age runs from the direction's own latest pick, so one that has
    been quiet loses nothing. Seeds are as old as its first pick, and the statement has no id."""
    days = [pick.day for pick in direction.picks if pick.day != BEGINNING] or [BEGINNING]
    first, last = min(days), max(days)
    rows = []
    for pick in direction.picks:
        target = max(0.5 ** ((last - max(pick.day, first)).days / HALF_LIFE_DAYS), LEAST_TARGET)
        rows.append(Example(papers[pick.paper], PICK_WEIGHTS[pick.kind], column, target))
    if direction.statement:
        rows.append(Example(Paper("", direction.statement), 1.0, column, 1.0))
    return rows


def _background(pool: CandidateFeatures, judged: set[str]) -> sparse.csr_array:
    """Ordinary papers to contrast with. On the first day, the day itself has to serve."""
    papers, matrix = pool.background, pool.background_matrix
    if not papers and len(pool.papers) >= 200:
        papers, matrix = pool.papers, pool.matrix
    chosen = set(background_sample(paper.id for paper in papers)) - judged
    return matrix[[row for row, paper in enumerate(papers) if paper.id in chosen]]
