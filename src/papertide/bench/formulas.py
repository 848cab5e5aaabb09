"""How many of the formulas in papers' sources a page sets exactly, and where LaTeX still shows."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from papertide.bench.measures import ratio
from papertide.core.errors import InputError
from papertide.core.progress import Progress
from papertide.core.records.document import Document
from papertide.parsing import parse_file
from papertide.reports.render.html import with_math
from papertide.reports.render.tex.finding import Formula, words_and_formulas
from papertide.reports.render.tex.mathml import typeset

_COMMAND = re.compile(r"\\[a-zA-Z]{2,}")


def formulas_report(sources: Sequence[Path], progress: Progress) -> dict[str, Any]:
    papers: dict[str, Counter[str]] = {}
    for source in progress.track(sources, "Setting formulas", len(sources)):
        try:
            papers[source.name] = _counts(parse_file(source))
        except InputError as error:
            progress.notice(str(error))
    if not papers:
        raise InputError("None of the sources could be read.")
    total = sum(papers.values(), Counter[str]())
    return {
        "papers": len(papers),
        "unreadable": len(sources) - len(papers),
        "formulas": total["formulas"],
        "exact": ratio(total["formulas"] - total["inexact"], total["formulas"]),
        "raw": total["raw"],
        "faults": {
            name: {key: counts[key] for key in ("formulas", "inexact", "raw")}
            for name, counts in sorted(papers.items(), key=lambda paper: -paper[1]["inexact"])
            if counts["inexact"] or counts["raw"]
        },
    }


def _counts(document: Document) -> Counter[str]:
    """`raw` counts the texts in which a reader sees a command of LaTeX."""
    counts = Counter[str]()
    for text in _texts(document):
        counts["raw"] += bool(_COMMAND.search(with_math(text, is_verbatim=True)))
        for piece in words_and_formulas(text, is_verbatim=True):
            if isinstance(piece, Formula):
                counts["formulas"] += 1
                counts["inexact"] += not typeset(piece.latex, piece.is_display).is_exact
    return counts


def _texts(document: Document) -> Iterator[str]:
    yield from (document.title, document.abstract)
    yield from (section.title for section in document.sections)
    yield from (paragraph.text for paragraph in document.paragraphs)
    yield from (figure.caption for figure in document.figures)
    for table in document.tables:
        yield table.caption
        yield from (cell for row in table.cells for cell in row)
    yield from (reference.text or reference.title for reference in document.references)
