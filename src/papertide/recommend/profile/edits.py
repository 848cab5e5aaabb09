"""Changing a profile by hand: making an edit, applying it and saying what it did."""

import datetime as dt
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import get_args
from urllib.parse import urlsplit

from papertide.core.categories import find_category, known_category
from papertide.core.errors import InputError, NotFoundError
from papertide.core.http.service import public_address
from papertide.core.records.events import Edit, Part
from papertide.core.records.profile import (
    CONFIRMED,
    LARGEST_DIGEST,
    STATED_WEIGHT,
    Direction,
    Profile,
    ReportPreferences,
    Rule,
    RuleKind,
    by_weight,
)
from papertide.core.text import counted, tidy
from papertide.nlp.paper_types import PAPER_TYPES, paper_type_named
from papertide.nlp.people import name_key
from papertide.nlp.topics import closest_topic, same_topic

LONGEST_VALUE = 2_000
MOST_DIRECTIONS = 30
MOST_ITEMS = 5_000

_WEIGHTED: dict[Part, str] = {
    "topic": "topics",
    "author": "authors",
    "institution": "institutions",
    "muted": "muted",
}
_PREFERENCES: dict[Part, str] = {
    "method": "methods",
    "application": "applications",
    "paper-type": "paper_types",
}
_LISTS: dict[Part, str] = {"category": "categories", "feed": "feeds"}


def setting(profile: Profile, part: Part, value: str, weight: float | None, detail: str) -> Edit:
    """The edit that adds an item or changes its weight, from typed values."""
    value, detail = _checked_value(value), tidy(detail)
    lowest = -1 if part in _PREFERENCES else 0
    if weight is not None and not lowest <= weight <= 1:
        raise InputError(f"The weight must be between {lowest} and 1, not {weight}.")
    if part == "direction":
        if existing := directions_called(profile.directions, value):
            value, detail = existing[0].key, ""
        elif len(profile.directions) >= MOST_DIRECTIONS:
            raise InputError(f"A profile holds at most {MOST_DIRECTIONS} directions.")
    elif part == "category":
        value = known_category(value)
    elif part == "feed":
        value = checked_feed(value)
    elif part == "paper-type":
        value = _paper_type(value)
    elif part == "digest-size":
        value = _digest_size(value)
    elif part == "must-read":
        detail = _one_of(detail, get_args(RuleKind), "The kind of a must-read rule")
    elif part == "report":
        value = _one_of(value, ReportPreferences.model_fields, "A report preference")
        choices = get_args(ReportPreferences.model_fields[value].annotation)
        detail = _one_of(detail, choices, f"The report's {value}")
    return Edit(action="set", part=part, value=value, weight=weight, detail=detail)


def removal(profile: Profile, part: Part, value: str) -> Edit:
    """The edit that removes an item. Raises NotFoundError if the profile has no such item."""
    value = _checked_value(value)
    if part == "direction":
        return Edit(action="remove", part=part, value=_named_direction(profile, value).key)
    if part == "feed":
        return Edit(action="remove", part=part, value=_followed_feed(profile, value))
    held = _items(profile, part)
    wanted = value
    if part == "category":
        wanted = find_category(value) or value
    elif part == "paper-type":
        wanted = paper_type_named(value) or value
    for item in held:
        if same_topic(item, wanted) or (
            part in ("author", "must-read") and _same_name(item, wanted)
        ):
            return Edit(action="remove", part=part, value=item)
    raise NotFoundError(
        f"{value!r} is not under {part}, which holds: {'; '.join(held) or 'nothing'}."
    )


def renaming(profile: Profile, typed: str, name: str) -> Edit:
    direction, name = _named_direction(profile, typed), _checked_value(name)
    if directions_called([other for other in profile.subjects if other != direction], name):
        raise InputError(f"Another direction is called {name!r} already.")
    return Edit(action="rename", part="direction", value=direction.key, detail=name)


