"""Fit the networks of `papertide.recommend.commands.tagger`. It needs the extra ml.

python scripts/fit/reply_tagger.py DAYS

DAYS is a folder of arXiv listings. Each network starts from the one before it and sees examples of
its own. After a change of the phrasings, `--resume` starts each from its stored weights, and then
a few thousand steps at half the rate are enough.
"""

import argparse
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from reply_examples import COMMON_WORDS, Example, Writer, lexicon_of, read_rules
from torch import nn

from papertide.nlp.networks import LAYERS, word_vectors
from papertide.recommend.commands.tagger import (
    INTENTS,
    ROLES,
    TYPES,
    WEIGHTS_FILE,
    stored_model,
)
from papertide.recommend.commands.words import EDGE, MARKS, Lexicon, topics_among
from papertide.sources.listings import read_listing

WORD_SIZE, STATE_SIZE = 32, 80
WORDS_IN_A_BATCH = 448
ROW_LENGTHS = (28, 28, 28, 56)
HIDDEN_WORDS, HIDDEN_RARE_WORDS = 0.06, 0.3
"""So many words are known by their vector alone, as one is that no phrasing has."""
UNKNOWN_RARE_WORDS = 0.02
"""So many lack a vector too."""
FRESH_BATCHES = 0.35
"""The others have been seen before, since writing a batch takes as long as learning from it."""
HEADS = (2, len(INTENTS), len(ROLES))
UNLABELLED = -100


class Position(NamedTuple):
    familiar: int
    meaning: int
    marks: tuple[bool, ...]
    labels: tuple[int, ...]


class Network(nn.Module):
    def __init__(self, lexicon: Lexicon) -> None:
        super().__init__()
        self.vectors = torch.from_numpy(word_vectors()[1])
        self.words = nn.Embedding(len(lexicon.words) + 1, WORD_SIZE, padding_idx=0)
        self.words.weight.data *= 0.3
        size = WORD_SIZE + self.vectors.shape[1] + MARKS
        self.lstm = nn.LSTM(size, STATE_SIZE, LAYERS, batch_first=True, bidirectional=True)
        self.heads = nn.Linear(2 * STATE_SIZE, sum(HEADS))

    def forward(
        self, familiar: torch.Tensor, meanings: torch.Tensor, marks: torch.Tensor
    ) -> torch.Tensor:
        vectors = self.vectors[meanings]
        vectors += 0.2 * torch.randn_like(vectors) * (meanings > 0)[..., None]
        inputs = torch.cat([self.words(familiar), vectors, marks.float()], dim=-1)
        scores: torch.Tensor = self.heads(self.lstm(inputs)[0])
        return scores


def rows(writer: Writer, lexicon: Lexicon, length: int) -> Iterator[list[Position]]:
    """Replies end to end, with edges between them, so that little of a batch is padding."""
    edge = Position(*next(zip(*lexicon.encode([EDGE], [], ()), strict=True)), (UNLABELLED,) * 3)
    waiting: list[list[Position]] = []
    while True:
        example = writer.example()
        if len(example.words) + 2 > length:
            continue
        # Many real topics are not in the vocabulary.
        topics = [each for each in topics_among(example.words) if writer.random.random() < 0.7]
        given = zip(
            *lexicon.encode(example.words, topics, example.listed), labels(example), strict=True
        )
        reply = [*(partly_hidden(Position(*each), writer.random.random()) for each in given), edge]
        if (row := next((row for row in waiting if len(row) + len(reply) <= length), None)) is None:
            waiting.append(row := [edge])
        row += reply
        if len(waiting) > 8:
            full = waiting.pop(0)
            yield full + [edge] * (length - len(full))


def partly_hidden(word: Position, chance: float) -> Position:
    """A type of paper is never hidden, or "statistics" would pass for "experiments"."""
    if not word.meaning or ROLES[word.labels[2]] in TYPES:
        return word
    is_rare = word.familiar > COMMON_WORDS
    if is_rare and chance < UNKNOWN_RARE_WORDS:
        return word._replace(familiar=0, meaning=0)
    is_hidden = chance < (HIDDEN_RARE_WORDS if is_rare else HIDDEN_WORDS)
    return word._replace(familiar=0) if is_hidden else word


def labels(example: Example) -> Iterator[tuple[int, int, int]]:
    for begins, intent, role in zip(example.begins, example.intents, example.roles, strict=True):
        yield begins, INTENTS.index(intent) if intent else UNLABELLED, ROLES.index(role)


def batches(writer: Writer, lexicon: Lexicon) -> Iterator[list[torch.Tensor]]:
    sources = {length: rows(writer, lexicon, length) for length in set(ROW_LENGTHS)}
    seen: list[list[torch.Tensor]] = []
    for length in cycle(ROW_LENGTHS):
        batch = islice(sources[length], WORDS_IN_A_BATCH // length)
        columns = zip(*(zip(*row, strict=True) for row in batch), strict=True)
        seen.append([torch.from_numpy(np.array(column)) for column in columns])
        yield seen[-1]
        while len(seen) > 200 and writer.random.random() > FRESH_BATCHES:
            yield writer.random.choice(seen)


def resumed(lexicon: Lexicon, number: int) -> Network:
    """A stored network. A word that is new to the lexicon starts as an unknown one."""
    known, stored = stored_model()
    weights = {name: torch.from_numpy(each) for name, each in stored[number].items()}
    places = [0, *(known.places.get(word, 0) for word in lexicon.words)]
    network = Network(lexicon)
    network.load_state_dict(weights | {"words.weight": weights["words.weight"][places]})
    return network


def fit(network: Network, examples: Iterator[list[torch.Tensor]], steps: int, rate: float) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, steps, pct_start=0.05, anneal_strategy="linear", cycle_momentum=False
    )
    recent = 0.0
    for step, (*given, wanted) in enumerate(islice(examples, steps), 1):
        scores, wanted = network(*given).flatten(0, 1), wanted.flatten(0, 1).T
        losses = map(nn.functional.cross_entropy, scores.split(HEADS, dim=1), wanted)
        loss = torch.stack(list(losses)).sum()
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        schedule.step()
        recent += (loss.item() - recent) / min(step, 200)
        if step % 1_000 == 0:
            print(f"step {step:,}: loss {recent:.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("days", type=Path)
    parser.add_argument("--networks", type=int, default=3)
    parser.add_argument("--steps", type=int, default=20_000)
    parser.add_argument("--rate", type=float, default=0.006)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--resume", action="store_true")
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    options = parser.parse_args()
    torch.set_flush_denormal(True)
    days = sorted(options.days.iterdir())[options.seed % 8 :: 8]
    papers = [paper for day in days for batch in read_listing(day) for paper in batch.new]
    lexicon = lexicon_of(read_rules())
    arrays = {"lexicon": np.frombuffer(" ".join(lexicon.words).encode(), dtype=np.uint8)}
    torch.manual_seed(options.seed)
    network = Network(lexicon)
    for number in range(options.networks):
        if options.resume:
            network = resumed(lexicon, number)
        writer = Writer(papers, options.seed + number)
        fit(network, batches(writer, lexicon), options.steps, options.rate)
        weights = network.state_dict()
        arrays |= {f"{number}/{name}": each.half().numpy() for name, each in weights.items()}
        np.savez_compressed(options.out, allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
