"""Where the papers on a topic come out, which decides what must be followed to see them."""

from functools import cache
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from papertide.core.categories import archive_of
from papertide.nlp.embedding import Embeddings, Vectors
from papertide.nlp.topics import written_out
from papertide.recommend.profile.categories import likeliest_category

Outlet = Literal["arxiv", "life", "both", "journals"]
"""On arXiv; in PubMed and on bioRxiv or medRxiv; in journals and partly on arXiv; in journals."""
OUTLETS: tuple[Outlet, ...] = get_args(Outlet)

WEIGHTS_FILE = Path(__file__).with_name("outlets.npz")
"""Made by `scripts/fit/outlets.py`."""

_LIFE = {"biorxiv", "medrxiv", "q-bio"}
_BOTH = {"econ", "q-fin", "cond-mat.mtrl-sci"} | {
    f"physics.{subject}" for subject in ("ao-ph", "app-ph", "chem-ph", "geo-ph", "med-ph")
}
_CONTEXT_WEIGHT = 0.5


def outlet_of(topic: str, context: str, embeddings: Embeddings) -> Outlet:
    """The `context` is the rest of what the reader works on."""
    model, weights = _fitted()
    texts = list(map(written_out, filter(None, [topic, context])))
    if embeddings.model != model or (vectors := embeddings.vectors(texts)) is None:
        code = likeliest_category(topic, embeddings)
        return outlet_of_category(code) if code else "both"
    own, *rest = vectors @ weights[:-1] + weights[-1]
    return OUTLETS[int(np.argmax(own + _CONTEXT_WEIGHT * sum(rest)))]


def outlet_of_category(code: str) -> Outlet:
    names = {code, archive_of(code)}
    return "life" if names & _LIFE else "both" if names & _BOTH else "arxiv"


@cache
def _fitted() -> tuple[str, Vectors]:
    """The embedder that the weights are for, and a column of them for each outlet."""
    with np.load(WEIGHTS_FILE) as file:
        return str(file["model"]), file["weights"].astype(np.float32)
