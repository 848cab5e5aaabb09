"""Ways to work on more items than memory holds: a sample, and a file to read again."""

import heapq
import pickle
import random
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, Generic, Self, TypeVar

from papertide.core.batches import batches
from papertide.core.files import file_errors

T = TypeVar("T")

_SORTED_AT_A_TIME = 50_000


def sample(items: Iterable[T], size: int, seed: int) -> list[T]:
    """At most `size` items, each as likely as any other, in the order that they came."""
    generator = random.Random(seed)
    drawn = heapq.nsmallest(size, enumerate(items), key=lambda _: generator.random())
    return [item for _, item in sorted(drawn, key=lambda pair: pair[0])]


class Spill(Generic[T]):
    """Items in a temporary file, to be read any number of times. Use it in a `with` block.

    `folder` must be on a disk, as a run's checkpoints are: the system's may be in memory.
    The file has no name, so even a killed run leaves nothing behind.
    """

    def __init__(self, folder: Path, items: Iterable[T] = ()) -> None:
        self._folder, self._size, self._end = folder, 0, 0
        with file_errors(folder, "write"):
            self._file = TemporaryFile(dir=folder)  # noqa: SIM115
        for item in items:
            self.append(item)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self._file.close()

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[T]:
        return self.read(0, self._size)

    def append(self, item: T) -> int:
        """Returns the item's place, for `read`."""
        place = self._file.seek(self._end)
        with file_errors(self._folder, "write"):
            pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
            self._file.flush()
        self._size, self._end = self._size + 1, self._file.tell()
        return place

    def read(self, place: int, count: int = 1) -> Iterator[T]:
        """So many items, from the one at this place on."""
        for _ in range(count):
            self._file.seek(place)
            item = pickle.load(self._file)
            place = self._file.tell()
            yield item


def sorted_on_disk(items: Iterable[Any], folder: Path) -> Iterator[Any]:
    with Spill[Any](folder) as spill:
        runs = []
        for batch in batches(items, _SORTED_AT_A_TIME):
            places = list(map(spill.append, sorted(batch)))
            runs.append(spill.read(places[0], len(places)))
        yield from heapq.merge(*runs)
