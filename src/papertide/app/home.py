"""An open home: the things that every step of the loop works with."""

import datetime as dt
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from papertide.core.config import Settings, default_home, load_settings
from papertide.core.errors import NotFoundError, StoreError
from papertide.core.files import file_errors
from papertide.core.progress import Progress
from papertide.core.records.maintenance import EMBEDDING, Usage
from papertide.core.records.paper import Paper, normal_id
from papertide.core.text import tidy
from papertide.nlp.embedding import Embedder, Embeddings, OnnxEmbedder
from papertide.store import papers, privacy, readers
from papertide.store.cache import ContentCache, VectorCache
from papertide.store.database import Database, upgrade
from papertide.store.outcomes import Outcomes
from papertide.store.usage import UsageLedger

if TYPE_CHECKING:
    from papertide.core.http.client import Http
    from papertide.nlp.llm import LanguageModel
    from papertide.nlp.llm.chat import ChatModel

DEFAULT_READER = "default"
STORE_FILE = "papertide.db"
VECTOR_FILE = "cache/vectors.db"
_REPLY_FILE = "cache/replies.db"
_SHORT_WAIT = 4.0


@contextmanager
def open_embeddings(
    home: Path, settings: Settings, progress: Progress, spent: Counter[str] | None = None
) -> Iterator[Embeddings]:
    """What an endpoint takes for embedding is added to `spent`."""
    chosen = settings.embedder
    is_remote = bool(chosen.preset or chosen.url)
    embedder: Embedder | None = None
    with ExitStack() as stack:
        if chosen.enabled and is_remote:
            from papertide.nlp.endpoint import ModelEndpoint
            from papertide.nlp.remote_embedding import Centred, EndpointEmbedder

            endpoint = ModelEndpoint("embedder", chosen, settings.llm.timeout)
            stack.callback(endpoint.close)
            counts = Counter[str]() if spent is None else spent
            embedder = Centred(EndpointEmbedder(chosen.model, endpoint, counts))
        elif chosen.enabled:
            embedder = OnnxEmbedder(chosen, progress)
        cache = stack.enter_context(closing(VectorCache(home / VECTOR_FILE)))
        report = partial(Outcomes(home).note, "embedder", chosen.model)
        yield Embeddings(embedder, cache, progress, may_change=is_remote, report=report)


