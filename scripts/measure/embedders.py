"""Whether another embedder would tell a reader's picks from their skips better than the default.

    python scripts/measure/embedders.py DAYS READERS PREDICTIONS

PREDICTIONS is from `papertide bench replay`. A replay embeds tens of thousands of papers, so this
takes a sample of each reader's shown papers instead. Each is scored by a kernel ridge regression
on the reader's other sampled papers, with the ranker's kernel. It needs the `ml` extra.
"""

import argparse
import random
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from transformers import AutoModel, AutoTokenizer

from papertide.bench.jsonl import Id, Row, read_records
from papertide.bench.measures import bootstrap
from papertide.bench.replay import read_people
from papertide.bench.stream import Stream
from papertide.core.config import EmbedderSettings
from papertide.core.progress import SILENT
from papertide.core.records.paper import Paper
from papertide.frontends.cli.common import print_table
from papertide.nlp.embedding import TOKENS, OnnxEmbedder, Vectors
from papertide.recommend.ranking.features import CandidateFeatures
from papertide.recommend.ranking.matching import MEANING_WEIGHT, SKIP_WEIGHT

PICKS, SKIPS = 30, 50
DEFAULT = "all-MiniLM-L6-v2, int8"

Embed = Callable[[Sequence[str]], Vectors]


class Prediction(Row):
    reader: str
    paper_ids: list[Id]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("days", "readers", "predictions"):
        parser.add_argument(name, type=Path)
    samples = sample(**vars(parser.parse_args()))
    embedders: dict[str, Embed] = {
        DEFAULT: OnnxEmbedder(EmbedderSettings()).embed,
        f"{DEFAULT}, 256 tokens": OnnxEmbedder(EmbedderSettings(), tokens=256).embed,
        "all-MiniLM-L12-v2, float": in_torch("sentence-transformers/all-MiniLM-L12-v2"),
        "e5-small-v2, float": in_torch("intfloat/e5-small-v2", prefix="query: "),
    }
    texts = [[paper.text for paper in papers] for papers in samples]
    cosines, seconds = {}, {"None": 0.0}
    for name, embed in embedders.items():
        start = time.process_time()
        cosines[name] = [vectors @ vectors.T for vectors in map(embed, texts)]
        seconds[name] = time.process_time() - start
    kernels = {"None": [0 * table for table in cosines[DEFAULT]]} | {
        name: list(map(on_scale_of, cosines[DEFAULT], tables)) for name, tables in cosines.items()
    }
    areas = {name: np.array(list(map(area, samples, tables))) for name, tables in kernels.items()}
    rows = {
        name: {
            "AUC": areas[name].mean(),
            "Gain over the default": bootstrap(list(areas[name] - areas[DEFAULT])),
            "CPU time": seconds[name] / seconds[DEFAULT],
        }
        for name in areas
    }
    print_table(f"Embedder, on {len(samples)} readers", rows)


def sample(days: Path, readers: Path, predictions: Path) -> list[list[Paper]]:
    """For each reader who was shown enough picks, `PICKS` of those and then `SKIPS` others."""
    stream = Stream.read(days, SILENT)
    people = read_people(readers, stream, SILENT)
    shown: dict[str, list[str]] = defaultdict(list)
    for row in read_records(predictions, Prediction):
        shown[row.reader] += row.paper_ids
    samples, chance = [], random.Random(0)
    for reader, ids in shown.items():
        wanted = {id for picks in people[reader].picks.values() for id in picks}
        picks, skips = [id for id in ids if id in wanted], [id for id in ids if id not in wanted]
        if len(picks) >= PICKS:
            chosen = chance.sample(picks, PICKS) + chance.sample(skips, SKIPS)
            samples.append([stream.papers[id] for id in chosen])
    return samples


def in_torch(name: str, prefix: str = "") -> Embed:
    torch.set_num_threads(1)
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)

    @torch.inference_mode()
    def embed(texts: Sequence[str]) -> Vectors:
        options = {"truncation": True, "max_length": TOKENS, "return_tensors": "pt"}
        states = (model(**tokenizer(prefix + text, **options))[0] for text in texts)
        means = torch.cat([state.mean(dim=1) for state in states])
        return torch.nn.functional.normalize(means).numpy()

    return embed


def on_scale_of(default: Vectors, cosines: Vectors) -> Vectors:
    """The kernel was tuned on the default's cosines, so these take their values, rank for rank."""
    places = cosines.ravel().argsort().argsort()
    return np.sort(default.ravel())[places].reshape(cosines.shape)


def area(papers: Sequence[Paper], cosines: Vectors) -> float:
    """How often a pick outscores a skip, when each is left out of its own fit."""
    words = CandidateFeatures(papers).matrix
    is_pick = np.arange(len(papers)) < PICKS
    kernel = (words @ words.T).toarray() + MEANING_WEIGHT * np.maximum(cosines, 0) ** 3
    inverse = np.linalg.inv(kernel + np.diag(np.where(is_pick, 1, 1 / SKIP_WEIGHT)))
    return float(roc_auc_score(is_pick, is_pick - inverse @ is_pick / inverse.diagonal()))


if __name__ == "__main__":
    main()
