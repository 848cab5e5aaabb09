"""Using and comparing saved runs."""

from typing import TYPE_CHECKING, Annotated

import typer

from papertide.frontends.cli.common import open_library, typed_path
from papertide.frontends.cli.output import (
    JsonFlag,
    TerminalProgress,
    show,
    show_json,
    show_table,
    warn,
)
from papertide.frontends.cli.task.options import Name

if TYPE_CHECKING:
    from papertide.tasks.comparison import Comparison

_SHOWN_LENGTH = 300


def predict(
    id: Annotated[str, typer.Argument(metavar="RUN", help="As `task run` printed it.")],
    papers: Annotated[
        list[str] | None,
        typer.Option("--paper", metavar="ID", help="Of the graph. By default, the test split."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Predict with a saved model. Loading one can run code: use only runs that you trust."""
    from papertide.tasks import Experiment
    from papertide.tasks.model import answer_of
    from papertide.tasks.runs import saved_run

    progress = TerminalProgress()
    with open_library() as library:
        run = saved_run(library.path, id)
        with Experiment.of(library, run, progress) as experiment:
            answers = progress.track(experiment.predict(run, papers or ()), "Predicting")
            rows = [
                {"id": e.id, "paper": e.paper, "prediction": given, "answer": answer_of(e, given)}
                for e, given in answers
            ]
    if as_json:
        return show_json(rows)
    shown = ((row["id"], str(row["answer"])[:_SHOWN_LENGTH]) for row in rows)
    return show_table(("Example", "Answer"), shown)


def compare(
    name: Name,
    against: Annotated[
        str, typer.Option(metavar="MODEL", help="Show each line's gain over this one.")
    ] = "",
    plot: Annotated[str | None, typer.Option(metavar="FILE", help="A .png, .svg or .pdf.")] = None,
    judge: Annotated[
        bool, typer.Option("--judge", help="Have the language model choose the best text.")
    ] = False,
    with_ids: Annotated[bool, typer.Option("--runs", help="Show the runs' ids.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """A task's saved runs with their intervals, averaged over seeds."""
    from papertide.tasks import comparison
    from papertide.tasks.runs import saved_runs

    progress = TerminalProgress()
    with open_library() as library:
        tables = comparison.compare(library.path, saved_runs(library.path, name, progress), against)
        for table in tables if judge else ():
            comparison.add_preferences(library, table, progress)
    if plot:
        comparison.plot(tables, typed_path(plot))
    if as_json:
        return show_json([table.model_dump(mode="json") for table in tables])
    for table in tables:
        _show(table, against, with_ids)
    return None


def _show(table: "Comparison", against: str, with_ids: bool) -> None:
    """The first metric has its interval; --json has them all."""
    first, *others = dict.fromkeys(name for line in table.lines for name in line.metrics)
    rows = []
    for line in table.lines:
        values = {name: score.value for name, score in line.metrics.items()}
        runs = " ".join(line.runs) if with_ids else len(line.runs)
        cells: dict[str, object] = {"Model": line.name, "Runs": runs}
        cells[f"{first} (95% interval)"] = line.metrics.get(first, "")
        if against:
            cells[f"Gain over {against}"] = line.gain or ""
        cells |= {n: "" if values.get(n) is None else f"{values[n]:.3f}" for n in others}
        if line.preferred is not None:
            cells["Judged best"] = f"{line.preferred:.3f}"
        rows.append(cells)
    show(table.title)
    show_table(list(rows[0]), (list(cells.values()) for cells in rows))
    for caveat in table.caveats:
        warn(caveat)
