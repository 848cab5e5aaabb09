"""The benchmarks' plots."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from papertide.bench.methods import OURS
from papertide.bench.replay import NDCG, SCORED_FROM, SWITCH
from papertide.core.plots import check_picture, picture

_OURS, _OTHERS = "#0b6e99", "#a9b4bd"
_OUR_LINE, _OTHER_LINE = {"color": _OURS, "linewidth": 2.6}, {"linewidth": 1.1, "alpha": 0.8}
_LINES = 5


def check_plot(path: Path | None) -> None:
    """Refuse a path that cannot be plotted to, before the long work starts."""
    if path:
        check_picture(path)


def plot_methods(
    path: Path, methods: Mapping[str, Mapping[str, Any]], measure: str, title: str
) -> None:
    """Methods side by side, with their intervals where they have any."""
    ordered = sorted(methods, key=lambda name: methods[name][measure])
    with _axes(path, height=1.2 + 0.26 * len(ordered)) as axes:
        values = [methods[name][measure] for name in ordered]
        axes.barh(ordered, values, color=[_OURS if name == OURS else _OTHERS for name in ordered])
        for place, name in enumerate(ordered):
            if interval := methods[name].get("interval"):
                axes.plot(interval, [place, place], color="#333333", linewidth=1)
        axes.set(xlabel=measure, title=title)
        axes.margins(y=0.01)


def plot_drift(path: Path, methods: Mapping[str, Mapping[str, Any]]) -> None:
    """The days around the change, for ours and the best others."""
    best = sorted(methods, key=lambda name: (name != OURS, -(methods[name][NDCG] or 0)))[:_LINES]
    with _axes(path, height=3.8) as axes:
        for name in best:
            by_day = methods[name]["by_day"]
            days = [day for day, score in by_day.items() if score is not None]
            style = _OUR_LINE if name == OURS else _OTHER_LINE
            axes.plot(days, [by_day[day] for day in days], label=name, **style)
        axes.axvline(SWITCH + 0.5, color="#333333", linestyle=":")
        axes.axvspan(SCORED_FROM + 0.5, axes.get_xlim()[1], color="#f1f3f5", zorder=0)
        axes.xaxis.get_major_locator().set_params(integer=True)
        title = "The reader changes subject at the dotted line; shaded days are scored"
        axes.set(xlabel="Day", ylabel=f"{NDCG} on the current interest", ylim=(0, 1), title=title)
        axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))


def plot_validity(path: Path, methods: Mapping[str, Mapping[str, float]]) -> None:
    with _axes(path, height=5) as axes:
        for name, scores in methods.items():
            point = scores["RecommendationScore"], scores[NDCG]
            axes.scatter(*point, color=_OURS if name == OURS else _OTHERS)
            axes.annotate(name, point, xytext=(4, 3), textcoords="offset points", fontsize=7)
        axes.set(xlabel="RecommendationScore, simulated readers", ylabel=f"{NDCG}, real readers")


@contextmanager
def _axes(path: Path, height: float) -> Iterator[Any]:
    with picture(path, height, dpi=110) as figure:
        axes = figure.subplots()
        axes.spines[["top", "right"]].set_visible(False)
        yield axes
