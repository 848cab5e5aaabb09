"""Every method by name. A new one is a `Method` and a line here."""

from collections.abc import Sequence

from papertide.bench.methods import baselines, ours
from papertide.bench.methods.base import Method
from papertide.core.errors import InputError

OURS = "papertide"

METHODS: dict[str, type[Method]] = {
    OURS: ours.Papertide,
    "fixed-profile": ours.FixedProfile,
    "no-explicit": ours.WithoutExplicitPreferences,
    "no-drift": ours.WithoutDrift,
    "no-reading-signal": ours.WithoutReadingSignals,
    "paperflow": baselines.PaperFlow,
    "scholar-inbox": baselines.ScholarInbox,
    "citation-enhanced": baselines.CitationEnhanced,
    "omrc-mr": baselines.DiscourseFacets,
    "upr": baselines.WrittenProfile,
    "kucnet": baselines.KnowledgeGraph,
    "tfidf-svm": baselines.WordSvm,
    "embedding-logistic": baselines.EmbeddingLogistic,
    "recent-mean": baselines.RecentMean,
    "moving-vector": baselines.MovingVector,
    "static": baselines.Static,
    "listing": baselines.Listing,
}


def chosen_methods(typed: Sequence[str]) -> list[str]:
    """Names as typed, separated by commas or not; `all` is all, and none is ours."""
    names = [name.lower() for text in typed for name in text.replace(",", " ").split()]
    if "all" in names:
        return list(METHODS)
    for name in names:
        if name not in METHODS:
            raise InputError(f"There is no method {name!r}. There are: all, {', '.join(METHODS)}.")
    return list(dict.fromkeys(names)) or [OURS]
