"""The English grammar of one clause of a reply.

A clause is a selection, which judges the digest's papers ("1 3 5-7", "all but 2", "not 4", "none"),
or a command, which edits the profile ("more on X", "less Y", "always show Z").
"""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from papertide.core.categories import CATEGORIES, find_category
from papertide.core.errors import NotFoundError
from papertide.core.records.events import Edit, Part
from papertide.core.records.paper import Paper, normal_id
from papertide.core.records.profile import STATED_WEIGHT, Direction, Profile, RuleKind
from papertide.nlp.paper_types import paper_type_named
from papertide.nlp.people import author_named
from papertide.nlp.terms import runs, stemmed
from papertide.nlp.topics import mentions
from papertide.recommend.profile.edits import find_direction, removal, same, setting
from papertide.recommend.profile.topics import (
    StatedTopic,
    listed_topics,
    split_topics,
    unwanted_in,
    without_filler,
)

# Selections.

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_CARDINALS = "one two three four five six seven eight nine ten".split()  # noqa: SIM905

_ONE = r"(?:(?:arxiv:)?\d{4}\.\d{4,5}(?:v\d+)?|10\.\d{4,9}/\S+|\d{1,9}(?:-\d{1,9})?)"
NUMBERS = rf"{_ONE}(?:(?: ?[,/] ?| )(?:(?:and|or|nor|&) |\+ ?)?{_ONE})*"
_LIST = rf"(?P<list>{NUMBERS})"
_ALL = r"(?:all|everything)(?: of them| papers)?"
_BUT = r"(?:but(?: not)?|except(?: for)?|apart from|other than|besides)"
_NONE = (
    r"(?:none|nothing|no|nope|0|not one|not (?:relevant|good|interested)|skip(?: all)?)"
    r"(?: of (?:them|these))?(?: (?:interesting|good|relevant|for me|here|today))*"
    r"(?: else| the rest| the others| caught my eye)?"
)
_GOOD = r"(?:good|great|nice|interesting|relevant|useful|perfect|excellent|yes|ok|fine|spot on)"
_BAD = r"(?:bad|boring|irrelevant|useless|off[- ]topic|wrong|uninteresting|no)"
_IS = r"(?: (?:is|are|was|were|looks?|seems?))?(?: really| very| also)?"
_WANT = r"(?:like[sd]?|love[sd]?|want|take|pick|select|choose|keep|save|read|need)"

_MY_LIST = r"(?:my|the) (?:reading )?list"
_SELECT = re.compile(
    rf"(?:(?:i(?: will|'ll| would| already| really)? )?{_WANT} |yes:? (?:to )?|only |just |also "
    rf"|maybe |add |\+|more (?:papers )?like |{_NONE} {_BUT} )*{_LIST}"
    rf"(?:{_IS} {_GOOD}| only| too| a lot| to {_MY_LIST})?"
)
_REJECT = re.compile(
    rf"(?:(?:i )?(?:(?:do|did) not {_WANT}|am not interested in|dislike[sd]?|hate[sd]?)"
    r"|not(?: interested in)?|no(?: to)?|neither|reject|drop|skip|remove|hide|unselect|never"
    rf"|(?:less|fewer|nothing|no more) (?:papers )?like):? {_LIST}(?: from {_MY_LIST})?"
)
_REJECT_AFTER = re.compile(rf"{_LIST}{_IS} (?:{_BAD}|not (?:{_GOOD}|for me))")
_ALL_BUT = re.compile(rf"(?:{_WANT} )?{_ALL}(?:,? {_BUT} {_LIST})?")
_NOTHING = re.compile(_NONE)


@dataclass(frozen=True, slots=True)
class NumberedSelection:
    selected: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    """Numbers and ids that are not in the digest."""


def plain_numbers(text: str) -> str:
    """One spelling for each way to write a paper's number, or a range."""
    text = re.sub(r"(?i)(?:#|\b(?:papers?|numbers?|items?|nr\.?|no\.) ?)(?=\d)", "", text)
    text = re.sub(r"(?<=\d)( ?)(?:[-–—~]|\.\.|to|through)\1(?=\d)", "-", text)
    # "1 yes 2 no" and "1-9 but 5" become clauses of their own.
    answered = r"(?i)(?<![\w.])((?:[\d-]+ )*[\d-]+):? (yes|no)(?=[,;]|$| \d+:? (?:yes|no))"
    text = re.sub(answered, _as_clause, text)
    text = re.sub(r"(?i)(?<=\d),? (?:but|except(?: for)?) (?=\d)", "; not ", text)
    return re.sub(r"(?<![\w-])-(?=\d+(?![\w/.]))", "not ", text)


