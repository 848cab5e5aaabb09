"""The requests that arXiv's feed, OAI-PMH service and query API answer."""

import datetime as dt
from collections.abc import Iterator, Sequence
from functools import partial

from papertide.core.categories import archive_of
from papertide.core.errors import ServiceError
from papertide.core.http.client import Http
from papertide.core.http.service import Service
from papertide.core.records.paper import Batch
from papertide.sources.arxiv import replies
from papertide.sources.arxiv.replies import ArxivFeed, OaiPage, OaiRecord

_MOST_PAGES = 500
_EARLIEST_FROM = dt.date(2006, 1, 1)
"""A day before the oldest datestamp is refused, so for one near it all records are asked for."""
# Every other archive belongs to the group "physics".
_OWN_GROUPS = {"cs", "econ", "eess", "math", "q-bio", "q-fin", "stat"}


def oai_set(code: str) -> str:
    """`cs:cs:AI` for `cs.AI`, `physics:hep-th` for `hep-th`, `cs` for `cs`."""
    if code in _OWN_GROUPS:
        return code
    archive = archive_of(code)
    return f"{archive if archive in _OWN_GROUPS else 'physics'}:{code.replace('.', ':')}"


class Arxiv:
    def __init__(self, http: Http) -> None:
        settings = http.settings.sources
        service = partial(Service, operator="arXiv", pause=settings.arxiv_pause)
        self._http = http
        self._feeds = service("arXiv's daily feed", settings.arxiv_feed_url)
        self._oai = service("arXiv's OAI-PMH service", settings.arxiv_oai_url)
        self._api = service("arXiv's query API", settings.arxiv_api_url)

    def feed(self, codes: Sequence[str]) -> ArxivFeed:
        parse = partial(replies.parse_feed, name=self._feeds.name)
        return self._http.read(self._feeds, parse, f"atom/{'+'.join(codes)}")

    def modified_since(self, code: str, day: dt.date) -> Iterator[OaiPage]:
        query = {"verb": "ListRecords", "metadataPrefix": "arXivRaw", "set": oai_set(code)}
        page = self._oai_page(query | ({"from": str(day)} if day >= _EARLIEST_FROM else {}))
        yield page
        tokens: set[str] = set()
        while page.token:
            if page.token in tokens or len(tokens) == _MOST_PAGES:
                raise ServiceError(f"{self._oai.name} sent a list that does not end.")
            tokens.add(page.token)
            page = self._oai_page({"verb": "ListRecords", "resumptionToken": page.token})
            yield page

    def raw_records(self, paper_id: str) -> tuple[OaiRecord, ...]:
        identifier = f"oai:arXiv.org:{paper_id}"
        query = {"verb": "GetRecord", "identifier": identifier, "metadataPrefix": "arXivRaw"}
        return self._oai_page(query).records

    def query(self, paper_ids: Sequence[str]) -> Batch:
        """The papers from the query API, which leaves out unknown ids without a word."""
        parse = partial(replies.parse_feed, name=self._api.name)
        query = {"id_list": ",".join(paper_ids), "max_results": str(len(paper_ids))}
        feed = self._http.read(self._api, parse, query=query)
        if feed.size < min(feed.total, len(paper_ids)):
            raise ServiceError(f"{self._api.name} sent fewer papers than it found.")
        return feed.batch

    def _oai_page(self, query: dict[str, str]) -> OaiPage:
        parse = partial(replies.parse_oai_page, name=self._oai.name)
        return self._http.read(self._oai, parse, query=query)
