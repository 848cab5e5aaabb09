"""Reading a reply to a digest: `read_reply` turns its text into a `Feedback` event.

`tagger` cuts the text into clauses, `wishes` finds the papers and topics that each one means, and
`changes` makes the edits. A clause is acted on whole or not at all. One that is in doubt goes to
the language model, if there is one, and otherwise back to the reader with a guess.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from papertide.core.errors import InputError, PapertideError
from papertide.core.records.events import Edit, Feedback
from papertide.core.records.profile import Profile
from papertide.core.text import short_title, tidy
from papertide.nlp.networks import word_vectors
from papertide.nlp.topics import mentions, same_topic
from papertide.nlp.vocabulary import topics_in
from papertide.recommend.commands.bare_numbers import bare_clauses
from papertide.recommend.commands.changes import edits_for
from papertide.recommend.commands.numbers import is_number
from papertide.recommend.commands.paraphrase import Paraphrase
from papertide.recommend.commands.tagger import TYPES, Clause, Phrase, clauses_of, is_familiar
from papertide.recommend.commands.titles import with_titles_joined
from papertide.recommend.commands.wishes import (
    COMMANDS,
    OF_PAPERS,
    OF_SUBJECTS,
    Scene,
    UnclearError,
    Wish,
    is_mentioned,
    is_real,
    own_names,
    wishes_in,
)
from papertide.recommend.commands.words import CONJUNCTIONS, TypedWord
from papertide.recommend.profile.confirmations import describe_edit
from papertide.recommend.profile.edits import apply_edit

LONGEST_REPLY = 4_000

LIKELY, SURE, SURER, VERY_SURE = 0.6, 0.7, 0.8, 0.9
"""The certainties that `_certainty_needed` asks of a clause."""
_FAMILIAR_AROUND_AN_UNKNOWN = 3
_WORTH_A_GUESS = 0.25
_UNDOING = ("unmute", "unfollow")
_PRONOUNS = ("it", "that", "them", "those")


class Unclear(NamedTuple):
    """A part of a reply that changed nothing."""

    text: str
    cause: str = ""
    guess: str = ""
    """A reply that may say what was meant."""
    is_on_papers: bool = False

    def __str__(self) -> str:
        return f"{self.text} ({self.cause})" if self.cause else self.text


Part = list[Wish] | Unclear
"""What a clause comes to. Small talk is no wishes."""


class Understood(NamedTuple):
    feedback: Feedback
    asked: list[str]
    """The papers of which the reader asks why they are listed."""
    unclear: list[Unclear]


@dataclass(slots=True)
class _Reading:
    """What the wishes so far come to. `profile` has their edits applied."""

    scene: Scene
    profile: Profile
    wanted: dict[int, bool] = field(default_factory=dict)
    asked: list[int] = field(default_factory=list)
    judged: bool = False
    """Whether the reply judges the digest, so that the papers it leaves out count as skipped."""
    edits: list[Edit] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)

    def grant(self, wishes: Sequence[Wish]) -> None:
        """All of them, or none if one raises."""
        profile, edits, changes = self.profile, list[Edit](), list[str]()
        for wish in wishes:
            if wish.intent in (*OF_PAPERS, "none"):
                continue
            if wish.typed:
                changes.append(f"Read “{wish.typed}” as “{wish.subject}”")
            # Two topics of one list may be one direction, which is then to move only once.
            done = {(edit.part, edit.value) for edit in edits}
            for edit in edits_for(wish, profile, self.scene.embeddings):
                if (edit.part, edit.value) not in done:
                    edits.append(edit)
                    changes.append(describe_edit(profile, edit) + self._caveat(edit, profile))
                    profile = apply_edit(profile, edit)
        self.profile = profile
        self.edits += edits
        self.changes += changes
        for wish in wishes:
            self._judge(wish)

    def _judge(self, wish: Wish) -> None:
        self.judged |= wish.intent in ("select", "save", "reject", "none")
        for place in wish.places:
            if wish.intent == "why":
                self.asked.append(place)
            else:  # In "not 2, 1-3" the reader singled out 2, so a rejection stands.
                self.wanted[place] = wish.intent != "reject" and self.wanted.get(place, True)
            if wish.intent == "save" and self.wanted[place]:
                title = short_title(self.scene.shown[place - 1].title)
                self.changes.append(f"Saved “{title}” in your reading list")

    def _caveat(self, edit: Edit, profile: Profile) -> str:
        """A mute that meets no paper, or a direction that is no known topic, may be a mistake."""
        is_new = edit.part == "direction" and edit.weight is None
        if edit.action != "set" or not (is_new or edit.part == "muted") or not self.scene.recent():
            return ""
        is_found = (is_real if is_new else is_mentioned)(edit.value, self.scene)
        return "" if is_found else ", though no paper of the latest day mentions it"

    def feedback(self, text: str, *, is_complete: bool) -> Feedback:
        """Papers count as skipped only if all that the reply says of papers is understood."""
        verdicts = {paper.id: self.wanted.get(at) for at, paper in enumerate(self.scene.shown, 1)}
        passed = [at for at in self.scene.in_view if at not in self.wanted]
        skips = self.judged and is_complete
        return Feedback(
            text=text,
            selected=tuple(id for id, verdict in verdicts.items() if verdict),
            rejected=tuple(id for id, verdict in verdicts.items() if verdict is False),
            skipped=tuple(self.scene.shown[at - 1].id for at in passed if skips),
            edits=tuple(self.edits),
            changes=tuple(self.changes),
        )


def read_reply(
    text: str,
    scene: Scene,
    paraphrase: Callable[[Sequence[str]], list[Paraphrase]] = lambda _: [],
) -> Understood:
    """`paraphrase` is given the clauses that are in doubt, if there are any."""
    if len(text) > LONGEST_REPLY:
        raise InputError(f"A reply has at most {LONGEST_REPLY:,} characters.")
    plain = "\n".join(map(tidy, text.splitlines())).strip()
    words = with_titles_joined(plain, scene.shown)
    own = own_names(scene.profile)
    clauses = bare_clauses(plain, words) or clauses_of(plain, words, scene.shown, own)
    if len(clauses) == 1 and _is_bare_title(clauses[0], scene):
        clauses = [Clause(plain, words, "select", [Phrase("title", plain, words)], 1.0)]
    if any(clause.intent == "foreign" and clause.certainty >= SURE for clause in clauses):
        parts: list[Part] = [Unclear(tidy(plain), "it does not read as English")]
    else:
        parts = [_read(clause, scene) for clause in clauses]
        parts = _with_doubts_spread(clauses, _without_echoes(clauses, parts))
    reading, unclear = _Reading(scene, scene.profile), []
    for clause, part in zip(clauses, parts, strict=False):
        if isinstance(part, Unclear):
            unclear.append(part)
            continue
        try:
            reading.grant(part)
        except PapertideError as error:
            unclear.append(_refused(clause, error))
    if clauses and not any(parts):  # It is all small talk, which is no answer.
        unclear = [Unclear(tidy(plain))]
    if unclear:
        for said in paraphrase([part.text for part in unclear]):
            if _take_paraphrase(reading, said):
                unclear = [part for part in unclear if part.text != said.clause]
    feedback = reading.feedback(text, is_complete=not any(part.is_on_papers for part in unclear))
    asked = [scene.shown[place - 1].id for place in dict.fromkeys(reading.asked)]
    return Understood(feedback, asked, unclear)


def _is_bare_title(clause: Clause, scene: Scene) -> bool:
    """Whether it is nothing but telling words of one title, and no wish that the tagger knows."""
    is_wish = clause.intent in COMMANDS and clause.certainty >= SURER
    return (
        not is_wish
        and not all(map(is_familiar, clause.words))
        and sum(mentions(paper.title, clause.text) for paper in scene.shown) == 1
        and not any(same_topic(name, clause.text) for name in own_names(scene.profile))
    )


def _read(clause: Clause, scene: Scene) -> Part:
    if not any(word.text[0].isalnum() for word in clause.words) and not clause.phrases:
        return []
    if clause.intent == "remark":
        return [] if clause.certainty >= VERY_SURE else _refused(clause, UnclearError())
    try:
        wishes = wishes_in(clause, scene)
    except InputError as error:
        return _refused(clause, error)
    # A guess that the reader sends back must not be refused again.
    is_plainest = [wish.command().lower() for wish in wishes] == [clause.text.lower()]
    if is_plainest or clause.certainty >= _certainty_needed(clause, wishes, scene):
        return wishes
    return _refused(clause, UnclearError(guess=wishes))


def _certainty_needed(clause: Clause, wishes: Sequence[Wish], scene: Scene) -> float:
    """Any words may pass for a topic. Papers, mutes and rules must exist, which is a check."""
    frame = [word for word in clause.frame() if word.key.isalpha()]
    strange = [word for word in frame if not is_familiar(word)]
    if _may_hide_its_meaning(clause, strange, len(frame) - len(strange)):
        return float("inf")
    topics = [
        wish.subject
        for wish in wishes
        if wish.intent in OF_SUBJECTS and wish.intent not in _UNDOING and wish.subject not in TYPES
    ]
    if not topics:
        return SURE if strange else LIKELY
    if any(" " in topic.name for topic in topics_in(" ".join(w.text for w in clause.frame()))):
        return VERY_SURE  # A topic was left out.
    if strange:
        return SURER
    if len(topics) == 1 and clause.frame() == clause.words[: len(frame)] and 0 < len(frame) < 3:
        return LIKELY  # A word or two of command, and then the topic.
    is_borne_out = clause.certainty >= SURER or clause.intent == "follow"
    return SURE if is_borne_out or all(is_real(topic, scene) for topic in topics) else SURER


def _may_hide_its_meaning(clause: Clause, strange: Sequence[TypedWord], familiar: int) -> bool:
    """`strange` are the words around its phrases that the tagger's examples lack."""
    types = [word for phrase in clause.with_role(*TYPES) for word in phrase.words]
    if not all(map(is_familiar, types)):
        return True  # It may as well be a topic.
    unknown = [w for w in strange if w.key not in word_vectors()[0] and not w.text[0].isupper()]
    if familiar < _FAMILIAR_AROUND_AN_UNKNOWN * len(unknown):
        return True  # It may be "not" in a language that the tagger has never seen.
    # It may be the first word of the topic.
    starts = {phrase.words[0].start for phrase in clause.with_role("subject")}
    return any(word.end + 1 in starts and word != clause.words[0] for word in strange)


