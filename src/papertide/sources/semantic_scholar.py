"""Semantic Scholar: who wrote a paper, how often it is cited, and what it cites."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from typing import Annotated, Any
from urllib.parse import quote

from pydantic import AliasPath, BeforeValidator, Field

from papertide.core.errors import InputError, ServiceError
from papertide.core.formats import json_text, parse_json
from papertide.core.http.client import Http
from papertide.core.http.service import JSON, Service, StatusError
from papertide.core.records import paper
from papertide.core.records.base import Text
from papertide.sources.json_models import JsonModel

IDS_PER_REQUEST = 500
_REFERENCES_PER_PAGE = 1000
_MOST_REFERENCES = 9000
"""The service refuses a page that would end beyond its 9,999th entry."""
_FIELDS = {"fields": "title,year,externalIds,authors,citationCount"}

_ArxivId = Annotated[str, BeforeValidator(lambda value: paper.arxiv_id(json_text(value)) or "")]
_Doi = Annotated[str, BeforeValidator(lambda value: paper.doi(json_text(value)) or "")]


class ScholarAuthor(JsonModel):
    id: Text = Field(default="", alias="authorId")
    """Empty where the service has not identified the person."""
    name: Text = ""


class ScholarPaper(JsonModel):
    id: Text = Field(default="", alias="paperId")
    """Empty for a reference that the service could not resolve."""
    title: Text = ""
    authors: tuple[ScholarAuthor, ...] = ()
    year: int | None = None
    arxiv_id: _ArxivId = Field(default="", validation_alias=AliasPath("externalIds", "ArXiv"))
    doi: _Doi = Field(default="", validation_alias=AliasPath("externalIds", "DOI"))
    citations: int | None = Field(default=None, alias="citationCount")
    """The count at the time of asking."""


class _Page(JsonModel):
    data: list[dict[str, Any]] = Field(default_factory=list)
    next: int | None = None


class SemanticScholar:
    """A paper is named by a versionless arXiv id, a DOI or the service's own id.

    `Http` paces requests and backs off; an `UnavailableError` means that it has given up for now.
    """

    def __init__(self, http: Http) -> None:
        settings = http.settings.sources
        key = settings.semantic_scholar_key.get_secret_value()
        self._http = http
        self._service = Service(
            "Semantic Scholar",
            settings.semantic_scholar_url,
            JSON,
            operator="Semantic Scholar",
            pause=settings.semantic_scholar_pause,
            credentials={"x-api-key": key} if key else {},
        )

    def papers(self, paper_ids: Iterable[str]) -> dict[str, ScholarPaper]:
        """The papers that it knows, under the ids given."""
        wanted = list(dict.fromkeys(paper_ids))
        found: dict[str, ScholarPaper] = {}
        for start in range(0, len(wanted), IDS_PER_REQUEST):
            found |= self._batch(wanted[start : start + IDS_PER_REQUEST])
        return found

    def references(self, paper_id: str) -> list[ScholarPaper]:
        """What the paper cites. Empty if it is unknown, or if its publisher hides the list."""
        path = f"paper/{quote(_service_id(paper_id), safe=':/')}/references"
        cited: list[ScholarPaper] = []
        offset = 0
        with _unless_unknown():
            while offset < _MOST_REFERENCES:
                query = _FIELDS | {"offset": str(offset), "limit": str(_REFERENCES_PER_PAGE)}
                page = self._http.read(self._service, _Page.parse, path, query)
                cited += filter(None, (_paper(row.get("citedPaper")) for row in page.data))
                if page.next is None or not page.data:
                    break
                if page.next <= offset:
                    raise ServiceError(f"{self._service.name} sent a list that does not end.")
                offset = page.next
        return cited

    def _batch(self, wanted: list[str]) -> dict[str, ScholarPaper]:
        def parse(body: bytes) -> dict[str, ScholarPaper]:
            rows = parse_json(body)
            # Only its position says which id an entry answers.
            if not isinstance(rows, list) or len(rows) != len(wanted):
                raise InputError("it does not have one entry for each id")
            answers = zip(wanted, map(_paper, rows), strict=True)
            return {paper_id: paper for paper_id, paper in answers if paper}

        post = {"ids": [_service_id(paper_id) for paper_id in wanted]}
        try:
            with _unless_unknown():
                return self._http.read(self._service, parse, "paper/batch", _FIELDS, post)
        except StatusError as error:
            # The authors of large collaborations can take a reply past the service's 10 MB.
            if b"exceed maximum size" not in error.explanation or len(wanted) == 1:
                raise
            half = len(wanted) // 2
            return self._batch(wanted[:half]) | self._batch(wanted[half:])
        return {}


def _paper(row: object) -> ScholarPaper | None:
    with suppress(InputError):
        paper = ScholarPaper.of(row)
        if paper.id or paper.title:
            return paper
    return None


def _service_id(paper_id: str) -> str:
    if arxiv_id := paper.arxiv_id(paper_id):
        return f"ARXIV:{arxiv_id}"
    return f"DOI:{doi}" if (doi := paper.doi(paper_id)) else paper_id


@contextmanager
def _unless_unknown() -> Iterator[None]:
    try:
        yield
    except StatusError as error:
        # A batch in which every id is unknown is answered as a bad request.
        if error.status != HTTPStatus.NOT_FOUND and b"no valid paper ids" not in error.explanation:
            raise
