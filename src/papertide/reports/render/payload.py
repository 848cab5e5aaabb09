"""A report as JSON, under the keys of PaperFlow's payload."""

from typing import Any

from papertide.core.records.report import HEADINGS, Claim, Field, Report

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
