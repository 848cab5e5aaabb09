"""How many of the stored papers belong to a topic or a category, over time."""

import datetime as dt
import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate, groupby
from pathlib import Path
from typing import TYPE_CHECKING

from papertide.core.categories import archive_of, find_category
from papertide.core.errors import InputError
from papertide.core.plots import picture
from papertide.core.records.paper import Paper
from papertide.core.text import fold, tidy, words

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_STARTS: dict[str, Callable[[dt.date], dt.date]] = {
    "day": lambda day: day,
    "week": lambda day: day - dt.timedelta(days=day.weekday()),
    "month": lambda day: day.replace(day=1),
    "year": lambda day: day.replace(month=1, day=1),
}
_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_MOST_PERIODS_BY_DEFAULT = 60
_STRAY_SHARE = 0.05


@dataclass(frozen=True, slots=True)
class Period:
    start: dt.date
    papers: int
    total: int

    @property
    def share(self) -> float:
        return self.papers / self.total


@dataclass(frozen=True, slots=True)
class Trend:
    subject: str
    is_category: bool
    unit: str
    periods: tuple[Period, ...]
    """Only those in which some paper is stored: the others say nothing about the subject."""

    def plot(self, path: str | Path) -> None:
        """Draw the counts and their share as a PNG, SVG or PDF file."""
        with picture(Path(path), height=5) as figure:
            self._draw(figure)

    def _draw(self, figure: "Figure") -> None:
        from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
        from matplotlib.ticker import MaxNLocator, PercentFormatter

        counts, shares = figure.subplots(2, sharex=True)
        days = date2num([period.start for period in self.periods])
        heights = [period.papers for period in self.periods]
        # The outline keeps a bar in sight that is narrower than a pixel.
        counts.bar(days, heights, 0.8 * _DAYS[self.unit], edgecolor="C0")
        counts.set_title(self.subject, parse_math=False)
        counts.set_ylabel(f"Papers a {self.unit}")
        counts.yaxis.set_major_locator(MaxNLocator(integer=True))
        shares.plot(days, [period.share for period in self.periods], marker="o", clip_on=False)
        shares.set(ylabel="Share of the stored papers", ylim=(0, None))
        shares.yaxis.set_major_formatter(PercentFormatter(1))
        shares.xaxis.set_major_locator(locator := AutoDateLocator())
        shares.xaxis.set_major_formatter(ConciseDateFormatter(locator))


def trend(papers: Iterable[Paper], subject: str, unit: str | None = None) -> Trend:
    """A category's code counts its papers; other text counts titles and abstracts that say it."""
    if unit is not None and unit not in _STARTS:
        raise InputError(f"A period can be a {', '.join(_STARTS)}; not {unit!r:.40}.")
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
    """By the time that most papers span, so that a few classics do not flatten a month's days."""
    if not totals:
        return "day"
    days = sorted(totals)
    reached = list(accumulate(totals[day] for day in days))
    first, last = (days[bisect(reached, s * reached[-1])] for s in (_STRAY_SHARE, 1 - _STRAY_SHARE))
    longest = (last - first).days / _MOST_PERIODS_BY_DEFAULT
    return next((unit for unit, length in _DAYS.items() if length >= longest), "year")


def _periods(hits: Counter[dt.date], totals: Counter[dt.date], unit: str) -> Iterator[Period]:
    for start, group in groupby(sorted(totals), _STARTS[unit]):
        days = list(group)
        yield Period(start, sum(hits[day] for day in days), sum(totals[day] for day in days))


def _in_category(code: str) -> Callable[[Paper], bool]:
    return lambda paper: any(code in (each, archive_of(each)) for each in paper.categories)


def _mentioning(phrase: str) -> Callable[[Paper], bool]:
    """As whole words, with or without hyphens and a plural s."""
    stems = [word.removesuffix("s") if len(word) > 3 else word for word in words(phrase)]
    if not stems:
        raise InputError("Name a topic, such as 'diffusion model', or a category, such as cs.CL.")
    pattern = re.compile(r"\b" + r"\W+".join(f"{stem}s?" for stem in stems) + r"\b")
    return lambda paper: stems[0] in (text := fold(paper.text)) and bool(pattern.search(text))
