"""arXiv as a source: papers by id, and their versions and files. `daily` has its new papers."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from http import HTTPStatus

from papertide.core.categories import find_category, is_arxiv_category, known_category
from papertide.core.errors import InputError, NotFoundError, ServiceError
from papertide.core.http.client import Http
from papertide.core.http.service import Service, StatusError
from papertide.core.progress import Progress
from papertide.core.records.paper import Paper, arxiv_id
from papertide.sources.arxiv import daily, replies
from papertide.sources.arxiv.client import Arxiv
from papertide.sources.arxiv.replies import OaiRecord, dated_papers
from papertide.sources.downloads import PAPER_LIMIT, DownloadCache, DownloadKind, download_kind
from papertide.sources.source import Found, IdLookup, Source, lookup_failure

_IDS_PER_QUERY = 100
_MALFORMED_ID = re.compile(rb"incorrect id format for ([\w./-]+)")

# Asking for HTML too lets a page reach us, so that the PDF can be tried in its place.
_ACCEPT = "application/gzip, application/pdf, text/html;q=0.1, */*;q=0.5"
_ABSENCES: dict[int, str] = {
    HTTPStatus.FORBIDDEN: "is not public",
    HTTPStatus.NOT_FOUND: "does not exist or was withdrawn",
    HTTPStatus.GONE: "was withdrawn",
}


def _accepts(subscription: str) -> bool:
    code = find_category(subscription)
    return code is not None and is_arxiv_category(code)


def _look_up(http: Http, ids: list[str], progress: Progress) -> Found:
    """Ask the query API or, if that fails, OAI-PMH, which takes one id at a time."""
    arxiv = Arxiv(http)
    found: Found = {}
    pending = [ids[start : start + _IDS_PER_QUERY] for start in range(0, len(ids), _IDS_PER_QUERY)]
    while pending:
        wanted = pending.pop(0)
        try:
            papers = arxiv.query(wanted).new
        except ServiceError as error:
            # One mistyped id has the whole request refused, and is named in the reply.
            if (mistyped := _malformed_id(error)) in wanted:
                found[mistyped] = _paper_among((), mistyped)
                wanted.remove(mistyped)
                if wanted:
                    pending.append(wanted)
                continue
            singles = progress.track(wanted, "Looking up papers one by one", len(wanted))
            found |= {paper_id: _single_record(arxiv, paper_id) for paper_id in singles}
            if any(isinstance(found[paper_id], Paper) for paper_id in wanted):
                progress.notice(f"{error} OAI-PMH stood in for it.")
        else:
            found |= {paper_id: _paper_among(papers, paper_id) for paper_id in wanted}
    return found


SOURCE = Source(
    names=("arxiv",),
    accepts=_accepts,
    fetch=daily.fetch,
    read_saved=replies.read_saved,
    lookup=IdLookup(
        id_name="arXiv id", accepts=lambda paper_id: arxiv_id(paper_id) == paper_id, find=_look_up
    ),
)


@dataclass(frozen=True, slots=True)
class History:
    paper: Paper
    """The latest version's metadata, dated by the first version's announcement."""
    submitted: tuple[dt.datetime, ...]
    """When each version was sent in, in UTC; version 1 comes first. Only OAI-PMH says."""

    @property
    def latest(self) -> int:
        return len(self.submitted) or self.paper.version or 1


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
        # Programs are to use export.arxiv.org, but one paper may come from arxiv.org itself.
        own_site = settings.arxiv_files_url.replace("//export.", "//", 1)
        self._site = replace(self._files, name="arXiv's own site", url=own_site)

    def download(self, paper_id: str, version: int) -> bytes:
        """The source, else the PDF, for `parse_bytes`."""
        name = f"{_checked_id(paper_id)}v{version}"
        return self._cache.fetch(f"arxiv {name}", lambda: self._source_or_pdf(name))

    def pdf(self, paper_id: str, version: int) -> bytes:
        """The PDF, for a paper whose source cannot be parsed."""
        name = f"{_checked_id(paper_id)}v{version}"
        return self._cache.fetch(f"arxiv pdf {name}", lambda: self._pdf(name))

    def pdf_by_any_way(self, paper_id: str, version: int) -> bytes:
        """For one paper that a person asks for."""
        name = f"{paper_id}v{version}"
        try:
            return self.pdf(paper_id, version)
        except ServiceError:
            return self._cache.fetch(f"arxiv pdf {name}", lambda: self._pdf(name, self._site))

    def latest_version(self, paper_id: str) -> Paper:
        """From the query API, for when OAI-PMH gives no history."""
        found = _paper_among(self._metadata.query([paper_id]).new, paper_id)
        if isinstance(found, str):
            raise NotFoundError(found)
        return found

    def history(self, paper_id: str) -> History:
        for history in _histories(self._metadata.raw_records(_checked_id(paper_id))):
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
            source, kind = self._file(self._files, "src", name, "source")
        except NotFoundError:
            return self._pdf(name)
        return self._pdf(name) if kind == "unreadable" else source

    def _pdf(self, name: str, service: Service | None = None) -> bytes:
        data, kind = self._file(service or self._files, "pdf", name, "PDF")
        if kind != "pdf":
            raise ServiceError(f"arXiv sent something else in place of the PDF of {name}.")
        return data

    def _file(
        self, service: Service, folder: str, name: str, noun: str
    ) -> tuple[bytes, DownloadKind]:
        try:
            data = self._http.get(service, f"{folder}/{name}")
        except StatusError as error:
            if cause := _ABSENCES.get(error.status):
                raise NotFoundError(f"arXiv's {noun} of {name} {cause}.") from None
            raise
        if (kind := download_kind(data)) == "cut short":
            raise ServiceError(f"arXiv's {noun} of {name} arrived cut short or damaged.")
        return data, kind


def _malformed_id(error: ServiceError) -> str:
    named = _MALFORMED_ID.search(error.explanation) if isinstance(error, StatusError) else None
    return named[1].decode() if named else ""


def _single_record(arxiv: Arxiv, paper_id: str) -> Paper | str:
    try:
        return _paper_among(dated_papers(arxiv.raw_records(paper_id)), paper_id)
    except ServiceError as error:
        return lookup_failure(paper_id, error)


def _paper_among(papers: Iterable[Paper], paper_id: str) -> Paper | str:
    matches = (paper for paper in papers if paper.id == paper_id)
    return next(matches, None) or f"arXiv has no paper {paper_id}."


def _checked_id(paper_id: str) -> str:
    if arxiv_id(paper_id) != paper_id:
        raise InputError(f"{paper_id[:60]!r} is not an arXiv id without a version.")
    return paper_id


def _arxiv_codes(categories: Iterable[str]) -> list[str]:
    codes = list(dict.fromkeys(map(known_category, categories)))
    if not codes or not all(map(is_arxiv_category, codes)):
        raise InputError("Name one or more of arXiv's categories, such as cs.CL.")
    return codes


def _histories(records: tuple[OaiRecord, ...]) -> list[History]:
    submitted = {record.paper.id: record.submitted for record in records}
    return [History(paper, submitted[paper.id]) for paper in dated_papers(records)]
