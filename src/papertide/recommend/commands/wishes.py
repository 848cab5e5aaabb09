"""What a clause asks for, in terms of the reader's digest and profile."""

import datetime as dt
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rapidfuzz import fuzz, process

from papertide.core.categories import CATEGORIES
from papertide.core.errors import InputError
from papertide.core.records.paper import Paper
from papertide.core.records.profile import BEGINNING, Profile, RuleKind
from papertide.core.text import fold, words
from papertide.nlp.embedding import Embeddings
from papertide.nlp.networks import word_vectors
from papertide.nlp.paper_types import paper_type_named
from papertide.nlp.people import is_named
from papertide.nlp.terms import runs
from papertide.nlp.topics import closest_topic, mentions, same_topic
from papertide.nlp.vocabulary import is_known_word, known_topic, rarity, respelled, topics_in
from papertide.recommend.commands import numbers
from papertide.recommend.commands.tagger import PAPER_ROLES, TYPES, Clause, Intent, Phrase
from papertide.recommend.commands.titles import places_titled
from papertide.recommend.commands.words import is_everyday, words_of

RecentPapers = Callable[[], Sequence[Paper]]
"""Recent papers, loaded only if they have to tell what a name is, or whether a topic is real."""

OF_PAPERS: tuple[Intent, ...] = ("select", "save", "reject", "why")
OF_SUBJECTS: tuple[Intent, ...] = (
    "more", "temporary", "less", "mute", "unmute", "follow", "unfollow",
)  # fmt: skip
COMMANDS: dict[Intent, str] = {
    "select": "{}",
    "save": "save {} for later",
    "reject": "not {}",
    "none": "none",
    "why": "why is {} here",
    "more": "more on {}",
    "temporary": "more on {} for two weeks",
    "less": "less {}",
    "mute": "mute {}",
    "unmute": "unmute {}",
    "follow": "always show {}",
    "unfollow": "stop following {}",
    "size": "only {} papers a day",
    "short": "shorter reports",
    "long": "longer reports",
    "method": "more on method",
    "results": "more on results",
    "background": "more on background",
    "limitations": "more on limitations",
    "more_evidence": "more evidence",
    "less_evidence": "less evidence",
}
"""The plainest way to say each wish."""

_LONGEST_TOPIC = 12
_MOST_WORDS_IN_A_GAP = 4
_SAME_BUT_FOR_A_SLIP = 88
_RARE = 9.0
"""Nearly every author's name has a word of this `rarity`, and few phrases have."""
_INSTITUTION = re.compile(
    r"\b(?:univ\w+|institut\w*|college|school|lab(?:orator(?:y|ies)|s)?|cent(?:er|re)|academy"
    r"|observatory|hospital|research)\b",
    re.IGNORECASE,
)
_ONE_OF_A_PAIR = re.compile(r"[a-z]+ and [a-z]+ (?:in|for) ")
"""As in "dust and gas in galaxies", where what follows holds for both."""
_TEAM = re.compile(r"\b(?:collaboration|consortium|team|group)$", re.IGNORECASE)
_PERSON = re.compile(
    r"(?:[A-ZÀ-Ž][\w.'’-]*,? (?:(?:van|von|de[rnl]?|di|da|la|le) )*){1,3}[A-ZÀ-Ž]\S+"
)


@dataclass(frozen=True, slots=True)
class Scene:
    """What a reply answers."""

    shown: Sequence[Paper]
    profile: Profile
    today: dt.date = BEGINNING
    recent: RecentPapers = tuple
    embeddings: Embeddings = field(default_factory=Embeddings)
    hidden: Collection[int] = ()
    """The places, from 1, of the papers that the reader's page left out."""

    @property
    def in_view(self) -> list[int]:
        return [at for at in range(1, len(self.shown) + 1) if at not in self.hidden]


