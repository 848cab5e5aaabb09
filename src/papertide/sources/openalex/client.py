"""Requests to OpenAlex.

It charges by the request against a free daily budget: nothing for one entity, one unit for a page
of a filtered list, and ten for a search. A day has 1,000 units, or 10,000 with a free key.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any, Literal, TypeVar
from urllib.parse import quote

from pydantic import AliasPath, Field

from papertide.core.errors import ServiceError
from papertide.core.formats import read_entries
from papertide.core.http.client import Http
from papertide.core.http.service import (
    JSON,
    DeniedError,
    RefusedError,
    Service,
    StatusError,
)
from papertide.core.records.paper import Paper, WorkLinks
from papertide.core.text import tidy
from papertide.sources.json_models import JsonModel
from papertide.sources.openalex.records import OpenAlexEntity, OpenAlexWork

PAGE_SIZE = 100
MOST_ALTERNATIVES = 100
"""Of the values that "|" joins in one filter."""

EntityKind = Literal["authors", "topics", "institutions", "sources"]
_Reply = TypeVar("_Reply")
_NAME = "OpenAlex"
_WORK_FIELDS = ",".join(OpenAlexWork.model_fields)
_SEARCH_SYNTAX = str.maketrans(dict.fromkeys('!|*?~"()', " "))


@dataclass(frozen=True, slots=True)
class WorksPage:
    works: tuple[OpenAlexWork, ...]
    papers: tuple[Paper, ...]
    """One for each work, in the same order."""
    problems: tuple[str, ...]
    """A sentence for each entry that could not be read."""
    total: int
    """The works that match, on all pages."""

    @property
    def scholarly(self) -> list[tuple[OpenAlexWork, Paper]]:
        """Without data sets, errata and the like."""
        return [pair for pair in zip(self.works, self.papers, strict=True) if pair[0].is_paper]

    @property
    def links(self) -> tuple[WorkLinks, ...]:
        return tuple(work.links(paper.id) for work, paper in self.scholarly)


class _List(JsonModel):
    results: list[Any]
    count: int = Field(validation_alias=AliasPath("meta", "count"))
    next_cursor: str | None = Field(default=None, validation_alias=AliasPath("meta", "next_cursor"))


class OpenAlex:
    """Any failure is a `ServiceError`, and an `UnavailableError` if further requests would fail."""

    def __init__(self, http: Http) -> None:
        settings = http.settings.sources
        key = settings.openalex_key.get_secret_value()
        credentials = {"Authorization": f"Bearer {key}"} if key else {}
        self._http = http
        self._service = Service(_NAME, settings.openalex_url, JSON, _NAME, credentials=credentials)

    def works(
        self,
        filters: Mapping[str, str] | None = None,
        *,
        search: str = "",
        sort: str = "",
        most: int = PAGE_SIZE,
    ) -> Iterator[WorksPage]:
        """The pages that hold the first `most` works that match. Each is one request.

        `filters` is as {"cites": "W1|W2"}, and `sort` as "publication_date:desc".
        """
        query = (
            _query(filters, search) | {"select": _WORK_FIELDS} | ({"sort": sort} if sort else {})
        )
        query["per_page"] = str(min(most, PAGE_SIZE))
        cursor, received = "*", 0
        while received < most:
            page = self._read(_List.parse, "works", query | {"cursor": cursor})
            rows = page.results[: most - received]
            pairs, problems = read_entries(rows, _with_paper, f"{_NAME}, entry")
            works, papers = tuple(work for work, _ in pairs), tuple(paper for _, paper in pairs)
            yield WorksPage(works, papers, problems, page.count)
            received += len(rows)
            if not (rows and page.next_cursor) or received >= page.count:
                return
            if page.next_cursor == cursor:
                raise ServiceError(f"{_NAME} sent a list that does not end.")
            cursor = page.next_cursor

    def work(self, name: str) -> OpenAlexWork | None:
        """By its id, or as "doi:10.1234/5". None if there is no such work."""
        return self._one(OpenAlexWork.parse, "works", name, {"select": _WORK_FIELDS})

    def entity(self, kind: EntityKind, name: str) -> OpenAlexEntity | None:
        """By its id, or as "orcid:…", "issn:…" or "ror:…". None if there is no such entity."""
        return self._one(OpenAlexEntity.parse, kind, name)

    def find(self, kind: EntityKind, words: str, most: int = 10) -> tuple[OpenAlexEntity, ...]:
        """The entities whose names match, the best first."""
        if not (query := _query(None, words)):
            return ()
        page = self._read(_List.parse, kind, query | {"per_page": str(min(most, PAGE_SIZE))})
        return read_entries(page.results, OpenAlexEntity.of, kind)[0]

    def _one(
        self,
        parse: Callable[[bytes], _Reply],
        kind: str,
        name: str,
        query: Mapping[str, str] | None = None,
    ) -> _Reply | None:
        try:
            return self._read(parse, f"{kind}/{quote(name, safe=':/')}", query)
        except StatusError as error:
            if error.status == HTTPStatus.NOT_FOUND:
                return None
            raise

    def _read(
        self, parse: Callable[[bytes], _Reply], path: str, query: Mapping[str, str] | None
    ) -> _Reply:
        has_key = bool(self._service.credentials)
        check_key = " Check the setting sources.openalex_key." if has_key else ""
        try:
            return self._http.read(self._service, parse, path, query)
        except DeniedError as error:
            raise DeniedError(f"{error}{check_key}") from None
        except RefusedError as error:
            more = (
                ""
                if has_key
                else " A free key in sources.openalex_key makes it ten times as large."
            )
            raise RefusedError(
                f"{error} Its daily budget is renewed at midnight UTC.{more}"
            ) from None
        except StatusError as error:
            if error.status == HTTPStatus.UNAUTHORIZED:
                raise DeniedError(f"{error}{check_key}") from None
            raise


def _query(filters: Mapping[str, str] | None, search: str) -> dict[str, str]:
    conditions = (
        f'{field}:"{value}"' if "," in value else f"{field}:{value}"
        for field, value in (filters or {}).items()
    )
    query = {"filter": ",".join(conditions), "search": tidy(search.translate(_SEARCH_SYNTAX))}
    return {name: value for name, value in query.items() if value}


def _with_paper(row: object) -> tuple[OpenAlexWork, Paper]:
    work = OpenAlexWork.of(row)
    return work, work.paper()
