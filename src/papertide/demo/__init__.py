"""A few days of a scripted reader, played in a scratch home."""

import datetime as dt
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from papertide.config import Settings, default_home, load_settings
from papertide.errors import InputError
from papertide.features.phrases import mentions
from papertide.library import Library
from papertide.reader import Reply
from papertide.records.digest import Digest
from papertide.records.profile import Profile
from papertide.records.progress import Progress
from papertide.sources.listings import listing_files

SAMPLE = Path(__file__).with_name("model-written-sample.jsonl")
ABOUT = "I work on quantum error correction, especially surface codes, but not on quantum annealing"
LIKES = ("surface code", "decoder", "decoding", "LDPC", "radio burst")
WISHES = ("", "more on fast radio bursts", "less quantum machine learning", "")
"""What the reader adds to their answer on each day."""


@dataclass(frozen=True, slots=True)
class Command:
    """What a user would type to get the next result."""

    line: str


def play(days: Path | None, progress: Progress) -> Iterator[Command | Profile | Digest | Reply]:
    settings = Settings(offline=True, embedder=load_settings(default_home()).embedder)
    with (
        tempfile.TemporaryDirectory(prefix="papertide-demo-") as home,
        Library(home, settings=settings, progress=progress) as library,
    ):
        dates = _import(library, days or SAMPLE)
        yield Command(f'init --about "{ABOUT}"')
        reader = library.start(ABOUT)
        yield reader.profile()
        for date, wish in zip(dates, WISHES, strict=False):
            yield Command(f"digest --date {date}")
            yield (digest := reader.digest(date))
            if answer := ", ".join(filter(None, [_verdict(digest), wish])):
                yield Command(f'feedback "{answer}"')
                yield reader.feedback(answer)
        yield Command("profile")
        yield reader.profile()


def _import(library: Library, listings: Path) -> list[dt.date]:
    for path in listing_files([listings]):
        library.import_listings(path)
        if len(library.days()) >= len(WISHES):
            break
    if not library.days():
        raise InputError(f"{listings} holds no papers to play.")
    return library.days()


def _verdict(digest: Digest) -> str:
    """Among the five shown, pick the titles that the reader likes and reject the last other."""
    top = digest.entries[:5]
    liked = [e.rank for e in top if any(mentions(e.paper.title, each) for each in LIKES)]
    others = [f"not {e.rank}" for e in top[-1:] if e.rank not in liked]
    return ", ".join(filter(None, [" ".join(map(str, liked)), *others]))
