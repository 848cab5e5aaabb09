"""The search index: keeping it equal to the store, and its filters."""

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from papertide.core.batches import batches
from papertide.core.categories import archive_of
from papertide.core.progress import SILENT, Progress
from papertide.core.records.graph import Paragraph
from papertide.core.records.paper import Paper
from papertide.core.records.search import Scope
from papertide.core.text import fold
from papertide.graph import versions
from papertide.graph.search.authors import author_facets, papers_by
from papertide.graph.search.query import in_plain_letters
from papertide.nlp.embedding import Embeddings
from papertide.nlp.people import LARGEST_TEAM
from papertide.nlp.terms import disguised_words
from papertide.store import privacy, search_index
from papertide.store.database import Connection, Database, newest_change, touched_since
from papertide.store.graph import queries
from papertide.store.search_index import Index, IndexedPaper, IndexedText, Rows

_STAMP = "store"
"""The name of the note in which the index file keeps the state of the store that it equals."""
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
    waiting = progress.track(changed, "Indexing papers for search", len(changed))
    for batch in batches(waiting, _BATCH):
        done = index.checksums(batch)  # Another search may have got here first.
        batch = [id for id in batch if done.get(id) != states[id].checksum]
        with database.reading() as connection:
            index.replace(batch, _indexed(connection, batch, states))
    index.set_note(_STAMP, stamp)


def papers_in_scope(index: Index, scope: Scope) -> Rows | None:
    """The numbers of the papers in the scope; None if that is all of them."""
    limits = list(_limits(index, scope))
    return reduce(lambda kept, other: kept[np.isin(kept, other)], limits) if limits else None


def _indexed(
    connection: Connection, ids: Sequence[str], states: Mapping[str, search_index.PaperState]
) -> Iterator[IndexedPaper]:
    papers = versions.papers_or_submissions(connection, ids)
    texts = versions.best_texts(connection, ids)
    for paper in (papers[id] for id in ids if id in papers):
        version = texts.get(paper.id)
        paragraphs = queries.find(connection, Paragraph, version_id=version.id) if version else ()
        authors = ", ".join(paper.authors[:LARGEST_TEAM])
        yield IndexedPaper(
            paper,
            states[paper.id].checksum,
            also=f"{authors}, {_as_typed(f'{authors} {paper.title} {paper.text}')}",
            facets=_facets_of(paper, has_text=version is not None),
            paragraphs=[
                IndexedText("", row.text, row.heading, _as_typed(row.text)) for row in paragraphs
            ],
        )


def _as_typed(text: str) -> str:
    """The words that people type for those of the text which the index would not find by them."""
    foreign = () if text.isascii() else (word for word in text.split() if not word.isascii())
    plain = (form for word in foreign for form in in_plain_letters(word) if form != fold(word))
    return " ".join([*disguised_words(text), *plain])


def _facets_of(paper: Paper, *, has_text: bool) -> set[str]:
    """The labels under which a paper is filed, for filters to ask for."""
    codes = {*paper.categories, *map(archive_of, paper.categories)}
    facets = {f"in {code}" for code in codes} | author_facets(paper.authors)
    return facets | {_FULL_TEXT} if has_text else facets


def _limits(index: Index, scope: Scope) -> Iterator[Rows]:
    if scope.papers is not None:
        yield np.array(sorted(index.numbers_of(scope.papers).values()), dtype=np.int64)
    if scope.since or scope.until:
        yield index.dated(scope.since or dt.date.min, scope.until or dt.date.max)
    if scope.categories:
        yield index.with_facet(f"in {code}" for code in scope.categories)
    if scope.author:
        yield papers_by(index, scope.author)
    if scope.full_text:
        yield index.with_facet([_FULL_TEXT])
