"""Whether a paper is near the reader's interests at all, which decides how long a list is.

A score only compares papers: the best of a day that holds nothing for the reader can score as well
as their picks. Nearness is a probability that means the same for every reader. It comes from a
logistic regression, whose weights `scripts/fit/nearness.py` prints.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from papertide.core.categories import is_followed
from papertide.core.config import EmbedderSettings
from papertide.core.records.profile import Profile
from papertide.nlp.embedding import Embeddings, OnnxEmbedder
from papertide.recommend.ranking.matching import Matrix, MeaningMatch, WordMatch, title_gains
from papertide.recommend.ranking.scoring import Scored
from papertide.recommend.ranking.signals import PoolSignals, RankingInputs

EVIDENCE = ("words", "name", "field", "meaning", "constant")
# For a direction that has only its statement, and then for one that has many picks.
WITH_MEANING = ((2.5, 2.1, 3.0, 18.9, -10.0), (5.1, 0.0, 9.1, 8.4, -12.1))
ON_WORDS = ((7.1, 3.6, 3.0, 0.0, -7.6), (8.1, 0.0, 11.0, 0.0, -15.6))

CLEAR = (0.35, 0.65)
"""The nearness of a clear paper, for a new reader and for one with many picks."""
ALONE, IN_COMPANY = 0.3, 0.03
"""The nearness that any paper needs on a thin day, and on another day."""
THIN_DAY = 2
"""A day is thin if it has no more clear papers than this, and its list is then no longer."""
PLACES_FOR_EACH = 4
"""On another day, so many papers may pass for each clear one."""

_LEAST_FIT = 0.4
"""Where a direction has many picks, a paper that fits it less is of the field and no more."""
_HALFWAY_PICKS = 3
_NEIGHBOURS = 3
_FOLLOWED = 0.5
"""A category that is followed counts as much as one that a quarter of the picks have."""
_AT_HOME = 0.6
"""A library's entries have no categories. This share is taken to be in any that is followed."""
_STRONG_LINK = 0.06
"""What citing one pick adds to a score."""
_UNRELATED = (
    "We measure the tides of a distant moon and the heat that they leave beneath its ice.",
    "We estimate how a rise of the minimum wage changed employment in rural counties.",
    "We prove that every planar graph without short cycles has a colouring with three colours.",
    "We sequence the gut bacteria of infants and follow their resistance to antibiotics.",
    "We train a language model to translate legal documents with little supervision.",
)


def nearness(
    inputs: RankingInputs,
    candidates: Sequence[Scored],
    by_words: WordMatch,
    by_meaning: MeaningMatch,
    embeddings: Embeddings,
) -> dict[int, float]:
    """By row. With no direction, nothing is near."""
    if not inputs.profile.subjects or not candidates:
        return {scored.row: 0.0 for scored in candidates}
    # Another embedder's cosines mean something else, and could hide every paper.
    is_fitted = by_meaning.vectors and embeddings.model == OnnxEmbedder(EmbedderSettings()).name
    weights, model = (WITH_MEANING, embeddings) if is_fitted else (ON_WORDS, Embeddings())
    evidence = evidence_of(inputs, candidates, by_words, by_meaning, model)
    chances = 1 / (1 + np.exp(-evidence @ np.ravel(weights)))
    return {scored.row: float(chance) for scored, chance in zip(candidates, chances, strict=True)}


def near_rows(
    candidates: Sequence[Scored],
    chances: Mapping[int, float],
    profile: Profile,
    signals: PoolSignals,
    days: int,
) -> set[int]:
    """Doubtful papers are likely to be wanted beside several clear ones, and seldom otherwise."""
    relevant = [scored for scored in candidates if scored.is_relevant]
    rows = [
        scored.row
        for scored in relevant
        if scored.fit >= _LEAST_FIT * _learned(_picks_behind(profile, scored))
    ]
    rows.sort(key=lambda row: -chances[row])
    clear = np.interp(_learned(len(list(profile.picks()))), (0, 1), CLEAR)
    if (sure := sum(chances[row] >= clear for row in rows)) > THIN_DAY * days:
        near = {row for row in rows[: PLACES_FOR_EACH * sure] if chances[row] >= IN_COMPANY}
    else:
        near = {row for row in rows[: THIN_DAY * days] if chances[row] >= ALONE}
    # A secondary topic or a citation of a pick is a link that no direction has to share.
    for row in (scored.row for scored in relevant):
        links = (link.value for link in signals.shortlisting.get(row, ()) if link.part == "match")
        if round(sum(links), 4) >= _STRONG_LINK:
            near.add(row)
    return near