class Wish(NamedTuple):
    intent: Intent
    subject: str = ""
    """A topic, a name, a type of paper or a number of papers."""
    places: tuple[int, ...] = ()
    """In the digest, from 1. One may lie outside it."""
    kind: str = ""
    """That of a must-read rule."""
    until: dt.date | None = None
    typed: str = ""
    """The subject as it was typed, if that was a slip."""

    def command(self) -> str:
        subject = self.subject or " ".join(map(str, self.places))
        if self.intent == "more" and subject in TYPES:
            return "more papers with code" if subject == "code" else f"more {subject} papers"
        if self.until:
            return f"more on {subject} until {self.until.day} {self.until:%B}"
        is_type = self.intent in ("less", "mute") and subject in TYPES
        return COMMANDS[self.intent].format(f"{subject} papers" if is_type else subject)


class UnclearError(InputError):
    """The message is the cause, if one can be named."""

    def __init__(self, cause: str = "", guess: Sequence[Wish] = ()) -> None:
        super().__init__(cause)
        self.guess = guess


def wishes_in(clause: Clause, scene: Scene) -> list[Wish]:
    """Raises UnclearError unless the clause has just the phrases that its intent calls for."""
    intent = clause.intent
    if intent in OF_PAPERS:
        _check_roles(clause, *PAPER_ROLES)
        return [Wish(intent, places=_places(clause, scene))]
    if intent in OF_SUBJECTS:
        _check_roles(clause, "subject", "time", *TYPES)
        return _on_subjects(clause, scene)
    if intent == "size":
        _check_roles(clause, "amount", may_lack=True)
        amounts = [numbers.amount(phrase.words) for phrase in clause.phrases]
        if len(amounts) != 1 or amounts[0] is None:
            raise UnclearError("say how many papers a day, as in “only 10 papers a day”")
        return [Wish(intent, str(amounts[0]))]
    if intent not in COMMANDS or clause.phrases:
        raise UnclearError(guess=_guess_at_bare_words(clause.text, scene))
    return [Wish(intent)]


def is_real(subject: str, scene: Scene) -> bool:
    """Whether anything but the reply itself says that this is a topic."""
    return bool(
        subject in TYPES
        or topics_in(subject)
        or any(mentions(category.name, subject) for category in CATEGORIES.values())
        or closest_topic(subject, own_names(scene.profile), None)
        or is_mentioned(subject, scene)
    )


def is_mentioned(subject: str, scene: Scene) -> bool:
    papers = (*scene.shown, *scene.recent())
    return _is_author(subject, papers) or any(mentions(paper.text, subject) for paper in papers)


def rule_kind(name: str, recent: RecentPapers, around: Sequence[str] = ()) -> RuleKind:
    """Guess what a must-read rule names. `around` are the words before it and the one after."""
    kinds: tuple[RuleKind, ...] = ("author", "institution", "keyword", "task", "dataset")
    *_, before, after = ("", "", *around)
    if stated := next((kind for kind in kinds if kind == before), None):
        return stated
    if not known_topic(name) and (_TEAM.search(name) or _INSTITUTION.search(name)):
        return "author" if _TEAM.search(name) else "institution"
    is_word = all(map(is_known_word, name.split()))
    if (" " in name or not is_word) and _is_author(name, recent()):
        return "author"
    if before in ("by", "dr", "prof", "professor") or after in ("s", "group", "lab"):
        return "author" if name[1:] == name[1:].lower() or " " in name else "institution"
    looks_so = _PERSON.fullmatch(name) and not re.match(r"[A-Z]{2}", name)
    if before == "from":
        return "author" if looks_so and not is_word else "institution"
    # In doubt it is a keyword, since that finds an author of the name too.
    is_phrase = known_topic(name) or all(rarity(word) < _RARE for word in words(name))
    if is_phrase or any(mentions(paper.text, name) for paper in recent()):
        return "keyword"
    is_unheard_of = " " in name and not any(map(is_known_word, name.split()))
    if before in ("on", "about"):
        return "author" if looks_so and is_unheard_of else "keyword"
    return "author" if looks_so or is_unheard_of else "keyword"


