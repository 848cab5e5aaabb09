"""Comparing papers: getting their texts, and a row of the table for each."""

from collections.abc import Sequence
from pathlib import Path

from papertide.app.home import Home
from papertide.app.questions import answer_models, checked_question, named_texts
from papertide.core.errors import InputError
from papertide.core.records.comparison import ComparisonTable
from papertide.core.records.paper import Paper
from papertide.reports.comparison import COLUMNS, comparison_row

MOST_QUESTIONS = 10


def compare(
    home: Home, papers: Sequence[str | Path | Paper], questions: Sequence[str]
) -> ComparisonTable:
    if not papers:
        raise InputError("Name the papers to compare.")
    if len(questions) > MOST_QUESTIONS:
        raise InputError(f"A comparison can have {MOST_QUESTIONS} further questions.")
    asked = list(dict.fromkeys(map(checked_question, questions)))
    texts, left_out = named_texts(home, papers)
    rows = []
    notes: list[str] = []
    for text in home.progress.track(texts, "Comparing papers", len(texts)):
        row, faults = comparison_row(text.paper, text.document, asked, answer_models(home))
        rows.append(row)
        notes += (*text.notes, *faults)
    return ComparisonTable(
        columns=(*COLUMNS, *asked),
        rows=tuple(rows),
        left_out=tuple(left_out),
        notes=tuple(dict.fromkeys(notes)),
    )