def _without_echoes(clauses: Sequence[Clause], parts: Sequence[Part]) -> list[Part]:
    """A clause that names nothing is passed over if it is small talk or repeats its neighbour."""
    kept = list(parts)
    for at, clause in enumerate(clauses):
        near = (part for part in parts[max(at - 1, 0) : at + 2] if isinstance(part, list))
        harmless = {"remark"}
        familiar = [is_familiar(word) for word in clause.words if word.key.isalpha()]
        if all(familiar) or clause.clarity >= VERY_SURE:  # A strange word may be one more topic.
            harmless |= {wish.intent for part in near for wish in part}
        chance = sum(chance for intent, chance in clause.chances.items() if intent in harmless)
        is_idle = chance >= SURE and any(familiar) and not _names_something(clause)
        if isinstance(parts[at], Unclear) and is_idle:
            kept[at] = []
    return kept


def _names_something(clause: Clause) -> bool:
    may_name_a_topic = clause.clarity < SURER and topics_in(clause.text)
    return bool(clause.phrases or any(map(is_number, clause.words)) or may_name_a_topic)


def _with_doubts_spread(clauses: Sequence[Clause], parts: Sequence[Part]) -> list[Part]:
    """An unclear clause puts in doubt a neighbour whose meaning it may change."""
    spread = list(parts)
    for at, (part, after) in enumerate(pairwise(parts)):
        first, second = clauses[at : at + 2]
        match part, after:
            case list([wish, *_]) as wishes, Unclear() if _may_qualify(second, first, wish):
                spread[at] = _refused(first, UnclearError(guess=wishes))
            case Unclear(), list([_, *_]) as wishes if _runs_on(first, second):
                spread[at + 1] = _refused(second, UnclearError(guess=wishes))
    return spread


