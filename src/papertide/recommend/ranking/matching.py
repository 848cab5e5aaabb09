"""How well papers fit each of a reader's directions, on words and then on meaning too.

The model is a kernel ridge regression with one target for each direction. It is fitted to the
reader's picks, statements, skips and rejections, against a background of ordinary papers.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from papertide.core.records.paper import Paper
from papertide.core.records.profile import BEGINNING, Direction, Profile
from papertide.nlp.embedding import Embeddings
from papertide.recommend.ranking.features import LABELS, CandidateFeatures, background_sample

Matrix = NDArray[np.float32]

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
FIRST_LIKENESS, LASTING_LIKENESS, UNRELATED = 2.0, 0.35, 0.2
"""What likeness to a statement adds to a fit: a part that picks replace, and a part that stays."""
WORDING_WEIGHT = 0.5
"""What holding all of a statement's words adds to a fit."""
MEANING_WEIGHT = 0.5
TITLE_GAIN = 0.35
"""A paper without an abstract would fit many picks better by this share, if it had one."""
FIELD_SHARE = 0.8
"""A paper without categories gets this share of what picks owe to their categories and form."""

_SMALLEST_OWN_BACKGROUND = 200
_NEAREST_PICKS = 5
_MOST_STEPS = 40
_TOLERANCE = 1e-5


@dataclass(frozen=True, slots=True)
class _Example:
    paper: Paper
    """A direction's statement is a paper without an id."""
    weight: float
    column: int | None = None
    """The direction that `target` is for; None for all of them."""
    target: float = 0.0


@dataclass(frozen=True, slots=True)
class _TrainingSet:
    """The matrices have a row for each example, and then one for each background paper."""

    profile: Profile
    examples: Sequence[_Example]
    words: sparse.csr_array
    targets: Matrix
    weights: Matrix


@dataclass(frozen=True, slots=True)
class Ridge:
    coefficients: Matrix
    """One row for each example, one column for each target."""
    term_weights: Matrix
    vectors: Matrix | None
    held_out: Matrix
    """What each example scores on the strength of the other examples alone."""

    def predict(self, words: sparse.csr_array, vectors: Matrix | None = None) -> Matrix:
        scores: Matrix = words @ self.term_weights
        if vectors is not None and self.vectors is not None:
            kernel = meaning_kernel(vectors, self.vectors)
            scores += kernel @ self.coefficients[: len(self.vectors)]
        return scores


@dataclass(frozen=True, slots=True)
class InterestModel:
    """Its columns are the profile's subjects."""

    training: _TrainingSet
    ridge: Ridge
    scales: Matrix
    """They make 1 the fit of a typical pick, however much history a direction has."""

    def fits(self, words: sparse.csr_array, vectors: Matrix | None = None) -> Matrix:
        """How well each paper fits each direction."""
        fits: Matrix = self.ridge.predict(words, vectors) / self.scales
        if vectors is not None and self.ridge.vectors is not None:
            # A statement is too short to be a close neighbour of anything, so plain similarity
            # to it counts as well. Picks come only from what was shown, and so never replace it.
            for index, example in enumerate(self.training.examples):
                if not example.paper.id and example.column is not None:
                    alike = np.maximum(vectors @ self.ridge.vectors[index] - UNRELATED, 0)
                    picks = len(self.training.profile.subjects[example.column].picks)
                    weight = LASTING_LIKENESS + FIRST_LIKENESS / (1 + picks)
                    fits[:, example.column] += weight * alike
        return fits

    def fits_from_attention(self, words: sparse.csr_array) -> Matrix:
        """The part of one paper's fits that it owes to its upvotes."""
        fits: Matrix = words[0, -1] * self.ridge.term_weights[-1] / self.scales
        return fits

    def nearest_picks(
        self, words: sparse.csr_array, vector: Matrix | None, column: int
    ) -> list[tuple[Paper, float]]:
        """The direction's few papers that are most like this one, with their kernel values."""
        examples = self.training.examples
        picks = [
            index
            for index, example in enumerate(examples)
            if example.column == column and example.paper.id
        ]
        own = words.toarray()[0]
        own[-1] = 0  # Two papers are no closer for both having upvotes.
        kernel = self.training.words[picks] @ own
        if vector is not None and self.ridge.vectors is not None:
            kernel += meaning_kernel(self.ridge.vectors[picks], vector[None])[:, 0]
        nearest = np.argsort(-kernel)[:_NEAREST_PICKS]
        return [(examples[picks[place]].paper, float(kernel[place])) for place in nearest]


@dataclass(frozen=True, slots=True)
class WordMatch:
    model: InterestModel
    fits: Matrix
    """A row for each paper of the pool, and a column for each direction."""
    judged_rows: set[int]
    """The papers that the reader has judged already, under whatever id."""


