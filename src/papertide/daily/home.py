"""An open home: the things that every step of the loop works with."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from papertide.config import Settings
from papertide.features.meaning import Meaning
from papertide.providers.embedder import OnnxEmbedder
from papertide.records.paper import Paper
from papertide.records.progress import Progress
from papertide.records.usage import Usage
from papertide.store import papers
from papertide.store.cache import ContentCache
from papertide.store.database import Database
from papertide.store.upgrade import upgrade
from papertide.store.usage import Ledger
from papertide.store.vectors import VectorCache

if TYPE_CHECKING:
    from papertide.providers.language import LanguageModel
    from papertide.sources.http import Http

STORE_FILE = "papertide.db"
VECTOR_FILE = "cache/vectors.db"
REPLY_FILE = "cache/replies.db"


@contextmanager
def open_meaning(home: Path, settings: Settings, progress: Progress) -> Iterator[Meaning]:
    cache = VectorCache(home / VECTOR_FILE)
    embedder = OnnxEmbedder(settings.embedder, progress) if settings.embedder.enabled else None
    try:
        yield Meaning(embedder, cache, progress)
    finally:
        cache.close()


class Home:
    def __init__(
        self, path: Path, settings: Settings, progress: Progress, now: Callable[[], dt.datetime]
    ) -> None:
        self.path, self.settings, self.progress, self.now = path, settings, progress, now
        with ExitStack() as stack:
            location = settings.store_url.get_secret_value() or path / STORE_FILE
            self.database = stack.enter_context(closing(Database(location)))
            upgrade(self.database)
            self.meaning = stack.enter_context(open_meaning(path, settings, progress))
            self._resources = stack.pop_all()

    @cached_property
    def http(self) -> "Http":
        from papertide.sources.http import Http

        return self._resources.enter_context(Http(self.settings))

    @cached_property
    def language_model(self) -> "LanguageModel | None":
        return self.open_model(self.settings.llm.model)

    def open_model(self, name: str) -> "LanguageModel | None":
        """A model at the endpoint of the `llm` settings, or None for no name."""
        if not name:
            return None
        from papertide.providers.chat import ChatModel
        from papertide.providers.endpoint import Endpoint

        settings, keep = self.settings.llm, self._resources.enter_context
        endpoint = keep(closing(Endpoint("llm", settings, settings.timeout)))
        replies = keep(closing(ContentCache(self.path / REPLY_FILE, "replies", "reply")))
        return ChatModel(name, settings, endpoint, Ledger(self.database, self.now), replies)

    def usage(self, days: int) -> list[Usage]:
        return Ledger(self.database, self.now).last(days)

    def papers(self, ids: Iterable[str]) -> dict[str, Paper]:
        with self.database.reading() as connection:
            return papers.get(connection, ids)

    def keep(self, found: Iterable[Paper]) -> list[Paper]:
        """Store papers without making them candidates. Returns the records that stand for them."""
        with self.database.writing() as connection:
            return papers.put(connection, list(found))

    def close(self) -> None:
        self._resources.close()
