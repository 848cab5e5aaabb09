"""Asking a model about examples whose labels it cannot see, and checking what it answers."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from papertide.core.errors import InputError
from papertide.tasks.example import Example, Prediction
from papertide.tasks.model import Model


def predictions(model: Model, examples: Iterable[Example]) -> Iterator[tuple[Example, Prediction]]:
    """Examples are held only until the model has answered them."""
    waiting: deque[Example] = deque()

    def unlabelled() -> Iterator[Example]:
        for example in examples:
            waiting.append(example)
            yield replace(example, label=None)

    asked = unlabelled()
    for prediction in model.predict(asked):
        if not waiting and next(asked, None) is None:
            raise InputError(f"The model {model.name} gave more predictions than it had examples.")
        example = waiting.popleft()
        yield example, _checked(prediction, example, model)
    if waiting or next(asked, None) is not None:
        raise InputError(f"The model {model.name} gave fewer predictions than it had examples.")


def _checked(prediction: Any, example: Example, model: Model) -> Prediction:
    kind = model.context.kind
    if kind == "generation":
        if isinstance(prediction, str):
            return prediction
        raise InputError(f"The model {model.name} must answer {example.id} with a text.")
    count = len(example.candidates)
    wanted = f"{count} finite scores" if kind == "ranking" else "a number from 0 to 1"
    fault = InputError(f"The model {model.name} must answer {example.id} with {wanted}.")
    try:
        numbers = np.asarray(prediction, dtype=float)
    except (TypeError, ValueError) as error:
        raise fault from error
    if kind == "ranking" and numbers.shape == (count,) and np.isfinite(numbers).all():
        return [float(number) for number in numbers]
    if kind == "classification" and numbers.shape == () and 0 <= numbers <= 1:
        return float(numbers)
    raise fault


def answer_of(example: Example, prediction: Prediction) -> str:
    """In words: the text, the chance, or the best candidate."""
    if isinstance(prediction, str):
        return prediction
    if isinstance(prediction, float):
        return f"{prediction:.3f}"
    return example.candidate_texts[int(np.argmax(prediction))]
