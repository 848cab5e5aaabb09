"""Indexing and embedding papers for search, while the server has nothing else to do."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from threading import Event, Thread
from typing import TypeVar

from papertide.app import background, search
from papertide.app.home import Home, local_now
from papertide.app.library import Library
from papertide.core.errors import PapertideError
from papertide.core.progress import Progress

T = TypeVar("T")

_AT_A_TIME = 64
_REST, _WHEN_DONE, _AFTER_FAILURE, _LAST_STEP = 1.0, 60, 3_600, 5
"""Seconds: between two steps, until it looks for new papers or tries again, and to stop."""


class _Stopped(Exception):
    """The server is ending. What was done so far is saved."""


class _GivingWay(Progress):
    """Holds up the work that it tracks for as long as other work runs."""

    def __init__(self, is_busy: Callable[[], bool]) -> None:
        self._is_busy = is_busy
        self.stop = Event()

    def track(self, items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
        for item in items:
            self.rest(0)
            yield item

    def rest(self, seconds: float) -> None:
        while not self.stop.wait(seconds):
            if not self._is_busy():
                return
            seconds = _REST
        raise _Stopped


@contextmanager
def embedding_meanwhile(library: Library, is_busy: Callable[[], bool]) -> Iterator[None]:
    progress = _GivingWay(is_busy)
    thread = Thread(target=_embed_until_stopped, args=(library, progress), daemon=True)
    thread.start()
    try:
        yield
    finally:
        progress.stop.set()
        thread.join(_LAST_STEP)


def _embed_until_stopped(library: Library, progress: _GivingWay) -> None:
    with suppress(_Stopped):
        progress.rest(_REST)
        while background.is_wanted(library.settings.embedder):
            progress.rest(_WHEN_DONE if _embed_all(library, progress) else _AFTER_FAILURE)


def _embed_all(library: Library, progress: _GivingWay) -> bool:
    """In a home of its own, so that the pages' embedder shares neither its memory nor its fate."""
    try:
        with closing(Home(library.path, library.settings, progress, local_now)) as home:
            while search.embed_newest(home, _AT_A_TIME) and home.embeddings.model:
                progress.rest(_REST)
            return bool(home.embeddings.model)
    except PapertideError as error:
        logging.getLogger(__name__).warning("New papers were not prepared for search. %s", error)
        return False
