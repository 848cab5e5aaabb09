"""What a finished report shows: an outline that every format renders, and its JSON."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from papertide.core.records.report import (
    BASES,
    CLAIM_SECTIONS,
    SECTIONS,
    CitedWork,
    Claim,
    Evidence,
    Report,
    ReportSection,
)
from papertide.core.records.reviewing import (
    MATCHED_BY_ABSTRACT,
    Reviewing,
    reviewer_of,
    scores_in_words,
    venue_name,
)
from papertide.core.text import counted, tidy

_MOST_AUTHORS = 5


@dataclass(frozen=True, slots=True)
class OutlineItem:
    text: str
    evidence: tuple[Evidence, ...] = ()
    link: str = ""
    cells: tuple[tuple[str, ...], ...] = ()
    work: CitedWork | None = None
    anchor: str = ""
    """The figure or table that it describes, as in `figure-2`."""
    is_generated: bool = False
    is_absent: bool = False
    has_commands: bool = False
    """They stand between backticks."""
    only_points: bool = False
    """Its evidence is quoted elsewhere in the report."""

    @property
    def quotes(self) -> list[Evidence]:
        """The evidence to show under the text, which the text does not say itself."""
        if self.only_points:
            return []
        return [evidence for evidence in self.evidence if not self._says(evidence)]

    @property
    def place(self) -> str:
        """Where the text stands or points, if no quote says so."""
        unquoted = (evidence for evidence in self.evidence if evidence not in self.quotes)
        return next((evidence.place for evidence in unquoted), "")

    def _says(self, evidence: Evidence) -> bool:
        """A summary is its quote without a lead-in such as "To this end,"."""
        return bool(self.text) and evidence.quote.casefold().endswith(self.text.casefold())


class OutlineSection(NamedTuple):
    name: str
    heading: str
    items: list[OutlineItem]


def outline(report: Report) -> Iterator[OutlineSection]:
    """The sections that have anything to show, in order."""
    for section in SECTIONS:
        if section.name == "reviewing":  # Once for each venue.
            for reviewing in report.reviewing:
                heading = section.heading.format(venue=venue_name(reviewing.venue))
                yield OutlineSection(section.name, heading, _review_items(reviewing, report))
        elif items := _items(report, section):
            yield OutlineSection(section.name, section.heading, items)


def readable(text: str) -> str:
    """A paper's text as one printable line, with its LaTeX in plain characters: "α² ≤ 10⁻³"."""
    return tidy(readable_part(text))


def readable_part(text: str) -> str:
    """The same for a part of a stored text, whose line breaks and outer spaces must stay."""
    if "$" not in text and "\\" not in text:
        return text
    # Most digests have no formula, and need not wait for the converter.
    from papertide.reports.render.tex.linear import in_plain_characters

    return in_plain_characters(text)


def byline(report: Report) -> str:
    paper = report.paper
    authors = ", ".join(paper.authors[:_MOST_AUTHORS])
    if len(paper.authors) > _MOST_AUTHORS:
        authors += " et al."
    return " · ".join(filter(None, [paper.id, *paper.categories[:1], authors]))


def verdict(report: Report) -> str:
    """One line on whether to read the paper, how long that takes and what the report rests on."""
    parts = [report.recommendation.replace("_", " ")] if report.recommendation else []
    if report.basis != "abstract":
        parts.append(f"about {counted(report.minutes, 'minute')}")
    parts.append(f"from {BASES[report.basis]}")
    if report.model:
        parts.append(f"worded by {report.model}")
    line = " · ".join(parts)
    return line[0].upper() + line[1:]


def to_payload(report: Report) -> dict[str, Any]:
    """The report under the keys of PaperFlow's payload, with None for what is absent.

    `claims` ties each sentence to its positions in `evidence`.
    """
    evidence = report.evidence()

    def claim_json(claim: Claim) -> dict[str, Any]:
        return claim.model_dump() | {"evidence": list(map(evidence.index, claim.evidence))}

    def section_json(section: ReportSection) -> str | list[str] | None:
        texts = [claim.text for claim in report.claims.get(section.name, ())]
        return (" ".join(texts) if section.is_running_text else texts) or None

    left_out = {"paper", "claims", "recommendation", "minutes", "abstract", "passages"}
    return {
        **{name: section_json(section) for name, section in CLAIM_SECTIONS.items()},
        "recommendation_label": report.recommendation or None,
        "estimated_reading_minutes": report.minutes,
        "evidence": [quote.model_dump() for quote in evidence],
        "claims": {name: list(map(claim_json, claims)) for name, claims in report.claims.items()},
        **report.model_dump(mode="json", exclude=left_out),
    }


def _items(report: Report, section: ReportSection) -> list[OutlineItem]:
    if section.kind != "attached":
        return _claim_items(report, section)
    match section.name:
        case "exhibits":
            return [
                OutlineItem(
                    f"{exhibit.name}. {exhibit.caption}",
                    cells=exhibit.cells,
                    anchor=f"{kind}-{exhibit.position + 1}",
                )
                for kind, exhibit in (("figure", report.figure), ("table", report.table))
                if exhibit
            ]
        case "yours" | "leans_on":
            return [_work_item(work) for work in getattr(report, section.name)]
        case "changes":
            return [OutlineItem(change) for change in report.changes]
    return [OutlineItem(line, has_commands=True) for line in getattr(report, section.name)]


def _claim_items(report: Report, section: ReportSection) -> list[OutlineItem]:
    claims = report.claims.get(section.name, ())
    # Contributions that the other sections have stated already are not missing.
    is_expected = section.kind == "extracted" and section.name != "main_contributions"
    if not claims and is_expected and report.basis != "abstract":
        return [OutlineItem("None was recognised, but the paper may cover this.", is_absent=True)]
    return [
        OutlineItem(
            claim.text,
            claim.evidence,
            is_generated=claim.generated,
            only_points=section.only_points,
        )
        for claim in claims
    ]


def _work_item(work: CitedWork) -> OutlineItem:
    cited = f" (cited in {counted(work.mentions, 'paragraph')})" if work.mentions else ""
    return OutlineItem(work.title + cited, link=work.link, work=work)


def _review_items(reviewing: Reviewing, report: Report) -> list[OutlineItem]:
    outcome = f"Scores: {scores_in_words(reviewing)}. " if reviewing.scores else ""
    outcome += f"Decision: {reviewing.decision or 'none is known'}."
    if reviewing.linked_by == "abstract":
        is_retitled = (
            readable(reviewing.title).casefold() != readable(report.paper.title).casefold()
        )
        as_titled = f": it was submitted as “{reviewing.title}”" if is_retitled else ""
        outcome += f" {MATCHED_BY_ABSTRACT}{as_titled}."
    concerns = (f"{reviewer_of(concern)}: “{concern.quote}”" for concern in reviewing.concerns)
    return [OutlineItem(text) for text in (outcome, *concerns)]
