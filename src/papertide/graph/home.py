"""What the graph needs of an open home."""

import datetime as dt
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from papertide.core.config import Settings
from papertide.core.records.progress import Progress
from papertide.store.database import Database

if TYPE_CHECKING:
    from papertide.core.http.client import Http
    from papertide.nlp.llm.model import LanguageModel


class GraphHost(Protocol):
    path: Path
    settings: Settings
    progress: Progress
    now: Callable[[], dt.datetime]
    database: Database

    @property
    def http(self) -> "Http": ...

    def open_model(self, name: str) -> "LanguageModel | None": ...
