"""Where each node stands in an example's graph. A column has a value for every node."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from papertide.tasks.example import Example

Column = NDArray[np.float64]


class Structure:
    def __init__(self, example: Example) -> None:
        places = np.arange(len(example.nodes))
        self.is_query = np.isin(places, example.query)
        self.is_candidate = np.isin(places, example.candidates)
        self._is_paragraph = np.array([node.type == "paragraph" for node in example.nodes])
        self._mentions = _from_paragraphs(example, "cites", "shows")
        self._next = _from_paragraphs(example, "next")
        self._in = _from_paragraphs(example, "in")
        self._mention_ends = self._mentions.nonzero()

    def places(self) -> Iterator[Column]:
        """Of a paragraph: where it is in the paper and in its section, and how long that is."""
        order, section = self._is_paragraph.cumsum(), self._in.T @ np.arange(len(self.is_query))
        yield self._is_paragraph * order / max(1, order[-1])
        yield self._in.T @ self._in.sum(axis=1) / max(1, order[-1])
        yield 1.0 * (self._next @ section != section)
        yield 1.0 * (self._next.T @ section != section)

    def mentions(self) -> Iterator[Column]:
        """Of a reference, a figure or a table: how often it is mentioned, and how near by."""
        asked, order = 1.0 * self.is_query, self._is_paragraph.cumsum()
        yield np.log1p(self._mentions.sum(axis=1))
        yield self._mentions @ (self._next @ asked)
        yield self._mentions @ (self._next.T @ asked)
        yield self._mentions @ (self._in.T @ (self._in @ asked))
        yield self.most(1 / (1 + np.abs(order - order[asked.argmax()])))
        # Mentioned elsewhere together with what the query still mentions.
        companions, sizes = self._mentions @ asked, 1 + self._mentions.sum(axis=0)
        yield self._mentions @ (self._mentions.T @ companions / sizes)

    def around(self, values: Column) -> Iterator[Column]:
        """Those of a paragraph's two neighbours, of its heading, and of its section's others."""
        yield self._next @ values + self._next.T @ values
        yield self._in.T @ values
        yield self._in.T @ (self._in @ values / np.maximum(1, self._in.sum(axis=1)))

    def most(self, values: Column) -> Column:
        """The greatest among the paragraphs that mention a node."""
        mentioned, paragraphs = self._mention_ends
        greatest = np.zeros(len(values))
        np.maximum.at(greatest, mentioned, values[paragraphs])
        return greatest


def _from_paragraphs(example: Example, *relations: str) -> csr_array:
    """A row for each target, and a column for each source."""
    ends = [
        (target, source)
        for source, relation, target in example.edges
        if relation in relations and example.nodes[source].type == "paragraph"
    ]
    places = tuple(np.array(ends, dtype=int).reshape(-1, 2).T)
    return csr_array((np.ones(len(ends)), places), shape=(len(example.nodes),) * 2)
