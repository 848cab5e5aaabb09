"""A day's candidates as word vectors, built once and shared by every reader."""

import zlib
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from papertide.features.people import name_parts
from papertide.features.phrases import plain
from papertide.features.terms import TERM_SPACE, name_code, term_codes
from papertide.records.paper import Paper

BACKGROUND_SIZE = 600
BACKGROUND_DAYS = 7
CATEGORY_WEIGHT = 0.1

_RARE_COLUMNS = 1 << 15
_CATEGORY_COLUMNS = 1 << 12


def background_sample(ids: Iterable[str]) -> list[str]:
    """A fixed choice among the papers of the days before, whatever order they come in."""
    return sorted(ids, key=lambda each: (zlib.crc32(each.encode()), each))[:BACKGROUND_SIZE]


class Pool:
    """Word statistics come from these papers and the background, so never from a later day."""

    def __init__(self, papers: Sequence[Paper], background: Sequence[Paper] = ()) -> None:
        self.papers = papers
        self.background = background
        seen = [*papers, *background]
        terms = [_terms(paper.title, paper.abstract) for paper in seen]
        codes, frequency = np.unique(_joined(codes for codes, _ in terms), return_counts=True)
        # A term that only a reader's own papers hold needs no column to itself.
        self._column = len(codes) + np.arange(TERM_SPACE, dtype=np.int32) % _RARE_COLUMNS
        self._column[codes] = np.arange(len(codes))
        frequency = np.concatenate([frequency, np.zeros(_RARE_COLUMNS)])
        self._rarity = (1 + np.log((1 + len(seen)) / (1 + frequency))).astype(np.float32)
        self.matrix = self._vectors(papers, terms[: len(papers)])
        self.background_matrix = self._vectors(background, terms[len(papers) :])

    def vectors(self, papers: Sequence[Paper]) -> sparse.csr_array:
        """Unit TF-IDF rows of words and word pairs, with the categories beside them."""
        return self._vectors(papers, [_terms(paper.title, paper.abstract) for paper in papers])

    def columns(self, phrase: str) -> NDArray[np.int32]:
        return self._column[np.unique(term_codes([phrase]))]

    def mentioning(self, phrase: str) -> list[int]:
        """The papers whose title or abstract holds the whole phrase."""
        wanted, columns = plain(phrase), self.columns(phrase)
        found = np.diff(self.matrix[:, columns].indptr) == len(columns)
        rows = np.flatnonzero(found).tolist() if wanted.strip() else []
        return [row for row in rows if wanted in _plain_text(self.papers[row].text)]

    def by_family_name(self, name: str) -> list[int]:
        """The papers with an author whose name ends as this one does."""
        parts = name_parts(name)
        return self._family_names.get(parts[-1], []) if parts else []

    @cached_property
    def _family_names(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, paper in enumerate(self.papers):
            for family in {parts[-1] for parts in map(name_parts, paper.authors) if parts}:
                rows.setdefault(family, []).append(row)
        return rows

    def _vectors(self, papers: Sequence[Paper], terms: Sequence["_Terms"]) -> sparse.csr_array:
        columns = self._column[_joined(codes for codes, _ in terms)]
        values = _joined(counts for _, counts in terms) * self._rarity[columns]
        words = _unit_rows(values, columns, [len(codes) for codes, _ in terms], len(self._rarity))
        codes = [name_code(each) for paper in papers for each in paper.categories]
        weights = [
            1 + (each == paper.categories[0]) for paper in papers for each in paper.categories
        ]
        subjects = _unit_rows(
            np.array(weights),
            np.array(codes, dtype=np.int32) % _CATEGORY_COLUMNS,
            [len(paper.categories) for paper in papers],
            _CATEGORY_COLUMNS,
        )
        return sparse.hstack([words, subjects * np.float32(CATEGORY_WEIGHT**0.5)], format="csr")


_Terms = tuple[NDArray[np.int32], NDArray[np.float32]]
_plain_text = lru_cache(maxsize=4_000)(plain)


@lru_cache(maxsize=30_000)
def _terms(title: str, abstract: str) -> _Terms:
    codes, counts = np.unique(term_codes([title, title, abstract]), return_counts=True)
    return codes.astype(np.int32), (1 + np.log(counts)).astype(np.float32)


def _joined(arrays: Iterable[NDArray[np.generic]]) -> NDArray[np.int32]:
    return np.concatenate([*arrays] or [np.zeros(0, dtype=np.int32)])


def _unit_rows(
    values: NDArray[np.generic], columns: NDArray[np.int32], lengths: list[int], width: int
) -> sparse.csr_array:
    starts = np.cumsum([0, *lengths], dtype=np.int32)
    matrix = sparse.csr_array((values.astype(np.float32), columns, starts), (len(lengths), width))
    rows = np.repeat(np.arange(len(lengths)), np.diff(matrix.indptr))
    matrix.data /= np.sqrt(np.bincount(rows, matrix.data**2)).astype(np.float32)[rows]
    return matrix
