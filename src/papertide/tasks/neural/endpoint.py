"""Zero-shot writing by the language model that the `llm` settings name. It needs no PyTorch."""

from collections.abc import Iterable, Iterator

from pydantic import Field

from papertide.core.errors import InputError, ModelError
from papertide.tasks.example import Example, Prediction
from papertide.tasks.model import Model

_FAILURES_IN_A_ROW = 3


class WritingOptions(Model.Options):
    characters: int = Field(default=4000, ge=100, le=2_000_000, description="Of an example read.")
    answer_tokens: int = Field(default=256, ge=1, le=32_768, description="Most in an answer.")


class Endpoint(Model):
    """A failed request counts as an empty answer, unless so many fail that no score would hold."""

    name = "endpoint"
    kinds = ("generation",)

    class Options(WritingOptions):
        pass

    options: Options

    def predict(self, examples: Iterable[Example]) -> Iterator[Prediction]:
        context, model = self.context, self.context.language_model
        if model is None:
            raise InputError("Set llm.model to use an endpoint, or run `--model zero-shot`.")
        failures = 0
        for example in examples:
            material, limit = example.text(self.options.characters), self.options.answer_tokens
            try:
                answer = model.write("tasks", context.instructions, material, max_tokens=limit)
                failures = 0
            except ModelError as error:
                answer, failures = "", failures + 1
                if failures == _FAILURES_IN_A_ROW:
                    raise
                context.progress.notice(f"{example.id} has no answer. {error}")
            yield answer
