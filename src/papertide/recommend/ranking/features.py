"""A day's pool of candidates as sparse vectors, built once and shared by every reader."""

import math
import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from papertide.core.records.paper import Paper
from papertide.core.text import title_key
from papertide.nlp.people import name_parts
from papertide.nlp.terms import TERM_SPACE, has_phrase, name_code, term_codes
from papertide.nlp.topics import Topic, topic_of

BACKGROUND_SIZE = 600
BACKGROUND_DAYS = 7

# Beside the cosine of their words, two papers' likeness counts these cosines this much.
TITLE_WEIGHT, CATEGORY_WEIGHT, FORM_WEIGHT = 0.3, 0.15, 0.15
ATTENTION_WEIGHT = 0.05
"""It also counts the product of their `attention` this much."""

_SATURATION = 3
_RARE_COLUMNS = 1 << 15
_LABEL_COLUMNS = 1 << 12
LABELS = slice(-2 * _LABEL_COLUMNS - 1, -1)
"""The columns of a paper's vector that stand for its categories and its form."""

_ACCEPTED = re.compile(r"\b(?:accepted|to appear|published in|camera[- ]ready)\b", re.IGNORECASE)
_CODE = re.compile(r"github\.(?:com|io)|gitlab\.|huggingface\.co|zenodo\.org", re.IGNORECASE)
_TEAM_SIZES = (1, 3, 7, 15)


class _Bag(NamedTuple):
    """The distinct terms of a text, and how much each counts."""

    codes: NDArray[np.int32]
    values: NDArray[np.float32]


class _PaperBags(NamedTuple):
    words: _Bag
    title: _Bag
    categories: _Bag
    form: _Bag


def background_sample(ids: Iterable[str]) -> list[str]:
    """A fixed choice among the papers of the days before, whatever order they come in."""
    return sorted(ids, key=lambda paper: (zlib.crc32(paper.encode()), paper))[:BACKGROUND_SIZE]


