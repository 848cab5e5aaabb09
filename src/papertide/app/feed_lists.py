"""The feeds in OPML files, which a reader may bring among their libraries."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from papertide.core.errors import InputError
from papertide.core.text import counted
from papertide.recommend.profile.edits import checked_feed
from papertide.sources.opml import is_opml, read_opml


def take_feeds(
    files: Iterable[Path], tell: Callable[[str], None], check: Callable[[str], str] = checked_feed
) -> tuple[list[str], list[Path]]:
    """The feeds that pass the check, and the files that are not OPML. `tell` hears of each list."""
    feeds: list[str] = []
    others: list[Path] = []
    for path in files:
        if not is_opml(path):
            others.append(path)
            continue
        with _left_out(tell):
            listed = read_opml(path)
            tell(f"{path.name} lists {counted(len(listed), 'feed')}.")
            for address in listed:
                with _left_out(tell):
                    feeds.append(check(address))
    return feeds, others


@contextmanager
def _left_out(tell: Callable[[str], None]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        tell(f"Left out: {error}")
