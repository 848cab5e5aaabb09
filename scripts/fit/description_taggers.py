"""Fit the networks of `papertide.nlp.tagger`. It needs the extra `ml`, and no data from outside.

python scripts/fit/description_taggers.py english|multilingual

The examples are drawn from the model-written grammars in `descriptions/`. There, a line `= name`
begins a rule, and each line under it is one of its forms. In a form:

    {name}      any form of that rule; {u:name} also makes its stretches unwanted ones
    [words]     a stretch, by default a topic; [u:words] is an unwanted one
    (a|b)       either
    ⟮ ⟯ ¦ ␣ ⏎ ∅   round brackets, a bar, a space, a line break, nothing

The letter before a colon is the first of a `Kind`. The rule `keyword` holds model-written
terms, so nothing here comes from the days that the benchmarks play.
"""

import argparse
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from written_topics import written_topics

from papertide.core.config import EmbedderSettings
from papertide.nlp import glossary, tagger
from papertide.nlp.multilingual import MultilingualModel
from papertide.nlp.networks import LAYERS, word_vectors

GRAMMARS = Path(__file__).with_name("descriptions")
HIDDEN, BATCH = 64, 32
OUTSIDE = len(tagger.KINDS)
LABELS = {kind[0]: label for label, kind in enumerate(tagger.KINDS)}
KEYWORDS = sorted(phrase for phrase, codes in written_topics().items() if "none" not in codes)

Grammar = dict[str, list[str]]
Example = tuple[Any, list[int]]
"""A row of features and a label for each token."""


class Network(torch.nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.lstm = torch.nn.LSTM(
            inputs, HIDDEN, LAYERS, batch_first=True, dropout=0.2, bidirectional=True
        )
        self.out = torch.nn.Linear(2 * HIDDEN, OUTSIDE + 1)

    def forward(self, rows: torch.Tensor) -> Any:
        return self.out(self.lstm(torch.nn.functional.dropout(rows, 0.25))[0])


def read_grammar(language: str) -> Grammar:
    plain = sorted({word for keyword in KEYWORDS for word in keyword.split() if len(word) > 3})
    terms = KEYWORDS if language == "en" else [term for term, _ in glossary.terms(language)]
    grammar = {"keyword": terms, "english": KEYWORDS, "word": plain}
    for rule in (GRAMMARS / f"{language}.txt").read_text().split("\n= ")[1:]:
        name, *forms = filter(None, rule.split("\n"))
        grammar[name] = forms
    return grammar


def expanded(grammar: Grammar, rule: str, kind: str = "t") -> str:
    form, count = random.choice(grammar[rule]), 1
    while count:
        form, count = re.subn(r"\(([^()]*)\)", lambda one: random.choice(one[1].split("|")), form)
    form = re.sub(r"\[(?!\w:)", f"[{kind}:", form)
    return re.sub(
        r"\{(?:(\w):)?(\w+)\}", lambda one: expanded(grammar, one[2], one[1] or kind), form
    )


def description(grammar: Grammar) -> tuple[str, list[int]]:
    """With a label for each character."""
    marked = expanded(grammar, "text").translate(str.maketrans("⟮⟯¦␣⏎", "()| \n", "∅"))
    marked = re.sub(r"(?<![^ \n]) +", "", marked)
    style = random.random()
    if style < 0.15:
        marked = marked.lower()
    elif style < 0.8:
        marked = re.sub(r"(^|[.!] |\n)(\[\w:)?(\w)", lambda m: m[0][:-1] + m[3].title()[0], marked)
    elif style < 0.85:
        marked = re.sub(r"(?<![\w\[])\w(?=\w{3})", lambda letter: letter[0].title()[0], marked)
    text, labels = "", []
    for kind, inside, outside in re.findall(r"\[(\w):([^\]]*)\]|([^\[]+)", marked):
        text += inside or outside
        labels += [LABELS.get(kind, OUTSIDE)] * len(inside or outside)
    return text, labels


def english_examples(count: int) -> Iterator[Example]:
    grammar, (rows, vectors) = read_grammar("en"), word_vectors()
    grammar["word"] += random.sample([word for word in list(rows)[1_000:] if len(word) > 4], 1_500)
    size = vectors.shape[1]
    for _ in range(count):
        text, labels = description(grammar)
        spans = tagger.word_spans(text)
        said = [text[slice(*span)] for span in spans]
        features = tagger.word_features(said)
        # Readers use words that the grammar lacks, so some must be told from their neighbours.
        for place, (word, (start, _)) in enumerate(zip(said, spans, strict=True)):
            rate = 0.05 if labels[start] == OUTSIDE else 0.12
            if word.isalpha() and len(word) > 3 and random.random() < rate:
                features[place, :size], features[place, size] = 0, 1
        yield features, [labels[start] for start, _ in spans]


def multilingual_examples(count: int) -> Iterator[Example]:
    model = MultilingualModel(EmbedderSettings().multilingual)
    for language in ("en", *glossary.LANGUAGES):
        grammar = read_grammar(language)
        texts, labels = zip(*(description(grammar) for _ in range(count)), strict=True)
        for encoded, by_letter in zip(model.encode(texts), labels, strict=True):
            yield encoded.states, [by_letter[end - 1] for _, end in encoded.spans]


def batches(examples: Iterator[Example] | Sequence[Example]) -> list[tuple[Any, Any]]:
    """Of examples of one length, so that none is padded."""
    by_length = defaultdict(list)
    for example in examples:
        by_length[len(example[1])].append(example)
    found = []
    for alike in by_length.values():
        random.shuffle(alike)
        for start in range(0, len(alike), BATCH):
            rows, labels = zip(*alike[start : start + BATCH], strict=True)
            found.append((torch.tensor(np.array(rows)), torch.tensor(labels)))
    return random.sample(found, len(found))


def fitted(rounds: Iterator[list[tuple[Any, Any]]], count: int, inputs: int) -> dict[str, Any]:
    network = Network(inputs)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    for number, one_round in enumerate(rounds):
        optimizer.param_groups[0]["lr"] = 6e-3 * (1 - number / count)
        losses = []
        for rows, labels in one_round:
            loss = torch.nn.functional.cross_entropy(
                network(rows).flatten(0, 1), labels.flatten(), reduction="sum", label_smoothing=0.01
            )
            optimizer.zero_grad()
            torch.autograd.backward(loss / (BATCH * labels.shape[1] ** 0.5))
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimizer.step()
            losses.append(loss.item() / labels.numel())
        print(f"round {number + 1}: loss {np.mean(losses):.3f}", flush=True)
    return {name: value.half().numpy() for name, value in network.state_dict().items()}


def english() -> dict[str, Any]:
    rounds = (batches(english_examples(8_000)) for _ in range(14))
    return fitted(rounds, 14, tagger.word_features(["word"]).shape[1])


def multilingual() -> dict[str, Any]:
    examples = list(multilingual_examples(700))
    return fitted((batches(examples) for _ in range(10)), 10, examples[0][0].shape[1])


def main() -> None:
    taggers = {
        "english": (english, 2, tagger.ENGLISH_FILE),
        "multilingual": (multilingual, 1, tagger.MULTILINGUAL_FILE),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("which", choices=taggers)
    fit, networks, path = taggers[parser.parse_args().which]
    stored: dict[str, Any] = {}
    for seed in range(networks):
        random.seed(seed)
        torch.manual_seed(seed)
        stored |= {f"{seed}/{name}": weights for name, weights in fit().items()}
    np.savez_compressed(path, **stored)


if __name__ == "__main__":
    main()
