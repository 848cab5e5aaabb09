"""The part of a reply that changes the profile: "more on X", "less Y", "always show Z"."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from papertide.errors import NotFoundError
from papertide.features.people import author_named
from papertide.features.phrases import plain, runs
from papertide.features.traits import paper_type_named
from papertide.profiling.description import LATE_NEGATION, NEGATION, unwanted_topics
from papertide.profiling.edits import find_direction, removal, same, setting
from papertide.profiling.topics import Topic, bare, split_topics
from papertide.records.events import Edit, Part
from papertide.records.paper import Paper
from papertide.records.profile import STATED_WEIGHT, Profile, RuleKind

Papers = Callable[[], Sequence[Paper]]
"""Recent papers, loaded only if a name has to be told from a topic."""

LESS = 0.6
"""The share of a paper's score that "less X" takes away. Said twice, it mutes X."""
_STEP = 0.3
_LONGEST_TOPIC = 12

_REPORTS = r"(?: in)?(?: the| my)?(?: reports?)?"
_REPORT_WISHES = {
    rf"(?:make (?:the )?)?(?:reports? )?(?:shorter|too long|briefer){_REPORTS}": (
        "length",
        "short",
    ),
    rf"(?:make (?:the )?)?(?:reports? )?(?:longer|too short|more details?){_REPORTS}": (
        "length",
        "long",
    ),
    rf"more (?:evidence|quotes){_REPORTS}": ("evidence", "more"),
    rf"(?:less evidence|fewer quotes){_REPORTS}": ("evidence", "less"),
    rf"more (?:on |about )?(?:the )?method(?:s|ology)?{_REPORTS}": ("focus", "method"),
    rf"more (?:on |about )?(?:the )?results{_REPORTS}": ("focus", "results"),
    rf"more (?:on |about )?(?:the )?background{_REPORTS}": ("focus", "background"),
    rf"more (?:on |about )?(?:the )?limitations{_REPORTS}": ("focus", "limitations"),
}

_I_WANT = (
    r"(?:(?:I|we)(?: would|'d)? (?:want|like|love|need)(?: to (?:see|read))? "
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
_MUTE = re.compile(
    r"(?:mute|block|hide|remove|drop|stop (?:showing|sending|recommending)(?: me)?"
    r"|(?:do not|never) recommend) (.+)",
    re.IGNORECASE,
)
_UNMUTE = re.compile(r"(?:unmute|unblock|stop (?:muting|hiding)) (.+)", re.IGNORECASE)
_FOLLOW = re.compile(
    r"(?:always (?:show|include|send)(?: me)?|follow|track|must[- ]read:?|never miss)"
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
_VAGUE = re.compile(
    r"(?:(?:like|of) )?(?:this|that|these|those|it|them|papers?|please)(?: \w+)?|[\d ,-]+"
)


def read_wish(clause: str, profile: Profile, papers: Papers) -> list[Edit]:
    """No edits means that the clause was not understood. Raises NotFoundError to say why."""
    for pattern, (name, choice) in _REPORT_WISHES.items():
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
    if unwanted := _negated(clause):
        return [edit for name in _unwanted(unwanted) for edit in _mute(profile, name)]
    if match := _MORE.fullmatch(clause):
        wanted = [topic for topic in split_topics(bare(match[1])) if _is_topic(topic.name)]
        return [edit for topic in wanted for edit in _more(profile, topic)]
    return []


def rule_kind(name: str, papers: Papers, link: str | None = None) -> RuleKind:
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
    is_person = _PERSON.fullmatch(name) is not None and not name.split()[0].isupper()
    is_person = is_person or re.match(r"[A-Z]\. ", name) is not None
    if link == "from":
        return "author" if is_person else "institution"
    wanted = plain(name)
    is_phrase = is_person and any(wanted in plain(paper.text) for paper in papers())
    return "author" if is_person and not is_phrase else "keyword"


def _negated(clause: str) -> str:
    if match := _MUTE.fullmatch(clause):
        return match[1]
    if cue := LATE_NEGATION.search(clause):
        return clause[: cue.start()]
    if re.match(r"(?i)(?:not|no) (?:sure|bad|idea|thanks|really|now|today|yet|time)\b", clause):
        return ""
    cue = NEGATION.match(clause)
    return clause[cue.end() :] if cue else ""


def _is_topic(name: str) -> bool:
    is_short = len(name.split()) <= _LONGEST_TOPIC
    return (
        is_short
        and not _VAGUE.fullmatch(name.lower())
        and (any(runs(name)) or bool(paper_type_named(name)))
    )


def _unwanted(text: str) -> list[str]:
    return [name for name in unwanted_topics(text) if _is_topic(name)]


def _names(text: str) -> list[str]:
    whole = _INSTITUTION.search(text) or re.fullmatch(r"\S+, \S+", text)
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


def _unfollow(profile: Profile, name: str) -> list[Edit]:
    edits = _removals(profile, ("must-read", "author", "institution", "topic"), name)
    if edits := edits or _removals(profile, ["direction"], name):
        return edits
    raise NotFoundError(f"you do not follow {name}")


def _more(profile: Profile, topic: Topic) -> list[Edit]:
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
    direction = next((each for each in profile.directions if same(each.name, name)), None)
    if direction and len(profile.directions) > 1:
        weight = round(direction.weight / 2, 2)
        return [Edit(action="set", part="direction", value=direction.key, weight=weight)]
    again = any(same(muted, name) for muted in profile.muted)
    return [setting(profile, "muted", name, 1.0 if again else LESS, "")]


def _mute(profile: Profile, name: str) -> list[Edit]:
    if kind := paper_type_named(name):
        return [setting(profile, "paper-type", kind, -1.0, "")]
    named = [each for each in profile.directions if same(each.name, name)]
    return [
        *(Edit(action="remove", part="direction", value=each.key) for each in named),
        *_removals(profile, ("topic", "must-read"), name),
        setting(profile, "muted", name, 1.0, ""),
    ]
