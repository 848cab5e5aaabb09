"""Saying why a paper scored as it did, from the same numbers that made the score.

A language model may then put one sentence in place of the shared phrases. It changes no score.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel, Field

from papertide.core.records.digest import Entry
from papertide.core.records.paper import Paper
from papertide.core.records.profile import Direction, Profile
from papertide.core.text import short_title, tidy
from papertide.nlp.llm import LanguageModel
from papertide.nlp.llm.grounding import root, roots, unfounded
from papertide.nlp.subjects import subjects_of, unlike
from papertide.nlp.terms import has_phrase, runs
from papertide.nlp.topics import mentions
from papertide.nlp.vocabulary import topic_key
from papertide.recommend.learning.belonging import Table
from papertide.recommend.ranking.features import CandidateFeatures
from papertide.recommend.ranking.matching import InterestModel, Matrix
from papertide.recommend.ranking.scoring import Scored

_PHRASES = 3
_CLOSE = 0.35
"""The likeness from which an earlier paper is worth naming as a close one."""
_SOME_FIT, _GOOD_FIT = 0.15, 0.4
_ODDS_PER_FIT = 6
_SURE = 9
"""The claim from which a paper is said to fit, and not only loosely."""
_NOTABLE = 0.025
"""An adjustment that is no larger is not worth a sentence."""


@dataclass(frozen=True, slots=True)
class MatchReason:
    """What links a paper to the reader's directions, if anything does."""

    text: str = ""
    direction: str = ""
    phrases: tuple[str, ...] = ()
    exploring: bool = False


def why(scored: Scored, match: MatchReason, cause_of_absence: str = "") -> str:
    """The rules that matched, the match, and then what else raised or lowered the score."""
    rules, others = [], []
    for adjustment in scored.adjustments:
        if adjustment.part == "must_read":
            rules.append(adjustment.text)
        elif adjustment.from_graph or abs(adjustment.value) > _NOTABLE:
            is_loss = adjustment.part == "mute" or adjustment.value < 0
            others.append(f"lowered because {adjustment.text}" if is_loss else adjustment.text)
    if cause_of_absence:
        others.append(f"not shown: {cause_of_absence}")
    clauses = [*rules, match.text, *others]
    return " ".join(f"{clause[0].upper()}{clause[1:]}." for clause in clauses if clause)


def exploring_reason(category: str) -> MatchReason:
    text = f"exploring: a busy theme in {category} today, outside your directions"
    return MatchReason(text, exploring=True)


def claims_of(fits: Matrix, odds: Table) -> Table:
    """How surely a paper is of each direction, from its fits and its log odds of belonging.

    Neighbouring directions all add to a score, so the largest fit alone often names the wrong one.
    """
    return odds + _ODDS_PER_FIT * fits


def match_reason(
    profile: Profile,
    pool: CandidateFeatures,
    scored: Scored,
    model: InterestModel,
    vector: Matrix | None,
    claims: Table,
    *,
    is_near: bool,
) -> MatchReason:
    """`model` is the one that scored the paper, and `vector` is its embedding, if any. It is
    near if it passes the cut."""
    row, column = scored.row, scored.direction
    is_linked = any(
        adjustment.part == "match" and adjustment.from_graph for adjustment in scored.adjustments
    )
    if column is None or (scored.fit < _SOME_FIT and (is_linked or not scored.is_relevant)):
        return MatchReason()
    column = int(claims.argmax())
    direction = profile.subjects[column]
    nearest = model.nearest_picks(pool.matrix[[row]], vector, column)
    paper, picks = pool.papers[row], [pick for pick, _ in nearest]
    phrases = _telling(_worth(_subjects(paper, direction, picks), pool, row, model, column), scored)
    is_close = bool(nearest) and nearest[0][1] >= _CLOSE
    is_own = any(_is_own(phrase, direction) for phrase in phrases)

    is_named = mentions(paper.text, direction.name)
    is_candidate = direction in profile.candidates
    if is_candidate:
        text = f"exploring a possible new direction, “{direction.name}”"
    elif claims[column] >= _SURE or (is_named and scored.fit >= _GOOD_FIT):
        text = f"fits “{direction.name}”"
    elif is_near or is_named:
        text = f"loosely fits “{direction.name}”"
    else:
        text = f"seems far from your directions. The nearest is “{direction.name}”"

    if is_named and set(map(topic_key, phrases)) <= {topic_key(direction.name)}:
        text += ", which it mentions"
    elif phrases:
        text += f": it mentions {', '.join(phrases)}"
    elif is_near and vector is not None and not picks:
        text += ", in meaning"
    sharing = [pick for pick in picks if any(mentions(pick.text, phrase) for phrase in phrases)]
    if is_close:
        text += f". Close to your pick “{short_title(picks[0].title)}”"
    elif sharing and not is_own:
        text += f". It shares a topic with your pick “{short_title(sharing[0].title)}”"
    elif picks and not phrases:
        text += f". Your nearest pick is “{short_title(picks[0].title)}”"
    return MatchReason(text, direction.name, tuple(phrases), is_candidate)


