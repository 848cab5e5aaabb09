"""How many papers are on a subject, period by period."""

import datetime as dt
import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, groupby

from papertide.core.categories import archive_of, find_category
from papertide.core.errors import InputError
from papertide.core.records import graph_results
from papertide.core.records.graph_results import Period, Trend
from papertide.core.records.paper import Paper
from papertide.core.text import fold, tidy, words
from papertide.nlp.markup import with_greek_names, without_markup
from papertide.nlp.terms import stemmed
from papertide.nlp.topics import topic_of

_PERIOD_STARTS: dict[str, Callable[[dt.date], dt.date]] = {
    "day": lambda day: day,
    "week": lambda day: day - dt.timedelta(days=day.weekday()),
    "month": lambda day: day.replace(day=1),
    "year": lambda day: day.replace(month=1, day=1),
}
_MOST_PERIODS_BY_DEFAULT = 60
_STRAY_SHARE = 0.05


def trend_among(papers: Iterable[Paper], subject: str, unit: str | None = None) -> Trend:
    """A category's code counts its papers; other text counts titles and abstracts that say it."""
    if unit is not None and unit not in _PERIOD_STARTS:
        raise InputError(f"A period can be a {', '.join(_PERIOD_STARTS)}; not {unit!r:.40}.")
    code = find_category(subject)
    belongs = _in_category(code) if code else _mentioning(subject)
    totals: Counter[dt.date] = Counter()
    hits: Counter[dt.date] = Counter()
    for paper in papers:
        if paper.date:
            totals[paper.date] += 1
            hits[paper.date] += belongs(paper)
    unit = unit or _fitting_unit(totals)
    return Trend(code or tidy(subject), bool(code), unit, tuple(_periods(hits, totals, unit)))


def _fitting_unit(totals: Counter[dt.date]) -> str:
    """The unit for the time that most papers span: a few old classics must not coarsen it."""
    if not totals:
        return "day"
    days = sorted(totals)
    reached = list(accumulate(totals[day] for day in days))
    first = days[bisect(reached, _STRAY_SHARE * reached[-1])]
    last = days[bisect(reached, (1 - _STRAY_SHARE) * reached[-1])]
    longest = (last - first).days / _MOST_PERIODS_BY_DEFAULT
    lengths = graph_results.DAYS_IN_UNIT
    return next((unit for unit, length in lengths.items() if length >= longest), "year")


def _periods(hits: Counter[dt.date], totals: Counter[dt.date], unit: str) -> Iterator[Period]:
    for start, group in groupby(sorted(totals), _PERIOD_STARTS[unit]):
        days = list(group)
        yield Period(start, sum(hits[day] for day in days), sum(totals[day] for day in days))


def _in_category(code: str) -> Callable[[Paper], bool]:
    return lambda paper: any(code in (own, archive_of(own)) for own in paper.categories)


def _mentioning(name: str) -> Callable[[Paper], bool]:
    if not words(name):
        raise InputError("Name a topic, such as 'diffusion model', or a category, such as cs.CL.")
    topic = topic_of(name)
    # Stemming every paper is slow. Only the last three letters of a stem may be respelled.
    starts = (
        r"\w*\W+".join(re.escape(stem[: max(len(stem) - 3, 2)]) for stem in stemmed(phrase).split())
        for phrase in topic.phrases()
    )
    start = re.compile("|".join(starts))

    def is_about(paper: Paper) -> bool:
        text = paper.text
        return bool(start.search(with_greek_names(fold(without_markup(text))))) and topic.is_in(
            text
        )

    return is_about
