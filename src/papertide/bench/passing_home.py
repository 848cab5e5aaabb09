"""A home that lasts only for one measurement, so that the user's own stays as it is."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from papertide.app.home import Home
from papertide.core.config import Settings


@contextmanager
def passing_home(home: Home) -> Iterator[Home]:
    """Empty and offline, with the embedder that `home` names."""
    settings = Settings(offline=True, embedder=home.settings.embedder)
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Home(Path(folder), settings, home.progress, home.now)) as passing,
    ):
        yield passing