def _subjects(paper: Paper, direction: Direction, picks: Sequence[Paper]) -> list[str]:
    """The paper's main topics, and those that it shares with the direction or these picks of it."""
    titles = [direction.statement, *(pick.title for pick in picks)]
    # What stands whole in the reader's words or titles is a topic, whatever the field.
    whole = [" ".join(run) for title in titles for run in runs(title) if len(run) > 1]
    vouched = set(map(topic_key, (*whole, *direction.phrases)))
    known = [direction.statement, *(pick.text for pick in picks)]
    found = [
        subject.name
        for subject in subjects_of(paper, titles, vouched).values()
        if subject.is_main or any(mentions(text, subject.name) for text in known)
    ]
    return [*found, direction.name] if has_phrase(paper.text, direction.name) else found


def _worth(
    phrases: Sequence[str], pool: CandidateFeatures, row: int, model: InterestModel, column: int
) -> dict[str, float]:
    """What the words of each phrase add to the paper's fit."""
    words = pool.word_matrix[[row]]
    added = words.data * model.ridge.term_weights[words.indices, column] / model.scales[column]
    by_term = dict(zip(words.indices.tolist(), added.tolist(), strict=True))
    return {
        phrase: sum(by_term.get(term, 0.0) for term in pool.columns(phrase).tolist())
        for phrase in phrases
    }


def _telling(worth: dict[str, float], scored: Scored) -> list[str]:
    least = max(0.25 * max(worth.values(), default=0), 0.03 * abs(scored.fit))
    telling = (phrase for phrase in worth if worth[phrase] > least)
    return unlike(sorted(telling, key=lambda phrase: -worth[phrase]), _PHRASES)


def _is_own(phrase: str, direction: Direction) -> bool:
    """Whether it says much the same as the direction's name, statement or phrases."""
    own = (direction.name, direction.statement or direction.name, *direction.phrases)
    return not unlike([phrase], 1, own)


# A language model's sentence.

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
    sentences = {reason.id.strip(): tidy(reason.sentence) for reason in reversed(reply.reasons)}
    return [
        entry.replace(why=_with_sentence(entry, sentence))
        for entry in entries
        if (sentence := sentences.get(entry.paper.id)) and not fault(sentence, entry, profile)
    ]


def fault(sentence: str, entry: Entry, profile: Profile) -> str:
    """Why the sentence cannot stand as this paper's reason; empty if it can."""
    interests = " ".join(
        f"{subject.name} {subject.statement} {' '.join(subject.phrases)}"
        for subject in profile.subjects
    )
    source = f"{entry.paper.text} {interests} {profile.about}"
    if len(sentence) > _LONGEST_SENTENCE:
        return "is too long"
    common = " ".join(word for word in sentence.split() if root(word) in _CONNECTING)
    if found := unfounded(sentence, f"{source} your {common}"):
        return found
    known = roots(source) | _CONNECTING | roots(" ".join(_VERB.findall(sentence)))
    telling = [word for run in runs(sentence) for word in run if len(word) > 2]
    for word in telling:
        if root(word) not in known and not word.endswith(("ly", "ed")):
            return f"names {word}, which is in neither paper nor profile"
    if not set(map(root, telling)) & (roots(entry.paper.text) - roots(interests) - _CONNECTING):
        return "says nothing of this paper"
    return "is only the title" if roots(sentence) <= roots(entry.paper.title) else ""


def _line(entry: Entry, profile: Profile) -> dict[str, str]:
    stated = (subject.statement for subject in profile.subjects if subject.name == entry.direction)
    return {
        "id": entry.paper.id,
        "interest": next(stated, "") or entry.direction,
        "title": entry.paper.title,
        "abstract": entry.paper.abstract[:_ABSTRACT_LENGTH],
    }


def _with_sentence(entry: Entry, sentence: str) -> str:
    """The sentence replaces the shared phrases. What else made the score is still told."""
    sentence = sentence[0].upper() + sentence[1:].rstrip(".!") + "."
    lead = f"“{entry.direction}”"
    phrases = rf"(?<=its ){re.escape(lead)}.*?\.(?= [A-Z]|$)"
    why, replaced = re.subn(phrases, lambda _: f"{lead}. {sentence}", entry.why, count=1)
    return why if replaced else f"{entry.why} {sentence}"