def _guess_at_bare_words(text: str, scene: Scene) -> list[Wish]:
    """Words that come with no wish may name one of the papers, or a topic."""
    named = tuple(at for at, paper in enumerate(scene.shown, 1) if mentions(paper.title, text))
    if len(named) == 1 and any(runs(text)):
        return [Wish("select", places=named)]
    return [Wish("more", text)] if known_topic(text) else []


def _check_roles(clause: Clause, *allowed: str, may_lack: bool = False) -> None:
    roles = {phrase.role for phrase in clause.phrases}
    if roles - set(allowed) or not (may_lack or roles - {"time"}):
        raise UnclearError


def _places(clause: Clause, scene: Scene) -> tuple[int, ...]:
    in_view = scene.in_view
    if not in_view:
        raise UnclearError("no digest has been shown, or it lists no paper")
    frame = clause.frame()
    total = str(len(in_view)) if clause.with_role("all") else None  # As in "all 10".
    if any(numbers.is_number(word) and word.text != total for word in frame):
        raise UnclearError
    is_plural = any(word.key in ("ones", "papers", "both", "two") for word in frame)
    places: list[int] = []
    for phrase in clause.phrases:
        if phrase.role != "title":
            places += numbers.places(phrase, [paper.id for paper in scene.shown], in_view)
            continue
        seen = [scene.shown[at - 1] for at in in_view]
        among_seen, is_clear = places_titled(phrase.text, seen, scene.embeddings)
        found = [in_view[at - 1] for at in among_seen]
        if not is_clear or (len(found) > 1 and not is_plural):
            fitting = f"papers {', '.join(map(str, found))} fit" if found[1:] else "no paper fits"
            guess = Wish(clause.intent, places=(*places, *found[:1]))
            raise UnclearError(f"{fitting} “{phrase.text}” well", [guess] if found else [])
        places += found
    return tuple(dict.fromkeys(places))


def _on_subjects(clause: Clause, scene: Scene) -> list[Wish]:
    intent, times = clause.intent, clause.with_role("time")
    wishes = [Wish(intent, phrase.role) for phrase in clause.with_role(*TYPES)]
    for phrase in _rejoined(clause, scene):
        if len(phrase.text.split()) > _LONGEST_TOPIC:
            raise UnclearError(f"a topic has at most {_LONGEST_TOPIC} words")
        wishes.append(_on_subject(intent, phrase, clause, scene))
    if intent == "temporary" or (times and intent == "more"):
        if any(wish.subject in TYPES for wish in wishes):
            lasting = [wish._replace(intent="more") for wish in wishes]
            raise UnclearError("only a topic can be wanted for a time", lasting)
        until = numbers.last_day(times[0].words if times else [], scene.today)
        return [Wish("temporary", wish.subject, until=until, typed=wish.typed) for wish in wishes]
    if times:
        raise UnclearError("only an interest can be for a time", wishes)
    return wishes


def _on_subject(intent: Intent, phrase: Phrase, clause: Clause, scene: Scene) -> Wish:
    typed = phrase.text.strip(' "“”')
    if kind := intent != "follow" and paper_type_named(typed):
        return Wish(intent, kind)
    if not (any(runs(typed)) or known_topic(typed)):
        raise UnclearError
    end = clause.words.index(phrase.words[-1])
    after = "".join(word.key for word in clause.words[end + 1 : end + 2])
    is_person = " " in typed and not topics_in(typed) and _is_author(typed, scene.shown)
    if intent == "follow" or (intent == "more" and is_person):
        # In "by A and B" the word before A holds for B too.
        first = clause.words.index(clause.phrases[0].words[0])
        before = [
            word.key for word in clause.words[:first] if word.key.isalpha() and word.key != "the"
        ]
        kind = rule_kind(typed, lambda: (*scene.shown, *scene.recent()), ["", *before, after])
        return Wish("follow", typed, kind=kind)
    meant = typed if after == '"' else _without_slips(typed, scene)
    return Wish(intent, meant, typed=typed if meant != typed else "")


