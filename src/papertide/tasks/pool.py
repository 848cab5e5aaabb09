"""What a retrieval task ranks: the works, authors or venues of the whole graph."""

import datetime as dt
from array import array
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from papertide.core.text import stable_hash
from papertide.store.graph.hubs import HubLink

RANKED = 100
"""How much of a ranking is kept and scored."""


class PoolIndex:
    """The nodes that papers link to, and when they did. All examples of a run share one."""

    def __init__(
        self, links: Iterable[HubLink], describe: Callable[[Collection[str]], Mapping[str, str]]
    ) -> None:
        met: dict[str, int] = {}
        self._papers: dict[str, int] = {}
        hubs, papers, times = array("i"), array("i"), array("d")
        for hub, paper, time in links:
            hubs.append(met.setdefault(hub, len(met)))
            papers.append(self._papers.setdefault(paper, len(self._papers)))
            times.append(time.timestamp())
        # Equal scores keep this order, so it must say nothing.
        self.ids = sorted(met, key=stable_hash)
        self.places = {id: place for place, id in enumerate(self.ids)}
        texts = describe(self.ids)
        self.texts = [texts[id] for id in self.ids]
        self._hubs = np.array([self.places[id] for id in met], dtype=np.int32)[np.asarray(hubs)]
        self._linking, self._times = np.asarray(papers), np.asarray(times)
        self.counts = lru_cache(maxsize=1)(self._counts)  # A paper's examples come together.

    def _counts(self, time: dt.datetime | None, own: frozenset[str]) -> NDArray[np.intp]:
        is_known = self._times <= (time.timestamp() if time else -np.inf)
        is_known &= ~np.isin(self._linking, [self._papers.get(id, -1) for id in own])
        return np.bincount(self._hubs[is_known], minlength=len(self.ids))


class Pool:
    """The nodes to rank, as they stood at an example's time. `ids` and `texts` never vary."""

    def __init__(self, index: PoolIndex, time: dt.datetime | None, own: frozenset[str]) -> None:
        self._index, self._own = index, own
        self.ids: Sequence[str] = index.ids
        self.texts: Sequence[str] = index.texts
        self.time = time

    @property
    def counts(self) -> NDArray[np.intp]:
        """How many other papers linked to each node by then. With none, it is no candidate."""
        return self._index.counts(self.time, self._own)

    def __contains__(self, id: object) -> bool:
        """Whether it is a candidate."""
        place = self._index.places.get(str(id))
        return place is not None and bool(self.counts[place])

    def text(self, id: str) -> str:
        return self.texts[self._index.places[id]]

    def best(self, scores: ArrayLike) -> list[str]:
        """The ids of the best candidates, from a score for each of `ids`."""
        known = np.flatnonzero(self.counts)
        order = np.argsort(-np.asarray(scores)[known], kind="stable")
        return [self.ids[place] for place in known[order[:RANKED]]]
