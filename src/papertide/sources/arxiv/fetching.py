"""Asking arXiv for new papers, for papers by id, and for their versions and files."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from http import HTTPStatus

from papertide.core.categories import archive_of, find_category, is_arxiv_category, known_category
from papertide.core.errors import InputError, NotFoundError, ServiceError
from papertide.core.http.client import Http
from papertide.core.http.service import Service, StatusError
from papertide.core.records.paper import Batch, Paper, arxiv_id
from papertide.sources.arxiv import replies
from papertide.sources.arxiv.replies import DAY, ArxivFeed, OaiPage, OaiRecord, dated_papers
from papertide.sources.downloads import PAPER_LIMIT, DownloadCache, DownloadKind, download_kind
from papertide.sources.source import Cursors, Dating, Found, IdLookup, Source, lookup_failure

_FEED_CAP = 2000
"""arXiv cuts a feed at this many entries, and drops new papers first."""
_FIRST_RUN_DAYS = 3
"""Announcement days to start from when the feed has nothing."""
_IDS_PER_QUERY = 100
_MOST_SINGLE_REQUESTS = 10
"""Ids tried one at a time on OAI-PMH when the query API is down: each costs arXiv's pause."""
_MALFORMED_ID = re.compile(rb"incorrect id format for ([\w./-]+)")
_MOST_PAGES = 500
_EARLIEST_FROM = dt.date(2006, 1, 1)
"""A day before the oldest datestamp is refused, so for one near it all records are asked for."""
# Every other archive belongs to the group "physics".
_OWN_GROUPS = {"cs", "econ", "eess", "math", "q-bio", "q-fin", "stat"}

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


def _fetch(http: Http, cursors: Cursors, today: dt.date) -> Iterator[Batch]:
    due = {key: cursor for key, cursor in cursors.items() if cursor is None or cursor < today}
    if due:
        yield from _DailyFetch(Arxiv(http), due, today).batches(list(due))


def _look_up(http: Http, ids: list[str]) -> Found:
    """Ask the query API, and OAI-PMH for a few ids if that fails."""
    arxiv, singles_left = Arxiv(http), _MOST_SINGLE_REQUESTS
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
            singles, rest = wanted[:singles_left], wanted[singles_left:]
            singles_left -= len(singles)
            found |= {paper_id: _single_record(arxiv, paper_id) for paper_id in singles}
            found |= {paper_id: lookup_failure(paper_id, error) for paper_id in rest}
        else:
            found |= {paper_id: _paper_among(papers, paper_id) for paper_id in wanted}
    return found


SOURCE = Source(
    names=("arxiv",),
    accepts=_accepts,
    fetch=_fetch,
    read_saved=replies.read_saved,
    dating=Dating.LISTING,
    lookup=IdLookup(
        id_name="arXiv id", accepts=lambda paper_id: arxiv_id(paper_id) == paper_id, find=_look_up
    ),
)


def oai_set(code: str) -> str:
    """`cs:cs:AI` for `cs.AI`, `physics:hep-th` for `hep-th`, `cs` for `cs`."""
    if code in _OWN_GROUPS:
        return code
    archive = archive_of(code)
    return f"{archive if archive in _OWN_GROUPS else 'physics'}:{code.replace('.', ':')}"


class Arxiv:
    """The requests that arXiv's three services answer."""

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


