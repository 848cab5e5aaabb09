"""What the models without PyTorch share."""

import pickle
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from papertide.core.errors import InputError
from papertide.core.files import file_errors
from papertide.tasks.example import MASK, Example, Prediction
from papertide.tasks.model import Model

_FILE = "model.pickle"


class Learner(Model):
    """It answers one example at a time, and all that it learns is `learnt`.

    With nothing to choose on the validation examples, it learns from them too.
    """

    learnt: Any = None

    def learn(self, examples: Iterable[Example]) -> Any:
        return None

    @abstractmethod
    def answer(self, example: Example) -> Prediction: ...

    def fit(self, train: Iterable[Example], validation: Iterable[Example]) -> None:
        examples = (example for some in (train, validation) for example in some)
        self.learnt = self.learn(self.context.progress.track(examples, "Learning"))

    def predict(self, examples: Iterable[Example]) -> Iterator[Prediction]:
        return map(self.answer, examples)

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_bytes(pickle.dumps(self.learnt))

    def load(self, folder: Path) -> None:
        path = folder / _FILE
        try:
            with file_errors(path):
                self.learnt = pickle.loads(path.read_bytes())
        except (pickle.UnpicklingError, EOFError, ImportError, AttributeError) as error:
            raise InputError(f"{path} is damaged or outdated. Train the model again.") from error


def asked(example: Example) -> str:
    return example.query_text.replace(MASK, "").strip()


def around(example: Example) -> list[str]:
    """The texts of the context, nearest first, and paragraphs before other nodes."""
    given = {*example.query, *example.candidates}
    nodes = [node for at, node in enumerate(example.nodes) if at not in given and node.text]
    return [node.text for node in sorted(nodes, key=lambda n: (n.hop, n.type != "paragraph"))]


def whole(example: Example) -> str:
    return "\n".join([asked(example), *around(example)])
