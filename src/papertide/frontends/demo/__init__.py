"""A few days of a scripted reader, played in a scratch home."""

import datetime as dt
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from papertide.app.fetch import listing_paths
from papertide.app.library import Library
from papertide.app.views import phrase_spans
from papertide.core.config import Settings, default_home, load_settings
from papertide.core.errors import InputError
from papertide.core.progress import Progress
from papertide.core.records.digest import Digest
from papertide.core.records.events import Reply
from papertide.core.records.profile import Profile

PAPERS_SHOWN = 5
_SAMPLE = Path(__file__).with_name("model-written-sample.jsonl")


@dataclass(frozen=True, slots=True)
class _Script:
    about: str
    likes: tuple[str, ...]
    """The reader selects the titles that hold one of these."""
    requests: tuple[str, ...]
    """What they add to their answer on each day."""


_FOR_SAMPLE = _Script(
    "I work on quantum error correction, especially surface codes, but not on quantum annealing",
    ("surface code", "decoder", "decoding", "LDPC", "radio burst"),
    ("", "more on fast radio bursts", "less quantum machine learning", ""),
)
# Subjects that any real day of arXiv has papers on.
_FOR_LISTINGS = _Script(
    "I work on LLM agents, especially memory and tool use, but not on image generation",
    ("memory", "tool", "dark matter"),
    ("", "more on dark matter", "less reinforcement learning", ""),
)


@dataclass(frozen=True, slots=True)
class Command:
    """What a user would type to get the next result."""

    line: str


def play(days: Path | None, progress: Progress) -> Iterator[Command | Profile | Digest | Reply]:
    script = _FOR_LISTINGS if days else _FOR_SAMPLE
    settings = Settings(offline=True, embedder=load_settings(default_home()).embedder)
    with (
        tempfile.TemporaryDirectory(prefix="papertide-demo-") as home,
        Library(home, settings=settings, progress=progress) as library,
    ):
        dates = _import(library, days or _SAMPLE, len(script.requests))
        yield Command(f'init --about "{script.about}"')
        reader = library.start(script.about)
        yield reader.profile()
        for date, request in zip(dates, script.requests, strict=False):
            yield Command(f"digest --date {date}")
            yield (digest := reader.digest(date))
            if answer := ", ".join(filter(None, [_verdict(digest, script.likes), request])):
                yield Command(f'feedback "{answer}"')
                yield reader.feedback(answer)
        yield Command("profile")
        yield reader.profile()


def _import(library: Library, listings: Path, days: int) -> list[dt.date]:
    for path in listing_paths(listings):
        library.import_listings(path)
        if len(library.days()) >= days:
            break
    if not library.days():
        raise InputError(f"{listings} holds no papers to play.")
    return library.days()


def _verdict(digest: Digest, likes: tuple[str, ...]) -> str:
    """Among the papers shown, pick the titles that the reader likes; reject the last if not."""
    shown = digest.entries[:PAPERS_SHOWN]
    liked = [entry.rank for entry in shown if phrase_spans(entry.paper.title, likes)]
    rejected = [f"not {entry.rank}" for entry in shown[-1:] if entry.rank not in liked]
    return ", ".join(filter(None, [" ".join(map(str, liked)), *rejected]))
