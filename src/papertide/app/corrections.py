"""A start from a form. One that is sent again takes the place of the first."""

from contextlib import suppress

from papertide.app import holdings, undoing
from papertide.app.feedback import select_first_papers
from papertide.app.library import Library
from papertide.app.onboarding import StartInputs, added_to, first_profile
from papertide.app.reader import Reader, log_of
from papertide.core.errors import InputError, NotFoundError, PapertideError
from papertide.core.records.events import Event, Feedback, Reading, Start


def start_once(
    library: Library, name: str | None, inputs: StartInputs, corrects: int, *, is_new: bool
) -> int:
    """Start a reader, in place of the event that this `corrects`, if any. Returns its own event."""
    reader = None
    with suppress(NotFoundError):
        reader = library.reader(name)
    if reader and can_correct(reader, corrects):
        _correct(reader, inputs, corrects, is_new=is_new)
    elif reader and is_new:
        raise InputError(f"There is a reader called “{reader.name}” already. Choose another name.")
    else:
        reader = library.start(
            inputs.about,
            name=name,
            categories=inputs.categories,
            feeds=inputs.feeds,
            journals=inputs.journals,
            papers=inputs.papers,
            libraries=inputs.libraries,
            pdfs=inputs.pdfs,
            pages=inputs.pages,
            author=inputs.author,
        )
    entries = reversed(log_of(reader).entries())
    return next(entry.id for entry in entries if isinstance(entry.event, Start))


def can_correct(reader: Reader, start: int) -> bool:
    """Whether that start is the reader's, and they have done nothing since that rests on it."""
    since = [entry for entry in log_of(reader).entries() if entry.id >= start]
    is_theirs = bool(since) and since[0].id == start
    return is_theirs and all(_is_part_of_starting(entry.event) for entry in since[1:])


def _correct(reader: Reader, inputs: StartInputs, earlier: int, *, is_new: bool) -> None:
    """A new reader's first picks stay, and a digest that was made meanwhile is ranked again."""
    log = log_of(reader)
    home = log.home
    profile, rest = first_profile(home, inputs)
    if not is_new:
        undoing.undo_event(log, earlier)
        profile = added_to(home, log.profile(), profile)
    with home.database.writing() as connection:
        holdings.log_start(home, connection, log.reader_id, profile, rest, replace=is_new)
    if not is_new:
        log.home.progress.notice("This took the place of what you had added before.")
        return
    select_first_papers(log, list(log.reading_list()))
    if day := reader.newest_day():
        try:
            reader.digest(day, refresh=True)
        except PapertideError as error:
            log.home.progress.notice(f"The digest of {day} is still the earlier one. {error}")


def _is_part_of_starting(event: Event) -> bool:
    if isinstance(event, Feedback):
        return bool(event.selected) and event.digest is None
    return isinstance(event, Reading) and not event.strong
