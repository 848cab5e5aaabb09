"""The `bench` commands for reading and finding papers: questions, reports, formulas, search."""

from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from papertide import app, bench
from papertide.core.text import counted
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
