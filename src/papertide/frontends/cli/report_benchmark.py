"""`papertide bench reports`."""

from pathlib import Path
from typing import Annotated

import typer

from papertide import app, bench
from papertide.core.text import counted
from papertide.frontends.cli.common import PROGRESS, JsonFlag, print_table, show, show_json


def reports(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="Papers of ACLSum, MuLMS-AZ or NCG, or trial reports."),
    ],
    as_json: JsonFlag = False,
) -> None:
    """Write reports on papers, and compare their sections with the labels that people gave."""
    papers = bench.sentence_sets.read_labelled(file)
    with app.home.open_default_embeddings(PROGRESS) as embeddings:
        report = bench.reports.reports_report(papers, embeddings, PROGRESS)
    if as_json:
        show_json(report)
    else:
        print_table("Section", report["sections"])
        show(f"Reports on {counted(report['papers'], 'paper')}.")
