"""The list of sources, and what is asked of whichever of them has a paper."""

from collections.abc import Iterable, Iterator

from papertide.core.http.client import Http
from papertide.core.progress import SILENT, Progress
from papertide.core.records.paper import Batch, FetchFailure, Paper
from papertide.core.text import tidy
from papertide.sources import biorxiv, crossref, feeds
from papertide.sources.arxiv import fetching as arxiv
from papertide.sources.europe_pmc import client as europe_pmc
from papertide.sources.openalex import alerts as openalex
from papertide.sources.source import Cursors, Dating, Found, Present, SavedReply, Source

SOURCES: tuple[Source, ...] = (
    arxiv.SOURCE,
    biorxiv.SOURCE,
    europe_pmc.SOURCE,
    crossref.SOURCE,
    openalex.SOURCE,
    feeds.SOURCE,  # Last, because it takes any address and any XML.
)
"""A subscription, an id or a saved reply goes to the first source that accepts it."""


def fetch_new(http: Http, subscriptions: Cursors, present: Present) -> Iterator[Batch]:
    """What is new for each subscription since its cursor."""
    remaining = dict(subscriptions)
    for source in SOURCES:
        if keys := list(filter(source.accepts, remaining)):
            yield from source.fetch(http, {key: remaining.pop(key) for key in keys}, present)
    for key in remaining:
        # Cut at "?": a mistyped address may still hold a key.
        cause = f"{tidy(key).partition('?')[0]} is no known category or http(s) feed."
        yield Batch(failures={key: FetchFailure(cause, is_lasting=True)})


def names_of_source(subscription: str) -> tuple[str, ...]:
    """The values of `Paper.source` that this subscription can bring."""
    return next((source.names for source in SOURCES if source.accepts(subscription)), ())


def can_look_up(paper_id: str) -> bool:
    return any(source.lookup and source.lookup.accepts(paper_id) for source in SOURCES)


def look_up_many(http: Http, ids: Iterable[str], progress: Progress = SILENT) -> Batch:
    """The papers with these ids, in `revised`, and a problem for each id without one."""
    wanted = list(dict.fromkeys(ids))
    lookups = [source.lookup for source in SOURCES if source.lookup]
    found: Found = {}
    for lookup in lookups:
        if own := [id for id in wanted if id not in found and lookup.accepts(id)]:
            found |= lookup.find(http, own, progress)
    known_kinds = " and no ".join(lookup.id_name for lookup in lookups)
    outcomes = [
        found.get(id, f"{id} cannot be looked up: it is no {known_kinds}.") for id in wanted
    ]
    return Batch(
        revised=tuple(outcome for outcome in outcomes if isinstance(outcome, Paper)),
        problems=tuple(outcome for outcome in outcomes if isinstance(outcome, str)),
    )


def read_saved(reply: SavedReply) -> Batch | None:
    """The papers in a saved reply. None if no source recognises it."""
    for source in SOURCES:
        if (batch := source.read_saved(reply)) is not None:
            return batch
    return None


def dating_of(paper: Paper) -> Dating:
    source = _source_of(paper)
    return source.dating if source else Dating.POSTING


def has_trusted_pdf_link(paper: Paper) -> bool:
    source = _source_of(paper)
    return source is not None and source.has_trusted_pdf_links


def _source_of(paper: Paper) -> Source | None:
    return next((source for source in SOURCES if paper.source in source.names), None)
