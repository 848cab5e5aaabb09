"""A language model's sentence on what ties a paper to a direction. It changes no score."""

import json
import re
from collections.abc import Sequence

from pydantic import BaseModel, Field

from papertide.core.records.digest import Entry
from papertide.core.records.profile import Profile
from papertide.core.text import tidy
from papertide.nlp.llm.grounding import root, roots, unfounded
from papertide.nlp.llm.model import LanguageModel
from papertide.nlp.phrases import runs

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
