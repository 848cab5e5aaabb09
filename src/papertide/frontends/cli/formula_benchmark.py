"""`papertide bench formulas`."""

from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from papertide import bench
from papertide.core.text import counted
from papertide.frontends.cli.common import PROGRESS, JsonFlag, print_table, show, show_json

_WORST_SHOWN = 10


def formulas(
    sources: Annotated[
        list[Path], typer.Argument(metavar="SOURCE", help="LaTeX sources, one for each paper.")
    ],
    as_json: JsonFlag = False,
) -> None:
    """Set every formula of some papers, and count those that come out exactly."""
    report = bench.formulas.formulas_report(sources, PROGRESS)
    if as_json:
        show_json(report)
        return
    if report["faults"]:
        print_table("Paper", dict(islice(report["faults"].items(), _WORST_SHOWN)))
    found = f"{counted(report['formulas'], 'formula')} in {counted(report['papers'], 'paper')}"
    show(f"{report['exact']:.2%} of {found} are set exactly.")
    show(f"LaTeX commands show in {counted(report['raw'], 'text')}.")