def _runs_on(first: Clause, second: Clause) -> bool:
    """Whether nothing but a space parts them."""
    last = first.words[-1]
    return (last.key.isalnum() or is_number(last)) and second.words[0].key not in CONJUNCTIONS


def _may_qualify(unclear: Clause, clause: Clause, wish: Wish) -> bool:
    """Whether what follows a clause may change its meaning."""
    is_on_subject = clause.intent in OF_SUBJECTS
    if _runs_on(clause, unclear) and (is_on_subject or not unclear.phrases):
        return True
    if unclear.with_role("+") and unclear.phrases[0].words[0] == unclear.words[0]:
        return True  # A name or a topic was cut in two.
    if is_on_subject and unclear.intent in OF_SUBJECTS and not unclear.phrases:
        return True  # A wish that names no topic is about this one.
    if is_on_subject:  # "X looks neat" and "send it over"
        return clause.certainty < VERY_SURE and any(word.key in _PRONOUNS for word in unclear.words)
    is_sweeping = len(wish.places) > len(clause.phrases) or clause.intent == "none"
    return is_sweeping and _is_on_papers(unclear)  # "all" and an exception


def _is_on_papers(clause: Clause) -> bool:
    return clause.intent in ("select", "save", "reject") or any(map(is_number, clause.words))


def _refused(clause: Clause, error: PapertideError) -> Unclear:
    guess = error.guess if isinstance(error, UnclearError) else ()
    commands = map(Wish.command, guess if clause.certainty >= _WORTH_A_GUESS else ())
    cause = str(error).rstrip(".")
    return Unclear(tidy(clause.text), cause, "; ".join(commands), _is_on_papers(clause))


def _take_paraphrase(reading: _Reading, said: Paraphrase) -> bool:
    """A paraphrase is told to the reader, and never overrules what they said by number."""
    if reading.wanted.keys() & said.wish.places:
        return False
    place = len(reading.changes)
    try:
        reading.grant([said.wish])
    except PapertideError:
        return False
    reading.changes.insert(
        place, f"The language model read “{said.clause}” as “{said.wish.command()}”"
    )
    return True
