"""Making papers findable by meaning while nobody waits: after the daily run, and in the web app."""

from contextlib import closing
from pathlib import Path
from urllib.parse import urlsplit

from papertide.app import search
from papertide.app.home import Home, local_now
from papertide.core.config import EmbedderSettings, Settings
from papertide.core.errors import PapertideError
from papertide.core.http.network import is_this_machine
from papertide.core.progress import Progress
from papertide.nlp.endpoint import PRESETS

AFTER_A_RUN = 2_000
"""The most papers that one daily run embeds: about two days of arXiv, in a minute or so."""


def is_wanted(settings: EmbedderSettings) -> bool:
    """Never with an endpoint on another machine, which may charge for each paper."""
    url = settings.url or PRESETS[settings.preset].url
    is_here = not url or is_this_machine(urlsplit(url).hostname or "")
    return settings.enabled and settings.background and is_here


def embed_after_run(path: Path, settings: Settings, progress: Progress) -> None:
    """A failure is only told, since the run itself is done."""
    if is_wanted(settings.embedder):
        try:
            with closing(Home(path, settings, progress, local_now)) as home:
                search.embed_newest(home, AFTER_A_RUN)
        except PapertideError as error:
            progress.notice(f"New papers were not prepared for search. {error}")
