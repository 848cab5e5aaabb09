"""A picture of compared runs."""

from collections.abc import Sequence
from pathlib import Path

from papertide.errors import InputError, needs_extra
from papertide.files import file_errors
from papertide.tasks.comparing import Comparison

_PICTURES = (".png", ".svg", ".pdf")


def plot(tables: Sequence[Comparison], path: Path) -> None:
    """The first metric of each table, with its intervals."""
    if path.suffix.lower() not in _PICTURES:
        raise InputError(f"A plot's name must end in {', '.join(_PICTURES)}; not {path}.")
    with needs_extra("plots", "A plot"):
        from matplotlib.figure import Figure
    heights = [1.1 + 0.28 * len(table.lines) for table in tables]
    figure = Figure(figsize=(8, sum(heights)), layout="constrained")
    panels = figure.subplots(len(tables), squeeze=False, height_ratios=heights)[:, 0]
    for axes, table in zip(panels, tables, strict=True):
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
    with file_errors(path, "write"):
        path.parent.mkdir(parents=True, exist_ok=True)
        figure.savefig(path, dpi=110)
