"""How each extracted section of a report chooses its sentences.

The cues are those of `sentence_patterns`, and the roles those of `paper_structure`.
"""

# ruff: noqa: C408

from collections.abc import Mapping
from dataclasses import dataclass

from papertide.reports.paper_structure import Role


@dataclass(frozen=True, slots=True)
class ExtractedSection:
    name: str
    """As in `core.records.report.SECTIONS`."""
    asks_for: str
    """What a language model is told to write."""
    counts: tuple[int, int, int]
    """How many sentences it has in a short, a standard and a long report."""
    turn: int
    """Sections choose sentences in turns, the lowest number first."""
    needs: str
    """A sentence must have one of these cues or roles; `a+b` means both."""
    cue_weights: Mapping[str, float]
    role_weights: Mapping[Role, float]
    abstract_cue: str = ""
    """The abstract's sentences with this cue tell what belongs in the section."""
    least_score: float = 0
    brings_context: bool = True
    """Whether a sentence such as "This fails for ..." brings the one that it refers to."""
    focus: str = ""
    """The value of the reader's `focus` that asks for more of this section."""
    home_role: Role = "body"
    """The part of a paper where a reader with that focus should start."""


EXTRACTED = (
    ExtractedSection(
        "one_sentence_summary",
        asks_for="what the paper does and finds",
        counts=(1, 1, 1), turn=1, brings_context=False,
        needs="abstract here offers studies opens",
        cue_weights=dict(
            here=1.0, offers=1.5, studies=1.0, turn=2.5, finds=0.3, claims=0.3, we=0.5,
            scene=-1.5, others=-1.0, cites=-0.5, plans=-2.0, leans=-1.0,
        ),
        role_weights={"abstract": 3.5, "introduction": 1.0, "conclusion": 0.8},
    ),
    ExtractedSection(
        "research_background",
        asks_for="the problem, and what was missing before",
        counts=(1, 2, 4), turn=6,
        focus="background", home_role="introduction",
        needs="introduction related context gap scene", abstract_cue="scene",
        cue_weights=dict(
            context=0.6, gap=1.1, opens=1.0, scene=0.7, others=0.3,
            we=-2.5, here=-3.0, own=-2.0, ours=-3.0, finds=-2.0, theorem=-3.0, listed=-2.0,
        ),
        role_weights={"introduction": 1.5, "related": -0.8, "abstract": 1.0},
    ),
    ExtractedSection(
        "main_contributions",
        asks_for="what is new",
        counts=(1, 3, 4), turn=5,
        needs="here+we offers studies claims listed turn theorem",
        cue_weights=dict(
            here=0.7, offers=1.5, studies=0.6, claims=1.2, listed=2.5, we=0.7, own=0.3,
            scene=-2.0, others=-0.7, cites=-0.4, plans=-2.0, admits=-3.0, uses=-0.3,
        ),
        role_weights={"introduction": 1.5, "conclusion": 0.8, "abstract": 0.5, "body": -1.0},
    ),
    ExtractedSection(
        "core_method",
        asks_for="how it is done",
        counts=(1, 3, 5), turn=4,
        focus="method", home_role="method",
        needs="means uses how method+we method+ours overview+we overview+ours",
        abstract_cue="means",
        cue_weights=dict(
            means=2.0, uses=1.4, how=1.2, ours=0.7, offers=0.3, we=0.7, overview=0.6, own=0.3,
            scene=-3.0, compares=-1.0, finds=-1.5, others=-1.2, gap=-0.5, context=-0.5,
            plans=-2.5, admits=-3.0, theorem=-2.0, outcome=-2.0,
        ),
        role_weights={
            "method": 1.0, "introduction": 1.0, "body": 0.4, "conclusion": 0.3, "abstract": 0.6,
            "setup": -0.7, "results": -0.7,
        },
    ),
    ExtractedSection(
        "key_results",
        asks_for="what was found, with its numbers",
        counts=(2, 3, 6), turn=3,
        focus="results", home_role="results",
        needs="finds compares quantity theorem conclusion+we outcome", abstract_cue="outcome",
        cue_weights=dict(
            outcome=1.5, finds=1.6, compares=1.0, quantity=1.6, theorem=2.5, ours=0.3, we=0.3,
            scene=-3.0, others=-1.5, cites=-0.6, plans=-2.5, admits=-3.0, uses=-1.0, offers=-0.3,
            points=0.4, means=-2.0, gap=-0.5,
        ),
        role_weights={
            "conclusion": 1.5, "results": 1.1, "introduction": 0.9, "abstract": 0.9, "body": 0.2,
            "method": -0.7,
        },
    ),
    ExtractedSection(
        "limitations",
        asks_for="only the limits of this work that its authors admit",
        counts=(1, 2, 4), turn=2,
        least_score=3.5,  # No limitation is better than a doubtful one.
        focus="limitations", home_role="limitations",
        needs="admits defers+we defers+conclusion conceded+weak limitations+weak",
        cue_weights=dict(
            admits=3.0, conceded=2.0, defers=2.0, weak=1.0, counts=0.8, we=0.4, ours=0.4,
            scene=-4.0, plans=-0.5, offers=-2.0, finds=-1.0, others=-0.7,
        ),
        role_weights={
            "limitations": 2.5, "conclusion": 1.0, "results": 0.0, "body": 0.0, "method": 0.0,
            "abstract": 0.0, "introduction": -0.3, "setup": -0.5, "related": -5.0,
        },
    ),
)  # fmt: skip
