"""Pruning: deleting the old papers that nobody touched, with their vectors and index entries."""

import datetime as dt

from papertide.app import inbox, search
from papertide.app.home import STORE_FILE, VECTOR_FILE, Home
from papertide.core.errors import InputError, PapertideError
from papertide.recommend.ranking.features import BACKGROUND_DAYS
from papertide.store import pruning, readers
from papertide.store.database import Connection, chunks


def prune(home: Home) -> int:
    """Returns how many papers were deleted. Stopped halfway, it goes on when it is run again."""
    if not home.settings.keep_days:
        raise InputError("Every paper is kept. Set keep_days first, such as to 365.")
    home = home.seen_by(None)
    with home.database.reading() as connection:
        before = _first_day_needed(home, connection)
        batches = list(chunks(pruning.untouched(connection, before)))
    deleted = 0
    for batch in home.progress.track(batches, "Pruning", len(batches)) if batches[1:] else batches:
        # Caches first, since a vector cannot be found again without its paper's text.
        home.embeddings.drop([paper.text for paper in home.papers(batch).values()])
        with home.database.writing() as connection:
            ids = pruning.untouched(connection, before, batch)  # Someone may just have opened one.
            pruning.delete_papers(connection, ids)
        search.drop_from_index(home, ids)
        deleted += len(ids)
    if deleted:
        for name in (STORE_FILE, VECTOR_FILE, search.INDEX_FILE):
            pruning.compact(home.path / name)
    return deleted


def prune_in_passing(home: Home) -> None:
    """After work that is done, and that a failure here must not disown."""
    try:
        prune(home)
    except PapertideError as error:
        home.progress.notice(f"Old papers were not pruned. {error}")


def _first_day_needed(home: Home, connection: Connection) -> dt.date:
    """By the digests within `keep_days` and by those still to come, each with its background."""
    newest = pruning.last_day_of_services(connection, home.now().date())
    if newest is None:
        return dt.date.min
    days = [cutoff := newest - dt.timedelta(days=home.settings.keep_days)]
    for reader in readers.names(connection).values():
        made = readers.digest_coverage(connection, reader)
        days += (covered.first_day for covered in made if covered.day >= cutoff)
        days += inbox.waiting(home, connection, reader, newest).by_day
    return min(days) - dt.timedelta(days=BACKGROUND_DAYS)
