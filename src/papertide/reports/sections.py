"""The sections of a report that quote the paper, and how many sentences each takes."""

from collections.abc import Mapping
from dataclasses import dataclass

from papertide.core.records.profile import ReportPreferences
from papertide.reports.paper_structure import Role

_MORE_FOR_FOCUS = 2
_PER_WISH = 0.25


@dataclass(frozen=True, slots=True, eq=False)
class ExtractedSection:
    name: str
    """As in `core.records.report.SECTIONS`."""
    asks_for: str
    """What a language model is told to write."""
    counts: tuple[int, int, int]
    """The most sentences that it has in a short, a standard and a long report."""
    jobs: Mapping[str, float]
    """How well each of `sentence_features.JOBS` suits it, from 0 to 1."""
    least_merits: tuple[float, float]
    """What its first sentence needs, and what a further one needs."""
    focus: str = ""
    """The value of the reader's `focus` that asks for more of this section."""
    home_role: Role = "body"
    """The part of a paper where a reader with that focus should start."""

    def most_sentences(self, preferences: ReportPreferences) -> int:
        count = self.counts[("short", "standard", "long").index(preferences.length)]
        return count + _MORE_FOR_FOCUS if self.focus == preferences.focus else count

    def least_merit(self, is_first: bool, preferences: ReportPreferences) -> float:
        """A reader who wants a long report, or more of this section, accepts weaker sentences."""
        first, further = self.least_merits
        wishes = (self.focus == preferences.focus) + (preferences.length == "long")
        return first if is_first else max(further * _PER_WISH**wishes, first)


SUMMARY = ExtractedSection(
    "one_sentence_summary",
    asks_for="what the paper does and finds",
    counts=(1, 1, 1),
    jobs={"aim": 1, "method": 0.5, "result": 0.5},
    least_merits=(0, 1),
)
BACKGROUND = ExtractedSection(
    "research_background",
    asks_for="the problem, and what was missing before",
    counts=(1, 2, 4),
    jobs={"background": 0.35, "gap": 1},
    least_merits=(0.12, 0.85),
    focus="background",
    home_role="introduction",
)
CONTRIBUTIONS = ExtractedSection(
    "main_contributions",
    asks_for="what is new",
    counts=(1, 3, 4),
    jobs={"aim": 1, "result": 0.4},
    least_merits=(0.3, 0.6),
)
METHOD = ExtractedSection(
    "core_method",
    asks_for="how it is done",
    counts=(1, 3, 5),
    jobs={"method": 1, "aim": 0.5},
    least_merits=(0.1, 0.6),
    focus="method",
    home_role="method",
)
RESULTS = ExtractedSection(
    "key_results",
    asks_for="what was found, with its numbers",
    counts=(2, 4, 6),
    jobs={"result": 1},
    least_merits=(0.12, 0.5),
    focus="results",
    home_role="results",
)
LIMITATIONS = ExtractedSection(
    "limitations",
    asks_for="only the limits of this work that its authors admit",
    counts=(1, 2, 4),
    jobs={"limitation": 1},
    least_merits=(0.32, 0.53),  # No limitation is better than a doubtful one.
    focus="limitations",
    home_role="limitations",
)
EXTRACTED = (SUMMARY, BACKGROUND, CONTRIBUTIONS, METHOD, RESULTS, LIMITATIONS)
"""In a report's order, which is also that of the fitted weights."""
BY_TURN = (SUMMARY, RESULTS, LIMITATIONS, CONTRIBUTIONS, METHOD, BACKGROUND)
"""In the order in which they choose their sentences."""
