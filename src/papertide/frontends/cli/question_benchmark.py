"""`papertide bench questions` and `papertide bench question-cost`."""

from pathlib import Path
from typing import Annotated

import typer

from papertide import app, bench
from papertide.frontends.cli.common import (
    PROGRESS,
    JsonFlag,
    print_table,
    show,
    show_json,
    show_result,
)

Questioned = Annotated[
    Path, typer.Argument(metavar="FILE", help="Papers of QASPER or of Evidence Inference.")
]


def questions(file: Questioned, as_json: JsonFlag = False) -> None:
    """Ask papers the questions that people asked, and compare with the passages they marked."""
    papers = bench.question_sets.read_questions(file)
    with app.home.open_default_home(PROGRESS) as home:
        report = bench.questions.questions_report(
            papers, app.questions.answer_models(home), PROGRESS
        )
    if as_json:
        show_json(report)
    else:
        print_table("Method", report["methods"])
        show(f"{report['with_paragraphs']:,} of {report['questions']:,} have a marked paragraph.")


def question_cost(
    file: Questioned,
    size: Annotated[
        int, typer.Option(min=1, max=100_000, help="Full texts in the larger library.")
    ] = 1_000,
    as_json: JsonFlag = False,
) -> None:
    """Time a second question against the first, and a library against a tenth of it."""
    papers = bench.question_sets.read_questions(file)
    with app.home.open_default_home(PROGRESS) as home:
        report = bench.question_cost.cost_report(home, papers, size)
    show_result(
        as_json,
        report,
        f"A second question on a paper costs {report['second_to_first']:.2f} of the first.",
        f"{size:,} texts cost {report['large_to_small']:.2f} times what a tenth of them do.",
    )
