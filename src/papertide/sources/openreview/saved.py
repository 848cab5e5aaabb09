"""Forums saved in a file: JSON lines or one JSON document, plain, gzipped or zipped."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path, PurePath

from papertide.core.batches import batches
from papertide.core.errors import InputError
from papertide.core.files import input_files, opening_of
from papertide.core.formats import json_list
from papertide.core.records.forum import Forum, ForumBatch
from papertide.core.rows import LenientRows
from papertide.sources.openreview.forums import WireNote, build_forum, dated_note

_FORUMS_PER_BATCH = 100
_SUFFIXES = {".jsonl", ".ndjson", ".json"}
_CHARACTERS_INSPECTED = 1 << 18


def holds_forums(path: Path) -> bool:
    """Whether the file's beginning looks like OpenReview's notes. Never raises."""
    opening = opening_of(path, _is_named_as_json)[:_CHARACTERS_INSPECTED]
    return '"content"' in opening and 'cdate"' in opening


def read_forums(path: Path) -> Iterator[ForumBatch]:
    """Stream the forums, and name what is left out by file and line.

    A file of revisions alone gives forums marked `partial`. A file that gives no forum at all
    is an `InputError`.
    """
    has_forums = False
    problems: list[str] = []
    for file in input_files(path, _is_named_as_json):
        rows = LenientRows(file)
        for batch in batches(_forums(rows), _FORUMS_PER_BATCH):
            has_forums = True
            yield ForumBatch(tuple(batch))
        problems += rows.problems
    if not has_forums:
        raise InputError(problems[0] if problems else f"{path} holds no forums.")
    if problems:
        yield ForumBatch(problems=tuple(problems))


def _forums(rows: LenientRows) -> Iterator[Forum]:
    # Replies and revisions may stand beside their submission instead of inside it.
    for _, group in groupby(_notes(rows), key=lambda placed: placed[1].forum_id):
        places, notes = zip(*group, strict=True)
        faults: list[str] = []
        try:
            yield build_forum(notes, faults)
        except InputError as error:
            faults.append(str(error))
        for fault in faults:
            rows.refuse(places[0], fault)


def _notes(rows: LenientRows) -> Iterator[tuple[str, WireNote]]:
    for row_place, row in rows:
        entries = _entries(row)
        for number, entry in enumerate(entries, 1):
            place = f"{row_place}, note {number}" if len(entries) > 1 else row_place
            try:
                yield place, dated_note(entry)
                rows.accept()
            except InputError as error:
                rows.refuse(place, str(error))


def _is_named_as_json(path: PurePath) -> bool:
    name = PurePath(path.name.lower().removesuffix(".gz"))
    return name.suffix in _SUFFIXES and not name.name.startswith(".")


def _entries(value: object) -> list[object]:
    """The notes in a list or in a saved reply of the API; else the value itself."""
    if isinstance(value, dict) and "id" not in value:
        value = value.get("notes", value.get("edits", value.get("references", value)))
    return json_list(value)
