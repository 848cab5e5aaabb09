"""Fit the weights by which `papertide.recommend.profile.categories` tells a topic's categories.

python scripts/fit/categories.py DAYS

DAYS is a folder of arXiv listings. A softmax regression on the default embedder's vectors learns
from the categories' keywords, the topics of `written_topics.txt`, the shipped vocabulary and the
listings' titles. The listings cover some fields far better than others, so every category's
examples are given about the same weight in all.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from written_topics import written_topics

from papertide.app.home import open_default_embeddings
from papertide.bench.stream import Stream
from papertide.core.categories import CATEGORIES, find_category
from papertide.core.progress import SILENT
from papertide.core.records.paper import Paper
from papertide.nlp.vocabulary import all_topics
from papertide.recommend.profile.categories import WEIGHTS_FILE

CODES = [*CATEGORIES, "none"]
TITLES_OF_EACH, FEWEST_PAPERS, CLEAR_SHARE = 60, 5, 0.6
PENALTY = 0.004
SELDOM_MEANT = ("cs.GL", "cs.OH", "math.GM", "physics.gen-ph", "cond-mat.other", "q-bio.OT")
"""arXiv's categories for what fits nowhere else."""

Example = tuple[str, Mapping[str, float]]


def codes_of(paper: Paper) -> list[str]:
    return [code for code in map(find_category, paper.categories) if code and code in CATEGORIES]


def mined(papers: Sequence[Paper]) -> Iterator[Example]:
    for topic in all_topics():
        shares = {code: share**2 for code, share in topic.categories.items() if code in CATEGORIES}
        if topic.papers >= FEWEST_PAPERS and max(shares.values(), default=0) >= CLEAR_SHARE**2:
            yield topic.name, shares
    taken = Counter[str]()
    for paper in random.Random(0).sample(papers, len(papers)):
        codes = codes_of(paper)
        if codes and taken[codes[0]] < TITLES_OF_EACH:
            taken[codes[0]] += 1
            yield paper.title, dict.fromkeys(codes, 0.5) | {codes[0]: 1}


def targets(examples: Sequence[Example], most: float) -> np.ndarray:
    """Each category's examples weigh at most `most` together, or a little more if they are many."""
    table = np.array([[shares.get(code, 0) for code in CODES] for _, shares in examples])
    table = table / table.sum(axis=1, keepdims=True)
    weights = np.minimum(1, most / np.maximum(table.sum(axis=0), 1)) ** 0.75
    weights[[CODES.index(code) for code in SELDOM_MEANT]] *= 0.2
    return np.asarray(table * (table @ weights)[:, None], dtype=np.float32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("days", type=Path)
    papers = list(Stream.read(parser.parse_args().days, SILENT).papers.values())
    by_model, from_arxiv = list(written_topics().items()), list(mined(papers))
    wanted = np.vstack([targets(by_model, 50), targets(from_arxiv, 25)])
    with open_default_embeddings(SILENT) as embeddings:
        vectors = embeddings.vectors([text for text, _ in by_model + from_arxiv])
        model = embeddings.model
    assert vectors is not None, "The embedder is off."

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(-1, len(CODES)).astype(np.float32)
        logs = log_softmax(vectors @ weights, axis=1)
        slope = vectors.T @ (np.exp(logs) * wanted.sum(axis=1, keepdims=True) - wanted)
        value = PENALTY * flat @ flat - (wanted * logs).sum(dtype=float)
        return value, slope.ravel() + 2 * PENALTY * flat

    start = np.zeros(vectors.shape[1] * len(CODES))
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 60}).x
    weights = best.reshape(-1, len(CODES)).astype(np.float16)
    np.savez_compressed(WEIGHTS_FILE, model=model, codes=CODES, weights=weights)
    print(f"{len(by_model):,} model-written and {len(from_arxiv):,} mined examples")


if __name__ == "__main__":
    main()
