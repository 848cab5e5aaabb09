"""The edits of a profile that grant a wish."""

import re
from collections.abc import Sequence
from contextlib import suppress

from papertide.core.categories import find_category
from papertide.core.errors import NotFoundError
from papertide.core.records.events import Edit, Part
from papertide.core.records.profile import STATED_WEIGHT, Direction, Profile
from papertide.nlp.embedding import Embeddings
from papertide.nlp.people import is_named, name_key
from papertide.nlp.topics import closest_topic, mentions, same_topic
from papertide.recommend.commands.tagger import TYPES, Intent
from papertide.recommend.commands.wishes import UnclearError, Wish
from papertide.recommend.profile.edits import removal, setting
from papertide.recommend.profile.items import directions_called, people_in

LESS = 0.6
"""The share of a paper's score that "less X" takes away. Said twice, it mutes X."""
_STEP = 0.3

_REPORTS: dict[Intent, tuple[str, str]] = {
    "short": ("length", "short"),
    "long": ("length", "long"),
    "method": ("focus", "method"),
    "results": ("focus", "results"),
    "background": ("focus", "background"),
    "limitations": ("focus", "limitations"),
    "more_evidence": ("evidence", "more"),
    "less_evidence": ("evidence", "less"),
}
_LIKINGS: dict[Intent, float] = {"more": 1.0, "less": -LESS, "mute": -1.0}
_CASES = re.compile(r"(.+) (?:in|of|for|with) (.+(?: and |, ).+)")


def edits_for(wish: Wish, profile: Profile, embeddings: Embeddings) -> list[Edit]:
    """Raises a PapertideError that says why, if the wish cannot be granted."""
    intent, subject = wish.intent, wish.subject
    if intent in _REPORTS:
        name, choice = _REPORTS[intent]
        return [setting(profile, "report", name, None, choice)]
    if intent == "size":
        return [setting(profile, "digest-size", subject, None, "")]
    if intent == "follow":
        return [setting(profile, "must-read", subject, None, wish.kind)]
    if intent == "unfollow":
        return _unfollow(profile, subject)
    if intent == "unmute":
        return _unmute(profile, subject, embeddings)
    if subject in TYPES:
        return [setting(profile, "paper-type", subject, _LIKINGS[intent], "")]
    direction = _direction_meant(profile, subject, embeddings)
    if intent in ("more", "temporary"):
        return _more(profile, wish, direction)
    if direction and _is_one_case_of(direction, subject):
        direction = None
    return (_less if intent == "less" else _mute)(profile, subject, direction)


def _direction_meant(profile: Profile, typed: str, embeddings: Embeddings) -> Direction | None:
    if called := directions_called(profile.subjects, typed):
        return called[0]
    # "Graph neural networks" is only a part of "neural networks", however alike the two are.
    named = {each.name: each for each in profile.subjects if not mentions(typed, each.name)}
    return named.get(closest_topic(typed, list(named), embeddings) or "")


def _is_one_case_of(direction: Direction, typed: str) -> bool:
    """Less on "cuprates" is not less on "superconductivity in nickelates and cuprates"."""
    parts = _CASES.fullmatch(direction.name)
    return parts is not None and any(
        same_topic(typed, case) for case in re.split(",? and |, ", parts[2])
    )


def _more(profile: Profile, wish: Wish, direction: Direction | None) -> list[Edit]:
    edits = _removals(profile, ["muted"], wish.subject)
    if edits and wish.until:
        raise UnclearError("you muted that", [Wish("unmute", wish.subject), wish])
    if "." in wish.subject and (code := find_category(wish.subject)) and not wish.until:
        return [*edits, setting(profile, "category", code, None, "")]
    if direction:
        weight = round(min(1.0, max(direction.weight + _STEP, STATED_WEIGHT)), 2)
        edit = _weighing(direction, weight)
    else:
        edit = setting(profile, "direction", wish.subject, None, wish.subject)
    return [*edits, edit.replace(until=wish.until)]


def _less(profile: Profile, name: str, direction: Direction | None) -> list[Edit]:
    if direction in profile.candidates and direction:
        return [Edit(action="dismiss", part="direction", value=direction.key)]
    if direction:
        return [_weighing(direction, round(direction.weight / 2, 2))]
    # A must-read paper is shown whatever its score.
    if rules := _removals(profile, ["must-read"], name):
        return rules
    again = next((muted for muted in profile.muted if same_topic(muted, name)), None)
    return [setting(profile, "muted", again or name, 1.0 if again else LESS, "")]


def _mute(profile: Profile, name: str, direction: Direction | None) -> list[Edit]:
    edits = _direction_removals(profile, name)
    if direction and not edits:
        edits = _less(profile, name, direction)
    edits += _removals(profile, ("topic", "must-read"), name)
    return [*edits, setting(profile, "muted", name, 1.0, "")]


def _unmute(profile: Profile, name: str, embeddings: Embeddings) -> list[Edit]:
    if profile.preferences.paper_types.get(name, 0) < 0:
        return [removal(profile, "paper-type", name)]
    if muted := closest_topic(name, list(profile.muted), embeddings):
        return [removal(profile, "muted", muted)]
    raise UnclearError(f"you have not muted {name}", [Wish("more", name)])


def _unfollow(profile: Profile, name: str) -> list[Edit]:
    edits = _removals(profile, ("must-read", "author", "institution", "topic"), name)
    if edits := edits or _direction_removals(profile, name):
        return edits
    if rule := closest_topic(name, [rule.value for rule in profile.must_read], None):
        return [removal(profile, "must-read", rule)]
    raise UnclearError(f"you do not follow {name}", [Wish("less", name)])


def _weighing(direction: Direction, weight: float) -> Edit:
    return Edit(action="set", part="direction", value=direction.key, weight=weight)


def _removals(profile: Profile, parts: Sequence[Part], name: str) -> list[Edit]:
    edits = []
    for part in parts:
        with suppress(NotFoundError):
            edits.append(removal(profile, part, name))
    return edits or _removals_of_person(profile, parts, name)


def _removals_of_person(profile: Profile, parts: Sequence[Part], name: str) -> list[Edit]:
    """In a reply a family name will do, if only one person has it."""
    found = [
        Edit(action="remove", part=part, value=person)
        for part in parts
        for person in people_in(profile, part)
        if is_named(person, name)
    ]
    followed = [edit.value for edit in found if edit.part == "must-read"]
    people = followed or [edit.value for edit in found]
    if len(people) > 1:
        raise UnclearError(f"{name} may be {' or '.join(people)}")
    return [edit for edit in found if name_key(edit.value) == name_key(people[0])]


def _direction_removals(profile: Profile, name: str) -> list[Edit]:
    """Its picks go with a direction, so in passing only its whole name removes it."""
    named = directions_called(profile.directions, name)
    return [Edit(action="remove", part="direction", value=direction.key) for direction in named]
