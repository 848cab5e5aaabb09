"""What a finished report shows, as an outline for any format, and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from papertide.core.records.report import (
    BASES,
    HEADINGS,
    CitedWork,
    Claim,
    Evidence,
    Field,
    Report,
    Reviewing,
)
from papertide.core.text import counted


@dataclass(frozen=True, slots=True)
class OutlineItem:
    text: str
    evidence: tuple[Evidence, ...] = ()
    link: str = ""
    cells: tuple[tuple[str, ...], ...] = ()
    is_absent: bool = False
    has_commands: bool = False
    """They stand between backticks."""
    is_pointer: bool = False
    """Its evidence is quoted elsewhere in the report."""

    @property
    def quotes(self) -> list[Evidence]:
        """Those that the text does not say itself."""
        return [each for each in self.evidence if each.quote != self.text and not self.is_pointer]

    @property
    def place(self) -> str:
        """Where the text stands or points, if no quote says so."""
        return next((each.place for each in self.evidence if each not in self.quotes), "")


def byline(report: Report) -> str:
    paper = report.paper
    authors = ", ".join(paper.authors[:5]) + " et al." * (len(paper.authors) > 5)
    return " · ".join(filter(None, [paper.id, "".join(paper.categories[:1]), authors]))


def verdict(report: Report) -> str:
    time = f"about {counted(report.minutes, 'minute')}" * (report.basis != "abstract")
    wording = f"worded by {report.model}" * bool(report.model)
    parts = [report.recommendation.replace("_", " "), time, f"from {BASES[report.basis]}", wording]
    line = " · ".join(filter(None, parts))
    return line[0].upper() + line[1:]


def outline(report: Report) -> Iterator[tuple[str, list[OutlineItem]]]:
    for field, heading in HEADINGS.items():
        claims = report.claims.get(field, ())
        items = [
            OutlineItem(c.text, c.evidence, is_pointer=field == "reading_focus") for c in claims
        ]
        if items := items or _absent(report, field):
            yield heading, items
    exhibits = filter(None, (report.figure, report.table))
    parts = [
        (
            "Key figure and table",
            [OutlineItem(f"{e.name}. {e.caption}", cells=e.cells) for e in exhibits],
        ),
        ("Papers of yours that it cites", _works(report.yours)),
        ("What it leans on", _works(report.leans_on)),
        *((f"Reviews at {each.venue}", _reviews(each)) for each in report.reviewing),
        ("Between versions", [OutlineItem(each) for each in report.changes]),
        ("Next", [OutlineItem(each, has_commands=True) for each in report.next_actions]),
        ("Notes", [OutlineItem(each, has_commands=True) for each in report.notes]),
    ]
    yield from (part for part in parts if part[1])


def _absent(report: Report, field: Field) -> list[OutlineItem]:
    if field in ("relevance_points", "reading_focus"):
        return []
    where = "the abstract" if report.basis == "abstract" else "the paper"
    return [OutlineItem(f"Not found in {where}.", is_absent=True)]


def _works(works: Sequence[CitedWork]) -> list[OutlineItem]:
    return [
        OutlineItem(
            each.title + f" (cited in {counted(each.mentions, 'paragraph')})" * bool(each.mentions),
            link=each.link,
        )
        for each in works
    ]


def _reviews(reviewing: Reviewing) -> list[OutlineItem]:
    scores = f" Scores: {', '.join(reviewing.scores)}." * bool(reviewing.scores)
    return [
        OutlineItem(f"Decision: {reviewing.decision or 'none is known'}.{scores}"),
        *(
            OutlineItem(f"{each.writer or 'A reviewer'}: “{each.quote}”")
            for each in reviewing.concerns
        ),
    ]


_RUNNING_TEXT: tuple[Field, ...] = ("one_sentence_summary", "research_background", "core_method")


def to_payload(report: Report) -> dict[str, Any]:
    """What is absent is None. `claims` ties each sentence to its places in `evidence`."""
    evidence = report.evidence()

    def tied(claim: Claim) -> dict[str, Any]:
        return claim.model_dump() | {"evidence": list(map(evidence.index, claim.evidence))}

    def value(field: Field) -> str | list[str] | None:
        texts = [claim.text for claim in report.claims.get(field, ())]
        return (" ".join(texts) if field in _RUNNING_TEXT else texts) or None

    rest = {"paper", "claims", "recommendation", "minutes", "abstract", "passages"}
    return {
        **{field: value(field) for field in HEADINGS},
        "recommendation_label": report.recommendation or None,
        "estimated_reading_minutes": report.minutes,
        "evidence": [each.model_dump() for each in evidence],
        "claims": {field: list(map(tied, claims)) for field, claims in report.claims.items()},
        **report.model_dump(mode="json", exclude=rest),
    }