def _as_clause(answer: re.Match[str]) -> str:
    return f";not {answer[1]};" if answer[2].lower() == "no" else f";{answer[1]};"


def read_selection(clause: str, shown: Sequence[str]) -> NumberedSelection | None:
    """None if the clause is not about the digest's papers."""
    clause = _ordinals_as_numbers(clause.lower(), len(shown))
    if _NOTHING.fullmatch(clause):
        return NumberedSelection()
    if match := _ALL_BUT.fullmatch(clause):
        excepted, unknown = _papers(match["list"] or "", shown)
        if unknown:  # Selecting all would select the paper that the reader meant to leave out.
            return NumberedSelection(unknown=unknown)
        return NumberedSelection(tuple(paper for paper in shown if paper not in excepted), excepted)
    if match := _REJECT.fullmatch(clause) or _REJECT_AFTER.fullmatch(clause):
        return NumberedSelection((), *_papers(match["list"], shown))
    if match := _SELECT.fullmatch(clause):
        papers, unknown = _papers(match["list"], shown)
        return NumberedSelection(papers, (), unknown)
    return None


def _ordinals_as_numbers(clause: str, size: int) -> str:
    """With numbers in place of "the second one", "the top three" and the like."""

    def stretch(match: re.Match[str]) -> str:
        count = int(match[2]) if match[2].isdigit() else _CARDINALS.index(match[2]) + 1
        return f"{size - count + 1}-{size}" if match[1] == "last" else f"1-{count}"

    def place(match: re.Match[str]) -> str:
        return str(size if match[1] == "last" else _ORDINALS.index(match[1]) + 1)

    clause = re.sub(r"\b(?:the )?(first|last) one\b", r"\1", clause)
    counts = "|".join(_CARDINALS)
    clause = re.sub(rf"\b(?:the )?(top|first|last) (\d{{1,3}}|{counts})\b", stretch, clause)
    return re.sub(rf"\b(?:the )?({'|'.join(_ORDINALS)}|last)(?: one| paper)?\b", place, clause)


