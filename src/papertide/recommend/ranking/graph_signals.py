"""What the graph's facts say about a paper. An unknown fact adds nothing and takes nothing."""

import math
from collections.abc import Iterator, Mapping

from papertide.core.records.digest import GraphFacts
from papertide.core.records.paper import Paper
from papertide.core.text import counted
from papertide.nlp.phrases import short_title
from papertide.nlp.traits import claims_acceptance
from papertide.recommend.ranking.signals import QUALITY_BONUS, ScoreAdjustment

CITING_BONUS, EACH_CITED = 0.15, 0.4
"""Each pick that it cites earns this share of what is left of the bonus."""
SHARING_BONUS = 0.07
CITED_BONUS, WELL_CITED = 0.04, 100
REVIEW_BONUS = 0.04
"""For the highest scores. The middle of the scale counts as no review does."""


def tie_notes(facts: GraphFacts, picks: Mapping[str, Paper]) -> Iterator[ScoreAdjustment]:
    """Its ties to the reader's picks, which can bring it into the running."""
    if facts.cites:
        count, title = len(facts.cites), short_title(picks[facts.cites[-1]].title)
        what = "your pick" if count == 1 else f"{count} of your picks, among them"
        value = CITING_BONUS * (1 - (1 - EACH_CITED) ** count)
        yield ScoreAdjustment("match", value, f"it cites {what} “{title}”", always_said=True)
    if facts.shares_with:
        title = short_title(picks[facts.shares_with].title)
        said = f"it shares {counted(facts.shared, 'reference')} with your pick “{title}”"
        yield ScoreAdjustment("match", SHARING_BONUS * facts.closeness, said, always_said=True)


def standing_notes(facts: GraphFacts, paper: Paper) -> Iterator[ScoreAdjustment]:
    """What others make of it, which only reorders papers that are in the running anyway."""
    if facts.citations > 0:
        value = CITED_BONUS * min(math.log1p(facts.citations) / math.log1p(WELL_CITED), 1)
        yield ScoreAdjustment(
            "prior", value, f"cited {counted(facts.citations, 'time')}", always_said=True
        )
    if facts.review_score is not None:
        said = f"reviewers scored it at {facts.review_score:.0%} of their scale"
        yield ScoreAdjustment(
            "prior", REVIEW_BONUS * (2 * facts.review_score - 1), said, always_said=True
        )
    if facts.accepted and not claims_acceptance(paper):
        yield ScoreAdjustment("prior", QUALITY_BONUS, "accepted after review", always_said=True)
