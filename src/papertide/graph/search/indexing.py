"""The search index: keeping it equal to the store, its filters, and its binary vectors."""

import datetime as dt
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import islice
from typing import Self

import numpy as np

from papertide.core.categories import archive_of
from papertide.core.errors import InputError
from papertide.core.progress import SILENT, Progress
from papertide.core.records.graph import Paragraph
from papertide.core.records.paper import Paper
from papertide.core.records.search import Scope
from papertide.graph import versions
from papertide.nlp.embedding import Embeddings, Vectors
from papertide.nlp.people import LARGEST_TEAM, name_parts
from papertide.nlp.terms import disguised_words
from papertide.store import privacy, search_index
from papertide.store.database import Connection, Database, newest_change, touched_since
from papertide.store.graph import queries
from papertide.store.search_index import Bits, Index, IndexedPaper, IndexedText, Rows

FEW = 500
"""A search embeds the papers in its scope if no more than these are left to embed."""

_EMBEDDED_AT_A_TIME, _CACHED_BATCH = 32, 2_000
_SECOND_LOOK = 300
_STAMP, _MODEL, _REACHED, _ADVISED = "store", "model", "sketched through", "advised"
"""The names of the notes in which the index file keeps its own state."""
_PROBE = "Which model is this?"
_BATCH = 1_000
_SHOW_PROGRESS_FROM = 200
_FULL_TEXT = "full text"


@dataclass(frozen=True, slots=True)
class SearchContext:
    database: Database
    index: Index
    embeddings: Embeddings
    progress: Progress


def embedded_text(text: IndexedText) -> str:
    """For a paper it is the text that digests embed, so that their cached vectors serve here."""
    return Paper("", text.title, text.body).text if text.title else text.body


def catch_up(context: SearchContext, *, thorough: bool = False) -> None:
    """Make the index equal to the store. It is saved in batches, so a stopped run resumes.

    `thorough` also finds what another program changed in the store.
    """
    index, database = context.index, context.database.behind(privacy.FOR_INDEX)
    with database.reading() as connection:
        stamp = newest_change(connection)
        if stamp == index.note(_STAMP) and not thorough:
            return
        touched = None if thorough else touched_since(connection, index.note(_STAMP))
        states = search_index.paper_states(connection, touched)
    indexed = index.checksums(touched)
    index.set_note(_STAMP, "")  # Stopped halfway, it matches no state of the store.
    index.replace(indexed.keys() - states.keys(), ())
    changed = [id for id, state in states.items() if indexed.get(id) != state.checksum]
    # By date, because a word that is in too many papers is looked up among the last only.
    changed.sort(key=lambda id: (states[id].date, id))
    progress = context.progress if len(changed) >= _SHOW_PROGRESS_FROM else SILENT
    waiting = iter(progress.track(changed, "Indexing papers for search", len(changed)))
    while batch := list(islice(waiting, _BATCH)):
        with database.reading() as connection:
            index.replace(batch, _indexed(connection, batch, states))
    index.set_note(_STAMP, stamp)


def by_name(key: str) -> str:
    """The facet of the papers with an author who has this `name_key`."""
    return f"by {key}"


def papers_in_scope(index: Index, scope: Scope) -> Rows | None:
    """The numbers of the papers in the scope; None if that is all of them."""
    limits = list(_limits(index, scope))
    return reduce(lambda kept, other: kept[np.isin(kept, other)], limits) if limits else None