def new_direction(profile: Profile, typed: str) -> Direction:
    """The direction named or, with no name, the one that the drift state is about."""
    if typed.strip():
        direction = _named_direction(profile, typed)
        if direction.statement:
            raise InputError(
                f"You stated “{direction.name}” yourself. `papertide profile remove` drops it."
            )
        return direction
    if anchor := _with_key(profile, profile.drift.anchor):
        return anchor
    raise NotFoundError("There is no new direction at the moment: your interests are stable.")


def find_direction(profile: Profile, typed: str) -> Direction | None:
    """The direction of that name, or the one found by words that no other's name holds."""
    closest = closest_topic(typed, [subject.name for subject in profile.subjects], None)
    matches = directions_called(profile.subjects, typed) or [
        subject for subject in profile.subjects if subject.name == closest
    ]
    return matches[0] if len(matches) == 1 else None


def apply_edit(profile: Profile, edit: Edit) -> Profile:
    keep = edit.action == "set"
    if edit.part == "direction":
        return _edit_direction(profile, edit)
    if edit.part in _WEIGHTED:
        field = _WEIGHTED[edit.part]
        return profile.replace(**{field: _with_weight(getattr(profile, field), edit)})
    if edit.part in _PREFERENCES:
        field = _PREFERENCES[edit.part]
        likings = _with_weight(getattr(profile.preferences, field), edit)
        return profile.replace(preferences=profile.preferences.replace(**{field: likings}))
    if edit.part == "must-read":
        rules = [rule for rule in profile.must_read if not same_topic(rule.value, edit.value)]
        added = [Rule.model_validate({"kind": edit.detail, "value": edit.value})] if keep else []
        return profile.replace(must_read=(*rules, *added))
    if edit.part == "report":
        choice = edit.detail if keep else ReportPreferences.model_fields[edit.value].default
        return profile.replace(report=profile.report.replace(**{edit.value: choice}))
    if edit.part == "digest-size":
        return profile.replace(digest_size=int(edit.value) if keep else None)
    if edit.part == "category" and not keep:
        profile = profile.replace(categories_chosen=True)
    field = _LISTS[edit.part]
    others = [item for item in getattr(profile, field) if item != edit.value]
    return profile.replace(**{field: (*others, edit.value) if keep else tuple(others)})


def describe_edit(profile: Profile, edit: Edit) -> str:
    """What the edit does to `profile`, in the words that the reader is told."""
    if edit.part == "direction":
        return _describe_direction_edit(profile, edit)
    said = _describe_other_edit(edit)
    after = apply_edit(profile, edit)
    is_same = after.replace(must_read=profile.must_read) == profile
    if is_same and set(after.must_read) == set(profile.must_read):
        return f"Nothing changed, since that was so already: {said[0].lower()}{said[1:]}"
    return said


def _describe_other_edit(edit: Edit) -> str:
    if edit.part == "digest-size":
        if edit.action == "remove":
            return "Removed your own limit on a digest's papers"
        return f"Showing at most {counted(int(edit.value), 'paper')} a day, from the next digest on"
    if edit.part == "feed":
        edit = edit.replace(value=public_address(edit.value))
    weight = 1.0 if edit.weight is None else edit.weight
    label = {"must-read": "must-read rule", "paper-type": "paper type", "topic": "secondary topic"}
    noun = label.get(edit.part, edit.part)
    if edit.action == "remove":
        verb = {"muted": "Unmuted", "report": "Reset the report's"}.get(edit.part)
        return f"{verb or 'Removed the ' + noun} “{edit.value}”"
    if edit.part == "muted":
        return f"Muted “{edit.value}”" if weight == 1 else f"Showing less “{edit.value}”"
    if edit.part == "must-read":
        return f"Always showing the {edit.detail} “{edit.value}”"
    if edit.part == "report":
        return f"Set the report's {edit.value} to {edit.detail}"
    if (edit.part, edit.value) == ("paper-type", "code"):
        return f"{'Preferring' if weight >= 0 else 'Avoiding'} papers that come with code"
    if edit.part in _PREFERENCES:
        return f"{'Preferring' if weight >= 0 else 'Avoiding'} the {noun} “{edit.value}”"
    return f"Added the {noun} “{edit.value}”"


