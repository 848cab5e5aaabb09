"""Sorting the papers that a reader starts with into subjects."""

from collections.abc import Sequence

import numpy as np

from papertide.core.records.paper import Paper
from papertide.nlp.embedding.vectors import Embeddings
from papertide.nlp.similarity import similarity

ONE_SUBJECT = 0.22
"""Groups whose papers are at least this alike, on average, are one subject."""
DESCRIBES = 0.25
MOST_SUBJECTS = 6
SMALLEST_SHARE = 0.08


def subjects(
    papers: Sequence[Paper], embeddings: Embeddings
) -> tuple[list[list[Paper]], list[Paper]]:
    """The main subjects, largest first, and the papers that belong to none of them."""
    if len(papers) < 2:
        return [list(papers)] * len(papers), []
    from scipy.cluster.hierarchy import fcluster, linkage

    texts = [paper.text for paper in papers]
    distances = np.maximum(1 - similarity(embeddings, texts, texts), 0)[
        np.triu_indices(len(texts), 1)
    ]
    labels = fcluster(linkage(distances, "average"), 1 - ONE_SUBJECT, "distance")
    groups: dict[int, list[Paper]] = {}
    for label, paper in zip(labels, papers, strict=True):
        groups.setdefault(label, []).append(paper)
    ordered = sorted(groups.values(), key=len, reverse=True)
    count = max(1, sum(len(g) >= SMALLEST_SHARE * len(papers) for g in ordered[:MOST_SUBJECTS]))
    return ordered[:count], [paper for group in ordered[count:] for paper in group]


def closeness(
    groups: Sequence[Sequence[str]], texts: Sequence[str], embeddings: Embeddings
) -> np.ndarray:
    """The mean similarity of each text (columns) to each group of texts (rows)."""
    return np.array([similarity(embeddings, group, texts).mean(axis=0) for group in groups])