class BinaryVectors:
    """The signs of papers' embeddings: a bit for each dimension, so all are compared at once."""

    def __init__(self, context: SearchContext) -> None:
        self._context, self._index = context, context.index
        model = _identity(context.embeddings)
        if model and self._index.note(_MODEL) != model:
            self._index.sketches.clear()
            self._index.set_note(_REACHED, "0")
            self._index.set_note(_MODEL, model)
        if model:
            self._adopt_cached()
        self._load()

    def missing(self, among: Rows | None = None) -> int:
        """How many of these papers, or of all, have no vector."""
        if among is None:
            return self._index.size() - len(self._known)
        return int(np.isin(among, self._known, invert=True).sum())

    def complete(self, among: Rows | None = None) -> None:
        numbers = np.setdiff1d(self._index.numbers() if among is None else among, self._known)
        progress = self._context.progress if len(numbers) > _EMBEDDED_AT_A_TIME else SILENT
        waiting = iter(progress.track(numbers.tolist(), "Embedding papers", len(numbers)))
        while texts := self._embedded_texts(islice(waiting, _EMBEDDED_AT_A_TIME)):
            vectors = self._context.embeddings.vectors(list(texts.values()))
            if vectors is None:
                break
            self._index.sketches.write(dict(zip(texts, map(_signs, vectors), strict=True)))
        self._load()

    def complete_if_few(self, among: Rows | None) -> Self:
        if 0 < (missing := self.missing(among)) <= FEW:
            self.complete(among)
        elif missing and not self._index.note(_ADVISED):
            self._index.set_note(_ADVISED, "yes")
            self._context.progress.notice(
                f"{missing:,} papers can be found only if they share words with a search. "
                "`papertide index --embed` lets meaning alone find them."
            )
        return self

    def nearest(self, vector: Vectors, among: Rows | None, count: int) -> list[int]:
        """Roughly the closest of these papers, or of all, best first."""
        known = self._known if among is None else among[np.isin(among, self._known)]
        if not len(known):
            return []
        distances = np.zeros(len(self._bits), np.uint16)
        for column, word in zip(self._bits.T, _signs(vector), strict=True):
            distances += np.bitwise_count(column ^ word)
        close = known[np.argsort(distances[known], kind="stable")[:_SECOND_LOOK]]
        # The sizes of the query's numbers, which its signs leave out, tell the close ones apart.
        closeness = np.unpackbits(self._bits[close].view(np.uint8), 1, len(vector)) @ vector
        best: list[int] = close[np.argsort(-closeness, kind="stable")[:count]].tolist()
        return best

    def _load(self) -> None:
        self._bits = self._index.sketches.read()
        self._known = np.flatnonzero(reduce(np.bitwise_or, self._bits.T, np.uint64(0)))

    def _adopt_cached(self) -> None:
        """Take over what digests have embedded of the papers that are new to the index."""
        new = self._index.numbers(after=int(self._index.note(_REACHED))).tolist()
        for start in range(0, len(new), _CACHED_BATCH):
            batch = new[start : start + _CACHED_BATCH]
            texts = self._embedded_texts(batch)
            numbers, cached = list(texts), self._context.embeddings.cached(list(texts.values()))
            self._index.sketches.write(
                {numbers[place]: _signs(vector) for place, vector in cached.items()}
            )
            self._index.set_note(_REACHED, str(batch[-1]))

    def _embedded_texts(self, numbers: Iterable[int]) -> dict[int, str]:
        return {number: embedded_text(text) for number, text in self._index.texts(numbers).items()}


def _indexed(
    connection: Connection, ids: Sequence[str], states: Mapping[str, search_index.PaperState]
) -> Iterator[IndexedPaper]:
    papers = versions.papers_or_submissions(connection, ids)
    texts = versions.best_texts(connection, ids)
    for paper in (papers[id] for id in ids if id in papers):
        version = texts.get(paper.id)
        paragraphs = queries.find(connection, Paragraph, version_id=version.id) if version else ()
        yield IndexedPaper(
            paper,
            states[paper.id].checksum,
            also=", ".join(
                (*paper.authors[:LARGEST_TEAM], *disguised_words(f"{paper.title} {paper.text}"))
            ),
            facets=_facets_of(paper, has_text=version is not None),
            paragraphs=[
                IndexedText("", row.text, row.heading, " ".join(disguised_words(row.text)))
                for row in paragraphs
            ],
        )


def _facets_of(paper: Paper, *, has_text: bool) -> set[str]:
    """The labels under which a paper is filed, for filters to ask for."""
    codes = {*paper.categories, *map(archive_of, paper.categories)}
    facets = {f"in {code}" for code in codes}.union(*map(_spellings, paper.authors))
    return facets | {_FULL_TEXT} if has_text else facets


def _limits(index: Index, scope: Scope) -> Iterator[Rows]:
    if scope.papers is not None:
        yield np.array(sorted(index.numbers_of(scope.papers).values()), dtype=np.int64)
    if scope.since or scope.until:
        yield index.dated(scope.since or dt.date.min, scope.until or dt.date.max)
    if scope.categories:
        yield index.with_facet(f"in {code}" for code in scope.categories)
    if scope.author:
        yield index.with_facet(_meant_by(scope.author))
    if scope.full_text:
        yield index.with_facet([_FULL_TEXT])


@lru_cache(maxsize=1 << 15)
def _spellings(author: str) -> frozenset[str]:
    """The family name: alone, after each other name, and after that name's initial."""
    *given, family = name_parts(author) or ("",)
    names = given[:1] + [name for name in given[1:] if len(name) > 1]
    keys = [family, *(f"{lead} {family}" for name in names for lead in (name, f"{name[0]}."))]
    return frozenset(map(by_name, keys))


def _meant_by(typed: str) -> list[str]:
    """A full name also finds its initial, and an initial finds every name that begins with it."""
    if not (parts := name_parts(typed)):
        raise InputError(f"{typed[:80]!r} is not a name.")
    first, family = parts[0], parts[-1]
    if len(parts) == 1:
        return [by_name(family), by_name(f"{family} collaboration")]
    leads = [f"{first}."] if len(first) == 1 else [first, first[0]]
    return [by_name(f"{lead} {family}") for lead in leads]


def _identity(embeddings: Embeddings) -> str:
    """Which model embeds, or "" if it fails. A server may load another under the same name."""
    probe = embeddings.vectors([_PROBE])
    return "" if probe is None else f"{embeddings.model} {zlib.crc32(_signs(probe[0]).tobytes())}"


def _signs(vector: Vectors) -> Bits:
    packed = np.packbits(vector > 0).tobytes()
    return np.frombuffer(packed + bytes(-len(packed) % 8), np.uint64)
