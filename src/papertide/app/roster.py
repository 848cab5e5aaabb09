"""The readers of a home, by their names as `Reader.name` has them."""

from papertide.app.event_log import EventLog
from papertide.app.home import Home
from papertide.core.errors import NotFoundError
from papertide.store import readers


def journals(home: Home) -> dict[str, EventLog]:
    with home.database.reading() as connection:
        return {name: EventLog(home, id) for name, id in readers.names(connection).items()}


def journal_of(home: Home, name: str) -> EventLog:
    if found := journals(home).get(name):
        return found
    raise NotFoundError(f"There is no reader {name!r}.")
