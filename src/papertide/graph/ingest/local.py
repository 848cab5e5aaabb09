"""Sources and PDFs on this machine. What is ingested is shared by all readers."""

import datetime as dt
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from papertide.core.errors import InputError
from papertide.core.files import file_errors
from papertide.core.records.document import Document
from papertide.core.records.paper import Paper, arxiv_reference
from papertide.graph.identity import arxiv_name, described, is_text_of
from papertide.graph.ingest.pipeline import SELF_CONTAINED, IngestRun, IngestTask
from papertide.graph.versions import StoredVersion, keep_version
from papertide.store import papers
from papertide.store.database import Connection
from papertide.store.graph import writing

_DATA = (".json.gz", ".jsonl.gz", ".csv.gz")
_TEX = (".tex", ".ltx")
_DEEPEST_FOLDER = 8


def ingest_files(run: IngestRun, paths: Iterable[Path]) -> None:
    sources = list(dict.fromkeys(found for path in paths for found in _sources_in(run, path)))
    with run.home.database.reading() as connection:
        earlier = writing.get_jobs(connection, [str(path) for path in sources])
    time = run.options.get("time")

    def keep(path: Path, connection: Connection, document: Document) -> StoredVersion:
        paper, number = _paper_of(connection, path, document)
        return keep_version(connection, paper, document, run.home.now(), number=number, time=time)

    def tasks() -> Iterator[IngestTask]:
        for path in run.home.progress.track(sources, "Ingesting files", len(sources)):
            stamp, job = _stamp(path, time), earlier.get(str(path))
            if stamp and job and (job.state, job.detail) == ("done", stamp):
                run.result.count(is_new=False)
            else:
                yield IngestTask(str(path), path.absolute, partial(keep, path), stamp)

    run.perform_all(tasks())


def _paper_of(connection: Connection, path: Path, document: Document) -> tuple[Paper, int | None]:
    """With its version number. A download's name counts unless the stored paper is another."""
    if stamp := arxiv_reference(document.stamp):
        return described(path, document, stamp[0]), stamp[1]
    if name := arxiv_name(path):
        stored = papers.get(connection, papers.resolve(connection, [name.id]).values())
        verdicts = [is_text_of(paper, document) for paper in stored.values()]
        if all(verdicts) and (verdicts or name.is_whole):
            return described(path, document, name.id), name.number
    return described(path, document), None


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
    if has_tex and (arxiv_name(folder) or not any(map(arxiv_name, entries))):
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
    named = arxiv_name(file)
    return name.endswith(SELF_CONTAINED + _TEX) or bool(named and named.is_whole)


def _stamp(path: Path, time: dt.datetime | None) -> str:
    """It changes when the file does. TeX and folders get none, as they depend on other files."""
    with suppress(OSError):
        if path.is_file() and path.suffix.lower() not in _TEX:
            status = path.stat()
            return f"{status.st_size} {status.st_mtime_ns} {time or ''}".strip()
    return ""