def evidence_of(
    inputs: RankingInputs,
    candidates: Sequence[Scored],
    by_words: WordMatch,
    by_meaning: MeaningMatch,
    embeddings: Embeddings,
) -> Matrix:
    """A row for each candidate with its `EVIDENCE` twice: as its direction gains picks, the first
    copy fades and the second takes over."""
    subjects, pool = inputs.profile.subjects, inputs.pool
    rows = [scored.row for scored in candidates]
    fits = by_words.fits[rows]
    gains = title_gains(by_words.model, [pool.papers[row] for row in rows])
    # A missing abstract takes about half as much from a cosine as from a fit.
    stretch = np.sqrt(gains[range(len(rows)), [scored.direction or 0 for scored in candidates]])
    evidence = np.column_stack(
        [
            np.sqrt(np.maximum(fits.max(axis=1), fits.sum(axis=1)).clip(0, 2)),
            np.max([pool.coverage(subject.name)[rows] for subject in subjects], axis=0),
            _in_field(inputs, candidates),
            _meaning(candidates, by_meaning, embeddings) * stretch,
            np.ones(len(rows)),
        ]
    )
    learned = np.array([[_learned(_picks_behind(inputs.profile, one))] for one in candidates])
    return np.hstack([(1 - learned) * evidence, learned * evidence]).astype(np.float32)


def _learned(picks: int) -> float:
    """From 0 to 1, how far an interest is known by its picks."""
    return picks / (picks + _HALFWAY_PICKS)


def _picks_behind(profile: Profile, scored: Scored) -> int:
    return 0 if scored.direction is None else len(profile.subjects[scored.direction].picks)


def _in_field(inputs: RankingInputs, candidates: Sequence[Scored]) -> list[float]:
    """From 0 to 1, how usual each paper's categories are for the reader and for its direction."""
    followed = inputs.profile.followed_categories()
    picked = [
        [inputs.papers[pick.paper].categories for pick in subject.picks]
        for subject in inputs.profile.subjects
    ]
    counts = [Counter(code for codes in lists for code in codes) for lists in picked]
    found = []
    for scored in candidates:
        paper, column = inputs.pool.papers[scored.row], scored.direction or 0
        most: float = max((counts[column][code] for code in paper.categories), default=0)
        is_home = is_followed(paper, followed) or not (followed or counts[column])
        if is_home:
            most += _AT_HOME * picked[column].count(())
        found.append(max((most / (len(picked[column]) + 1)) ** 0.5, _FOLLOWED * is_home))
    return found


def _meaning(candidates: Sequence[Scored], match: MeaningMatch, embeddings: Embeddings) -> Matrix:
    """How alike each paper is to its direction's nearest texts, and to all of the reader's."""
    unrelated = embeddings.vectors(_UNRELATED)
    if unrelated is None or match.model.ridge.vectors is None:
        return np.zeros(len(candidates), np.float32)
    examples = match.model.training.examples
    own = [index for index, example in enumerate(examples) if example.target > 0]
    columns = np.array([examples[index].column for index in own])
    vectors = np.array([match.vectors[scored.row] for scored in candidates])
    alike = []
    for scored, cosines in zip(candidates, vectors @ match.model.ridge.vectors[own].T, strict=True):
        nearest = np.sort(cosines[columns == scored.direction])[-_NEIGHBOURS:]
        alike.append((nearest.mean() + cosines.mean()) / 2 if nearest.size else 0)
    # Measured from the cosine that any two texts have.
    floor = (unrelated @ unrelated.T)[np.triu_indices(len(unrelated), 1)].mean()
    stretched: Matrix = (np.array(alike) - floor) / max(1 - floor, 0.01)
    return stretched