def checked_profile(profile: Profile) -> Profile:
    """Hold a profile that was edited as a file to what single edits are held to."""
    if len({subject.key for subject in profile.subjects}) < len(profile.subjects):
        raise InputError("Two directions have the same key.")
    if len(profile.directions) > 2 * MOST_DIRECTIONS:
        raise InputError(f"A profile holds at most {MOST_DIRECTIONS} directions.")
    for part in ("must-read", *_PREFERENCES, *_WEIGHTED, *_LISTS):
        if len(_items(profile, part)) > MOST_ITEMS:
            raise InputError(f"A profile holds at most {MOST_ITEMS:,} items under {part}.")
    paper_types = {
        _paper_type(kind): liking for kind, liking in profile.preferences.paper_types.items()
    }
    return profile.replace(
        categories=tuple(map(known_category, profile.categories)),
        feeds=tuple(map(checked_feed, profile.feeds)),
        preferences=profile.preferences.replace(paper_types=paper_types),
    )


def checked_feed(typed: str) -> str:
    url = typed.strip()
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and " " not in url:
            return url
    except ValueError:
        pass
    raise InputError(f"A feed is an http or https address, not {tidy(typed)!r}.")


def directions_called(directions: Sequence[Direction], typed: str) -> list[Direction]:
    """Those of exactly this name, or else nearly. One that the reader stated keeps its first name
    as its key, and answers to it still."""
    return [known for known in directions if known.name.lower() == typed.lower()] or [
        known
        for known in directions
        if same_topic(known.name, typed) or same_topic(known.key, typed)
    ]


def _with_key(profile: Profile, key: str) -> Direction | None:
    return next((subject for subject in profile.subjects if subject.key == key), None)


def _named_direction(profile: Profile, typed: str) -> Direction:
    if direction := find_direction(profile, typed):
        return direction
    names = "; ".join(known.name for known in profile.directions) or "none"
    raise NotFoundError(f"No one direction is called {tidy(typed)!r}. Yours are: {names}.")


def _followed_feed(profile: Profile, typed: str) -> str:
    """By its address, or as `profile` shows it: without the query, which may hold a key."""
    shown = [public_address(feed) for feed in profile.feeds]
    matches = [feed for feed in profile.feeds if feed.lower() == typed.lower()] or [
        feed for feed, name in zip(profile.feeds, shown, strict=True) if name == typed
    ]
    if len(matches) != 1:
        raise NotFoundError(f"Give the address of one of your feeds: {'; '.join(shown) or 'none'}.")
    return matches[0]


def _items(profile: Profile, part: Part) -> list[str]:
    if part == "must-read":
        return [rule.value for rule in profile.must_read]
    if part == "report":
        return list(ReportPreferences.model_fields)
    if part == "digest-size":
        return [str(profile.digest_size)] if profile.digest_size else []
    if part in _PREFERENCES:
        return list(getattr(profile.preferences, _PREFERENCES[part]))
    return list(getattr(profile, (_WEIGHTED | _LISTS)[part]))


def _checked_value(typed: str) -> str:
    value = tidy(typed)
    if not re.search(r"\w", value):
        raise InputError("A name or topic needs at least one letter or digit.")
    if len(value) > LONGEST_VALUE:
        raise InputError(f"A name or topic has at most {LONGEST_VALUE:,} characters.")
    return value