def _rejoined(clause: Clause, scene: Scene) -> Iterator[Phrase]:
    """The subjects. Two around "and" may be one name: "vision and language navigation"."""
    subjects = clause.with_role("subject")
    while subjects:
        first = subjects.pop(0)
        if subjects:
            start, end = map(clause.words.index, (first.words[-1], subjects[0].words[0]))
            between = clause.words[start + 1 : end]
            if sum(word.key.isalpha() for word in between) > _MOST_WORDS_IN_A_GAP:
                raise UnclearError  # It is no list, so the wish is about only one of the two.
            link = [word.key for word in between]
            if not link or (
                link in (["and"], ["&"]) and _are_one(first.text, subjects[0].text, scene)
            ):
                whole = f"{first.text}{' and ' if link else ' '}{subjects[0].text}"
                subjects[0] = Phrase("subject", whole, [*first.words, *between, *subjects[0].words])
                continue
        yield first


def _are_one(first: str, second: str, scene: Scene) -> bool:
    whole = f"{first} and {second}"
    return bool(
        known_topic(whole)
        or any(mentions(name, whole) for name in own_names(scene.profile))
        or _shares_a_word(first, second)
        or (_ONE_OF_A_PAIR.match(whole) and not known_topic(second))
        or (is_everyday(first) and not known_topic(first))
        or (not known_topic(second) and is_mentioned(whole, scene))
    )


def _shares_a_word(first: str, second: str) -> bool:
    """As in "galaxy formation and evolution", where one half is no topic by itself."""
    ours, theirs = first.split(), second.split()
    if len(ours) > 1 and len(theirs) == 1 and not known_topic(second):
        return known_topic(" ".join([*ours[:-1], second])) is not None
    if len(theirs) > 1 and not known_topic(first):
        return known_topic(" ".join([ours[-1], *theirs[1:]])) is not None
    return False


def _without_slips(typed: str, scene: Scene) -> str:
    """A word that neither English nor any paper has is a slip, if mending it gives a real topic."""
    own = own_names(scene.profile)
    if len(clipped := [name for name in own if _is_clipped(typed, name)]) == 1:
        return clipped[0]
    spelled = re.findall(r"[^\W\d_]+", typed)
    odd = [word for word in spelled if not (is_known_word(word) or fold(word) in word_vectors()[0])]
    if not odd or known_topic(typed) or any(mentions(name, typed) for name in own):
        return typed
    near = process.extractOne(
        typed, own, scorer=fuzz.ratio, processor=fold, score_cutoff=_SAME_BUT_FOR_A_SLIP
    )
    mended = re.sub(r"[^\W\d_]+", lambda w: respelled(w[0]) if w[0] in odd else w[0], typed)
    if near and len(near[0].split()) == len(typed.split()):
        mended = near[0]
    elif same_topic(mended, typed) or not (topics_in(mended) or closest_topic(mended, own, None)):
        return typed
    return typed if is_mentioned(typed, scene) else mended


def _is_clipped(typed: str, name: str) -> bool:
    """As "mech interp" is of "mechanistic interpretability", and "C" is not of "C++"."""
    short, long = (
        [word.key for word in words_of(text) if word.key != "-"] for text in (typed, name)
    )
    return (
        len(short) == len(long)
        and all(
            b == a or (len(a) > 2 and b.startswith(a)) for a, b in zip(short, long, strict=True)
        )
        and not same_topic(typed, name)
        and not (len(short) == 1 and known_topic(typed))
    )


def own_names(profile: Profile) -> list[str]:
    rules = (rule.value for rule in profile.must_read)
    return [*(each.name for each in profile.subjects), *profile.muted, *profile.topics, *rules]


def _is_author(name: str, papers: Sequence[Paper]) -> bool:
    return any(is_named(author, name) for paper in papers for author in paper.authors)
