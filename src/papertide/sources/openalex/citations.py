"""An author's works, the works that cite them, and the works of given papers."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence

from papertide.core.records.paper import Paper, arxiv_id, doi
from papertide.sources.openalex.client import MOST_ALTERNATIVES, OpenAlex, WorksPage
from papertide.sources.openalex.records import OpenAlexWork

_MOST_DOIS = 50
"""For one request. More would make its address too long."""
_NEWEST_FIRST = "publication_date:desc"


def works_by(client: OpenAlex, author: str, most: int) -> Iterator[WorksPage]:
    return client.works({"authorships.author.id": author}, sort=_NEWEST_FIRST, most=most)


def works_citing(
    client: OpenAlex, works: Sequence[str], since: dt.date, most: int
) -> Iterator[WorksPage]:
    """For each hundred of the works, the `most` newest that cite any of them."""
    for start in range(0, len(works), MOST_ALTERNATIVES):
        cited = "|".join(works[start : start + MOST_ALTERNATIVES])
        filters = {"cites": cited, "from_publication_date": str(since), "is_retracted": "false"}
        yield from client.works(filters, sort=_NEWEST_FIRST, most=most)


def citing(client: OpenAlex, works: Sequence[OpenAlexWork], most: int) -> Iterator[WorksPage]:
    """The most cited of the works that cite these."""
    return _most_cited(client, "cites", [work.id for work in works], most)


def cited_by(client: OpenAlex, works: Sequence[OpenAlexWork], most: int) -> Iterator[WorksPage]:
    """The most cited of the first hundred works that these cite."""
    references = dict.fromkeys(id for work in works for id in work.referenced_works)
    return _most_cited(client, "openalex", list(references), most)


def works_of(client: OpenAlex, papers: Iterable[Paper]) -> list[tuple[Paper, OpenAlexWork]]:
    """As far as one request reaches. A paper may be several works."""
    named = {name: paper for paper in papers for name in dois_of(paper)}
    works = (work for page in with_dois(client, named) for work in page.works)
    return [(named[name], work) for work in works if (name := doi(work.doi)) in named]


def with_dois(client: OpenAlex, dois: Iterable[str]) -> Iterator[WorksPage]:
    if wanted := list(dois)[:_MOST_DOIS]:
        yield from client.works({"doi": "|".join(wanted)})


def dois_of(paper: Paper) -> list[str]:
    """Its journal's, then arXiv's. One that holds a filter's syntax cannot be asked for."""
    of_arxiv = f"10.48550/arxiv.{paper.id}" if arxiv_id(paper.id) == paper.id else ""
    found = dict.fromkeys(map(doi, (paper.doi, paper.id, of_arxiv)))
    return [name for name in found if name and not set(name) & set(",|")]


def _most_cited(client: OpenAlex, field: str, ids: Sequence[str], most: int) -> Iterator[WorksPage]:
    if ids:
        filters = {field: "|".join(ids[:MOST_ALTERNATIVES])}
        yield from client.works(filters, sort="cited_by_count:desc", most=most)
