"""Reading reports in the published format, where a run's folder holds them."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from pydantic import Field

from papertide.bench.jsonl import Row, read_rows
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
    title: str = ""
    report_content: str = ""
    report_payload: dict[str, Any] = Field(default_factory=dict)

    @property
    def auto_score(self) -> float:
        """ReportAutoScore: filled fields, and whether any evidence is cited."""
        payload = self.report_payload
        has_evidence = bool(
            payload.get("retrieved_evidence") or payload.get("report_evidence_anchors")
        )
        return 100 * (0.7 * fmean(bool(payload.get(name)) for name in FIELDS) + 0.3 * has_evidence)


def reports_of(run: Run) -> Sequence[Report]:
    path = run.folder / REPORTS
    return list(read_rows(path, Report)) if path.exists() else []