class CandidateFeatures:
    """Word statistics come from these papers and the background, so never from a later day."""

    def __init__(
        self,
        papers: Sequence[Paper],
        background: Sequence[Paper] = (),
        upvotes: Mapping[str, int] | None = None,
        *,
        use_vocabulary: bool = False,
    ) -> None:
        """`upvotes` are by id, for any paper known to have been on Hugging Face's daily list.

        Benchmarks do without the shipped vocabulary, which was mined from their days.
        """
        self._use_vocabulary = use_vocabulary
        self._topics: dict[str, Topic] = {}
        self.papers = papers
        self.background = background
        self.upvotes = upvotes or {}
        bags = list(map(_bags, (*papers, *background)))
        all_words = _joined([paper.words for paper in bags])
        codes, frequency = np.unique(all_words.codes, return_counts=True)
        # A term that only a reader's own papers hold needs no column to itself.
        rare = len(codes) + np.arange(_RARE_COLUMNS, dtype=np.int32)
        self._column = np.tile(rare, TERM_SPACE // _RARE_COLUMNS)
        self._column[codes] = np.arange(len(codes))
        frequency = np.concatenate([frequency, np.zeros(_RARE_COLUMNS)])
        self._rarity = (1 + np.log((1 + len(bags)) / (1 + frequency))).astype(np.float32)
        self.matrix = self.vectors(papers)
        self.background_matrix = self.vectors(background)

    def vectors(self, papers: Sequence[Paper]) -> sparse.csr_array:
        """A row for each paper: its words, title, categories and form, and last its attention."""
        bags = list(map(_bags, papers))
        looked_at = np.array(
            [attention(self.upvotes.get(paper.id)) for paper in papers], np.float32
        )
        blocks = [
            (1.0, self._tf_idf([paper.words for paper in bags])),
            (TITLE_WEIGHT, self._tf_idf([paper.title for paper in bags])),
            (CATEGORY_WEIGHT, _labels([paper.categories for paper in bags])),
            (FORM_WEIGHT, _labels([paper.form for paper in bags])),
            (ATTENTION_WEIGHT, sparse.csr_array(looked_at[:, None])),
        ]
        return sparse.hstack([np.float32(weight**0.5) * rows for weight, rows in blocks], "csr")

    def words(self, papers: Sequence[Paper]) -> sparse.csr_array:
        """A unit TF-IDF row of words and word pairs for each paper."""
        return self._tf_idf([_bags(paper).words for paper in papers])

    @cached_property
    def word_matrix(self) -> sparse.csr_array:
        """The columns of `matrix` that stand for words."""
        return self.matrix[:, : len(self._rarity)]

    def columns(self, phrase: str) -> NDArray[np.int32]:
        return self._column[_phrase_codes(phrase)]

    def coverage(self, phrase: str) -> NDArray[np.float64]:
        """For each paper, the share of the phrase's words and word pairs that it holds."""
        columns, index = self.columns(phrase), self._by_column
        held = np.zeros(len(self.papers))
        for column in columns:
            held[index.indices[index.indptr[column] : index.indptr[column + 1]]] += 1
        return held / len(columns) if len(columns) else held + 1

    def with_phrase(self, phrase: str) -> list[int]:
        """The papers whose title or abstract holds the whole phrase."""
        rows = np.flatnonzero(self.coverage(phrase) == 1).tolist()
        return [row for row in rows if has_phrase(self.papers[row].text, phrase)]

    def topic(self, name: str) -> Topic:
        """The topic, with the abbreviations that these papers define for it."""
        if name not in self._topics:
            texts = (self.papers[row].text for row in self.with_phrase(name))
            self._topics[name] = topic_of(name, texts, use_vocabulary=self._use_vocabulary)
        return self._topics[name]

    def mentioning(self, name: str) -> list[int]:
        """The papers whose title or abstract holds the topic, in any of its spellings."""
        topic = self.topic(name)
        rows = {row for phrase in topic.phrases() for row in self.with_phrase(phrase)}
        return [row for row in sorted(rows) if topic.is_in(self.papers[row].text)]

    def by_family_name(self, name: str) -> list[int]:
        """The papers with an author whose name ends as this one does."""
        parts = name_parts(name)
        return self._family_names.get(parts[-1], []) if parts else []

    def rows_titled_like(self, papers: Iterable[Paper]) -> set[int]:
        """The rows that are one of these papers, under whatever id."""
        keys = {title_key(paper.title) for paper in papers}
        return {row for row, key in enumerate(self._title_keys) if key in keys}

    @cached_property
    def _title_keys(self) -> list[str]:
        return [title_key(paper.title) for paper in self.papers]

    @cached_property
    def _by_column(self) -> sparse.csc_array:
        return self.word_matrix.tocsc()

    @cached_property
    def _family_names(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, paper in enumerate(self.papers):
            for family in {parts[-1] for parts in map(name_parts, paper.authors) if parts}:
                rows.setdefault(family, []).append(row)
        return rows

    def _tf_idf(self, bags: Sequence[_Bag]) -> sparse.csr_array:
        codes, counts = _joined(bags)
        columns = self._column[codes]
        return _unit_rows(bags, columns, counts * self._rarity[columns], len(self._rarity))


@lru_cache(maxsize=25_000)
def _bags(paper: Paper) -> _PaperBags:
    # The title counts twice among the words, as does the primary category among the categories.
    return _PaperBags(
        words=_bag(term_codes([paper.title, paper.title, paper.abstract])),
        title=_bag(term_codes([paper.title])),
        categories=_label_bag(*map(name_code, paper.categories + paper.categories[:1])),
        form=_label_bag(*(2 * place + answer for place, answer in enumerate(form_of(paper)))),
    )


@lru_cache(maxsize=10_000)
def _phrase_codes(phrase: str) -> NDArray[np.int64]:
    return np.unique(term_codes([phrase]))


def attention(upvotes: int | None) -> float:
    """Being listed at all counts as much as the first six upvotes."""
    return 0 if upvotes is None else 0.5 + 0.25 * math.log1p(upvotes)


def claims_acceptance(paper: Paper) -> bool:
    return _ACCEPTED.search(paper.comment) is not None


def signs_of_quality(paper: Paper) -> list[str]:
    signs = ["its authors say that it is accepted"] if claims_acceptance(paper) else []
    has_code = _CODE.search(paper.abstract) or _CODE.search(paper.comment)
    return [*signs, "it links to code or data"] if has_code else signs


def form_of(paper: Paper) -> list[bool]:
    """Yes-or-no facts on which readers differ. Empty where only a title or little more is known."""
    if not paper.abstract or not paper.categories:
        return []
    return [
        *(len(paper.authors) > size for size in _TEAM_SIZES),
        "http" in paper.abstract or "http" in paper.comment,
        claims_acceptance(paper),
        bool(paper.comment),
        ":" in paper.title,
    ]


def _bag(codes: Sequence[int] | NDArray[np.int64]) -> _Bag:
    """Each repeat adds less than the one before, as in BM25."""
    distinct, counts = np.unique(np.asarray(codes, dtype=np.int32), return_counts=True)
    return _Bag(distinct, (counts / (counts + _SATURATION)).astype(np.float32))


@lru_cache(maxsize=5_000)
def _label_bag(*codes: int) -> _Bag:
    """Many papers have the same categories, or the same form."""
    return _bag(codes)


def _joined(bags: Sequence[_Bag]) -> _Bag:
    bags = bags or [_bag([])]
    codes, values = zip(*bags, strict=True)
    return _Bag(np.concatenate(codes), np.concatenate(values))


def _labels(bags: Sequence[_Bag]) -> sparse.csr_array:
    codes, values = _joined(bags)
    return _unit_rows(bags, codes % _LABEL_COLUMNS, values, _LABEL_COLUMNS)


def _unit_rows(
    bags: Sequence[_Bag], columns: NDArray[np.int32], values: NDArray[np.float32], width: int
) -> sparse.csr_array:
    starts = np.cumsum([0, *(len(bag.codes) for bag in bags)], dtype=np.int32)
    rows = np.repeat(np.arange(len(bags), dtype=np.int32), np.diff(starts))
    norms = np.sqrt(np.bincount(rows, values**2)).astype(np.float32)
    return sparse.csr_array((values / norms[rows], columns, starts), (len(bags), width))
