"""The authors' response to a review, put together from the notes that it was posted in."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence

from papertide.core.records.graph import Review

_SITTING = dt.timedelta(hours=6)
"""Notes that follow the first within this time were written with it."""
_LONGEST_REMINDER = 800
_OPENING = 40
"""Characters at the start of a note in which it says which part it is."""
_PART = re.compile(r"\bpart\W{0,2}(\d\d?|[ivx]{1,4})\b|\b(\d\d?) ?(?:/|of) ?\d\d?\b", re.IGNORECASE)
_POINT = re.compile(r"(?<![\w.])[a-z]{0,9}[. ]?(\d\d?)\b", re.IGNORECASE)
"""The number of one of the review's points: "Q4", "Weakness 2"."""
_GREETING = re.compile(r"\b(?:dear|thanks?)\b", re.IGNORECASE)
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")


def response_to(review: Review, notes: Sequence[Review]) -> str:
    """The parts in reading order, without reminders or answers to what was said afterwards."""
    own = _thread(review, [note for note in notes if note.kind == "rebuttal"])
    parts = sorted((note for note in own if note.text), key=lambda note: str(note.time))
    if parts and (start := parts[0].time):
        # A reviewer follows up in a note, or by editing the review.
        others = (note for note in _thread(review, notes) if note.kind != "rebuttal")
        times = [review.modified, *(note.time for note in others if note.writer == review.writer)]
        follow_up = min((time for time in times if time and time > start), default=None)
        parts = _first_round(parts, start, follow_up)
    return "\n\n".join(note.text for note in _in_reading_order(parts))


def _thread(review: Review, notes: Sequence[Review]) -> Iterator[Review]:
    """The notes that answer the review or each other, each after the one that it answers."""
    waiting = {note.id: note for note in notes if note.id != review.id}
    level = [
        note
        for note in waiting.values()
        if note.parent_id == review.id or _is_addressed(note, review)
    ]
    while level:
        yield from level
        answered = {waiting.pop(note.id).id for note in level}
        level = [note for note in waiting.values() if note.parent_id in answered]


def _is_addressed(note: Review, review: Review) -> bool:
    """Whether the authors posted it beside the review, under a title that names its writer."""
    code = review.writer.partition("Reviewer_")[2]
    is_beside = note.kind == "rebuttal" and note.parent_id is None
    return bool(code) and is_beside and code in re.split(r"[\W_]", _title(note))


def _first_round(
    notes: Sequence[Review], start: dt.datetime, follow_up: dt.datetime | None
) -> list[Review]:
    kept = [notes[0]]
    for note in notes[1:]:
        time, numbers = note.time or start, set(map(_part, kept))
        is_missing_part = any(numbers) and _part(note) not in {None, *numbers}
        is_short = len(note.text) < min(_LONGEST_REMINDER, len(kept[0].text) / 2)
        is_reminder = is_short and time - start > _SITTING and not _part(note)
        if is_missing_part or not (is_reminder or (follow_up and time > follow_up)):
            kept.append(note)
    return kept


def _in_reading_order(parts: Sequence[Review]) -> Sequence[Review]:
    """Forums show the newest note first, so some authors post their last part first."""
    numbers = {note.id: number for note in parts if (number := _part(note))}
    if numbers and len(set(numbers.values())) == len(numbers):
        # One without a number is the missing first part, or else an addition.
        unnumbered = max(numbers.values()) + 1 if 1 in numbers.values() else 1
        return sorted(parts, key=lambda note: numbers.get(note.id, unnumbered))
    if len({note.parent_id for note in parts}) != 1:  # A reply follows what it replies to.
        return parts
    points = {point: note for note in parts if (point := _point(note))}
    if len(points) == len(parts):
        return [points[point] for point in sorted(points)]
    greeting = [note for note in parts if _GREETING.search(note.text[:_OPENING])]
    return parts[::-1] if greeting == [parts[-1]] else parts


def _part(note: Review) -> int | None:
    found = _PART.search(_title(note)) or _PART.search(note.text[:_OPENING])
    number = (found[1] or found[2]).lower() if found else ""
    if number in _ROMAN:
        return _ROMAN.index(number) + 1
    return int(number) if number.isdecimal() else None


def _point(note: Review) -> int | None:
    found = _POINT.search(_title(note)) or _POINT.search(note.text[:_OPENING])
    return int(found[1]) if found else None


def _title(note: Review) -> str:
    """ResearchArcade's tables give every response one title, and keep its own in the content."""
    content = {name.lower(): value for name, value in (note.content or {}).items()}
    return str(content.get("title") or note.title)
