"""A picture of compared runs."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from papertide.core.plots import picture
from papertide.tasks.comparing import Comparison


def plot(tables: Sequence[Comparison], path: Path) -> None:
    """The first metric of each table, with its intervals."""
    heights = [1.1 + 0.28 * len(table.lines) for table in tables]
    with picture(path, sum(heights), dpi=110) as figure:
        panels = figure.subplots(len(tables), squeeze=False, height_ratios=heights)[:, 0]
        for axes, table in zip(panels, tables, strict=True):
            _draw(axes, table)


def _draw(axes: Any, table: Comparison) -> None:
    metric = next(iter(table.lines[0].metrics))
    for place, line in enumerate(table.lines):
        if (score := line.metrics.get(metric)) and score.value is not None:
            axes.plot([score.low, score.high], [place, place], color="C0")
            axes.plot(score.value, place, "o", color="C0")
    names = [line.name for line in table.lines]
    axes.set_yticks(range(len(names)), names, parse_math=False)
    axes.set(ylim=(len(names) - 0.5, -0.5), xlabel=f"{metric}, with its 95% interval")
    axes.set_title(table.title.replace(": ", ":\n"), fontsize="medium", parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="x", alpha=0.3)
