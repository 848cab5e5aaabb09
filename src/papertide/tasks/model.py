"""What a model must do, what it is given, and how its predictions are checked."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from pydantic import BaseModel, ConfigDict

from papertide.core.config import Settings
from papertide.core.errors import InputError
from papertide.core.progress import Progress
from papertide.nlp.embedding import Vectors
from papertide.nlp.llm import LanguageModel
from papertide.tasks.example import Example, Kind, Prediction
from papertide.tasks.labels import VALUE_KINDS, class_name
from papertide.tasks.pool import RANKED, Pool

_ROUNDING = 0.01


@dataclass(frozen=True)
class Context:
    """What a model is told about its task and its run."""

    task: str
    kind: Kind
    instructions: str
    """What to ask of a language model, which gets `Example.text()` as its material."""
    hops: int
    """How far the examples reach, and so how far a graph model should look."""
    seed: int
    settings: Settings
    progress: Progress
    checkpoints: Path
    """A folder that a repeated run finds again. It is emptied once the run has finished."""
    cache: Path
    """A folder that all runs share."""
    embed: Callable[[Sequence[str]], Vectors]
    """A unit row for each text, from the `embedder` settings. It is cached and needs no PyTorch."""
    language_model: LanguageModel | None
    classes: tuple[str, ...] = ()
    """The classes of the examples that `fit` is given, in a fixed order. Empty for yes or no."""


class Model(ABC):
    """Subclass it, with a `name` and the `kinds` of task that it can do."""

    name: ClassVar[str]
    kinds: ClassVar[tuple[Kind, ...]]

    class Options(BaseModel):
        """Subclass it to declare what `--set NAME=VALUE` may change."""

        model_config = ConfigDict(extra="forbid", frozen=True)

    def __init__(self, context: Context, options: Options) -> None:
        self.context, self.options = context, options

    def fit(self, train: Iterable[Example], validation: Iterable[Example]) -> None:  # noqa: B027
        """Each pass over the examples reads them from the store again."""

    @abstractmethod
    def predict(self, examples: Iterable[Example]) -> Iterable[Prediction]:
        """One prediction for each example, in their order."""

    def save(self, folder: Path) -> None:  # noqa: B027
        """Write what `fit` learnt into a folder that exists."""

    def load(self, folder: Path) -> None:  # noqa: B027
        """Read what `save` wrote, in place of `fit`."""


def predictions(model: Model, examples: Iterable[Example]) -> Iterator[tuple[Example, Prediction]]:
    """Pair each example with its checked prediction. The model never sees the labels.

    Examples are held in memory only until the model has answered them.
    """
    waiting: deque[Example] = deque()

    def unlabelled() -> Iterator[Example]:
        for example in examples:
            waiting.append(example)
            yield _unlabelled(example, model.context.kind)

    asked = unlabelled()
    for prediction in model.predict(asked):
        if not waiting and next(asked, None) is None:
            raise InputError(f"The model {model.name} gave more predictions than it had examples.")
        example = waiting.popleft()
        yield example, _checked(prediction, example, model)
    if waiting or next(asked, None) is not None:
        raise InputError(f"The model {model.name} gave fewer predictions than it had examples.")


def answer_of(example: Example, prediction: Prediction) -> str:
    """A prediction as people read it: the text, the number, or the best class or candidate."""
    if isinstance(prediction, str):
        return prediction
    if isinstance(prediction, float):
        return f"{prediction:.3f}"
    if isinstance(prediction, Mapping):
        return str(chosen_class(prediction))
    if example.pool:
        return example.pool.text(str(prediction[0])) if prediction else ""
    return example.candidate_texts[int(np.argmax(prediction))]


def chosen_class(chances: float | Mapping[str, float]) -> bool | str:
    return max(chances, key=chances.__getitem__) if isinstance(chances, Mapping) else chances > 0.5


def _unlabelled(example: Example, kind: Kind) -> Example:
    """Ids go too where they tell the answer: an example's own may name both ends of an edge."""
    is_about_a_pair = kind in VALUE_KINDS and len(example.query) > 1
    nameless = range(len(example.ids)) if is_about_a_pair else set(example.candidates)
    ids = tuple("" if index in nameless else id for index, id in enumerate(example.ids))
    return replace(example, label=None, ids=ids)


def _checked(prediction: Any, example: Example, model: Model) -> Prediction:
    kind, classes, count = model.context.kind, model.context.classes, len(example.candidates)
    checked: Prediction | None
    if kind == "generation":
        checked, wanted = prediction if isinstance(prediction, str) else None, "a text"
    elif kind == "ranking":
        checked, wanted = _finite(prediction, count), f"{count} finite scores"
    elif example.pool:
        checked, wanted = _ranked_ids(prediction, example.pool), "a list of ids from `example.pool`"
    elif kind == "regression":
        checked, wanted = _finite(prediction), "a finite number"
    elif classes:
        checked = _class_chances(prediction, classes)
        wanted = f"one of `context.classes`, or with {len(classes)} chances that add up to 1"
    else:
        chance, wanted = _finite(prediction), "a number from 0 to 1"
        checked = chance if chance is not None and 0 <= chance <= 1 else None
    if checked is None:
        raise InputError(f"The model {model.name} must answer {example.id} with {wanted}.")
    return checked


def _ranked_ids(prediction: Any, pool: Pool) -> list[str] | None:
    """Only candidates count: a model may have learnt of others from later papers."""
    if isinstance(prediction, list | tuple) and all(isinstance(id, str) for id in prediction):
        return [id for id in dict.fromkeys(prediction) if id in pool][:RANKED]
    return None


def _finite(prediction: Any, *shape: int) -> Any:
    """As plain floats, or None if it is not finite numbers of that shape."""
    try:
        numbers = np.asarray(prediction, dtype=float)
    except (TypeError, ValueError):
        return None
    return numbers.tolist() if numbers.shape == shape and np.isfinite(numbers).all() else None


def _class_chances(prediction: Any, classes: Sequence[str]) -> dict[str, float] | None:
    if isinstance(prediction, str | Real):
        prediction = {class_name(prediction): 1}
    if isinstance(prediction, Mapping):
        prediction = [prediction.get(name, 0) for name in classes]
    chances = _finite(prediction, len(classes))
    if chances is None or min(chances) < 0 or abs(sum(chances) - 1) > _ROUNDING:
        return None
    return dict(zip(classes, chances, strict=True))