class Home:
    """The store, the models and the HTTP client of one data folder, with the clock and progress."""

    # A reader's view of the home has these two of its own, and shares all else.
    __slots__ = ("__dict__", "_viewer", "database")

    def __init__(
        self, path: Path, settings: Settings, progress: Progress, now: Callable[[], dt.datetime]
    ) -> None:
        self.path, self.settings, self.progress, self.now = path, settings, progress, now
        self._viewer: str | None = None
        self.outcomes = Outcomes(path)
        with ExitStack() as stack:
            location = settings.store_url.get_secret_value() or path / STORE_FILE
            self.database = stack.enter_context(closing(Database(location)))
            upgrade(self.database)
            self._ledger = UsageLedger(self.database, now)
            self._embedded = Counter[str]()
            stack.callback(self._count_embedding)
            embeddings = open_embeddings(path, settings, progress, self._embedded)
            self.embeddings = stack.enter_context(embeddings)
            self._resources = stack.pop_all()

    def seen_by(self, reader: str | None) -> "Home":
        """This home without what is private to other readers; with None, the whole of it."""
        view = Home.__new__(Home)
        view.__dict__, view._viewer = self.__dict__, reader
        view.database = self.database.behind(privacy.screen_for(reader) if reader else None)
        return view

    @property
    def viewer(self) -> str:
        """Whose view this is; else the `reader` setting, the only reader, or the default one."""
        if name := self._viewer or self.settings.reader:
            return name
        with self.database.reading() as connection:
            names = list(readers.names(connection))
        return names[0] if len(names) == 1 else DEFAULT_READER

    @cached_property
    def http(self) -> "Http":
        return self._open_http(self.settings)

    @cached_property
    def impatient_http(self) -> "Http":
        """For what a digest can do without: one try, and a short wait."""
        timeout = min(self.settings.sources.timeout, _SHORT_WAIT)
        sources = self.settings.sources.model_copy(update={"timeout": timeout, "attempts": 1})
        return self._open_http(self.settings.model_copy(update={"sources": sources}))

    @cached_property
    def language_model(self) -> "LanguageModel | None":
        return self.open_model(self.settings.llm.model)

    def open_model(self, name: str, *, cached: bool = True) -> "ChatModel | None":
        """A model at the endpoint of the `llm` settings, or None for no name."""
        if not name:
            return None
        from papertide.nlp.endpoint import ModelEndpoint
        from papertide.nlp.llm.chat import ChatModel

        settings, keep = self.settings.llm, self._resources.enter_context
        endpoint = keep(closing(ModelEndpoint("llm", settings, settings.timeout)))
        replies = keep(closing(ContentCache(self.path / _REPLY_FILE, "replies", "reply")))
        report = partial(self.outcomes.note, "language model", name)
        return ChatModel(
            name, settings, endpoint, self._ledger, replies if cached else None, report
        )

    def usage(self, days: int) -> list[Usage]:
        self._count_embedding()
        return self._ledger.last(days)

    def take_spent(self) -> dict[str, Counter[str]]:
        """By purpose, what this home's calls took since it was last asked."""
        self._count_embedding()
        spent = dict(self._ledger.added)
        self._ledger.added.clear()
        return spent

    def papers(self, ids: Iterable[str]) -> dict[str, Paper]:
        with self.database.reading() as connection:
            return papers.get(connection, ids)

    def papers_in_order(self, ids: Iterable[str]) -> list[Paper]:
        wanted = list(ids)
        found = self.papers(wanted)
        return [found[id] for id in wanted]

    def stored_paper(self, name: str) -> Paper:
        """The stored paper that has this id, or another name such as a DOI or a link."""
        with self.database.reading() as connection:
            ids = papers.resolve(connection, [name, normal_id(name)]).values()
            found = papers.get(connection, [name]) or papers.get(connection, ids)
        if not found:
            raise NotFoundError(f"No stored paper has the id {tidy(name)[:80]!r}.")
        return next(iter(found.values()))

    def keep(self, found: Iterable[Paper]) -> list[Paper]:
        """Store papers without making them candidates. Returns the records that stand for them."""
        with self.database.writing() as connection:
            return papers.put(connection, list(found))

    def protect_store(self) -> None:
        """Before it is given a secret."""
        for path in self.path.glob(f"{STORE_FILE}*"):
            with file_errors(path, "protect"):
                path.chmod(0o600)

    def close(self) -> None:
        self._resources.close()

    def _open_http(self, settings: Settings) -> "Http":
        from papertide.core.http.client import Http

        return self._resources.enter_context(Http(settings))

    def _count_embedding(self) -> None:
        """Afterwards, because texts may be embedded while the store is locked."""
        if self._embedded:
            # A count that no budget rests on must not fail work that is done.
            with suppress(StoreError):
                self._ledger.add(EMBEDDING, self.settings.embedder.model, self._embedded)
                self._embedded.clear()


def open_default_home(progress: Progress) -> closing[Home]:
    """For benchmarks that may spend tokens, which the home counts and keeps within its budget."""
    path = default_home()
    return closing(Home(path, load_settings(path), progress, local_now))


@contextmanager
def open_default_embeddings(progress: Progress) -> Iterator[Embeddings]:
    """The home's embedder and its cache, which is all that other benchmarks take from the home."""
    path = default_home()
    with open_embeddings(path, load_settings(path), progress) as embeddings:
        yield embeddings


def local_now(zone: ZoneInfo | None = None) -> dt.datetime:
    """By default in the machine's own zone."""
    return dt.datetime.now(dt.UTC).astimezone(zone)