@dataclass(frozen=True, slots=True)
class MeaningMatch:
    model: InterestModel
    fits: Mapping[int, Matrix]
    """By row, for the shortlist."""
    vectors: Mapping[int, Matrix]
    """Empty if there is no embedder. The model and fits are then those of words alone."""


def match_on_words(
    profile: Profile, papers: Mapping[str, Paper], pool: CandidateFeatures
) -> WordMatch:
    training = _training_set(profile, papers, pool)
    model = _train(training)
    judged = [example.paper for example in training.examples if example.paper.id]
    judged += (papers[pick.paper] for pick in profile.uncredited)
    fits = model.fits(pool.matrix) * title_gains(model, pool.papers)
    fits += _fits_from_field(model, pool.papers)
    return WordMatch(model, fits, pool.rows_titled_like(judged))


def match_on_meaning(
    pool: CandidateFeatures, rows: list[int], by_words: WordMatch, embeddings: Embeddings
) -> MeaningMatch:
    """Embed these rows and the reader's papers, and fit again on words and meaning together."""
    training = by_words.model.training
    papers = [pool.papers[row] for row in rows] + [example.paper for example in training.examples]
    vectors = embeddings.vectors([paper.text for paper in papers])
    worded = _fits_from_wording(training.profile, pool, rows)
    if vectors is None:
        fits = by_words.fits[rows] + worded
        return MeaningMatch(by_words.model, dict(zip(rows, fits, strict=True)), {})
    of_rows, of_examples = vectors[: len(rows)], vectors[len(rows) :]
    model = _train(training, of_examples)
    gains = title_gains(model, papers[: len(rows)])
    fits = model.fits(pool.matrix[rows], of_rows) * gains + worded
    fits += _fits_from_field(model, papers[: len(rows)])
    return MeaningMatch(
        model, dict(zip(rows, fits, strict=True)), dict(zip(rows, of_rows, strict=True))
    )


def title_gains(model: InterestModel, papers: Sequence[Paper]) -> Matrix:
    """What each paper's fit to each direction is multiplied by: 1, unless it has no abstract.

    A title shares less than a whole paper does with a pick's abstract, but not with a statement.
    """
    picks = np.zeros(len(model.scales), np.float32)
    for example in model.training.examples:
        if example.column is not None and example.paper.abstract:
            picks[example.column] += 1
    is_bare = np.array([not paper.abstract for paper in papers], np.float32)
    gains: Matrix = 1 + np.outer(is_bare, TITLE_GAIN * picks / (picks + SCALE_PRIOR))
    return gains


def family_matrix(profile: Profile) -> Matrix:
    """1 for each pair of subjects that are of one family."""
    subjects = profile.subjects
    table = [[one.same_family(other) for other in subjects] for one in subjects]
    return np.array(table, dtype=np.float32).reshape(len(subjects), len(subjects))


def _fits_from_field(model: InterestModel, papers: Sequence[Paper]) -> Matrix:
    """A journal's paper has no categories, but comes from a source that the reader chose. Left to
    the regression, it would lose to nearly every paper in the categories of the picks."""
    picks: list[list[int]] = [[] for _ in model.scales]
    for index, example in enumerate(model.training.examples):
        if example.column is not None and example.paper.categories:
            picks[example.column].append(index)
    owed = model.training.words[:, LABELS] @ model.ridge.term_weights[LABELS] / model.scales
    usual = [owed[rows, column].mean() if rows else 0 for column, rows in enumerate(picks)]
    lacks_them = [not paper.categories for paper in papers]
    return (FIELD_SHARE * np.outer(lacks_them, usual)).astype(np.float32)


def _fits_from_wording(profile: Profile, pool: CandidateFeatures, rows: list[int]) -> Matrix:
    """To the regression a statement is one example among many picks, and its words get lost."""
    fits = np.zeros((len(rows), len(profile.subjects)), dtype=np.float32)
    for column, subject in enumerate(profile.subjects):
        if subject.statement and len(pool.columns(subject.statement)):
            fits[:, column] = WORDING_WEIGHT * pool.coverage(subject.statement)[rows] ** 2
    return fits


def _training_set(
    profile: Profile, papers: Mapping[str, Paper], pool: CandidateFeatures
) -> _TrainingSet:
    examples = []
    for column, direction in enumerate(profile.subjects):
        examples += _positive_examples(direction, column, papers)
    for rejection in profile.rejected:
        examples.append(_Example(papers[rejection.paper], REJECTION_WEIGHT, None, REJECTION_TARGET))
    examples += [_Example(papers[skip.paper], SKIP_WEIGHT) for skip in profile.skipped]

    judged = [example.paper for example in examples]
    background = _background(pool, {paper.id for paper in judged})
    words = sparse.vstack([pool.vectors(judged), background], format="csr")
    weights = np.full(words.shape[0], BACKGROUND_WEIGHT, dtype=np.float32)
    targets = np.zeros((words.shape[0], len(profile.subjects)), dtype=np.float32)
    for index, example in enumerate(examples):
        weights[index] = example.weight
        targets[index, slice(None) if example.column is None else example.column] = example.target
    return _TrainingSet(profile, examples, words, targets, weights)