class _DailyFetch:
    """New papers from the daily feed, and from OAI-PMH for whatever the feed cannot give."""

    def __init__(self, arxiv: Arxiv, cursors: Cursors, today: dt.date) -> None:
        self._arxiv = arxiv
        self._cursors = cursors
        self._today = today
        # The feed's dates are exact, so a harvest must not give these papers another.
        self._announced: set[str] = set()

    def batches(self, keys: list[str]) -> Iterator[Batch]:
        """One request serves all the categories, unless one is refused or they are too many."""
        try:
            feed = self._arxiv.feed(list(dict.fromkeys(map(_category, keys))))
        except ServiceError as error:
            yield from self._without_feed(keys, error)
            return
        if feed.size >= _FEED_CAP and len(keys) > 1:
            yield from self._one_by_one(keys)
        else:
            yield from self._with_feed(keys, feed)

    def _one_by_one(self, keys: list[str]) -> Iterator[Batch]:
        for key in keys:
            yield from self.batches([key])

    def _without_feed(self, keys: list[str], error: ServiceError) -> Iterator[Batch]:
        if not (isinstance(error, StatusError) and error.status == HTTPStatus.BAD_REQUEST):
            yield Batch(problems=(str(error),))
            for key in keys:
                yield from self._harvest(key, self._cursors[key] or _first_day(self._today))
        elif len(keys) > 1:
            yield from self._one_by_one(keys)
        else:
            yield Batch(problems=(f"arXiv does not know the category {keys[0]}.",))

    def _with_feed(self, keys: list[str], feed: ArxivFeed) -> Iterator[Batch]:
        if feed.day is None:
            yield from self._without_feed(keys, ServiceError("arXiv's daily feed has no date."))
            return
        self._announced.update(paper.id for paper in feed.batch.new)
        gaps = {key: self._gap(self._cursors[key], feed, feed.day) for key in keys}
        # Empty on a weekday, it may be late rather than on holiday. A later run then harvests.
        is_whole = feed.size < _FEED_CAP and (feed.size > 0 or not replies.is_weekday(feed.day))
        covered = [key for key in keys if is_whole and gaps[key] is None]
        complete = {key: self._advanced(key, feed.day) for key in covered}
        notice = f"arXiv announced nothing in {', '.join(keys)} on {feed.day:%A} {feed.day}."
        if any(gaps[key] and not self._cursors[key] for key in keys):
            notice += " Starting from the last announcement days."
        yield replace(feed.batch, cursors=complete, notices=() if feed.batch.new else (notice,))
        for key, since in gaps.items():
            if since is not None:
                yield from self._harvest(key, since, feed.day if is_whole else None)

    def _gap(self, cursor: dt.date | None, feed: ArxivFeed, day: dt.date) -> dt.date | None:
        """The day to harvest from, if the feed is not enough."""
        if feed.size >= _FEED_CAP:
            return cursor or day
        if cursor is None:
            return None if feed.batch.new else _first_day(day)
        # From the cursor's own day, because records can reach OAI-PMH a day late.
        return cursor if replies.next_weekday(cursor) < day else None

    def _harvest(
        self, key: str, since: dt.date, feed_day: dt.date | None = None
    ) -> Iterator[Batch]:
        """`feed_day` is a day that the feed has given in full."""
        records: list[OaiRecord] = []
        problems: list[str] = []
        cursors = {}
        answered = self._today
        try:
            for page in self._arxiv.modified_since(_category(key), since):
                records += page.records
                problems += page.problems
                answered = min(answered, page.answered or answered)
        except ServiceError as error:
            problems.append(f"{error} Papers in {key} since {since} may be missing for now.")
        else:
            # OAI-PMH is sure to be complete only for the days before the one it answers on.
            reached = answered - DAY
            if feed_day and feed_day <= replies.next_weekday(reached):
                reached = feed_day
            cursors[key] = self._advanced(key, reached)
        papers = [paper for paper in dated_papers(records) if paper.id not in self._announced]
        yield Batch(
            new=tuple(paper for paper in papers if paper.date and paper.date >= since),
            revised=tuple(paper for paper in papers if paper.date and paper.date < since),
            cursors=cursors,
            problems=tuple(problems),
        )

    def _advanced(self, key: str, day: dt.date) -> dt.date:
        return max(day, self._cursors[key] or day)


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

    def download(self, paper_id: str, version: int) -> bytes:
        """The source, else the PDF, for `parse_bytes`."""
        name = f"{_checked_id(paper_id)}v{version}"
        return self._cache.fetch(f"arxiv {name}", lambda: self._source_or_pdf(name))

    def pdf(self, paper_id: str, version: int) -> bytes:
        """The PDF, for a paper whose source cannot be parsed."""
        name = f"{_checked_id(paper_id)}v{version}"
        return self._cache.fetch(f"arxiv pdf {name}", lambda: self._pdf(name))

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
            if cause := _ABSENCES.get(error.status):
                raise NotFoundError(f"arXiv's {noun} of {name} {cause}.") from None
            raise
        if (kind := download_kind(data)) == "cut short":
            raise ServiceError(f"arXiv's {noun} of {name} arrived cut short or damaged.")
        return data, kind


def _category(key: str) -> str:
    return find_category(key) or key


def _first_day(day: dt.date) -> dt.date:
    return replies.weekdays_before(day, _FIRST_RUN_DAYS)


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
