"""What a model must do, and what it is given."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from pydantic import BaseModel, ConfigDict

from papertide.core.config import Settings
from papertide.core.records.progress import Progress
from papertide.tasks.example import Example, Kind, Prediction

if TYPE_CHECKING:
    from papertide.nlp.embedding.local import Vectors
    from papertide.nlp.llm.model import LanguageModel


@dataclass(frozen=True)
class Context:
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
    """It is the same for an equal run, and is emptied once that has finished."""
    cache: Path
    """Shared by all runs."""
    embed: "Callable[[Sequence[str]], Vectors]"
    """A unit row for each text, from the `embedder` settings. It is cached and needs no PyTorch."""
    language_model: "LanguageModel | None"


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
        """One for each example, in their order."""

    def save(self, folder: Path) -> None:  # noqa: B027
        """Write what `fit` learnt into a folder that exists."""

    def load(self, folder: Path) -> None:  # noqa: B027
        """Read what `save` wrote, in place of `fit`."""
