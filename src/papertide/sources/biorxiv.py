"""bioRxiv and medRxiv, which share one API."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from papertide.core.categories import archive_of, find_category, subject_code
from papertide.core.errors import InputError, ServiceError
from papertide.core.formats import html_text, json_text, parse_json, read_day, read_entries
from papertide.core.http.client import Http
from papertide.core.http.service import JSON, DeniedError, Service
from papertide.core.progress import Progress
from papertide.core.records import paper
from papertide.core.records.paper import Batch, FetchFailure, Paper
from papertide.sources.names import catalogue_names
from papertide.sources.source import (
    Cursors,
    Found,
    IdLookup,
    Present,
    SavedReply,
    Source,
    lookup_failure,
)

_SERVERS = {"biorxiv": "bioRxiv", "medrxiv": "medRxiv"}
_DOI_PREFIXES = ("10.1101/", "10.64898/")
_DAY = dt.timedelta(days=1)
_FIRST_RUN = 3 * _DAY
_MOST_ROWS = 200_000
# The second is said of a journal's DOI that shares the prefix.
_NOTHING_FOUND = ("no posts found", "doi not recognizable")


@dataclass(frozen=True, slots=True)
class _Page:
    """One page of a reply."""

    batch: Batch
    rows: int
    total: int | None
    """Rows on all pages. The service sometimes claims too many."""


def _accepts(subscription: str) -> bool:
    return archive_of(find_category(subscription) or "") in _SERVERS


def _fetch(http: Http, cursors: Cursors, present: Present) -> Iterator[Batch]:
    codes = {key: find_category(key) or "" for key in cursors}
    today = present.now.date()
    oldest = today - http.settings.digest.catch_up_days * _DAY
    for server in _SERVERS:
        keys = [key for key in cursors if archive_of(codes[key]) == server]
        if not keys:
            continue
        since = max(oldest, min(cursors[key] or today - _FIRST_RUN for key in keys))
        wanted = {codes[key] for key in keys}
        posted: set[dt.date] = set()
        try:
            for batch in _pages(http, server, since, max(today, since)):
                posted.update(paper.date for paper in batch.new if paper.date)
                yield batch if server in wanted else _in_subjects(batch, wanted)
        except ServiceError as error:
            failure = FetchFailure(str(error), isinstance(error, DeniedError))
            yield Batch(failures=dict.fromkeys(keys, failure))
            continue
        # Papers are posted all day long, so today is never complete.
        reached = max(since, min(today - _DAY, max(posted, default=since)))
        yield Batch(cursors=dict.fromkeys(keys, reached) if posted else {})


def _look_up(http: Http, dois: list[str], progress: Progress) -> Found:
    found: Found = {}
    for doi in progress.track(dois, "Looking up preprints", len(dois)):
        try:
            found[doi] = _find(http, doi) or f"Neither bioRxiv nor medRxiv has a paper {doi}."
        except ServiceError as error:
            found[doi] = lookup_failure(doi, error)
    return found


def _read_saved(reply: SavedReply) -> Batch | None:
    if not reply.text.lstrip().startswith("{"):
        return None
    try:
        document = parse_json(reply.text)
    except InputError:
        return None
    is_reply = "collection" in document or "messages" in document
    return _parse_page(document, reply.name).batch if is_reply else None


SOURCE = Source(
    names=tuple(_SERVERS),
    accepts=_accepts,
    fetch=_fetch,
    read_saved=_read_saved,
    lookup=IdLookup(
        id_name="bioRxiv or medRxiv DOI",
        accepts=lambda paper_id: paper_id.startswith(_DOI_PREFIXES),
        find=_look_up,
    ),
    has_trusted_pdf_links=True,  # They are made here, from the DOI.
)


def _find(http: Http, doi: str) -> Paper | None:
    """The latest version, under the date of the first."""
    for server in _SERVERS:
        batch = _request(http, server, doi).batch
        if versions := [paper for paper in batch.new + batch.revised if paper.id == doi]:
            latest = max(versions, key=lambda paper: paper.version or 0)
            return replace(latest, date=versions[0].date)
    return None


def _parse_page(reply: Any, name: str, server: str = "biorxiv") -> _Page:
    if not isinstance(reply, dict):
        raise InputError("it is not a list of preprints")
    messages, rows = reply.get("messages"), reply.get("collection")
    summary = messages[0] if isinstance(messages, list) and messages else {}
    summary = summary if isinstance(summary, dict) else {}
    status = json_text(summary.get("status"))
    if status.lower().startswith(_NOTHING_FOUND):
        return _Page(Batch(), 0, 0)
    if not isinstance(rows, list) or (not rows and status not in ("", "ok")):
        raise InputError(f"it holds no preprints ({status[:200] or 'no cause is given'})")
    papers, problems = read_entries(rows, lambda row: _paper(row, server), f"{name}, entry")
    batch = Batch(
        new=tuple(paper for paper in papers if paper.date),
        revised=tuple(paper for paper in papers if not paper.date),
        problems=problems,
    )
    return _Page(batch, len(rows), _number(summary.get("total")))


def _request(http: Http, server: str, what: str) -> _Page:
    name = _SERVERS[server]
    service = Service(name, http.settings.sources.biorxiv_url, JSON, server)
    return http.read(
        service,
        lambda body: _parse_page(parse_json(body), name, server),
        f"details/{server}/{what}",
    )


def _pages(http: Http, server: str, since: dt.date, until: dt.date) -> Iterator[Batch]:
    received, previous = 0, None
    while True:
        page = _request(http, server, f"{since}/{until}/{received}")
        if not page.rows:
            return
        if page == previous or received > _MOST_ROWS:
            raise ServiceError(f"{_SERVERS[server]} sent a list that does not end.")
        yield page.batch
        received, previous = received + page.rows, page
        if page.total is not None and received >= page.total:
            return


def _in_subjects(batch: Batch, subjects: set[str]) -> Batch:
    def wanted(papers: tuple[Paper, ...]) -> tuple[Paper, ...]:
        return tuple(paper for paper in papers if subjects.intersection(paper.categories))

    return replace(batch, new=wanted(batch.new), revised=wanted(batch.revised))


def _number(value: object) -> int | None:
    text = json_text(value)
    return int(text) if text.isdecimal() and len(text) < 10 else None


def _paper(row: object, server: str) -> Paper:
    """Only a first version has a date: a later one does not say when the first was posted."""
    if not isinstance(row, dict):
        raise InputError("it is not a JSON object")
    fields = {key: json_text(value) for key, value in row.items() if value != "NA"}
    doi, title = paper.doi(fields.get("doi", "")), html_text(fields.get("title", ""))
    if not (doi and title):
        raise InputError(f"it has no {'title' if doi else 'DOI'}")
    if (named := fields.get("server", "").lower()) in _SERVERS:
        server = named
    version = _number(fields.get("version")) or 1
    subject, institution = fields.get("category"), fields.get("author_corresponding_institution")
    url = f"https://www.{server}.org/content/{doi}v{version}"
    return Paper(
        id=doi,
        title=title,
        abstract=fields.get("abstract", ""),
        authors=catalogue_names(fields.get("authors", "").split(";")),
        categories=(subject_code(server, subject) if subject else server,),
        date=read_day(fields.get("date", "")) if version == 1 else None,
        source=server,
        version=version,
        doi=paper.doi(fields.get("published", "")) or doi,
        url=url,
        pdf_url=f"{url}.full.pdf",
        institutions=(institution,) if institution else (),
    )
