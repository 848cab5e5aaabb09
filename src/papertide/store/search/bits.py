"""A row of bits for each paper number, kept in blocks so that all are read in a moment."""

import sqlite3
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

Bits = NDArray[np.uint64]

_BLOCK = 1_024


class BitTable:
    def __init__(self, file: sqlite3.Connection) -> None:
        self._file = file

    def read(self) -> Bits:
        """Row n is paper n's; zeros where none was written. It may end before the last paper."""
        blocks = dict(self._file.execute("SELECT block, bits FROM sketches"))
        size, count = max(map(len, blocks.values()), default=0), max(blocks, default=-1) + 1
        whole = b"".join(blocks.get(each) or bytes(size) for each in range(count))
        return np.frombuffer(whole, np.uint64).reshape(count * _BLOCK, size // (8 * _BLOCK))

    def write(self, rows: Mapping[int, Bits]) -> None:
        with self._file:
            for number, bits in rows.items():
                block, place = divmod(number, _BLOCK)
                insert = "INSERT OR IGNORE INTO sketches VALUES (?, zeroblob(?))"
                self._file.execute(insert, (block, _BLOCK * bits.nbytes))
                with self._file.blobopen("sketches", "bits", block) as blob:
                    blob.seek(place * bits.nbytes)
                    blob.write(bits.tobytes())

    def erase(self, number: int) -> None:
        """Within the caller's transaction."""
        block, place = divmod(number, _BLOCK)
        if self._file.execute("SELECT 1 FROM sketches WHERE block = ?", [block]).fetchone():
            with self._file.blobopen("sketches", "bits", block) as blob:
                width = len(blob) // _BLOCK
                blob.seek(place * width)
                blob.write(bytes(width))

    def clear(self) -> None:
        with self._file:
            self._file.execute("DELETE FROM sketches")
