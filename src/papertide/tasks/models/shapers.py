"""From examples to rows of numbers on disk, in one pass and in memory that does not grow.

Saved models are pickles that name these classes and their attributes.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import StandardScaler, normalize

from papertide.core.batches import batches
from papertide.tasks.example import Example
from papertide.tasks.model import Context
from papertide.tasks.streaming import Spill

_EXAMPLES_AT_A_TIME = 128
_HASHES = 2**22
_MOST_TERMS, _MOST_WEIGHTS = 2**17, 2**21
"""Of a regression on terms, which has a weight for each term and class."""


class Shaper:
    """Makes a row of each input. This one takes vectors as they are.

    `encode` needs no training. `shape` uses what `observe` saw of all the training rows.
    """

    def encode(self, given: Any) -> Any:
        return np.asarray(given, dtype=np.float32)

    def observe(self, encoded: Any) -> None:
        return None

    def finish(self, classes: int) -> None:
        return None

    def shape(self, encoded: Any) -> Any:
        return encoded

    def transform(self, given: Any) -> Any:
        return self.shape(self.encode(given))


class Standardiser(Shaper):
    """Standard scores, which are `then` given to a function."""

    def __init__(self, then: Callable[[Any], Any]) -> None:
        self._scaler, self._then = StandardScaler(), then

    def observe(self, encoded: Any) -> None:
        self._scaler.partial_fit(encoded)

    def shape(self, encoded: Any) -> Any:
        return self._then(self._scaler.transform(encoded))


class HashedTfidf(Shaper):
    """TF-IDF of the commonest terms. A term is known by its hash, so no vocabulary is held."""

    def __init__(
        self, tokenizer: Callable[[str], list[str]], longest: int = 1, least_share: float = 0
    ) -> None:
        """A term is a run of up to `longest` tokens, which `least_share` of the texts have."""
        self._hasher = HashingVectorizer(
            tokenizer=tokenizer,
            token_pattern=None,
            ngram_range=(1, longest),
            n_features=_HASHES,
            alternate_sign=False,
            norm=None,
            dtype=np.float32,
        )
        self._least_share, self._texts = least_share, 0
        self._holders = np.zeros(_HASHES, np.int32)

    def encode(self, given: Any) -> Any:
        return self._hasher.transform(given)

    def observe(self, encoded: Any) -> None:
        self._texts += encoded.shape[0]
        np.add.at(self._holders, encoded.indices, np.int32(1))

    def finish(self, classes: int) -> None:
        most = min(_MOST_TERMS, _MOST_WEIGHTS // max(1, classes))
        holders = self._holders
        met = np.flatnonzero(holders >= max(1, min(self._least_share * self._texts, holders.max())))
        self._kept = np.sort(met[np.argsort(-holders[met], kind="stable")[:most]])
        self._rarity = 1 + np.log((1 + self._texts) / (1 + holders[self._kept]), dtype=np.float32)
        del self._holders

    def shape(self, encoded: Any) -> Any:
        columns = self._kept.searchsorted(encoded.indices).clip(max=len(self._kept) - 1)
        is_kept = self._kept[columns] == encoded.indices
        weights = (1 + np.log(encoded.data)) * self._rarity[columns] * is_kept
        size = (encoded.shape[0], len(self._kept))
        rows = csr_array((weights, columns.astype(np.int32), encoded.indptr.copy()), size)
        rows.eliminate_zeros()
        return normalize(rows, copy=False)


class Chunk(NamedTuple):
    """A row, a label and a paper for each of some examples."""

    rows: Any
    labels: list[Any]
    papers: list[str]


@contextmanager
def spilled_rows(
    examples: Iterable[Example],
    read: Callable[[str, Sequence[Example]], Any],
    shapers: Mapping[str, Shaper],
    context: Context,
) -> Iterator[dict[str, Spill[Chunk]]]:
    """Fit the shaper of each view, and give its rows. `read` gives a view's input of examples."""
    with ExitStack() as files:

        def spill(chunks: Iterable[Chunk] = ()) -> Spill[Chunk]:
            return files.enter_context(Spill(context.checkpoints, chunks))

        spills = {view: spill() for view in shapers}
        for batch in batches(examples, _EXAMPLES_AT_A_TIME):
            labels, papers = [item.label for item in batch], [item.paper for item in batch]
            for view, shaper in shapers.items():
                encoded = shaper.encode(read(view, batch))
                shaper.observe(encoded)
                spills[view].append(Chunk(encoded, labels, papers))
        for view, shaper in shapers.items():
            shaper.finish(len(context.classes))
            with spills[view] as unshaped:
                spills[view] = spill(old._replace(rows=shaper.shape(old.rows)) for old in unshaped)
        yield spills
