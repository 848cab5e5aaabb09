"""The list of sources, and fetching or looking up papers from whichever has them."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Protocol

from papertide.core.errors import NotFoundError, PapertideError, ServiceError
from papertide.core.http.client import Http, StatusError
from papertide.core.records.ids import arxiv_id
from papertide.core.records.paper import Batch, Paper
from papertide.core.text import tidy
from papertide.sources import biorxiv, feeds
from papertide.sources.arxiv import fetching
from papertide.sources.arxiv.fetching import Arxiv

Cursors = Mapping[str, dt.date | None]
"""For each subscription, the day through which it is complete. None on first use."""


class Source(Protocol):
    """What the module of a source provides."""

    def accepts(self, subscription: str, /) -> bool: ...

    def fetch(self, http: Http, cursors: Cursors, today: dt.date, /) -> Iterator[Batch]:
        """A failing service is reported in `Batch.problems`, never raised."""


SOURCES: tuple[Source, ...] = (fetching, biorxiv, feeds)


def fetch_new(http: Http, subscriptions: Cursors, today: dt.date) -> Iterator[Batch]:
    remaining = dict(subscriptions)
    for source in SOURCES:
        if keys := list(filter(source.accepts, remaining)):
            yield from source.fetch(http, {key: remaining.pop(key) for key in keys}, today)
    if remaining:
        # Cut at "?": a mistyped address may still hold a key.
        names = (tidy(key).partition("?")[0] for key in remaining)
        yield Batch(
            problems=tuple(f"{name} is no known category or http(s) feed." for name in names)
        )


IDS_PER_QUERY = 100
MOST_SINGLE_REQUESTS = 10
"""Ids tried one at a time on OAI-PMH when the query API is down: each costs arXiv's pause."""

_MALFORMED = re.compile(rb"incorrect id format for ([\w./-]+)")

_Outcome = Paper | PapertideError


def look_up(http: Http, paper_id: str) -> Paper:
    [outcome] = _outcomes(http, [paper_id])
    if isinstance(outcome, PapertideError):
        raise outcome
    return outcome


def look_up_many(http: Http, ids: Iterable[str]) -> Batch:
    outcomes = list(_outcomes(http, list(dict.fromkeys(ids))))
    return Batch(
        revised=tuple(each for each in outcomes if isinstance(each, Paper)),
        problems=tuple(str(each) for each in outcomes if not isinstance(each, Paper)),
    )


def _outcomes(http: Http, ids: list[str]) -> Iterator[_Outcome]:
    found = dict(_from_arxiv(Arxiv(http), [each for each in ids if arxiv_id(each) == each]))
    for paper_id in ids:
        yield found.get(paper_id) or _from_biorxiv(http, paper_id)


def _from_arxiv(arxiv: Arxiv, ids: list[str]) -> Iterator[tuple[str, _Outcome]]:
    singles_left = MOST_SINGLE_REQUESTS
    pending = [ids[start : start + IDS_PER_QUERY] for start in range(0, len(ids), IDS_PER_QUERY)]
    while pending:
        wanted = pending.pop(0)
        try:
            papers = arxiv.query(wanted).new
        except ServiceError as error:
            # One mistyped id has the whole request refused, and is named in the reply.
            if (mistyped := _malformed(error)) in wanted:
                yield mistyped, _among((), mistyped)
                pending += filter(None, [[each for each in wanted if each != mistyped]])
                continue
            for paper_id in wanted:
                singles_left -= 1
                within_limit = singles_left >= 0
                yield (
                    paper_id,
                    _record(arxiv, paper_id) if within_limit else _failed(paper_id, error),
                )
        else:
            yield from ((paper_id, _among(papers, paper_id)) for paper_id in wanted)


def _malformed(error: ServiceError) -> str:
    named = _MALFORMED.search(error.explanation) if isinstance(error, StatusError) else None
    return named[1].decode() if named else ""


def _record(arxiv: Arxiv, paper_id: str) -> _Outcome:
    try:
        return _among(arxiv.record(paper_id), paper_id)
    except ServiceError as error:
        return _failed(paper_id, error)


def _among(papers: Iterable[Paper], paper_id: str) -> _Outcome:
    matches = (paper for paper in papers if paper.id == paper_id)
    return next(matches, None) or NotFoundError(f"arXiv has no paper {paper_id}.")


def _from_biorxiv(http: Http, paper_id: str) -> _Outcome:
    if not paper_id.startswith(biorxiv.DOI_PREFIXES):
        return NotFoundError(
            f"{paper_id} cannot be looked up: it is no arXiv id and no bioRxiv or medRxiv DOI."
        )
    try:
        paper = biorxiv.find(http, paper_id)
    except ServiceError as error:
        return _failed(paper_id, error)
    return paper or NotFoundError(f"Neither bioRxiv nor medRxiv has a paper {paper_id}.")


def _failed(paper_id: str, error: ServiceError) -> ServiceError:
    return ServiceError(f"{paper_id} could not be looked up. {error}")
