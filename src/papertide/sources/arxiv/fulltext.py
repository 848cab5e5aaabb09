"""What the graph needs from arXiv: which papers there are, their versions, and their files."""

import datetime as dt
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from http import HTTPStatus

from papertide.core.categories import is_arxiv_category, known_category
from papertide.core.errors import InputError, NotFoundError, ServiceError
from papertide.core.http.client import Http
from papertide.core.http.service import Service, StatusError
from papertide.core.records.ids import arxiv_id
from papertide.core.records.paper import Paper
from papertide.sources.arxiv.fetching import Arxiv
from papertide.sources.arxiv.replies import OaiRecord, dated_papers
from papertide.sources.downloads import PAPER_LIMIT, DownloadCache, DownloadKind, download_kind

# Asking for HTML too lets a page reach us, so that the PDF can be tried in its place.
_ACCEPT = "application/gzip, application/pdf, text/html;q=0.1, */*;q=0.5"
_ABSENCES: dict[int, str] = {
    HTTPStatus.FORBIDDEN: "is not public",
    HTTPStatus.NOT_FOUND: "does not exist or was withdrawn",
    HTTPStatus.GONE: "was withdrawn",
}


@dataclass(frozen=True, slots=True)
class History:
    paper: Paper
    """The latest version's metadata, dated by the first version's announcement."""
    submitted: tuple[dt.datetime, ...]
    """When each version was sent in, in UTC; version 1 comes first."""


@dataclass(frozen=True, slots=True)
class Harvest:
    histories: tuple[History, ...]
    problems: tuple[str, ...]
    """Records that could not be read."""
    answered: dt.date | None
    """The service's own date. Once a harvest has ended, the next can start from this day."""


class ArxivFullText:
    """arXiv's files and version histories, by versionless id.

    A failure is a `NotFoundError` if asking again would not help, an `UnavailableError` if other
    papers would fail too, and otherwise a `ServiceError`.
    """

    def __init__(self, http: Http, cache: DownloadCache) -> None:
        settings = http.settings.sources
        self._http = http
        self._cache = cache
        self._metadata = Arxiv(http)
        self._files = Service(
            "arXiv",
            settings.arxiv_files_url,
            _ACCEPT,
            operator="arXiv",
            pause=settings.arxiv_pause,
            reply_limit=PAPER_LIMIT,
            per_item=True,
        )

    def download(self, paper_id: str, version: int | None = None) -> bytes:
        """The source, else the PDF, for `parse_bytes`.

        Without a version it is the latest, which is not cached, since it can change.
        """
        name = _versioned(paper_id, version)
        if version is None:
            return self._source_or_pdf(name)
        return self._cache.fetch(f"arxiv {name}", lambda: self._source_or_pdf(name))

    def pdf(self, paper_id: str, version: int | None = None) -> bytes:
        """The PDF, for a paper whose source cannot be parsed."""
        name = _versioned(paper_id, version)
        if version is None:
            return self._pdf(name)
        return self._cache.fetch(f"arxiv pdf {name}", lambda: self._pdf(name))

    def history(self, paper_id: str) -> History:
        for history in _histories(self._metadata.raw_records(_versioned(paper_id, None))):
            if history.paper.id == paper_id:
                return history
        raise NotFoundError(f"arXiv has no paper {paper_id}.")

    def announced(
        self, categories: Iterable[str], first: dt.date, last: dt.date
    ) -> Iterator[Harvest]:
        """The papers first announced from `first` to `last`, each once, a page at a time.

        arXiv selects only by last modification, so all that changed since `first` is read.
        """
        if first > last:
            raise InputError(f"The range from {first} to {last} ends before it begins.")
        for page in self.changed_since(categories, first):
            within = (
                history
                for history in page.histories
                if history.paper.date and first <= history.paper.date <= last
            )
            yield Harvest(tuple(within), page.problems, page.answered)

    def changed_since(self, categories: Iterable[str], day: dt.date) -> Iterator[Harvest]:
        """New papers, and old ones with a new version or an edit, each once, a page at a time."""
        seen: set[str] = set()
        for code in _arxiv_codes(categories):
            for page in self._metadata.modified_since(code, day):
                histories = _histories(page.records)
                fresh = tuple(history for history in histories if history.paper.id not in seen)
                seen.update(history.paper.id for history in fresh)
                yield Harvest(fresh, page.problems, page.answered)

    def _source_or_pdf(self, name: str) -> bytes:
        try:
            source, kind = self._file("src", name, "source")
        except NotFoundError:
            return self._pdf(name)
        return self._pdf(name) if kind == "unreadable" else source

    def _pdf(self, name: str) -> bytes:
        data, kind = self._file("pdf", name, "PDF")
        if kind != "pdf":
            raise ServiceError(f"arXiv sent something else in place of the PDF of {name}.")
        return data

    def _file(self, folder: str, name: str, noun: str) -> tuple[bytes, DownloadKind]:
        try:
            data = self._http.get(self._files, f"{folder}/{name}")
        except StatusError as error:
            if error.status in _ABSENCES:
                raise NotFoundError(
                    f"arXiv's {noun} of {name} {_ABSENCES[error.status]}."
                ) from None
            raise
        if (kind := download_kind(data)) == "cut short":
            raise ServiceError(f"arXiv's {noun} of {name} arrived cut short or damaged.")
        return data, kind


def _versioned(paper_id: str, version: int | None) -> str:
    if arxiv_id(paper_id) != paper_id:
        raise InputError(f"{paper_id[:60]!r} is not an arXiv id without a version.")
    return paper_id if version is None else f"{paper_id}v{version}"


def _arxiv_codes(categories: Iterable[str]) -> list[str]:
    codes = list(dict.fromkeys(map(known_category, categories)))
    if not codes or not all(map(is_arxiv_category, codes)):
        raise InputError("Name one or more of arXiv's categories, such as cs.CL.")
    return codes


def _histories(records: tuple[OaiRecord, ...]) -> list[History]:
    submitted = {record.paper.id: record.submitted for record in records}
    return [History(paper, submitted[paper.id]) for paper in dated_papers(records)]
