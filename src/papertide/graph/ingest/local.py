"""Sources, PDFs and archives of them on this machine. What is ingested is shared by all readers."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from papertide.core.errors import InputError
from papertide.core.files import file_errors
from papertide.core.records.document import Document
from papertide.core.records.paper import Paper, arxiv_reference
from papertide.graph.identity import arxiv_name, described, is_text_of
from papertide.graph.ingest.archive import TEX, PaperArchive, open_archive
from papertide.graph.ingest.pipeline import SELF_CONTAINED, IngestRun, IngestTask
from papertide.graph.versions import StoredVersion, keep_version
from papertide.store import papers
from papertide.store.database import Connection
from papertide.store.graph import writing

_DATA = (".json.gz", ".jsonl.gz", ".csv.gz")
_DEEPEST_FOLDER = 8
_ALL = ""
"""Among the names that are wanted of a file, this stands for the whole of it."""


def ingest_files(run: IngestRun, paths: Iterable[Path]) -> None:
    """A path may also name one paper of an archive, as `Member.path` does."""
    wanted: dict[Path, set[str]] = defaultdict(set)
    for path in paths:
        if is_member(path):
            wanted[path.parent.resolve()].add(path.name)
        else:
            for found in _sources_in(run, path):
                wanted[found].add(_ALL)
    run.perform_all(_tasks(run, wanted))


def is_member(path: Path) -> bool:
    """Whether the path names a paper within a file."""
    return _may_be_paper(path) and os.path.isfile(path.parent)  # noqa: PTH113 - It never raises.


def _tasks(run: IngestRun, wanted: Mapping[Path, Collection[str]]) -> Iterator[IngestTask]:
    done = _stamps_of_done(run, wanted)
    for path in run.home.progress.track(wanted, "Ingesting files", len(wanted)):
        stamp = _file_stamp(run, path)
        if stamp and done.get(str(path)) == stamp and _ALL in wanted[path]:
            run.result.count(is_new=False)
            continue
        with run.attempting(str(path)), open_archive(path) as archive:
            members = archive.members if archive else []
            for name in sorted({*wanted[path]} - {_ALL, *(each.path.name for each in members)}):
                run.give_up(str(path / name), f"{path} is no archive that holds {name}.")
            if archive:
                yield from _archive_tasks(run, path, archive, wanted[path])
            elif _ALL in wanted[path]:
                yield IngestTask(str(path), path.absolute, partial(_keep, run, path), stamp)


def _archive_tasks(
    run: IngestRun, path: Path, archive: PaperArchive, names: Collection[str]
) -> Iterator[IngestTask]:
    """Each paper is a job of its own. The archive is one only while it is damaged."""
    members = {
        member.path: member  # Of two with one name, tar takes the later.
        for member in archive.members
        if _may_be_paper(member.path) and (_ALL in names or member.path.name in names)
    }
    done = _stamps_of_done(run, members)
    for member in run.home.progress.track(members.values(), path.name, len(members)):
        stamp = _stamp(run, member.size, member.modified)
        if done.get(str(member.path)) == stamp:
            run.result.count(is_new=False)
        else:
            load, keep = partial(archive.read, member), partial(_keep, run, member.path)
            yield IngestTask(str(member.path), load, keep, stamp)
    if archive.fault:
        raise InputError(archive.fault)
    with run.home.database.writing() as connection:
        writing.forget_failure(connection, str(path))


def _stamps_of_done(run: IngestRun, paths: Iterable[Path]) -> dict[str, str]:
    if run.options.get("refresh"):
        return {}
    with run.home.database.reading() as connection:
        jobs = writing.get_jobs(connection, [str(path) for path in paths])
    return {source: job.detail for source, job in jobs.items() if job.state == "done"}


def _keep(run: IngestRun, path: Path, connection: Connection, document: Document) -> StoredVersion:
    paper, number = _paper_of(connection, path, document)
    now, time, refresh = run.home.now(), run.options.get("time"), run.options.get("refresh", False)
    return keep_version(connection, paper, document, now, number=number, time=time, refresh=refresh)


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
    has_tex = any(entry.suffix.lower() in TEX for entry in entries)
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
    return name.endswith(SELF_CONTAINED + TEX) or bool(named and named.is_whole)


def _may_be_paper(member: Path) -> bool:
    """One in an unknown format is tried too, so that it is listed among the failures."""
    return _is_paper(member) or arxiv_name(member) is not None


def _file_stamp(run: IngestRun, path: Path) -> str:
    """TeX and folders get none, as they depend on other files."""
    with suppress(OSError):
        if path.is_file() and path.suffix.lower() not in TEX:
            status = path.stat()
            return _stamp(run, status.st_size, status.st_mtime_ns)
    return ""


def _stamp(run: IngestRun, size: int, modified: float) -> str:
    """It changes when the file does."""
    return f"{size} {modified} {run.options.get('time') or ''}".strip()
