"""Saying why a paper scored as it did."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field

from papertide.core.records.digest import Entry
from papertide.core.records.profile import Direction, Profile
from papertide.core.text import tidy
from papertide.nlp.llm import LanguageModel
from papertide.nlp.llm.grounding import root, roots, unfounded
from papertide.nlp.terms import distinct, mentions, phrases_of, runs, short_title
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


PAPERS_PER_REQUEST = 5

_INSTRUCTIONS = """\
Each line is a new paper, with the interest of a researcher that it was matched to. For each, \
write one sentence of at most 30 words to that researcher: what the paper does that bears on the \
interest. Begin with "It". Use only terms that stand in that line, claim no more than its \
abstract does, and do not praise it. Copy the paper's id exactly."""
_ABSTRACT_LENGTH = 1_200
_LONGEST_SENTENCE = 320
_TOKENS_PER_REASON = 80
# What a sentence may add to the words of its paper and profile. None of them names a subject.
_CONNECTING = roots(
    """
    add adapt aim align apply area author bear build central check close combine concern connect
    contribute core cover create cut deal direct direction example extend fast field fit follow
    get good handle help idea inform instead interest kind let like link look loosely match matter
    measure overlap part pick problem put question raise read reduce relate relevant research rest
    run serve set share solve speak step suit support tackle take target task technique test tie
    tool topic touch treat try turn useful
    """
)
_VERB = re.compile(
    r"(?i:^|\b(?:it|which|that|paper|work|and|by|then)\s+|, )([^\W\d]+(?:s|ing|ed))\b"
)


class _Reason(BaseModel):
    id: str
    sentence: str


class _Reasons(BaseModel):
    reasons: list[_Reason] = Field(json_schema_extra={"maxItems": PAPERS_PER_REQUEST})


def can_be_reworded(entry: Entry) -> bool:
    return bool(entry.direction and entry.paper.abstract) and not entry.exploring


def reword(model: LanguageModel, profile: Profile, entries: Sequence[Entry]) -> list[Entry]:
    """Those of the entries that got a sentence which passes the checks, with it in their reason."""
    lines = {entry.paper.id: _line(entry, profile) for entry in entries}
    material = "\n".join(json.dumps(line, ensure_ascii=False) for line in lines.values())
    room = _TOKENS_PER_REASON * len(entries)
    reply = model.ask("reasons", _INSTRUCTIONS, material, _Reasons, max_tokens=room)
    said = {reason.id.strip(): tidy(reason.sentence) for reason in reversed(reply.reasons)}
    return [
        entry.replace(why=_with_sentence(entry, said[id]))
        for entry in entries
        if (id := entry.paper.id) in said and not fault(said[id], entry, profile)
    ]


def fault(sentence: str, entry: Entry, profile: Profile) -> str:
    """Why the sentence cannot stand as this paper's reason; empty if it can."""
    interests = " ".join(f"{d.name} {d.statement} {' '.join(d.phrases)}" for d in profile.subjects)
    source = f"{entry.paper.text} {interests} {profile.about}"
    if len(sentence) > _LONGEST_SENTENCE:
        return "is too long"
    common = " ".join(word for word in sentence.split() if root(word) in _CONNECTING)
    if found := unfounded(sentence, f"{source} your {common}"):
        return found
    known = roots(source) | _CONNECTING | roots(" ".join(_VERB.findall(sentence)))
    telling = [word for run in runs(sentence) for word in run if len(word) > 2]
    if strange := [w for w in telling if root(w) not in known and not w.endswith(("ly", "ed"))]:
        return f"names {strange[0]}, which is in neither paper nor profile"
    if not set(map(root, telling)) & roots(entry.paper.text) - roots(interests) - _CONNECTING:
        return "says nothing of this paper"
    return "is only the title" if roots(sentence) <= roots(entry.paper.title) else ""


def _line(entry: Entry, profile: Profile) -> dict[str, str]:
    stated = (each.statement for each in profile.subjects if each.name == entry.direction)
    return {
        "id": entry.paper.id,
        "interest": next(stated, "") or entry.direction,
        "title": entry.paper.title,
        "abstract": entry.paper.abstract[:_ABSTRACT_LENGTH],
    }


def _with_sentence(entry: Entry, sentence: str) -> str:
    """It replaces the list of shared phrases. What else made the score is still told."""
    sentence = sentence[0].upper() + sentence[1:].rstrip(".!") + "."
    lead = f"“{entry.direction}”"
    phrases = rf"(?<=its ){re.escape(lead)}.*?\.(?= [A-Z]|$)"
    why, replaced = re.subn(phrases, lambda _: f"{lead}. {sentence}", entry.why, count=1)
    return why if replaced else f"{entry.why} {sentence}"
