"""Examples as the input of a graph network."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from papertide.nlp.terms import term_codes
from papertide.tasks.example import MASK, Example, Relation

Column = NDArray[np.float64]

SIGNALS = 14
_AROUND_MASK = ((40, 0), (160, 60))
"""Characters before and after a mask: the name that it follows, and its sentence."""


@lru_cache(maxsize=256)
def both_ways(relation: Relation) -> tuple[Relation, Relation]:
    """A relation and its reverse, which is named as PyTorch Geometric does: `rev_cites`."""
    source, name, target = relation
    return relation, (target, f"rev_{name}", source)


def links(example: Example) -> Iterator[tuple[Relation, int, int]]:
    """Each edge and its reverse."""
    for source, name, target in example.edges:
        there, back = both_ways((example.nodes[source].type, name, example.nodes[target].type))
        yield there, source, target
        yield back, target, source


def node_signals(example: Example, cosines: Column) -> NDArray[np.float32]:
    """What embeddings miss about each node: its words shared with the query, its form and place.

    `cosines` are those of the nodes' embeddings with the query's.
    """
    texts = [node.text for node in example.nodes]
    types = np.array([node.type for node in example.nodes])
    is_query = np.isin(np.arange(len(texts)), example.query)
    likeness = np.column_stack([cosines, *_shared_words(texts, _probes(example.query_text))])
    likeness[is_query] = 0
    length = np.log1p([len(text) for text in texts])
    measures = np.column_stack([likeness, length])
    # Among rivals of its type: only the best match matters, however weak it is.
    standard = np.zeros_like(measures)
    for kind in set(types[~is_query]):
        rivals = (types == kind) & ~is_query
        centred = measures[rivals] - measures[rivals].mean(0)
        standard[rivals] = centred / (centred.std(0) + 0.01)
    is_paragraph = types == "paragraph"
    place = is_paragraph * is_paragraph.cumsum() / max(1, is_paragraph.sum())
    digits = [_share_of_digits(text) for text in texts]
    is_candidate = np.isin(np.arange(len(texts)), example.candidates)
    columns = [3 * likeness, length / 3, standard / 2, place, digits, is_query, is_candidate]
    return np.column_stack(columns).astype(np.float32)


def _probes(query: str) -> list[str]:
    before, mask, after = query.partition(MASK)
    windows = (f"{before[-back:]} . {after[:ahead]}" for back, ahead in _AROUND_MASK)
    return [query, *(window if mask else "" for window in windows)]


def _shared_words(texts: Sequence[str], probes: Sequence[str]) -> list[Column]:
    """Each probe's TF-IDF cosine with each text. Rarity is judged among these texts alone."""
    terms = [_terms(text) for text in texts]
    owner = np.repeat(np.arange(len(texts)), list(map(len, terms)))
    codes = np.concatenate(terms)
    known, which, holders = np.unique(codes, return_inverse=True, return_counts=True)
    squares = np.log((1 + len(texts)) / holders) ** 2
    norms = np.sqrt(np.bincount(owner, squares[which], len(texts)))
    columns = []
    for probe in probes:
        asked = squares * np.isin(known, _terms(probe), assume_unique=True, kind="sort")
        shared = np.bincount(owner, asked[which], len(texts))
        columns.append(shared / (norms * np.sqrt(asked.sum()) + 1e-9))
    return columns


@lru_cache(maxsize=1 << 14)
def _terms(text: str) -> NDArray[np.int64]:
    return np.unique(term_codes([text.replace(MASK, ".")]))


@lru_cache(maxsize=1 << 14)
def _share_of_digits(text: str) -> float:
    return sum(map(str.isdigit, text)) / max(1, len(text))
