"""Saying why a paper scored as it did, from the same numbers that made the score."""

from collections.abc import Sequence

from papertide.features.phrases import distinct, phrases_of
from papertide.features.pool import Pool
from papertide.recommending.interests import Interests
from papertide.recommending.notes import Note
from papertide.recommending.ridge import Matrix
from papertide.records.paper import Paper

_PHRASES = 3
_CLOSE = 0.17
"""The kernel value from which an earlier paper is worth naming as a close one."""
_TITLE_LENGTH = 70


def driving_phrases(
    pool: Pool, row: int, interests: Interests, column: int, evidence: Sequence[str]
) -> list[str]:
    """The paper's phrases that add most to its fit, among those that the `evidence` also has."""
    words = pool.matrix[[row]]
    added = words.data * interests.ridge.term_weights[words.indices, column]
    by_column = dict(zip(words.indices.tolist(), added.tolist(), strict=True))
    known = [phrases_of(text) for text in evidence]
    worth = {
        phrase: sum(by_column.get(each, 0.0) for each in pool.columns(phrase).tolist())
        for key, phrase in phrases_of(pool.papers[row].text).items()
        if any(key in phrases for phrases in known)
    }
    enough = max(0.15 * max(worth.values(), default=0), 0)
    telling = [phrase for phrase in worth if worth[phrase] > enough]
    return distinct(sorted(telling, key=lambda phrase: -worth[phrase]), _PHRASES)


def match_reason(
    pool: Pool, row: int, interests: Interests, column: int, embedding: Matrix | None
) -> tuple[str, list[str]]:
    """What ties the paper to a direction, and the phrases that this names."""
    direction = interests.examples.directions[column]
    nearest = interests.nearest_picks(pool.matrix[[row]], embedding, column)
    evidence = [direction.statement, *(paper.text for paper, _ in nearest)]
    phrases = driving_phrases(pool, row, interests, column, evidence)
    text = f"“{direction.name}”"
    text += f": {', '.join(phrases)}" if phrases else ", in meaning rather than in words"
    if nearest and nearest[0][1] >= _CLOSE:
        text += f". Close to your paper “{short_title(nearest[0][0])}”"
    return text, phrases


def sentences(*clauses: str) -> str:
    return " ".join(f"{each[0].upper()}{each[1:]}." for each in clauses if each)


def note_clauses(notes: Sequence[Note], *, every: bool) -> list[str]:
    """The notes beside the rules; in a list, only those that count for something."""
    mutes = [f"lowered because {note.text}" for note in notes if note.part == "mute"]
    return mutes + [
        note.text
        for note in notes
        if note.part not in ("mute", "must_read") and (every or abs(note.value) > 0.025)
    ]


def short_title(paper: Paper) -> str:
    if len(paper.title) <= _TITLE_LENGTH:
        return paper.title
    return paper.title[:_TITLE_LENGTH].rsplit(" ", 1)[0].rstrip(":,") + "…"
