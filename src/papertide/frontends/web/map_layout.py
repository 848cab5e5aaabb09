"""Where the nodes of a paper's map go. Time runs from left to right, and each label has a row.

Places are in per cent, so a map that is drawn larger spreads out while its labels keep their size.
"""

import datetime as dt
import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations, groupby
from typing import NamedTuple

import numpy as np

from papertide.app.paper_map import USUAL_SIZE, MapNode, PaperMap
from papertide.core.records.paper import Paper, known_date
from papertide.core.records.reviewing import venue_name
from papertide.core.text import shortened
from papertide.reports.render import readable

# In pixels, on a map of the usual size.
_WIDTH, _MARGIN, _SLOT, _ROW = 960, 26, 176, 50
"""A slot holds a node and its label."""
_SMALLEST, _LARGEST = 4.5, 15
_LETTERS, _WIDE_LETTERS = 24, 20
"""In each of a label's two lines. Capitals are wide, as is the centre's bold type."""
_SPARE_ROWS = 1.3
_FEWEST_ROWS = 5
_NARROWEST_PERIOD = 64
_UNDATED = "No date"


class MapSpot(NamedTuple):
    x: float
    y: float
    radius: float
    title: list[str]
    """In lines."""
    byline: str


class MapPeriod(NamedTuple):
    x: float
    width: float
    name: str


@dataclass(frozen=True, slots=True)
class MapLayout:
    width: int
    height: int
    """The least at which all labels have room."""
    spots: list[MapSpot]
    """In the order of the map's nodes."""
    periods: list[MapPeriod]


def lay_out(found: PaperMap) -> MapLayout:
    """Nodes follow each other at equal steps, so a period is as wide as it is full."""
    nodes = found.nodes
    width = round(_WIDTH * math.sqrt(max(len(nodes) / (USUAL_SIZE + 2), 1)))
    step = (width - _MARGIN - _SLOT) / len(nodes)
    by_time = sorted(range(len(nodes)), key=lambda at: nodes[at].paper.date or dt.date.min)
    side_by_side = math.ceil(_SLOT / step)
    count = max(math.ceil(_SPARE_ROWS * side_by_side), _FEWEST_ROWS)
    wanted, most = _heights(found) * (count - 1), max(node.times_cited for node in nodes)
    spots: dict[int, MapSpot] = {}
    rows: list[int] = []
    for place, at in enumerate(by_time):
        free = sorted(set(range(count)).difference(rows[max(place + 1 - side_by_side, 0) :]))
        rows.append(free[np.abs(np.array(free) - wanted[at]).argmin()])
        x, y = (_MARGIN + (place + 0.5) * step) / width, (rows[-1] + 0.6) / (count + 0.2)
        spots[at] = _spot(nodes[at], x, y, most)
    papers = [nodes[at].paper for at in by_time]
    periods, start = [], 0.0
    for name, passed in _periods(papers, math.ceil(_NARROWEST_PERIOD / step)):
        end = 100 if passed == len(nodes) else 100 * (_MARGIN + passed * step) / width
        periods.append(MapPeriod(round(start, 2), round(end - start, 2), name))
        start = end
    return MapLayout(width, count * _ROW, [spots[at] for at in range(len(nodes))], periods)


def _spot(node: MapNode, x: float, y: float, most_cited: int) -> MapSpot:
    paper = node.paper
    radius = _SMALLEST + (_LARGEST - _SMALLEST) * math.sqrt(node.times_cited / max(most_cited, 10))
    radius = max(radius, 9) if node.role == "centre" else radius
    title = (
        venue_name(paper.venue)
        if node.role == "submission" and paper.venue
        else readable(paper.title)
    )
    is_wide = title.isupper() or node.role == "centre"
    letters = _WIDE_LETTERS if is_wide else _LETTERS
    first = "".join(textwrap.wrap(title, letters)[:1])
    lines = list(filter(None, [first, shortened(title[len(first) :].strip(), letters)]))
    name = "".join(paper.authors[0].split()[-1:])[:_LETTERS] if paper.authors else ""
    name = "Submitted" if node.role == "submission" else name
    byline = f"{name} {known_date(paper)[:4]}".strip()
    return MapSpot(round(100 * x, 2), round(100 * y, 2), round(radius, 1), lines, byline)


def _heights(found: PaperMap) -> np.ndarray:
    """From 0 to 1, and alike for nodes that cite each other or that one paragraph cites.

    This is spectral ordering. The centre is tied to nearly all, so it is left out of that.
    """
    count = len(found.nodes)
    if count < 3:
        return np.full(count, 0.5)
    ties = np.zeros((count, count))
    for pair in found.edges:
        ties[pair] = 1
    paragraphs = [set(node.entry.paragraphs if node.entry else ()) for node in found.nodes]
    for one, other in combinations(range(count), 2):
        if both := paragraphs[one] & paragraphs[other]:
            ties[one, other] += len(both) / len(paragraphs[one] | paragraphs[other])
    ties = (ties + ties.T)[1:, 1:] + 1 / count  # Weak ties between all make it one whole.
    scale = ties.sum(axis=1) ** -0.5
    vector = np.linalg.eigh(ties * scale * scale[:, None])[1][:, -2] * scale
    vector *= np.sign(vector[0]) or 1
    return np.array([0.5, *vector.argsort().argsort() / (count - 2)])


def _periods(papers: Sequence[Paper], fewest: int) -> list[tuple[str, int]]:
    """For papers in order of time: each period's name, and how many have come by its end.

    A period is a month if all are of one year, and else a year. Those with under `fewest` papers
    are joined.
    """
    dated = list(filter(None, map(known_date, papers)))
    is_one_year = len({day[:4] for day in dated}) == 1 and all("-" in day for day in dated)
    form = "%b %Y" if is_one_year else "%Y"
    names = [paper.date.strftime(form) if paper.date else _UNDATED for paper in papers]
    periods: list[list[str]] = []
    for _, members in groupby(names):
        same = list(members)
        if periods and max(len(periods[-1]), len(same)) < fewest and periods[-1][0] != _UNDATED:
            periods[-1] += same
        else:
            periods.append(same)
    titles = ("–".join(dict.fromkeys([period[0], period[-1]])) for period in periods)
    return list(zip(titles, accumulate(map(len, periods)), strict=True))
