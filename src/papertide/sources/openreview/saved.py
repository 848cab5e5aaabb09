"""Forums saved in a file: JSON lines or one JSON document, plain, gzipped or zipped."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path, PurePath

from papertide.core.archives import LINE_LIMIT, Member, members
from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE, decode
from papertide.core.records.forum import Forum, ForumBatch
from papertide.core.rows import DOCUMENT_LIMIT, parse_document, parse_quoting, whole_or_lines
from papertide.core.text import counted
from papertide.sources.listings import MOST_PROBLEMS_NAMED
from papertide.sources.openreview.forums import WireNote, build_forum, dated_note

FORUMS_PER_BATCH = 100
_MOST_FAULTS_IN_A_ROW = 1000
_SUFFIXES = {".jsonl", ".ndjson", ".json"}


def holds_forums(path: Path) -> bool:
    """Whether the file's beginning looks like OpenReview's notes. Never raises."""
    try:
        for member in members(path, _is_named_as_json):
            opening = member.opening(MEGABYTE // 4).replace(b"\0", b"")
            return b'"content"' in opening and b'cdate"' in opening
    except InputError:
        pass
    return False


def read_forums(path: Path) -> Iterator[ForumBatch]:
    """Streams the forums, and names what is left out by file and line.

    A file of revisions alone gives forums marked `partial`. A file that gives no forum at all
    is an `InputError`.
    """
    forums_read = 0
    problems: list[str] = []
    for member in members(path, _is_named_as_json):
        reading = _Reading(member)
        forums = reading.forums()
        while batch := tuple(islice(forums, FORUMS_PER_BATCH)):
            forums_read += len(batch)
            yield ForumBatch(batch)
        problems += reading.problems()
    if not forums_read:
        raise InputError(problems[0] if problems else f"{path} holds no forums.")
    if problems:
        yield ForumBatch(problems=tuple(problems))


class _Reading:
    def __init__(self, member: Member) -> None:
        self._member = member
        self._named: list[str] = []
        self._faults = self._faults_in_a_row = 0
        self._endings: list[str] = []

    def forums(self) -> Iterator[Forum]:
        # Replies and revisions may stand beside their submission instead of inside it.
        for _, group in groupby(self._notes(), key=lambda placed: placed[1].forum_id):
            places, wires = zip(*group, strict=True)
            faults: list[str] = []
            try:
                yield build_forum(wires, faults)
            except InputError as error:
                faults.append(str(error))
            for fault in faults:
                self._report(places[0], fault)

    def problems(self) -> list[str]:
        name, unnamed = self._member.name, self._faults - len(self._named)
        problems = self._named + self._endings
        if unnamed:
            problems.append(f"{name} has {counted(unnamed, 'more fault')}, not named here.")
        if self._member.damaged:
            problems.insert(0, f"{name} is cut short or damaged.")
        return problems

    def _notes(self) -> Iterator[tuple[str, WireNote]]:
        for place, value in self._values():
            for number, entry in enumerate(entries := _entries(value), 1):
                spot = f"{place}, entry {number}" if len(entries) > 1 else place
                try:
                    yield spot, dated_note(entry)
                    self._faults_in_a_row = 0
                except InputError as error:
                    self._report(spot, str(error))

    def _values(self) -> Iterator[tuple[str, object]]:
        name = self._member.name
        try:
            content = whole_or_lines(self._member, DOCUMENT_LIMIT)
            if not isinstance(content, bytes):
                yield from self._lines(content)
            elif (document := parse_document(text := decode(content, name))) is None:
                yield from self._lines(text.split("\n"))
            else:
                yield name, document
        except InputError as error:
            self._report(name, str(error))

    def _lines(self, lines: Iterable[str | bytes]) -> Iterator[tuple[str, object]]:
        for number, line in enumerate(lines, 1):
            place = f"{self._member.name}, line {number}"
            if len(line) >= LINE_LIMIT:
                self._stop(place, f"it is longer than the limit of {LINE_LIMIT // MEGABYTE} MB")
                return
            if self._faults_in_a_row >= _MOST_FAULTS_IN_A_ROW:
                self._stop(place, f"the {_MOST_FAULTS_IN_A_ROW:,} entries before it are all bad")
                return
            try:
                if line.strip():
                    yield place, parse_quoting(line)
            except InputError as error:
                self._report(place, str(error))

    def _report(self, place: str, fault: str) -> None:
        self._faults += 1
        self._faults_in_a_row += 1
        if len(self._named) < MOST_PROBLEMS_NAMED:
            self._named.append(f"{place}: {fault.rstrip('.')}.")

    def _stop(self, place: str, cause: str) -> None:
        self._endings.append(f"{place}: {cause}, so reading stopped.")


def _is_named_as_json(path: PurePath) -> bool:
    name = PurePath(path.name.lower().removesuffix(".gz"))
    return name.suffix in _SUFFIXES and not name.name.startswith(".")


def _entries(value: object) -> list[object]:
    """The notes in a list or in a saved reply of the API; else the value itself."""
    if isinstance(value, dict) and "id" not in value:
        value = value.get("notes", value.get("edits", value.get("references", value)))
    return value if isinstance(value, list) else [value]
