"""Keeping the index equal to the store. It is saved in batches, so a stopped run resumes."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from papertide.core.records.graph import Paragraph
from papertide.core.records.progress import SILENT
from papertide.graph import works
from papertide.graph.search.context import SearchContext
from papertide.graph.search.facets import facets_of
from papertide.nlp.people import LARGEST_TEAM
from papertide.store import change_log
from papertide.store.database import Connection
from papertide.store.graph import reading
from papertide.store.search import changes
from papertide.store.search.index import Indexed, Text

_BATCH = 1_000
_SHOW_PROGRESS_FROM = 200
_STAMP = "store"


def catch_up(shelf: SearchContext, *, thorough: bool = False) -> None:
    """`thorough` also finds what another program changed in the store."""
    index = shelf.index
    with shelf.database.reading() as connection:
        stamp = change_log.current(connection)
        if stamp == index.note(_STAMP) and not thorough:
            return
        doubtful = None if thorough else change_log.touched_since(connection, index.note(_STAMP))
        states = changes.states(connection, doubtful)
    indexed = index.checksums(doubtful)
    index.set_note(_STAMP, "")  # If it is stopped halfway, it is of no edition.
    index.replace(indexed.keys() - states.keys(), ())
    changed = [id for id, state in states.items() if indexed.get(id) != state.checksum]
    # By date, because a word that is in too many papers is looked up among the last only.
    changed.sort(key=lambda id: (states[id].date, id))
    progress = shelf.progress if len(changed) >= _SHOW_PROGRESS_FROM else SILENT
    waiting = iter(progress.track(changed, "Indexing papers for search", len(changed)))
    while batch := list(islice(waiting, _BATCH)):
        with shelf.database.reading() as connection:
            index.replace(batch, _indexed(connection, batch, states))
    index.set_note(_STAMP, stamp)


def _indexed(
    connection: Connection, ids: Sequence[str], states: Mapping[str, changes.State]
) -> Iterator[Indexed]:
    papers, texts = works.get(connection, ids), works.texts_of(connection, ids)
    for paper in (papers[id] for id in ids if id in papers):
        version = texts.get(paper.id)
        paragraphs = reading.find(connection, Paragraph, version_id=version.id) if version else ()
        yield Indexed(
            paper,
            states[paper.id].checksum,
            names=", ".join(paper.authors[:LARGEST_TEAM]),
            facets=facets_of(paper, has_text=version is not None),
            paragraphs=[Text("", each.text, each.heading) for each in paragraphs],
        )
