"""Full texts: the best of one paper, or many at once. All that is parsed enters the graph."""

import datetime as dt
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from stat import S_ISREG

from papertide import app
from papertide.app import fetch, holdings
from papertide.app.event_log import event_logs
from papertide.app.home import Home, local_now
from papertide.app.own_files import Filing, file_under, in_words
from papertide.core.errors import InputError, NotFoundError, ServiceError
from papertide.core.files import file_errors, read_bytes
from papertide.core.http.service import Service, is_address, marked_public_only, public_address
from papertide.core.records.document import Document
from papertide.core.records.graph import Submission, Version
from papertide.core.records.ingest import IngestJob, IngestResult, Options
from papertide.core.records.paper import Paper, arxiv_id, arxiv_reference, doi, forum_id, title_id
from papertide.graph.document_rows import read_document
from papertide.graph.figure_images import keep_pdf
from papertide.graph.graph import Graph
from papertide.graph.graph_view import GraphView
from papertide.graph.ingest.arxiv import ingest_paper
from papertide.graph.ingest.openreview import ingest_forum
from papertide.graph.linking import link_pending
from papertide.graph.versions import (
    best_texts,
    best_version,
    keep_private_version,
    submissions_as_papers,
    versions_of,
)
from papertide.parsing import parse_bytes, parse_file
from papertide.parsing.limits import LIMITS
from papertide.sources.europe_pmc import client as europe_pmc
from papertide.sources.registry import has_trusted_pdf_link
from papertide.store.cache import ContentCache
from papertide.store.graph import writing

_PARSED_FILE = "cache/parsed-files.db"


@dataclass(frozen=True, slots=True)
class PaperText:
    paper: Paper
    document: Document | None = None
    version: str = ""
    notes: tuple[str, ...] = ()
    """Why there is no better text."""
    is_outranked: bool = False
    """Whether it was given as a file, and the paper has a better text."""


def text_of(home: Home, wanted: str | Path, *, refresh: bool = False) -> PaperText:
    """The text of a file, an id, or a link to a paper, a forum or a PDF."""
    if isinstance(wanted, Path):
        return text_of_file(home, wanted)
    wanted = wanted.strip()
    if forum := forum_id(wanted):
        return _of_forum(home, forum, refresh=refresh)
    if is_address(wanted) and not _is_id(home, wanted):
        return _of_link(home.seen_by(home.viewer), wanted)
    on_arxiv, number = arxiv_reference(wanted) or (None, None)
    try:
        paper = fetch.find_paper(home, wanted)
    except NotFoundError as unknown:
        if not on_arxiv or home.settings.offline:
            raise
        try:  # arXiv's files may be there while its records are not.
            ingest_paper(home, f"{on_arxiv}v{number}" if number else on_arxiv)
        except (InputError, NotFoundError, ServiceError):
            raise unknown from None
        paper, refresh = home.stored_paper(on_arxiv), False
    return _of_paper(home, paper, number, refresh=refresh)


def text_of_file(home: Home, path: Path, meant: Paper | None = None) -> PaperText:
    """Add a file to its paper. Only the home's viewer sees it, unless it is the published text."""
    home, document = home.seen_by(home.viewer), parse_file(path)
    pdf = read_bytes(path, LIMITS.size) if document.format == "pdf" and path.is_file() else b""
    text = _brought(home, file_under(home, path, document, meant=meant), document, pdf)
    with home.database.writing() as connection:  # Its figures' pictures are found by this.
        job = IngestJob(str(path.resolve()), "done", "", text.version, home.now())
        writing.put_jobs(connection, job)
    return text


def text_for(home: Home, paper: Paper, *, may_fetch: bool) -> PaperText:
    """The best text of a stored paper, which may be its abstract."""
    if may_fetch:
        return _of_paper(home, paper, None, refresh=False)
    return _stored(home, paper, None) or PaperText(paper)


def text_parsed_once(home: Home, file: Path) -> PaperText:
    """As `text_of`, but from the graph if the file has not changed since it was last parsed."""
    with file_errors(file):
        facts = file.stat()
    if not S_ISREG(facts.st_mode):
        return text_of(home, file)
    home = home.seen_by(home.viewer)
    key, graph = repr((file.resolve(), facts.st_size, facts.st_ctime_ns)).encode(), Graph(home)
    with closing(ContentCache(home.path / _PARSED_FILE, "files", "fingerprint")) as parsed:
        id, _, fingerprint = parsed.get("", [key]).get(key, b"").decode().rpartition(" ")
        version = graph.get(Version, id)
        if version and version.paper_id and version.fingerprint == fingerprint:
            return PaperText(home.stored_paper(version.paper_id), graph.document(version), id)
        text = text_of(home, file)
        if version := graph.get(Version, text.version):
            parsed.put("", {key: f"{version.id} {version.fingerprint}".encode()})
    return text


