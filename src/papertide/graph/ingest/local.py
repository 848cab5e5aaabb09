"""Sources and PDFs on this machine. A file's name says which arXiv paper and version it is."""

import datetime as dt
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from papertide.core.categories import find_category
from papertide.core.errors import InputError
from papertide.core.files import file_errors
from papertide.core.records.document import Document
from papertide.core.records.paper import Paper, arxiv_reference, title_id
from papertide.core.text import tidy
from papertide.graph.ingest.pipeline import SELF_CONTAINED, IngestRun, IngestTask
from papertide.graph.versions import StoredVersion, keep_version
from papertide.sources.arxiv.replies import DAY, id_month
from papertide.store.database import Connection
from papertide.store.graph import writing

_DATA = (".json.gz", ".jsonl.gz", ".csv.gz")
_TEX = (".tex", ".ltx")
_ID_IN_NAME = re.compile(
    r"(?:arxiv[-_:. ]?)?(?:(?P<new>\d{4}\.\d{4,5})|(?P<archive>[a-z-]+)[_-]?(?P<number>\d{7}))"
    r"(?P<version>v\d{1,3})?(?![a-z\d])",
    re.IGNORECASE,
)
_DEEPEST_FOLDER = 8


def ingest_files(run: IngestRun, paths: Iterable[Path]) -> None:
    sources = list(dict.fromkeys(found for path in paths for found in _sources_in(run, path)))
    with run.home.database.reading() as connection:
        earlier = writing.get_jobs(connection, [str(path) for path in sources])
    time = run.options.get("time")

    def keep(path: Path, connection: Connection, document: Document) -> StoredVersion:
        paper, number = describe_file(path, document)
        return keep_version(connection, paper, document, run.home.now(), number=number, time=time)

    def tasks() -> Iterator[IngestTask]:
        for path in run.home.progress.track(sources, "Ingesting files", len(sources)):
            stamp, job = _stamp(path, time), earlier.get(str(path))
            if stamp and job and (job.state, job.detail) == ("done", stamp):
                run.result.count(is_new=False)
            else:
                yield IngestTask(str(path), path.absolute, partial(keep, path), stamp)

    run.perform_all(tasks())


def describe_file(path: Path, document: Document) -> tuple[Paper, int | None]:
    """The paper as its file shows it, and its version number. A service's record outranks this."""
    title = document.title or tidy(path.stem)
    named, number = _arxiv_name(path) or (None, None)
    paper = Paper(
        id=named or title_id(title if document.title else title + document.opening),
        title=title,
        abstract=document.abstract,
        authors=tuple(author.name for author in document.authors),
        date=_end_of_month(named) if named else None,
        source="library",
        institutions=document.affiliations,
    )
    return paper, number


def _arxiv_name(path: Path) -> tuple[str, int | None] | None:
    match = _ID_IN_NAME.match(path.name)
    if match is None:
        return None
    archive = (match["archive"] or "").rstrip("-")
    if archive and not find_category(archive):  # Such as scan0101001.pdf.
        return None
    paper_id = match["new"] or f"{archive}/{match['number']}"
    return arxiv_reference(paper_id + (match["version"] or ""))


def _end_of_month(paper_id: str) -> dt.date:
    """An id gives only the month, and a date that is too early would show the future."""
    return (id_month(paper_id) + 31 * DAY).replace(day=1) - DAY


def _sources_in(run: IngestRun, path: Path) -> list[Path]:
    try:
        with file_errors(path):
            path = path.resolve(strict=True)
            found = list(_walk(path, _DEEPEST_FOLDER)) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path} holds no LaTeX source and no PDF.")
    except InputError as error:
        run.report(str(error))
        return []
    return found


def _walk(folder: Path, depth: int) -> Iterator[Path]:
    """A folder with TeX files of its own is one paper, unless they are named as arXiv's papers."""
    entries = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__")))
    has_tex = any(entry.suffix.lower() in _TEX for entry in entries)
    if has_tex and (_arxiv_name(folder) or not any(map(_arxiv_name, entries))):
        yield folder
        return
    for entry in entries:
        if entry.is_dir():
            if depth and not entry.is_symlink():
                yield from _walk(entry, depth - 1)
        elif _is_paper(entry):
            yield entry


def _is_paper(file: Path) -> bool:
    name = file.name.lower()
    if name.endswith(_DATA):
        return False
    return name.endswith(SELF_CONTAINED + _TEX) or bool(_ID_IN_NAME.fullmatch(file.name))


def _stamp(path: Path, time: dt.datetime | None) -> str:
    """It changes when the file does. TeX and folders get none, as they depend on other files."""
    with suppress(OSError):
        if path.is_file() and path.suffix.lower() not in _TEX:
            status = path.stat()
            return f"{status.st_size} {status.st_mtime_ns} {time or ''}".strip()
    return ""
