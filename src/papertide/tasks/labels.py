"""The labels of classification and regression: what counts as one, and which classes are learnt."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from numbers import Real
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from papertide.core.errors import InputError
from papertide.tasks.example import Kind

Value = bool | str | float

VALUE_KINDS: tuple[Kind, ...] = ("classification", "regression")
MOST_CLASSES = 200
"""That a model learns."""
MOST_CLASSES_MET = 50_000


def value_of(given: object, kind: Kind, task: str) -> Value | None:
    """Yes or no, a class's name or a number. None if the target is unlabelled."""
    if isinstance(given, np.generic):
        given = given.item()
    if given is None or (isinstance(given, str) and not given.strip()):
        return None
    if isinstance(given, Real) and not isinstance(given, bool):
        if math.isnan(given):
            return None
        if math.isfinite(given):
            return float(given) if kind == "regression" else class_name(given)
    elif kind == "classification" and isinstance(given, bool | str):
        return given if isinstance(given, bool) else class_name(given)
    wanted = "a finite number" if kind == "regression" else "True or False, a text or a number"
    raise InputError(f"A label of {task} must be {wanted}, not {given!r:.60}.")


def class_name(given: Real | str) -> str:
    """6 and 6.0 name the same class."""
    return given.strip() if isinstance(given, str) else str(given).removesuffix(".0")


def as_targets(labels: Sequence[Any], classes: Sequence[str]) -> NDArray[np.float64]:
    """A row for each label: its number, or for many classes a 1 in its class's column."""
    if classes:
        return np.array(np.equal.outer(np.array(labels, object), np.array(classes, object)), float)
    return np.array(labels, float)[:, None]


def are_numbers(classes: Collection[str]) -> bool:
    try:
        return bool(classes) and all(math.isfinite(float(name)) for name in classes)
    except ValueError:
        return False


class TrainingLabels:
    """What one pass over the training labels shows. Each comes with its paper, paper by paper."""

    def __init__(self, labels: Iterable[tuple[str, Value | None]], task: str) -> None:
        self._papers: Counter[str] = Counter()
        self.counts: Counter[str] = Counter()
        """The examples of each class."""
        distinct: set[Value | None] = set()
        for _, pairs in groupby(labels, itemgetter(0)):
            own = [label for _, label in pairs]
            if len(distinct) < 2:
                distinct.update(own)
            names = [label for label in own if isinstance(label, str)]
            self.counts.update(names)
            self._papers.update(set(names))
            if len(self.counts) > MOST_CLASSES_MET:
                raise InputError(
                    f"{task} has more than {MOST_CLASSES_MET:,} classes. Group them in a "
                    "`question` method, or make it a regression or a generation."
                )
        self.are_constant = len(distinct) == 1

    @property
    def classes(self) -> tuple[str, ...]:
        """Those that most papers have, in the order of their numbers or names."""
        common = sorted(self.counts, key=lambda name: (-self._papers[name], -self.counts[name]))
        kept = common[:MOST_CLASSES]
        return tuple(sorted(kept, key=float if are_numbers(kept) else str))