def ingest_all(
    graph: Graph,
    sources: Sequence[str],
    options: Options,
    *,
    categories: Sequence[str] = (),
    first: dt.date | None = None,
    last: dt.date | None = None,
    venues: Sequence[str] = (),
    retry: bool = False,
) -> IngestResult:
    """Take in named sources, what is unfinished, arXiv's days (by default to today) and venues."""
    if (categories or first or last) and not (categories and first):
        raise InputError("A range of arXiv needs both --category and --from.")
    if not (sources or categories or venues or retry):
        raise InputError("Name arXiv ids, files or folders, or use --category, --venue or --retry.")
    unfinished = [job.source for job in graph.unfinished()] if retry else []
    result = graph.ingest(*sources, *unfinished, **options)
    if first:
        result += graph.ingest_announced(categories, first, last or local_now().date(), **options)
    for venue in venues:
        result += graph.ingest_venue(venue, **options)
    return result


def submissions_of(graph: GraphView, paper: Paper) -> list[Submission]:
    found = [
        *graph.find(Submission, paper_id=paper.id),
        *graph.find(Submission, id=_names_of(paper)),
    ]
    return list({submission.id: submission for submission in found}.values())


def paper_from_file(home: Home, path: Path) -> Paper:
    """Store what a PDF or a LaTeX source says about itself."""
    home, document = home.seen_by(home.viewer), parse_file(path)
    filing = file_under(home, path, document)
    if not filing.is_published:
        return filing.paper
    return _with_opening(home, home.keep([filing.paper])[0], document)


def _with_opening(home: Home, paper: Paper, document: Document) -> Paper:
    """A profile learns little from a title, so the first words stand in for a missing abstract."""
    return paper if paper.abstract else home.keep([replace(paper, abstract=document.opening)])[0]


def _names_of(paper: Paper) -> list[str]:
    """What its versions hang from: the paper, and the submission if it is known only as one."""
    return [paper.id, *filter(None, [forum_id(paper.url)])]


def _is_id(home: Home, link: str) -> bool:
    """A feed's papers may have no id but their address."""
    return bool(arxiv_id(link) or doi(link) or fetch.find_papers(home, [link])[0])


def _of_paper(home: Home, paper: Paper, number: int | None, *, refresh: bool) -> PaperText:
    stored, cause = _stored(home, paper, number), ""
    is_on_arxiv = arxiv_id(paper.id) == paper.id
    if stored and not (refresh and is_on_arxiv):
        return stored
    if home.settings.offline:
        cause = "Papertide is set to offline."
    elif is_on_arxiv:
        try:
            ingest_paper(home, f"{paper.id}v{number}" if number else paper.id)
        except (InputError, NotFoundError, ServiceError) as error:
            cause = str(error)
        paper = home.papers([paper.id]).get(paper.id, paper)
    else:
        for download in _downloads_of(home, paper):
            try:
                return _added(home, Filing(paper, is_published=True), *download())
            except (InputError, NotFoundError, ServiceError) as error:
                cause = f"{cause} {error}".strip()
    if found := _stored(home, paper, number):
        return found
    if number and (other := _stored(home, paper, None)):
        return replace(other, notes=(f"Version {number} could not be had. {cause}",))
    try:
        if attached := _attached(home, paper):
            return attached
    except ServiceError as error:
        cause = f"{cause} {error}".strip()
    cause = cause or "No address of one is known."
    if not paper.abstract:
        raise NotFoundError(f"{paper.id} has no abstract, and no full text could be had. {cause}")
    return PaperText(paper, notes=(f"No full text could be had. {cause}",))


def _downloads_of(home: Home, paper: Paper) -> list[Callable[[], tuple[Document, bytes]]]:
    """The ways to a text that is not on arXiv, the best first."""

    def marked_up() -> tuple[Document, bytes]:
        data = europe_pmc.full_text(home.http, paper)
        document = parse_bytes(data, f"Europe PMC's text of {paper.id}")
        if not document.paragraphs:
            raise NotFoundError("Europe PMC has only its front matter.")
        return document, data

    if paper.pdf_url and has_trusted_pdf_link(paper):
        return [partial(_downloaded, home, paper.pdf_url)]
    # A feed's word for where a PDF is must not lead into the reader's own network.
    pdfs = [partial(_downloaded, home, marked_public_only(paper.pdf_url))] if paper.pdf_url else []
    return [marked_up, *pdfs] if europe_pmc.can_name(paper) else [*pdfs]


