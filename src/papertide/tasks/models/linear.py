"""Regressions that read their rows again at each step, and so hold only their weights."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from papertide.tasks.example import Prediction

Passes = Callable[[], Iterable[tuple[Any, Any]]]
"""Starts a pass over the training examples, a batch of rows and their targets at a time."""

_TOLERANCE, _MOST_PASSES = 1e-3, 200


class RidgeFit(NamedTuple):
    weights: Any
    """A column for each target."""
    centre: Any
    """What the weights make of the mean row."""
    mean: Any
    """Of each target."""

    def predict(self, rows: Any) -> Any:
        """How far above its mean each target is."""
        return rows @ self.weights - self.centre


def fit_ridge(passes: Passes, penalty: float) -> RidgeFit:
    """Least squares on centred rows and targets, by conjugate gradients."""
    _, mean_row, mean = _means(passes)
    products: Any = 0
    for rows, targets in passes():
        products += rows.T @ (targets - mean).astype(np.float32)

    def normal_matrix_times(flat: Any) -> Any:
        weights = flat.reshape(products.shape)
        total, centre = penalty * weights, mean_row @ weights
        for rows, _ in passes():
            total += rows.T @ (rows @ weights - centre)
        return total.ravel()

    matrix = LinearOperator((products.size,) * 2, normal_matrix_times, dtype=np.float32)
    solution, _ = cg(matrix, products.ravel(), rtol=_TOLERANCE, maxiter=_MOST_PASSES)
    weights = solution.reshape(products.shape)
    return RidgeFit(weights, mean_row @ weights, mean)


def fit_logistic(passes: Passes) -> Any:
    """What `LogisticRegression(class_weight="balanced")` would fit to all the rows at once."""
    size, mean_row, [share] = _means(passes)

    def loss_and_gradient(point: Any) -> tuple[float, Any]:
        weights, intercept = point[:-1], point[-1]
        loss, gradient = weights @ weights / 2, np.append(weights, 0)
        for rows, targets in passes():
            truth, scores = targets[:, 0], rows @ weights + intercept
            balance = 0.5 / np.where(truth, share, 1 - share)
            errors = balance * (expit(scores) - truth)
            loss += balance @ (np.logaddexp(0, scores) - truth * scores)
            gradient[:-1] += rows.T @ errors
            gradient[-1] += errors.sum()
        return loss / size, gradient / size

    start, limits = np.zeros(len(mean_row) + 1), {"maxcor": 5, "maxfun": _MOST_PASSES}
    point = minimize(loss_and_gradient, start, method="L-BFGS-B", jac=True, options=limits).x
    fitted = LogisticRegression()
    fitted.coef_, fitted.intercept_ = point[None, :-1], point[-1:]
    fitted.classes_ = np.array([False, True])
    return fitted


def chances(classifier: Any, rows: Any) -> Any:
    return classifier.predict_proba(rows) @ classifier.classes_.astype(float)


def as_prediction(estimates: Any, classes: Sequence[str]) -> Prediction:
    """A number, or the classes' chances: least squares estimate those, but may go below 0."""
    if not classes:
        return float(estimates[0])
    positive = estimates.clip(min=0)
    return list(positive / positive.sum())


def _means(passes: Passes) -> tuple[int, Any, Any]:
    """The number of rows, the mean row, and the mean of each target."""
    size, row_sum, target_sum = 0, np.zeros(1), np.zeros(1)
    for rows, targets in passes():
        size += len(targets)
        row_sum, target_sum = row_sum + rows.sum(axis=0), target_sum + targets.sum(axis=0)
    return size, (row_sum / size).astype(np.float32), target_sum / size
