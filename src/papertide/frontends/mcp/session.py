"""One client's connection: its reader, the library as they see it, and what was shown and done."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from threading import Lock, Timer
from typing import TypeVar

from papertide import app
from papertide.core.errors import NotFoundError, PapertideError
from papertide.core.progress import Progress
from papertide.core.records.paper import Paper
from papertide.core.text import tidy

T = TypeVar("T")

_IDLE = 30
"""Seconds after a call until the home is closed. Opening it anew for each call would forget the
pauses that services ask for; keeping it for days would hold its files, models and old settings."""


class _CallProgress(Progress):
    def __init__(self) -> None:
        self.notices: list[str] = []
        self.step = ""

    def notice(self, message: str) -> None:
        self.notices.append(tidy(message))

    def track(self, items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
        for done, item in enumerate(items):
            self.step = f"{label}: {done:,}" + (f" of {total:,}" if total else "")
            yield item
        self.step = ""


class AssistantSession:
    def __init__(self, name: str | None) -> None:
        self.progress = _CallProgress()
        self.day: dt.date | None = None
        self.in_view: dict[int, str] = {}
        """By their numbers, the ids of the papers that were shown of the digest of `day`."""
        self.made: list[list[int]] = []
        """The events of each change that was made here and not taken back."""
        self._name = name
        self._library: app.library.Library | None = None
        self._lock = Lock()
        self._idle = Timer(_IDLE, self.close)

    @contextmanager
    def turn(self) -> Iterator[list[str]]:
        """Calls run one at a time. Gives the list that this one's notices are added to."""
        with self._lock:
            self._idle.cancel()
            self.progress.notices, self.progress.step = [], ""
            try:
                yield self.progress.notices
            finally:
                self._idle = Timer(_IDLE, self.close)
                self._idle.daemon = True
                self._idle.start()

    def close(self) -> None:
        with self._lock:
            self._idle.cancel()
            if self._library:
                self._library.close()
                self._library = None

    @property
    def library(self) -> "app.library.Library":
        """Without the manuscripts of other readers."""
        self._library = self._library or app.library.Library(progress=self.progress)
        return self._library.seen_by(self._name)

    @property
    def known_reader(self) -> "app.reader.Reader | None":
        """Once found, it stays the same reader, whoever else joins or leaves the home."""
        with suppress(NotFoundError):
            reader = self.library.reader(self._name)
            self._name = reader.name
            return reader
        return None

    @property
    def reader(self) -> "app.reader.Reader":
        if reader := self.known_reader:
            return reader
        if self.library.readers():  # The library's own message would name them all.
            raise NotFoundError(
                "This server was started for none of the home's readers. In the client's settings, "
                "it must be started as `papertide mcp --reader NAME`."
            )
        raise NotFoundError('There is no reader yet. Start with `papertide init --about "..."`.')

    def paper(self, typed: str) -> Paper:
        return app.text_views.paper_named(self.library, self._id(typed))

    def paper_or_work(self, typed: str) -> Paper:
        """A cited work stands in for a paper that cannot be had."""
        try:
            return self.paper(typed)
        except NotFoundError as error:
            return app.unread.cited_work(app.library.home_of(self.library), typed, error)

    def readable_paper(self, typed: str) -> Paper:
        return app.text_views.readable_paper(self.library, self._id(typed))

    def each(self, work: Callable[[str], T], papers: Sequence[str]) -> list[T]:
        """A paper that fails is named in a notice, unless all do."""
        results, errors = [], {}
        for paper in dict.fromkeys(papers):
            try:
                results.append(work(paper))
            except PapertideError as error:
                errors[paper] = error
        if errors and not results:
            raise next(iter(errors.values()))
        for paper, cause in errors.items():
            self.progress.notice(f"{paper} was left out: {cause}")
        return results

    def _id(self, typed: str) -> str:
        number = app.reader.digest_number(typed)
        return typed if number is None else self.in_view.get(number) or self.reader.paper(typed).id
