"""An open home: the things that every step of the loop works with."""

import copy
import datetime as dt
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from papertide.core.config import Settings, default_home, load_settings
from papertide.core.errors import InputError, NotFoundError, StoreError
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
    from papertide.nlp.reranker import Reranker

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

    def __init__(
        self, path: Path, settings: Settings, progress: Progress, now: Callable[[], dt.datetime]
    ) -> None:
        self.path, self.settings, self.progress, self.now = path, settings, progress, now
        self._viewer: str | None = None
        self._views: dict[str | None, Home] = {None: self}
        # Each is opened at its first use, and then serves all the views.
        self._http = cache(self._open_http)
        self._language_model = cache(partial(self.open_model, settings.llm.model))
        self._reranker = cache(self._open_reranker)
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
        """This home without what is private to other readers; with None, the whole of it.

        A reader always gets the same view, so what is cached by home is found again.
        """
        if reader is not None and reader not in self._views:
            view = copy.copy(self)
            view._viewer, view.database = reader, self.database.behind(privacy.screen_for(reader))
            self._views[reader] = view
        return self._views[reader]

    @property
    def viewer(self) -> str:
        """Whose view this is. The whole home acts for the default reader."""
        return self._viewer or self.reader_name(None)

    def reader_name(self, typed: str | None) -> str:
        """As that reader spells it, if they exist. For no name, see `Library.reader`."""
        with self.database.reading() as connection:
            names = list(readers.names(connection))
        name = tidy(typed or "") or self.settings.reader
        if not name:
            return names[0] if len(names) == 1 else DEFAULT_READER
        if not re.fullmatch(r"\w[\w .'@-]{0,63}", name):
            raise InputError(
                f"A reader's name has up to 64 letters, digits, spaces and .'@-; not {name[:80]!r}."
            )
        return next((other for other in names if other.casefold() == name.casefold()), name)

    @property
    def has_lab(self) -> bool:
        """Whether several readers share this home."""
        with self.database.reading() as connection:
            return len(readers.names(connection)) > 1

    @property
    def http(self) -> "Http":
        return self._http(is_patient=True)

    @property
    def impatient_http(self) -> "Http":
        """For what a digest can do without: one try, and a short wait."""
        return self._http(is_patient=False)

    @property
    def language_model(self) -> "LanguageModel | None":
        return self._language_model()

    @property
    def reranker(self) -> "Reranker | None":
        return self._reranker()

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

    def _open_http(self, *, is_patient: bool) -> "Http":
        from papertide.core.http.client import Http

        settings = self.settings
        if not is_patient:
            hurry = {"timeout": min(settings.sources.timeout, _SHORT_WAIT), "attempts": 1}
            sources = settings.sources.model_copy(update=hurry)
            settings = settings.model_copy(update={"sources": sources})
        return self._resources.enter_context(Http(settings))

    def _open_reranker(self) -> "Reranker | None":
        from papertide.nlp.reranker import Reranker

        chosen = self.settings.embedder
        is_wanted = chosen.enabled and chosen.reranker
        return Reranker(chosen.reranker, self.progress) if is_wanted else None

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