def _papers(listed: str, shown: Sequence[str]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The papers that a list of numbers, ranges and ids names, and the items that name none."""
    papers: list[str] = []
    unknown = []
    for item in re.findall(_ONE, listed):
        if "." in item:
            found = [paper for paper in shown if paper == normal_id(item)]
        else:
            first, _, last = item.partition("-")
            start, end = int(first), int(last or first)
            found = list(shown[start - 1 : end]) if 1 <= start <= end <= len(shown) else []
        papers += found
        if not found:
            unknown.append(item)
    return tuple(dict.fromkeys(papers)), tuple(unknown)


# Commands.

RecentPapers = Callable[[], Sequence[Paper]]
"""Recent papers, loaded only if a name has to be told from a topic."""

LESS = 0.6
"""The share of a paper's score that "less X" takes away. Said twice, it mutes X."""
_STEP = 0.3
_LONGEST_TOPIC = 12

_MAKE_REPORTS = r"(?:make (?:the )?)?(?:reports? )?"
_REPORTS = r"(?: in)?(?: the| my)?(?: reports?)?"
_REPORT_COMMANDS = {
    rf"{_MAKE_REPORTS}(?:shorter|too long|briefer){_REPORTS}": ("length", "short"),
    rf"{_MAKE_REPORTS}(?:longer|too short|more details?){_REPORTS}": ("length", "long"),
    rf"more (?:evidence|quotes){_REPORTS}": ("evidence", "more"),
    rf"(?:less evidence|fewer quotes){_REPORTS}": ("evidence", "less"),
    rf"more (?:on |about )?(?:the )?method(?:s|ology)?{_REPORTS}": ("focus", "method"),
    rf"more (?:on |about )?(?:the )?results{_REPORTS}": ("focus", "results"),
    rf"more (?:on |about )?(?:the )?background{_REPORTS}": ("focus", "background"),
    rf"more (?:on |about )?(?:the )?limitations{_REPORTS}": ("focus", "limitations"),
}

_I_WANT = (
    r"(?:(?:I|we)(?: would)? (?:want|like|love|need)(?: to (?:see|read))? "
    r"|(?:show|give|send)(?: me)? )?"
)
_MORE = re.compile(
    rf"(?:{_I_WANT}(?:much |a lot |a bit )?more(?: of)?|add|(?:I am )?(?:also |now )?interested in"
    r"|I (?:also |really |now )?(?:like|love|work on|care about|prefer)|prefer) (.+)",
    re.IGNORECASE,
)
_LESS = re.compile(
    rf"(?:{_I_WANT}(?:much |a lot |a bit )?(?:less|fewer)(?: of)?"
    r"|(?:there (?:is|are) )?too (?:much|many)"
    r"|not so (?:much|many)|down-?weight|reduce|enough(?: of)?) (.+)",
    re.IGNORECASE,
)
_MUTE = re.compile(r"(?:mute|block|hide|remove|drop) (.+)", re.IGNORECASE)
_UNMUTE = re.compile(r"(?:unmute|unblock|stop (?:muting|hiding)) (.+)", re.IGNORECASE)
_FOLLOW = re.compile(
    r"(?:always (?:show|include|send)(?: me)?|follow(?! up)|track|must[- ]read:?|never miss)"
    r" (?:(?:all |any )?(?:papers?|work|anything|everything) )?(?:(?P<link>by|from|on|about) )?"
    r"(?:the )?(?:(?P<kind>author|institution|keyword|task|dataset):? )?(?P<names>.+)",
    re.IGNORECASE,
)
_UNFOLLOW = re.compile(
    r"(?:(?:stop|no longer|do not) (?:follow(?:ing)?|track(?:ing)?|always show(?:ing)?)|unfollow)"
    r" (?:papers (?:by|from|on) )?(?:the )?(.+)",
    re.IGNORECASE,
)
_INSTITUTION = re.compile(
    r"\b(?:univ\w+|institut\w*|college|school|lab(?:orator(?:y|ies)|s)?|cent(?:er|re)|academy"
    r"|observatory|hospital|research)\b",
    re.IGNORECASE,
)
_TEAM = re.compile(r"\b(?:collaboration|consortium|team|group)$", re.IGNORECASE)
_PERSON = re.compile(
    r"(?:[A-ZÀ-Ž][\w.'’-]*,? (?:(?:van|von|de[rnl]?|di|da|la|le) )*){1,3}[A-ZÀ-Ž]\S+"
)
# Talk about the digest itself, or about one of its numbers, names no topic.
_VAGUE = re.compile(
    r"(?:(?:like|of) )?(?:this|that|these|those|it|them|papers?|please)(?: \w+)?|[\d ,-]+"
    r"|(?:(?:my|your) )?(?:rest|else|others?|(?:reading )?lists?|digests?|titles?|abstracts?"
    r"|variety|ones?|picks?|suggestions?|recommendations?)(?: today)?"
    r"|(?:.*\b(?:like|on|to|from) )?\d{1,3}(?: .*)?"
)


def read_command(clause: str, profile: Profile, papers: RecentPapers) -> list[Edit]:
    """The edits that the clause asks for: none if it is not understood, or NotFoundError to say
    why it cannot be done."""
    for pattern, (name, choice) in _REPORT_COMMANDS.items():
        if re.fullmatch(pattern, clause, re.IGNORECASE):
            return [setting(profile, "report", name, None, choice)]
    if match := _UNFOLLOW.fullmatch(clause):
        return [edit for name in _names(match[1]) for edit in _unfollow(profile, name)]
    if match := _UNMUTE.fullmatch(clause):
        return [removal(profile, "muted", name) for name in _names(match[1])]
    if match := _FOLLOW.fullmatch(clause):
        stated = (match["kind"] or "").lower()
        return [
            setting(
                profile, "must-read", name, None, stated or rule_kind(name, papers, match["link"])
            )
            for name in _names(match["names"])
        ]
    if match := _LESS.fullmatch(clause):
        return [edit for name in _unwanted(match[1]) for edit in _less(profile, name)]
    if (names := _to_mute(clause, profile, papers)) is not None:
        return [edit for name in names for edit in _mute(profile, name)]
    if match := _MORE.fullmatch(clause):
        wanted = [
            topic for topic in split_topics(without_filler(match[1])) if _is_topic(topic.name)
        ]
        return [edit for topic in wanted for edit in _more(profile, topic)]
    return []


def rule_kind(name: str, papers: RecentPapers, link: str | None = None) -> RuleKind:
    """Guess what a must-read rule names. `link` is the word before it: by, from, on."""
    link = (link or "").lower()
    if link in ("on", "about"):
        return "keyword"
    if _TEAM.search(name):
        return "author"
    if _INSTITUTION.search(name):
        return "institution"
    if link == "by" or (" " in name and any(author_named(paper, name) for paper in papers())):
        return "author"
    if link == "from":
        return "institution"
    is_person = _PERSON.fullmatch(name) is not None and not name.split()[0].isupper()
    is_person = is_person or re.match(r"[A-Z]\. ", name) is not None
    wanted = stemmed(name)
    is_phrase = is_person and any(wanted in stemmed(paper.text) for paper in papers())
    return "author" if is_person and not is_phrase else "keyword"


def _to_mute(clause: str, profile: Profile, papers: RecentPapers) -> list[str] | None:
    """The topics that the clause refuses; None if it is no refusal."""
    if match := _MUTE.fullmatch(clause):
        return _unwanted(match[1])
    if (unwanted := unwanted_in(clause)) is None:
        return None
    names = list(filter(_is_topic, unwanted.topics))
    if unwanted.is_terse and not clause.lower().endswith(" papers"):
        return [name for name in names if _is_known_subject(name, profile, papers)]
    return names


def _is_known_subject(name: str, profile: Profile, papers: RecentPapers) -> bool:
    """Whether it names a subject, which tells "no robotics" from "no problem"."""
    if paper_type_named(name) or find_category(name) or find_direction(profile, name):
        return True
    for category in CATEGORIES.values():
        if mentions(category.name, name) or any(
            same(name, keyword) for keyword in category.keywords.split(",")
        ):
            return True
    is_specific = " " in name or name[1:] != name[1:].lower()
    return is_specific and any(mentions(paper.title, name) for paper in papers())


def _is_topic(name: str) -> bool:
    is_short = len(name.split()) <= _LONGEST_TOPIC
    return (
        is_short
        and not _VAGUE.fullmatch(name.lower())
        and (any(runs(name)) or bool(paper_type_named(name)))
    )


def _unwanted(text: str) -> list[str]:
    return [name for name in listed_topics(text) if _is_topic(name)]


def _names(text: str) -> list[str]:
    # "Institute of Science and Technology" and "Quill, Ada" are one name each.
    whole = (
        _INSTITUTION.search(text) and re.search(r" (?:of|for) [^,]* and ", text)
    ) or re.fullmatch(r"\S+, \S+", text)
    pieces = [text] if whole else re.split(r",? and |, ", text)
    names = (
        re.sub(r"['’]s(?: (?:papers|work))?$| papers$", "", piece.strip(' "“”')) for piece in pieces
    )
    return [
        name for name in names if re.search(r"[^\W\d]", name) and not _VAGUE.fullmatch(name.lower())
    ]


def _removals(profile: Profile, parts: Iterable[Part], name: str) -> list[Edit]:
    edits = []
    for part in parts:
        with suppress(NotFoundError):
            edits.append(removal(profile, part, name))
    return edits


def _directions_named(profile: Profile, name: str) -> list[Direction]:
    """An exact name comes first, since a profile may hold both "cache" and "caches"."""
    alike = [known for known in profile.directions if same(known.name, name)]
    return [known for known in alike if known.name.lower() == name.lower()] or alike


def _direction_removals(profile: Profile, name: str) -> list[Edit]:
    """Its picks go with a direction, so in passing only its whole name removes it."""
    named = _directions_named(profile, name)
    return [Edit(action="remove", part="direction", value=direction.key) for direction in named]


def _unfollow(profile: Profile, name: str) -> list[Edit]:
    edits = _removals(profile, ("must-read", "author", "institution", "topic"), name)
    if edits := edits or _direction_removals(profile, name):
        return edits
    raise NotFoundError(f"you do not follow {name}")


def _more(profile: Profile, topic: StatedTopic) -> list[Edit]:
    if kind := paper_type_named(topic.name):
        return [setting(profile, "paper-type", kind, 1.0, "")]
    edits = _removals(profile, ["muted"], topic.name)
    if direction := find_direction(profile, topic.name):
        weight = round(min(1.0, max(direction.weight + _STEP, STATED_WEIGHT)), 2)
        return [*edits, Edit(action="set", part="direction", value=direction.key, weight=weight)]
    return [*edits, setting(profile, "direction", topic.name, None, topic.statement)]


def _less(profile: Profile, name: str) -> list[Edit]:
    if kind := paper_type_named(name):
        return [setting(profile, "paper-type", kind, -LESS, "")]
    if named := _directions_named(profile, name):
        weight = round(named[0].weight / 2, 2)
        return [Edit(action="set", part="direction", value=named[0].key, weight=weight)]
    again = any(same(muted, name) for muted in profile.muted)
    return [setting(profile, "muted", name, 1.0 if again else LESS, "")]


def _mute(profile: Profile, name: str) -> list[Edit]:
    if kind := paper_type_named(name):
        return [setting(profile, "paper-type", kind, -1.0, "")]
    name = re.sub(r"(?i)^(?:papers? |anything |work )?(?:by|from) ", "", name)
    return [
        *_direction_removals(profile, name),
        *_removals(profile, ("topic", "must-read"), name),
        setting(profile, "muted", name, 1.0, ""),
    ]