def _describe_direction_edit(profile: Profile, edit: Edit) -> str:
    old = _with_key(profile, edit.value)
    end = f" until {edit.until}, after which that lapses" if edit.until else ""
    if old is None:
        return f"Added the direction “{edit.value}”{end}"
    if new := edit.action == "set" and _with_key(apply_edit(profile, edit), edit.value):
        if old.until and not new.until:
            end = ", with no end date any more"
        if new.weight == old.weight:
            return f"Kept the direction “{old.name}” at weight {new.weight:.2f}{end}"
        verb = "Raised" if new.weight > old.weight else "Lowered"
        return f"{verb} the direction “{old.name}” from {old.weight:.2f} to {new.weight:.2f}{end}"
    if edit.action == "rename":
        return f"Renamed the direction “{old.name}” to “{edit.detail}”"
    verb = {"remove": "Removed", "confirm": "Confirmed", "dismiss": "Dismissed"}[edit.action]
    return f"{verb} the direction “{old.name}”"


def _edit_direction(profile: Profile, edit: Edit) -> Profile:
    old = _with_key(profile, edit.value)
    if old is None and edit.action != "set":
        return profile  # The feedback that made this direction was taken back since.
    direction = old or Direction(
        key=edit.value, name=edit.value, statement=edit.detail or edit.value, origins=("your edit",)
    )
    directions = [other for other in profile.directions if other.key != edit.value]
    candidates = [other for other in profile.candidates if other.key != edit.value]
    if edit.action == "dismiss":
        profile = profile.replace(dismissed=(*profile.dismissed, direction))
    elif edit.action == "rename":
        renamed = direction.replace(name=edit.detail)
        (candidates if old in profile.candidates else directions).append(renamed)
    elif edit.action in ("set", "confirm"):
        weight = edit.weight if edit.weight is not None else max(direction.weight, STATED_WEIGHT)
        full = max(weight, direction.full_weight) if edit.action == "confirm" else weight
        if edit.action == "confirm" and not direction.is_confirmed:
            direction = direction.replace(origins=(*direction.origins, CONFIRMED))
        if edit.until or weight >= direction.weight:  # Asking for less keeps an end date.
            direction = _lasting(direction, edit.until, is_new=old not in profile.directions)
        directions.append(direction.replace(weight=weight, full_weight=full))
        if old in profile.candidates:
            categories = dict.fromkeys((*profile.categories, *direction.categories))
            profile = profile.replace(categories=tuple(categories))
    return profile.replace(directions=by_weight(directions), candidates=tuple(candidates))


def _lasting(direction: Direction, until: dt.date | None, *, is_new: bool) -> Direction:
    """A direction that was there before returns to its weight after `until`. A new one ends."""
    if until is None or is_new:
        return direction.replace(until=until, usual_weight=0.0)
    usual = direction.usual_weight if direction.until else max(direction.full_weight, 0.01)
    return direction.replace(until=until, usual_weight=usual)


def _digest_size(typed: str) -> str:
    if not (re.fullmatch("[0-9]{1,3}", typed) and 1 <= int(typed) <= LARGEST_DIGEST):
        raise InputError(f"A digest holds from 1 to {LARGEST_DIGEST} papers, not {typed}.")
    return str(int(typed))


def _with_weight(weights: Mapping[str, float], edit: Edit) -> dict[str, float]:
    kept = {item: weight for item, weight in weights.items() if not same_topic(item, edit.value)}
    if edit.action == "set":
        kept[edit.value] = 1.0 if edit.weight is None else edit.weight
    return kept


def _same_name(held: str, typed: str) -> bool:
    return name_key(held) == name_key(typed) or name_key(held).endswith(" " + name_key(typed))


def _paper_type(typed: str) -> str:
    return _one_of(paper_type_named(typed) or typed, PAPER_TYPES, "A paper type")


def _one_of(typed: str, choices: Iterable[str], what: str) -> str:
    if typed.lower() not in choices:
        raise InputError(f"{what} is one of {', '.join(choices)}; not {typed!r}.")
    return typed.lower()
