"""Where things go in a chart, in per cent of its width and height. Templates draw them."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from math import ceil
from typing import NamedTuple

from papertide.core.records.digest import WeightSnapshot
from papertide.core.records.graph_results import Period, Trend

_TICKS = 5
_ENOUGH_PAPERS = 100


class Tick(NamedTuple):
    x: float
    date: dt.date | None


class WeightLine(NamedTuple):
    key: str
    name: str
    points: list[tuple[float, float]]


class Band(NamedTuple):
    state: str
    x: float
    width: float


class Bar(NamedTuple):
    x: float
    width: float
    height: float


@dataclass(frozen=True, slots=True)
class WeightChart:
    lines: list[WeightLine]
    """The present directions in their order, then those that are gone."""
    bands: list[Band]
    ticks: list[Tick]


@dataclass(frozen=True, slots=True)
class TrendChart:
    periods: list[Period]
    bars: list[Bar]
    top: float
    """The share at the full height."""
    ticks: list[Tick]


def weights(history: Sequence[WeightSnapshot]) -> WeightChart | None:
    """A step for each digest, since interests age by the days that were answered."""
    if len(history) < 2:
        return None
    xs = [round(100 * place / (len(history) - 1), 2) for place in range(len(history))]
    names: dict[str, str] = {}
    for snapshot in reversed(history):
        names |= {key: name for key, name in snapshot.names.items() if key not in names}

    def points(key: str) -> list[tuple[float, float]]:
        held = ((x, snapshot.weights.get(key)) for x, snapshot in zip(xs, history, strict=True))
        return [(x, round(100 * (1 - weight), 1)) for x, weight in held if weight is not None]

    bands = []
    # A state is what the answers since the digest before led to, so its band begins there.
    for state, group in groupby(range(1, len(history)), lambda place: history[place].state):
        places = list(group)
        start = xs[places[0] - 1]
        bands.append(Band(state, start, round(xs[places[-1]] - start, 2)))
    lines = [WeightLine(key, name, points(key)) for key, name in names.items()]
    return WeightChart(lines, bands, _ticks(xs, [snapshot.date for snapshot in history]))


def shares(trend: Trend) -> TrendChart:
    """A period with very few papers is left out, since its share would dwarf the rest."""
    fullest = max((period.total for period in trend.periods), default=0)
    enough = min(_ENOUGH_PAPERS, fullest / 10)
    periods = [period for period in trend.periods if period.total >= enough]
    top = max((period.share for period in periods), default=0) or 1
    step = 100 / max(len(periods), 1)
    bars = [
        Bar(
            round((place + 0.1) * step, 3), round(0.8 * step, 3), round(100 * period.share / top, 2)
        )
        for place, period in enumerate(periods)
    ]
    middles = [bar.x + bar.width / 2 for bar in bars]
    return TrendChart(periods, bars, top, _ticks(middles, [period.start for period in periods]))


def _ticks(xs: Sequence[float], dates: Sequence[dt.date | None]) -> list[Tick]:
    """Evenly, back from the last."""
    every = max(ceil((len(xs) - 1) / (_TICKS - 1)), 1)
    return [Tick(x, date) for x, date in zip(xs, dates, strict=True)][::-every][::-1]