def _attached(home: Home, paper: Paper) -> PaperText | None:
    """From the viewer's Zotero. It is filed as if they had brought the file."""
    log = event_logs(home).get(home.viewer)
    if log is None or not holdings.syncs_with_zotero(log):
        return None
    found = app.zotero.attachments.attached_text(log, paper)
    return _added(log.home, *found) if found else None


def _of_forum(home: Home, forum: str, *, refresh: bool) -> PaperText:
    graph, cause = Graph(home), ""
    if refresh or not graph.get(Submission, forum):
        try:
            ingest_forum(home, forum)
        except (InputError, NotFoundError, ServiceError) as error:
            cause = str(error)
    submission = graph.get(Submission, forum)
    if submission is None or submission.placeholder:
        raise NotFoundError(f"The forum {forum} is not in the graph. {cause}")
    if submission.paper_id:
        return text_of(home, submission.paper_id)
    with home.database.reading() as connection:
        [described] = submissions_as_papers(connection, [submission])
    [paper] = home.keep([replace(described, id=title_id(described.title), source="library")])
    return _of_paper(home, replace(paper, url=described.url), None, refresh=False)


def _stored(home: Home, paper: Paper, number: int | None) -> PaperText | None:
    with home.database.reading() as connection:
        found = versions_of(connection, _names_of(paper))
        versions = [
            version for version in chain(*found.values()) if number in (None, version.number)
        ]
        version = best_version(connection, versions)
        return PaperText(paper, read_document(connection, version), version.id) if version else None


def _of_link(home: Home, link: str) -> PaperText:
    document, data = _downloaded(home, link)
    name, address = Path(public_address(link)), link.partition("#")[0]
    return _brought(home, file_under(home, name, document, url=address), document, data)


def _brought(home: Home, filing: Filing, document: Document, data: bytes) -> PaperText:
    """Add a reader's file. If the paper has another text, tell them which of the two counts."""
    before = _best(home, filing.paper)
    text = _added(home, filing, document, data)
    for warning in document.warnings if document.format == "pdf" else ():
        home.progress.notice(warning)
    if before and (after := _best(home, text.paper)) and before.id != text.version:
        if after.id != text.version:
            home.progress.notice(f"The paper's text stays {in_words(after)}, not this file.")
            return replace(text, is_outranked=True)
        home.progress.notice(
            f"This file is now the paper's text, in place of {in_words(before)}. "
            "Removing it brings that back."
        )
    return text


def _best(home: Home, paper: Paper) -> Version | None:
    with home.database.reading() as connection:
        return best_texts(connection, [paper.id]).get(paper.id)


def _added(home: Home, filing: Filing, document: Document, data: bytes) -> PaperText:
    graph, paper = Graph(home), filing.paper
    if filing.is_published:
        id = graph.add(paper, document, version=filing.number).id
        if filing.number and not _holds(graph, id, document):
            # Another text has this number. Evidence must count in the one that was given.
            id = graph.add(paper, document).id
    else:
        with home.database.writing() as connection:
            id, _ = keep_private_version(connection, paper, document, home.now(), home.viewer)
        link_pending(home.database, home.progress)
    if version := graph.get(Version, id):
        paper = home.stored_paper(version.paper_id or paper.id)
        if document.format == "pdf" and (document.figures or document.tables):
            keep_pdf(home, version, data)
    described = _with_opening(home, paper, document) if filing.is_published else paper
    return PaperText(described, document, id)


def _holds(graph: Graph, version: str, document: Document) -> bool:
    try:
        kept = graph.document(f"versions:{version}")
    except NotFoundError:
        return not document.paragraphs
    texts = [paragraph.text for paragraph in document.paragraphs]
    return [paragraph.text for paragraph in kept.paragraphs] == texts


def _downloaded(home: Home, link: str) -> tuple[Document, bytes]:
    name = public_address(link)
    service = Service(name, link, "application/pdf, */*", reply_limit=LIMITS.size, per_item=True)
    data = home.http.get(service)
    return parse_bytes(data, name), data
