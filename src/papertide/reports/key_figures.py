"""The figure, the table and the cited works that a paper rests on most."""

import re
from collections.abc import Iterator, Mapping, Sequence
from textwrap import shorten

from papertide.core.records.document import Document, Figure, Reference, Table
from papertide.core.records.paper import Paper
from papertide.core.records.report import CitedWork, Exhibit
from papertide.reports.sections import Role, paragraph_roles, section_role

_TELLING = {
    "figure": re.compile(r"(?i)\b(?:overview|overall|main|compar|framework|architecture|schemat)"),
    "table": re.compile(r"(?i)\b(?:overall|main|results|compar|performance|accuracy|best.fit)"),
}
_ROUTINE = re.compile(
    r"(?i)\b(?:(?:hyper-?)?parameters|settings|notations?|symbols|statistics|log of|examples?)\b"
)
_FOR_EXHIBITS: dict[Role, float] = {
    "introduction": 1.5,
    "conclusion": 2,
    "results": 1.2,
    "setup": 0.3,
    "appendix": 0.1,
}
_FOR_WORKS: dict[Role, float] = {"related": 0.4, "appendix": 0.3, "aside": 0}
_MOST_ROWS, _MOST_COLUMNS = 14, 9
_WORKS = 3
_LONGEST_ENTRY = 200


def key_figure(document: Document) -> Exhibit | None:
    return _most_mentioned(document, "figure", document.figures)


def key_table(document: Document) -> Exhibit | None:
    exhibit = _most_mentioned(document, "table", document.tables)
    if exhibit is None:
        return None
    cells = document.tables[exhibit.position].cells
    # Part of a table would mislead: the paper's own row is often the last.
    is_small = len(cells) <= _MOST_ROWS and all(len(row) <= _MOST_COLUMNS for row in cells)
    return exhibit.replace(cells=cells) if is_small else exhibit


def cited_works(document: Document, stored: Mapping[int, Paper]) -> list[CitedWork]:
    """All of them, the most leaned on first. `stored` has the papers of some references."""
    weights = [0.0] * len(document.references)
    citing: dict[int, list[int]] = {}
    for place, role, targets in _mentions(document, "citation"):
        for target in targets:
            # One of a long list of citations is hardly leaned on.
            weights[target] += _FOR_WORKS.get(role, 1) / len(targets) ** 0.5
            citing.setdefault(target, []).append(place)
    order = sorted(range(len(document.references)), key=lambda each: -weights[each])
    return [_work(document.references[n], stored.get(n), citing.get(n, [])) for n in order]


def leaned_on(works: Sequence[CitedWork]) -> tuple[CitedWork, ...]:
    leaned = (each for each in works[:_WORKS] if each.mentions > 1 and each.title)
    return tuple(sorted(leaned, key=lambda each: -each.mentions))


def _most_mentioned(
    document: Document, kind: str, exhibits: Sequence[Figure | Table]
) -> Exhibit | None:
    weights = {place: 0.0 for place, each in enumerate(exhibits) if each.caption}
    for _, role, targets in _mentions(document, kind):
        for target in targets & weights.keys():
            weights[target] += _FOR_EXHIBITS.get(role, 1)

    def merit(place: int) -> float:
        exhibit = exhibits[place]
        role = "body" if exhibit.section is None else section_role(document, exhibit.section)
        standing = {"results": 1.5 if kind == "table" else 0.5, "appendix": -3}.get(role, 0)
        opening = exhibit.caption[:80]
        wording = bool(_TELLING[kind].search(opening)) - 1.5 * bool(_ROUTINE.search(opening))
        return float(weights[place] ** 0.7 + standing + wording)

    best = max(weights, key=merit, default=None)
    if best is None:
        return None
    name = f"{kind.capitalize()} {exhibits[best].number or best + 1}"
    return Exhibit(position=best, name=name, caption=exhibits[best].caption)


def _mentions(document: Document, kind: str) -> Iterator[tuple[int, Role, set[int]]]:
    for place, role in enumerate(paragraph_roles(document)):
        found = document.paragraphs[place].mentions
        yield place, role, {m.target for m in found if m.kind == kind and m.target is not None}


def _work(reference: Reference, paper: Paper | None, citing: Sequence[int]) -> CitedWork:
    named = Paper(reference.arxiv_id or reference.doi, "")
    return CitedWork(
        title=paper.title if paper else reference.title or shorten(reference.text, _LONGEST_ENTRY),
        paper=paper.id if paper else "",
        link=(paper or named).link,
        mentions=len(citing),
        paragraph=citing[0] if citing else None,
    )
