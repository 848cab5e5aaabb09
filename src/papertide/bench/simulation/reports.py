"""Reading reports in the published format, and their automatic scores."""

from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any

from pydantic import Field

from papertide.bench.jsonl import Row, read_rows

if TYPE_CHECKING:
    from papertide.bench.simulation.logs import Run

REPORTS = "reading_reports.jsonl"
FIELDS = (
    "one_sentence_summary",
    "research_background",
    "main_contributions",
    "core_method",
    "key_results",
    "limitations",
    "relevance_points",
    "reading_focus",
    "recommendation_label",
    "estimated_reading_minutes",
)


class Report(Row):
    episode_id: str
    paper_id: str
    date: str | None = None
    user_id: str | None = None
    title: str = ""
    analysis_source: str | None = None
    report_content: str = ""
    report_payload: dict[str, Any] = Field(default_factory=dict)
    generated_share: float = 0
    """Of its claims, those that a language model wrote and that passed the checks."""

    @property
    def auto_score(self) -> float:
        """ReportAutoScore: filled fields, and whether any evidence is cited."""
        payload = self.report_payload
        has_evidence = bool(
            payload.get("retrieved_evidence") or payload.get("report_evidence_anchors")
        )
        return 100 * (0.7 * fmean(bool(payload.get(name)) for name in FIELDS) + 0.3 * has_evidence)


def report_scores(recommendation: float, reports: Sequence[Report]) -> dict[str, float]:
    if not reports:
        return {}
    score = fmean(each.auto_score for each in reports)
    return {
        "reports": len(reports),
        "ReportAutoScore": score,
        "ModelAutoScore": 0.8 * recommendation + 0.2 * score,
        "generated_share": fmean(each.generated_share for each in reports),
    }


def reports_of(run: "Run") -> Sequence[Report]:
    path = run.folder / REPORTS
    return list(read_rows(path, Report)) if path.exists() else []
