"""The topics to offer for muting beside each paper of a digest."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from papertide.app.home import Home
from papertide.core.records.paper import Paper
from papertide.nlp.phrases import distinct, phrases_of, runs, stemmed
from papertide.store import listings

_OFFERED = 3
_TITLES = 4_000
_LOOK_BACK = dt.timedelta(days=7)
_OFTEN = 6
"""A phrase in this many titles is a topic beyond doubt."""
_SHARE_OF_THE_LIST = 0.3


@lru_cache(maxsize=16)
def topics_of(
    home: Home, day: dt.date, papers: tuple[Paper, ...], interests: tuple[str, ...]
) -> dict[str, list[str]]:
    """Phrases that other authors put in their titles too: any other would mute nothing else."""
    in_titles = _title_phrases(home, day)
    in_list = Counter(key for paper in papers for key in phrases_of(paper.text))
    too_many = max(_SHARE_OF_THE_LIST * len(papers), 2)

    def own(paper: Paper) -> list[str]:
        title, found = phrases_of(paper.title), phrases_of(paper.text)

        def merit(key: str) -> float:
            others = min(in_titles[key] - (key in title), _OFTEN)
            return (others + 0.1) * (4 if key in title else 1) * (1 + key.count(" ") / 2)

        known = (key for key in found if " " in key and in_titles[key] and in_list[key] <= too_many)
        best = sorted(known, key=merit, reverse=True)
        return distinct((found[key] for key in best), _OFFERED, interests)

    return {paper.id: own(paper) for paper in papers}


def _title_phrases(home: Home, day: dt.date) -> Counter[str]:
    recent: Sequence[Paper] = []
    with home.database.reading() as connection:
        for each in reversed(listings.days(connection, day - _LOOK_BACK, day)):
            if len(recent) < _TITLES:
                recent = [*recent, *listings.on_day(connection, each)]
    return Counter(key for paper in recent[:_TITLES] for key in _endings(paper.title))


def _endings(title: str) -> set[str]:
    """A subject ends its run of words, as a mere attribute such as "long term" seldom does."""
    return {stemmed(" ".join(run[-size:])).strip() for run in runs(title) for size in (2, 3, 4)}
