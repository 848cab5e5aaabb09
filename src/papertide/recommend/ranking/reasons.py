"""Saying why a paper scored as it did, from the same numbers that made the score."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from papertide.core.records.profile import Direction
from papertide.nlp.phrases import distinct, mentions, phrases_of, short_title
from papertide.recommend.ranking.matching import ScoredCandidates
from papertide.recommend.ranking.scoring import Scored

_PHRASES = 3
_CLOSE = 0.35
"""The likeness from which an earlier paper is worth naming as a close one."""
_SOME_FIT, _GOOD_FIT = 0.15, 0.4
_NOTABLE = 0.025


@dataclass(frozen=True, slots=True)
class MatchReason:
    """What links a paper to the reader's directions, if anything does."""

    text: str = ""
    direction: str = ""
    phrases: tuple[str, ...] = ()
    exploring: bool = False


def tie(matches: ScoredCandidates, scored: Scored, explored_category: str | None) -> MatchReason:
    row, column = scored.row, scored.direction
    if explored_category:
        text = f"exploring: a busy theme in {explored_category} today, outside your directions"
        return MatchReason(text, exploring=True)
    by_citing = any(note.part == "match" and note.always_said for note in scored.notes)
    if column is None or (scored.fit < _SOME_FIT and (by_citing or not scored.is_relevant)):
        return MatchReason()
    direction = matches.profile.subjects[column]
    words = matches.pool.matrix[[row]]
    nearest = matches.model_of(row).nearest_picks(words, matches.vectors.get(row), column)
    evidence = [direction.statement, *(paper.text for paper, _ in nearest)]
    phrases = _driving_phrases(matches, scored, column, evidence)
    is_trial = direction in matches.profile.candidates
    is_loose = scored.fit < _GOOD_FIT or not phrases
    lead = "loosely fits" if is_loose else "fits"
    text = f"{'exploring a possible new direction,' if is_trial else lead} “{direction.name}”"
    categories = matches.pool.papers[row].categories
    if phrases:
        text += f": it mentions {', '.join(phrases)}"
    elif shared := [
        code for paper, _ in nearest for code in paper.categories if code in categories
    ]:
        text += f": it is in {shared[0]}, like your picks"
    elif row in matches.vectors:
        text += ", in meaning rather than in words"
    if nearest and nearest[0][1] >= _CLOSE:
        text += f". Close to your pick “{short_title(nearest[0][0].title)}”"
    return MatchReason(text, direction.name, tuple(phrases), is_trial)


def rule_clauses(scored: Scored) -> list[str]:
    return [note.text for note in scored.notes if note.part == "must_read"]


def note_clauses(scored: Scored) -> list[str]:
    """What else raised or lowered it by enough to mention."""
    return [
        f"lowered because {note.text}" if note.part == "mute" or note.value < 0 else note.text
        for note in scored.notes
        if note.part != "must_read" and (note.always_said or abs(note.value) > _NOTABLE)
    ]


def sentences(clauses: Iterable[str]) -> str:
    return " ".join(f"{each[0].upper()}{each[1:]}." for each in clauses if each)


def _driving_phrases(
    matches: ScoredCandidates, scored: Scored, column: int, evidence: Sequence[str]
) -> list[str]:
    """The paper's phrases that add most to its fit, among those that the `evidence` also has."""
    pool, row = matches.pool, scored.row
    model, words = matches.model_of(row), pool.word_matrix[[row]]
    added = words.data * model.ridge.term_weights[words.indices, column] / model.scales[column]
    by_column = dict(zip(words.indices.tolist(), added.tolist(), strict=True))
    known = list(map(phrases_of, evidence))
    worth = {
        phrase: sum(by_column.get(each, 0.0) for each in pool.columns(phrase).tolist())
        for key, phrase in phrases_of(pool.papers[row].text).items()
        if any(key in phrases for phrases in known)
    }
    # A lone word must carry much more of the fit than a whole phrase to be worth naming.
    least = max(0.15 * max(worth.values(), default=0), 0.02 * abs(scored.fit))
    telling = [each for each in worth if worth[each] > least * (1 if " " in each else 3)]
    whole = [each for each in telling if not _is_piece(each, matches.profile.subjects[column])]
    return distinct(sorted(whole or telling, key=lambda phrase: -worth[phrase]), _PHRASES)


def _is_piece(word: str, direction: Direction) -> bool:
    """As "world" is, for a reader of world models."""
    return " " not in word and any(" " in own and mentions(own, word) for own in direction.phrases)