def _positive_examples(
    direction: Direction, column: int, papers: Mapping[str, Paper]
) -> list[_Example]:
    """Older picks count for less. Age runs from the direction's own latest pick, so one that has
    been quiet loses nothing. Seeds are as old as its first pick."""
    days = [pick.day for pick in direction.picks if pick.day != BEGINNING] or [BEGINNING]
    first, last = min(days), max(days)
    examples = []
    for pick in direction.picks:
        age = (last - max(pick.day, first)).days
        target = max(0.5 ** (age / HALF_LIFE_DAYS), LEAST_TARGET)
        examples.append(_Example(papers[pick.paper], PICK_WEIGHTS[pick.kind], column, target))
    if direction.statement:
        examples.append(_Example(Paper("", direction.statement), 1.0, column, 1.0))
    return examples


def _background(pool: CandidateFeatures, judged: set[str]) -> sparse.csr_array:
    """Ordinary papers to contrast with. On the first day, the day itself has to serve."""
    papers, matrix = pool.background, pool.background_matrix
    if not papers and len(pool.papers) >= _SMALLEST_OWN_BACKGROUND:
        papers, matrix = pool.papers, pool.matrix
    chosen = set(background_sample(paper.id for paper in papers)) - judged
    return matrix[[row for row, paper in enumerate(papers) if paper.id in chosen]]


def _train(training: _TrainingSet, vectors: Matrix | None = None) -> InterestModel:
    ridge = fit_ridge(training.words, training.targets, training.weights, vectors)
    statements = [index for index, example in enumerate(training.examples) if not example.paper.id]
    is_pick = training.targets > 0
    is_pick[statements] = False
    # The directions of a family split the credit for a paper among them, so they are scaled as one.
    families = family_matrix(training.profile)
    is_pick = is_pick @ families > 0
    held_out = np.maximum(np.where(is_pick, ridge.held_out @ families, 0).sum(axis=0), 0)
    scales = (held_out + SCALE_PRIOR * FIRST_SCALE) / (is_pick.sum(axis=0) + SCALE_PRIOR)
    return InterestModel(training, ridge, scales)


def meaning_kernel(first: Matrix, second: Matrix) -> Matrix:
    """The cube makes only close neighbours count; any two abstracts are somewhat alike."""
    cosines = np.maximum(first @ second.T, 0)
    kernel: Matrix = np.float32(MEANING_WEIGHT) * cosines * cosines * cosines
    return kernel


def fit_ridge(
    words: sparse.csr_array, targets: Matrix, weights: Matrix, vectors: Matrix | None = None
) -> Ridge:
    """`vectors` belong to the first examples; the rest are known by their words alone."""
    kernel = np.zeros((0, 0), np.float32) if vectors is None else meaning_kernel(vectors, vectors)
    embedded = len(kernel)
    # Most terms are in one example only. They add nothing but to the diagonal.
    own = words.power(2).sum(axis=1) + 1 / weights
    shared = words[:, np.flatnonzero(np.bincount(words.indices) > 1)]
    transposed, diagonal = shared.T, (own - shared.power(2).sum(axis=1))[:, None]

    # The kernel matrix of words is never formed: two sparse products are far cheaper.
    def multiply(columns: Matrix) -> Matrix:
        product: Matrix = shared @ (transposed @ columns) + diagonal * columns
        product[:embedded] += kernel @ columns[:embedded]
        return product

    coefficients = _conjugate_gradients(multiply, targets)
    own[:embedded] += kernel.diagonal()
    held_out = targets - coefficients * own[:, None]
    return Ridge(coefficients, words.T @ coefficients, vectors, held_out)


def _conjugate_gradients(multiply: Callable[[Matrix], Matrix], targets: Matrix) -> Matrix:
    """SciPy's solver takes one column at a time; here all share each pass over the words."""
    solution = np.zeros_like(targets)
    residual, step = targets.copy(), targets.copy()
    error = (residual * residual).sum(axis=0)
    goal = _TOLERANCE * error
    for _ in range(_MOST_STEPS):
        if (error <= goal).all():
            break
        product = multiply(step)
        length = error / np.maximum((step * product).sum(axis=0), 1e-20)
        solution += length * step
        residual -= length * product
        previous, error = error, (residual * residual).sum(axis=0)
        step = residual + error / np.maximum(previous, 1e-20) * step
    return solution
