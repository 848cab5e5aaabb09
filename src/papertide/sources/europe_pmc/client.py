"""Requests to Europe PMC: standing queries, papers by their ids, and full texts."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pydantic import AliasPath, Field

from papertide.core.errors import InputError, NotFoundError, ServiceError
from papertide.core.formats import read_entries
from papertide.core.http.client import Http
from papertide.core.http.service import JSON, XML, Service, StatusError, UnavailableError
from papertide.core.records.paper import Batch, Paper
from papertide.core.records.subscription import Subscription, service_of
from papertide.sources.catalogues import Catalogue, cut_short, one_by_one
from papertide.sources.europe_pmc.queries import query_for
from papertide.sources.europe_pmc.records import PMID_PREFIX, EuropePmcRecord
from papertide.sources.json_models import JsonModel
from papertide.sources.source import Dating, IdLookup, Source

_NAME = "Europe PMC"
_PAGE_SIZE, _MOST_ROWS = 1000, 5000
_NAMES_AT_ONCE = 40
_OWN_ID = re.compile(rf"{PMID_PREFIX}\d+|PMC\d+")
_LITERATURE = "(SRC:MED OR SRC:PMC OR SRC:PPR)"


class _Page(JsonModel):
    total: int | None = Field(default=None, alias="hitCount")
    rows: list[Any] = Field(
        default_factory=list, validation_alias=AliasPath("resultList", "result")
    )
    next_cursor: str = Field(default="", alias="nextCursorMark")


def count_matches(http: Http, typed: str, since: dt.date, until: dt.date) -> int:
    return _search(http, _within(typed, since, until), "idlist", size=1).total or 0


def can_name(paper: Paper) -> bool:
    return bool(_query_by_id(paper))


def full_text(http: Http, paper: Paper) -> bytes:
    """The paper in JATS. NotFoundError unless it is in the open-access part."""
    found = _records(http, _query_by_id(paper), "lite")
    if pmcid := next((one.pmcid for one in found if one.pmcid and one.is_open == "Y"), ""):
        service = Service(_NAME, http.settings.sources.europe_pmc_url, XML, per_item=True)
        try:
            return http.get(service, f"{pmcid}/fullTextXML")
        except StatusError as error:
            if error.status != 404:
                raise
    raise NotFoundError(f"{_NAME} has no open-access text of it.")


def _pages(http: Http, alert: Subscription, since: dt.date, until: dt.date) -> Iterator[Batch]:
    try:
        query = _within(alert.code, since, until)
    except InputError as error:  # It came with a profile that was edited by hand.
        raise ServiceError(f"{_NAME} was not asked for “{alert.code}”. {error}") from None
    cursor, received = "*", 0
    while received < _MOST_ROWS:
        page = _search(http, query, "core", cursor=cursor)
        yield _batch(http, page.rows)
        received += len(page.rows)
        if not page.rows or page.next_cursor in ("", cursor) or received >= (page.total or 0):
            return
        cursor = page.next_cursor
    yield cut_short(alert, received, page.total or 0)


def _look_up(http: Http, id: str) -> Paper | None:
    records = _records(http, _query_by_id(Paper(id, "")), "core")
    papers, _ = read_entries(records, EuropePmcRecord.paper, _NAME)
    return replace(papers[0], id=id) if papers else None


SOURCE = Source(
    names=("europepmc",),
    accepts=lambda key: service_of(key) == _NAME,
    fetch=Catalogue(pages=_pages, first_days=7, overlap_days=2).fetch,
    dating=Dating.ISSUE,
    lookup=IdLookup(
        id_name="PubMed id",
        accepts=lambda id: bool(_OWN_ID.fullmatch(id)),
        find=one_by_one(_NAME, _look_up),
    ),
)


def _within(typed: str, since: dt.date, until: dt.date) -> str:
    """By the day of first indexing, since PubMed's dates of publication often lie weeks ahead."""
    return f"({query_for(typed)}) AND {_LITERATURE} AND FIRST_IDATE:[{since} TO {until}]"


def _query_by_id(paper: Paper) -> str:
    if not _OWN_ID.fullmatch(paper.id):
        return paper.doi and f'DOI:"{paper.doi}"'
    if paper.id.startswith(PMID_PREFIX):
        return _query_by_names([("MED", paper.id.removeprefix(PMID_PREFIX))])
    return f"PMCID:{paper.id}"


def _query_by_names(names: Sequence[tuple[str, str]]) -> str:
    return " OR ".join(f"(EXT_ID:{id} AND SRC:{source})" for source, id in names)


def _batch(http: Http, rows: list[Any]) -> Batch:
    label = f"{_NAME}, entry"
    records, unread = read_entries(rows, EuropePmcRecord.of, label)
    wanted = [record for record in records if not record.is_notice]
    linked = [record.other_version for record in wanted if record.other_version]
    dois: dict[tuple[str, str] | None, str] = {
        other.name: other.doi
        for start in range(0, len(linked), _NAMES_AT_ONCE)
        for other in _records(http, _query_by_names(linked[start : start + _NAMES_AT_ONCE]), "lite")
    }
    papers, bad = read_entries(
        wanted, lambda one: one.paper(dois.get(one.other_version, "")), label
    )
    return Batch(new=papers, problems=unread + bad)


def _records(http: Http, query: str, detail: str) -> tuple[EuropePmcRecord, ...]:
    return read_entries(_search(http, query, detail).rows, EuropePmcRecord.of, _NAME)[0]


def _search(
    http: Http, query: str, detail: str, *, size: int = _PAGE_SIZE, cursor: str = "*"
) -> _Page:
    settings = http.settings.sources
    service = Service(_NAME, settings.europe_pmc_url, JSON, _NAME)
    asked = {"query": query, "resultType": detail, "pageSize": str(size), "cursorMark": cursor}
    for _ in range(settings.attempts):  # Its failures come as successes that hold no count.
        page = http.read(service, _Page.parse, "search", asked | {"format": "json"})
        if page.total is not None:
            return page
    raise UnavailableError(f"{_NAME} answered, but without results or a count of them.")
