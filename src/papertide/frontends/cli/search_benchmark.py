"""`papertide bench search` and `papertide bench related`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from papertide import app, bench
from papertide.core.text import counted
from papertide.frontends.cli.common import PROGRESS, JsonFlag, print_table, show, show_json


def search(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="Lines of {query, relevant}, or those of SciFact or CSFCube."
        ),
    ],
    corpus: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Lines of {id, title, abstract}, in place of your store."
        ),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Run search or similar on judged queries, and score the papers that they find."""
    judged = bench.search.read_judged(file)
    with (
        app.home.open_default_home(PROGRESS) as own,
        bench.search.home_with_corpus(own, corpus) if corpus else nullcontext(own) as home,
    ):
        report = bench.search.search_report(home, judged)
    if as_json:
        show_json(report)
    else:
        print_table("Method", report["methods"])
        queries = counted(report["queries"], "query", "queries")
        show(f"{queries} among {counted(report['papers'], 'paper')}.")


def related(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Lines of {query, relevant}, as in ACM-CR.")
    ],
    corpus: Annotated[Path, typer.Option(metavar="FILE", help="Lines of {id, title, abstract}.")],
    as_json: JsonFlag = False,
) -> None:
    """Run related on passages of papers, and score it by the papers that they cite."""
    judged = bench.search.read_judged(file)
    with (
        app.home.open_default_home(PROGRESS) as own,
        bench.search.home_with_corpus(own, corpus) as home,
    ):
        report = bench.related.related_report(home, judged)
    if as_json:
        show_json(report)
    else:
        print_table("Method", report["methods"])
        show(
            f"{counted(report['passages'], 'passage')} among {counted(report['papers'], 'paper')}."
        )
