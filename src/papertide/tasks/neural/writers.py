"""A local language model that writes from an example's text: as it comes, or fine-tuned."""

import warnings
from collections.abc import Iterable, Iterator, Sequence

import peft
import torch
from pydantic import Field

from papertide.tasks.example import Example, Prediction
from papertide.tasks.neural.backbones import choose_device
from papertide.tasks.neural.fixed import Fixed
from papertide.tasks.neural.language import Language, LocalOptions, Prompt
from papertide.tasks.neural.trained import Trained, predictions
from papertide.tasks.neural.training import Schedule


class FineTuned(Trained[Prompt]):
    """LoRA on every linear layer, with the loss on the answer alone."""

    name = "lora"
    kinds = ("generation",)

    class Options(Schedule, LocalOptions):
        epochs: int = Field(default=3, ge=1, le=10_000)
        batch: int = Field(default=4, ge=1, le=4096)
        rate: float = Field(default=5e-4, gt=0, le=1)
        rank: int = Field(default=8, ge=1, le=1024, description="Of each adapter.")

    options: Options
    network: Language

    def build(self, device: torch.device) -> Language:
        language = Language(self.blueprint.generator, device, self.options)
        rank = self.options.rank
        config = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "fan_in_fan_out")  # It is put right, for GPT-2.
            language.model = peft.get_peft_model(language.model, config)
        return language

    def prepare(self, examples: Sequence[Example]) -> list[Prompt]:
        return [self.network.prompt(each, self.context.instructions) for each in examples]


class ZeroShot(Fixed):
    """The same prompt and decoding as `lora`, so that the two differ by training alone."""

    name = "zero-shot"
    kinds = ("generation",)
    setting = "generator"

    class Options(LocalOptions):
        pass

    options: Options

    def predict(self, examples: Iterable[Example]) -> Iterator[Prediction]:
        settings, instructions = self.context.settings.tasks, self.context.instructions
        language = Language(self.backbone, choose_device(settings.device), self.options)
        return predictions(
            language, examples, lambda some: [language.prompt(each, instructions) for each in some]
        )
