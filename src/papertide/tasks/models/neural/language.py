"""A local causal language model, and the models that write with it."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import peft
import torch
from pydantic import Field
from torch import Tensor, nn

from papertide.core.errors import InputError
from papertide.tasks.example import Example, Prediction
from papertide.tasks.models.baselines import WritingOptions
from papertide.tasks.models.neural import backbones
from papertide.tasks.models.neural.backbones import PretrainedModel
from papertide.tasks.models.neural.trained import TrainedModel, predict_in_batches
from papertide.tasks.models.neural.training import Network, Schedule

_SLOT = "<<material>>"
_IGNORED = -100


class LocalOptions(WritingOptions):
    no_repeat: int = Field(default=4, ge=0, description="Tokens in a row never written twice.")


class Prompt(NamedTuple):
    text: list[int]
    answer: list[int]
    """The tokens of the answer, or none where it is not known."""
    vectors: Tensor | None = None
    """They go before the text, through the projector."""


class LanguageNetwork(Network[Prompt]):
    """A frozen language model that reads text and, optionally, vectors given as tokens."""

    def __init__(self, backbone: str, device: torch.device, options: LocalOptions) -> None:
        super().__init__()
        self.options = options
        self.tokenizer, self.model = backbones.load_backbone(backbone, device, generates=True)
        self.projector: nn.Module = nn.Identity()
        self._opening, self._closing = self._chat_frame()

    def train(self, mode: bool = True) -> Self:
        """The backbone's dropout stays off: its weights are frozen."""
        self.training = mode
        return self

    def prompt(self, example: Example, instructions: str, vectors: Tensor | None = None) -> Prompt:
        """Material that the backbone has no room for is cut from the start, away from the query."""
        limit = self.options.answer_tokens
        asked = self._ids(f"\n\n{instructions}")
        taken = len(self._opening + asked + self._closing) + limit
        if vectors is not None:
            taken += len(vectors)
        left = backbones.token_limit(self.tokenizer, self.model) - taken
        if left < 1:
            raise InputError(f"The language model has no room for answer_tokens={limit}.")
        material = self._ids(example.text(self.options.characters))[-left:]
        answer = []
        if isinstance(example.label, str):
            # A cut answer loses its end mark, or the model would learn to stop in mid-sentence.
            answer = [*self._ids(example.label), self.tokenizer.eos_token_id][:limit]
        return Prompt(material + asked, answer, vectors)

    def loss(self, batch: Sequence[Prompt]) -> Tensor:
        """The mean over the answers' tokens. The prompts' tokens count for nothing."""
        answers = [torch.tensor(prompt.answer) for prompt in batch]
        targets = _pad(answers, _IGNORED).to(self.model.device)
        inputs = self._inputs(batch, [prompt.answer[:-1] for prompt in batch])
        logits = self.model(**inputs, logits_to_keep=targets.shape[1], use_cache=False).logits
        kept = logits[:, -targets.shape[1] :].flatten(0, 1).float()
        return nn.functional.cross_entropy(kept, targets.flatten(), ignore_index=_IGNORED)

    def predict(self, batch: Sequence[Prompt]) -> list[Prediction]:
        inputs = self._inputs(batch, [[]] * len(batch))
        # It warns that only the answer's own repeats are barred, which is what is wanted.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            written = self.model.generate(
                inputs_embeds=inputs["inputs_embeds"],
                attention_mask=inputs["attention_mask"],
                max_new_tokens=self.options.answer_tokens,
                no_repeat_ngram_size=self.options.no_repeat,
                do_sample=False,
                eos_token_id=self.tokenizer.eos_token_id,
                pad_token_id=self.tokenizer.eos_token_id,
            )
        return [text.strip() for text in self.tokenizer.decode(written, skip_special_tokens=True)]

    def last_states(self, batch: Sequence[Prompt]) -> Tensor:
        """The last layer's state where each answer would begin."""
        inputs = self._inputs(batch, [[]] * len(batch))
        states: Tensor = self.model.base_model(**inputs, use_cache=False).last_hidden_state
        return states[:, -1].float()

    def _inputs(self, batch: Sequence[Prompt], answers: Sequence[list[int]]) -> dict[str, Tensor]:
        """The model's arguments, padded on the left so that all rows end together."""
        embedding, device = self.model.get_input_embeddings(), self.model.device
        rows = []
        for prompt, answer in zip(batch, answers, strict=True):
            ids = self._opening + prompt.text + self._closing + answer
            row = embedding(torch.tensor(ids, device=device))
            if prompt.vectors is not None:
                start, tokens = len(self._opening), self.projector(prompt.vectors.to(device))
                row = torch.cat([row[:start], tokens.to(row.dtype), row[start:]])
            rows.append(row)
        mask = _pad([torch.ones(len(row), dtype=torch.long, device=device) for row in rows], 0)
        positions = (mask.cumsum(1) - 1).clamp(min=0)
        return {"inputs_embeds": _pad(rows, 0), "attention_mask": mask, "position_ids": positions}

    def _chat_frame(self) -> tuple[list[int], list[int]]:
        """What goes before and after a request: the model's chat template, if it has one."""
        frame = f"{self.tokenizer.bos_token or ''}{_SLOT}\n\n"
        if self.tokenizer.chat_template:
            frame = self.tokenizer.apply_chat_template(
                [{"role": "user", "content": _SLOT}],
                tokenize=False,
                add_generation_prompt=True,
                enable_thinking=False,
            )
        before, after = (
            self.tokenizer.encode(part, add_special_tokens=False) for part in frame.split(_SLOT)
        )
        return before, after

    def _ids(self, text: str) -> list[int]:
        """Text stays text, even where it spells one of the template's marks."""
        ids: list[int] = self.tokenizer.encode(
            text, add_special_tokens=False, split_special_tokens=True, verbose=False
        )
        return ids


class FineTuned(TrainedModel[Prompt]):
    """LoRA on every linear layer, with the loss on the answer alone."""

    name = "lora"
    kinds = ("generation",)

    class Options(Schedule, LocalOptions):
        epochs: int = Field(default=3, ge=1, le=10_000)
        batch: int = Field(default=4, ge=1, le=4096)
        rate: float = Field(default=5e-4, gt=0, le=1)
        rank: int = Field(default=8, ge=1, le=1024, description="Of each adapter.")

    options: Options
    network: LanguageNetwork

    def build(self, device: torch.device) -> LanguageNetwork:
        language = LanguageNetwork(self.blueprint.generator, device, self.options)
        rank = self.options.rank
        config = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear")
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "fan_in_fan_out")  # It is put right, for GPT-2.
            language.model = peft.get_peft_model(language.model, config)
        return language

    def prepare(self, examples: Sequence[Example]) -> list[Prompt]:
        return [self.network.prompt(example, self.context.instructions) for example in examples]


class ZeroShot(PretrainedModel):
    """The same prompt and decoding as `lora`, so that the two differ by training alone."""

    name = "zero-shot"
    kinds = ("generation",)
    setting = "generator"
    Options = LocalOptions
    options: LocalOptions

    def predict(self, examples: Iterable[Example]) -> Iterator[Prediction]:
        device = backbones.choose_device(self.context.settings.tasks.device)
        language = LanguageNetwork(self.backbone, device, self.options)

        def prepare(batch: Sequence[Example]) -> list[Prompt]:
            return [language.prompt(example, self.context.instructions) for example in batch]

        return predict_in_batches(language, examples, prepare)


def _pad(rows: list[Tensor], value: int) -> Tensor:
    return nn.utils.rnn.pad_sequence(rows, True, value, padding_side="left")
