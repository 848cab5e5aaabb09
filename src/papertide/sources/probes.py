"""One small request to each paper service, read by the code that reads its real replies.

Each function says what came, or raises a `ServiceError`.
"""

import datetime as dt
from collections.abc import Iterable, Sequence
from contextlib import suppress

from papertide.core.errors import NotFoundError, ServiceError
from papertide.core.http.client import Http
from papertide.core.http.service import Service
from papertide.core.records.paper import Batch, Paper
from papertide.core.text import counted
from papertide.sources import attention, crossref
from papertide.sources.arxiv.client import Arxiv
from papertide.sources.arxiv.replies import weekdays_before
from papertide.sources.downloads import PAPER_LIMIT, DownloadCache, download_kind
from papertide.sources.europe_pmc import client as europe_pmc
from papertide.sources.openalex.citations import citing, works_of
from papertide.sources.openalex.client import OpenAlex
from papertide.sources.openreview.client import OpenReview
from papertide.sources.registry import fetch_new
from papertide.sources.semantic_scholar import SemanticScholar
from papertide.sources.source import Present

_KNOWN_PAPER = "hep-th/9711200"
"""Every service has it, and its source is one small file."""
_OPEN_DOI = "10.1371/journal.pone.0000217"
_KNOWN_DOI = "10.1038/171737a0"


def arxiv_feed(http: Http, codes: Sequence[str]) -> str:
    return _listing("arXiv's daily feed", Arxiv(http).feed(codes).batch)


def arxiv_oai(http: Http) -> str:
    records = Arxiv(http).raw_records(_KNOWN_PAPER)
    return _known_paper("arXiv's OAI-PMH service", (record.paper for record in records))


def arxiv_query(http: Http) -> str:
    return _known_paper("arXiv's query API", Arxiv(http).query([_KNOWN_PAPER]).new)


def arxiv_files(http: Http) -> str:
    settings, name = http.settings.sources, "arXiv's file server"
    service = Service(
        name, settings.arxiv_files_url, "*/*", "arXiv", settings.arxiv_pause, PAPER_LIMIT
    )
    if download_kind(http.get(service, f"src/{_KNOWN_PAPER}v1")) not in ("source", "pdf"):
        raise ServiceError(f"{name} sent no whole source of a paper that has one.")
    return f"{name} sent a paper's whole source."


def first_page(http: Http, name: str, subscription: str, now: dt.datetime) -> str:
    """For a source whose first batch costs one request."""
    batch = next(fetch_new(http, {subscription: None}, Present(now)), Batch())
    for failure in batch.failures.values():
        raise ServiceError(failure.cause)
    return _listing(name, batch)


def daily_list(http: Http, today: dt.date) -> str:
    day = weekdays_before(today, 1)
    found = attention.daily_list(http, day, most_pages=1)
    return f"Hugging Face's daily list named {counted(len(found), 'paper')} for {day}."


def semantic_scholar(http: Http) -> str:
    found = SemanticScholar(http).papers([_KNOWN_PAPER]).values()
    if not any(paper.authors for paper in found):
        raise ServiceError("Semantic Scholar sent no authors of a paper that it has.")
    return "Semantic Scholar sent a paper with its authors."


def registry_of_dois(http: Http) -> str:
    return _known_paper("Crossref", filter(None, [crossref.look_up(http, _KNOWN_DOI)]))


def citations(http: Http) -> str:
    """Two requests: for a paper's work, and for one that cites it."""
    client = OpenAlex(http)
    works = [work for _, work in works_of(client, [Paper(_KNOWN_DOI, "")])]
    if not any(work.referenced_works for page in citing(client, works, 1) for work in page.works):
        raise ServiceError("OpenAlex sent no paper that cites a famous one.")
    return "OpenAlex sent a paper that cites a famous one, with its references."


def open_text(http: Http) -> str:
    with suppress(NotFoundError):
        if b"<body" in europe_pmc.full_text(http, Paper(_OPEN_DOI, "", doi=_OPEN_DOI)):
            return "Europe PMC sent a paper's full text."
    raise ServiceError("Europe PMC sent no full text of a paper that has one.")


def openreview(http: Http, cache: DownloadCache) -> str:
    """The login is a request of its own."""
    name, batch = "OpenReview", OpenReview(http, cache).one_forum()
    if not any(forum.submission.authors or forum.notes for forum in batch.forums):
        said = "".join(f" {problem}" for problem in batch.problems[:1])
        raise ServiceError(f"{name} sent no readable forum of a venue that it has.{said}")
    return f"{name} took the login, and sent a forum."


def _known_paper(name: str, papers: Iterable[Paper]) -> str:
    if not any(paper.title and paper.authors for paper in papers):
        raise ServiceError(f"{name} sent no title and authors of a paper that it has.")
    return f"{name} sent a paper with its title and authors."


def _listing(name: str, batch: Batch) -> str:
    count, unread = len(batch.new) + len(batch.revised), len(batch.problems)
    if unread > count:
        raise ServiceError(f"{name} sent a list that is mostly unreadable. {batch.problems[0]}")
    if not count:
        return f"{name} sent a valid list, which is empty at present."
    left_out = f", and {unread:,} that could not be read" if unread else ""
    return f"{name} listed {counted(count, 'paper')}{left_out}."
