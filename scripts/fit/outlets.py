"""Fit the weights by which `papertide.recommend.profile.outlets` tells where a topic is published.

python scripts/fit/outlets.py

A softmax regression on the default embedder's vectors learns from the categories' keywords, the
topics of `written_topics.txt` and `outlets.txt`, and the commonest topics of the vocabulary.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from written_topics import written_topics

from papertide.app.home import open_default_embeddings
from papertide.core.categories import CATEGORIES
from papertide.core.progress import SILENT
from papertide.nlp.vocabulary import all_topics
from papertide.recommend.profile.outlets import OUTLETS, WEIGHTS_FILE, outlet_of_category

FEWEST_PAPERS = 40


def main_outlet(shares: Mapping[str, float]) -> str | None:
    code = max(shares, key=lambda code: shares[code], default="")
    return outlet_of_category(code) if code in CATEGORIES else None


def examples() -> Iterator[tuple[str, str | None]]:
    for text, shares in written_topics().items():
        yield text, main_outlet(shares)
    for topic in all_topics():
        if topic.papers >= FEWEST_PAPERS and " " in topic.name:
            yield topic.name, main_outlet(topic.categories)
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            outlet, topics = line.split("|")
            yield from ((topic, outlet) for topic in topics.split(", "))


def main() -> None:
    labelled = {text: outlet for text, outlet in examples() if outlet}
    labels = np.array([OUTLETS.index(outlet) for outlet in labelled.values()])
    with open_default_embeddings(SILENT) as embeddings:
        vectors, model = embeddings.vectors(list(labelled)), embeddings.model
    assert vectors is not None, "The embedder is off."
    # Most examples are of arXiv, but a missing alert costs more than one too many.
    fitted = LogisticRegression(C=3, class_weight="balanced", max_iter=500).fit(vectors, labels)
    table = np.vstack([fitted.coef_.T, fitted.intercept_]).astype(np.float16)
    np.savez_compressed(WEIGHTS_FILE, model=model, weights=table)
    print(dict(zip(OUTLETS, np.bincount(labels).tolist(), strict=True)))


if __name__ == "__main__":
    main()
