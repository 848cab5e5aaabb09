"""Changing a profile by hand: making an edit from typed values, and applying it."""

import datetime as dt
import re
from collections.abc import Iterable
from typing import get_args
from urllib.parse import urlsplit

from papertide.core.categories import find_category, known_category
from papertide.core.errors import InputError, NotFoundError
from papertide.core.records.events import Action, Edit, Part
from papertide.core.records.profile import (
    CONFIRMED,
    LARGEST_DIGEST,
    RENAMED,
    STATED_WEIGHT,
    Direction,
    Profile,
    ReportPreferences,
    Rule,
    RuleKind,
    by_weight,
    is_item_handle,
)
from papertide.core.records.subscription import Subscription, from_key
from papertide.core.text import tidy
from papertide.nlp.paper_types import PAPER_TYPES, paper_type_named
from papertide.recommend.profile.items import (
    LISTS,
    PREFERENCES,
    SUBSCRIBED,
    WEIGHTED,
    directions_called,
    items_of,
    named_direction,
    named_item,
    spellings_of,
    weights_of,
    with_key,
)

LONGEST_VALUE = 2_000
MOST_DIRECTIONS = 30
MOST_ITEMS = 5_000
_LEARNED_KEY = re.compile(r"(?:start|\d{4}-\d\d-\d\d):\S+$")


def setting(profile: Profile, part: Part, value: str, weight: float | None, detail: str) -> Edit:
    """The edit that adds an item or changes its weight, from typed values."""
    value, detail = _checked_value(value), tidy(detail)
    lowest = -1 if part in PREFERENCES else 0
    if weight is not None and not lowest <= weight <= 1:
        raise InputError(f"The weight must be between {lowest} and 1, not {weight}.")
    if part == "direction":
        return _direction_setting(profile, value, weight, detail)
    if part == "category":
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


def subscribing(subscription: Subscription) -> Edit:
    part, name = subscription.part, subscription.name
    return Edit(action="set", part=part, value=subscription.key, detail=name)


def removal(profile: Profile, part: Part, value: str) -> Edit:
    """The edit that removes the item of that whole name. If there is none: NotFoundError."""
    value = _checked_value(value)
    if part == "direction":
        return Edit(action="remove", part=part, value=named_direction(profile, value).key)
    if part == "category":
        value = find_category(value) or value
    elif part == "paper-type" and not is_item_handle(value):
        value = paper_type_named(value) or value
    return Edit(action="remove", part=part, value=named_item(profile, part, value))


def renaming(profile: Profile, typed: str, name: str) -> Edit:
    direction, name = named_direction(profile, typed, in_part=True), _checked_value(name)
    if directions_called([other for other in profile.subjects if other != direction], name):
        raise InputError(f"Another direction is called {name!r} already.")
    return Edit(action="rename", part="direction", value=direction.key, detail=name)


def new_direction(profile: Profile, typed: str) -> Direction:
    """The direction named or, with no name, the one that the drift state is about."""
    if typed.strip():
        direction = named_direction(profile, typed, is_new=True, in_part=True)
        if direction.statement:
            raise InputError(
                f"You stated “{direction.name}” yourself. `papertide profile remove` drops it."
            )
        return direction
    if anchor := with_key(profile, profile.drift.anchor):
        return anchor
    raise NotFoundError("There is no new direction at the moment: your interests are stable.")


def apply_edit(profile: Profile, edit: Edit) -> Profile:
    keep = edit.action == "set"
    if edit.part == "direction":
        return _edit_direction(profile, edit)
    if edit.part in WEIGHTED:
        return profile.replace(**{WEIGHTED[edit.part]: _with_weight(profile, edit)})
    if edit.part in PREFERENCES:
        likings = {PREFERENCES[edit.part]: _with_weight(profile, edit)}
        return profile.replace(preferences=profile.preferences.replace(**likings))
    if edit.part == "must-read":
        replaced = spellings_of(profile, "must-read", edit.value)
        rules = [rule for rule in profile.must_read if rule.value not in replaced]
        added = [Rule.model_validate({"kind": edit.detail, "value": edit.value})] if keep else []
        return profile.replace(must_read=(*rules, *added))
    if edit.part == "report":
        choice = edit.detail if keep else ReportPreferences.model_fields[edit.value].default
        return profile.replace(report=profile.report.replace(**{edit.value: choice}))
    if edit.part == "digest-size":
        return profile.replace(digest_size=int(edit.value) if keep else None)
    if edit.part in SUBSCRIBED:
        rest = [one for one in profile.subscriptions if one.key != edit.value]
        new = [from_key(edit.value, edit.detail)] if keep else []
        return profile.replace(subscriptions=(*rest, *new))
    if edit.part == "category" and not keep:
        profile = profile.replace(categories_chosen=True)
    field = LISTS[edit.part]
    others = [item for item in getattr(profile, field) if item != edit.value]
    return profile.replace(**{field: (*others, edit.value) if keep else tuple(others)})


def checked_profile(profile: Profile) -> Profile:
    """Hold a profile that was edited as a file to what single edits are held to."""
    if len({subject.key for subject in profile.subjects}) < len(profile.subjects):
        raise InputError("Two directions have the same key.")
    if len(profile.directions) > 2 * MOST_DIRECTIONS:
        raise InputError(f"A profile holds at most {MOST_DIRECTIONS} directions.")
    for part in ("must-read", *PREFERENCES, *WEIGHTED, *LISTS, *SUBSCRIBED):
        if len(items_of(profile, part)) > MOST_ITEMS:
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


def _direction_setting(profile: Profile, typed: str, weight: float | None, statement: str) -> Edit:
    """To add the direction that is under observation is to confirm it."""
    known = directions_called(profile.subjects, typed)[:1]
    if is_item_handle(typed):
        known = [named_direction(profile, typed)]
    for direction in known:
        action: Action = "confirm" if direction in profile.candidates else "set"
        return Edit(action=action, part="direction", value=direction.key, weight=weight)
    if len(profile.directions) >= MOST_DIRECTIONS:
        raise InputError(f"A profile holds at most {MOST_DIRECTIONS} directions.")
    return Edit(action="set", part="direction", value=typed, weight=weight, detail=statement)


def _checked_value(typed: str) -> str:
    value = tidy(typed)
    if not re.search(r"\w", value):
        raise InputError("A name or topic needs at least one letter or digit.")
    if len(value) > LONGEST_VALUE:
        raise InputError(f"A name or topic has at most {LONGEST_VALUE:,} characters.")
    return value


def _edit_direction(profile: Profile, edit: Edit) -> Profile:
    old = with_key(profile, edit.value)
    if old is None and (edit.action != "set" or _LEARNED_KEY.match(edit.value)):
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
        if old in profile.candidates and edit.detail != direction.name:
            origins = dict.fromkeys((*direction.origins, RENAMED))
            renamed = renamed.replace(origins=tuple(origins))
        (candidates if old in profile.candidates else directions).append(renamed)
    elif edit.action in ("set", "confirm"):
        weight = edit.weight if edit.weight is not None else max(direction.weight, STATED_WEIGHT)
        full = max(weight, direction.full_weight) if edit.weight is None else weight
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


def _with_weight(profile: Profile, edit: Edit) -> dict[str, float]:
    replaced = spellings_of(profile, edit.part, edit.value)
    weights = weights_of(profile, edit.part)
    kept = {item: weight for item, weight in weights.items() if item not in replaced}
    if edit.action == "set":
        kept[edit.value] = 1.0 if edit.weight is None else edit.weight
    return kept


def _paper_type(typed: str) -> str:
    return _one_of(paper_type_named(typed) or typed, PAPER_TYPES, "A paper type")


def _one_of(typed: str, choices: Iterable[str], what: str) -> str:
    if typed.lower() not in choices:
        raise InputError(f"{what} is one of {', '.join(choices)}; not {typed!r}.")
    return typed.lower()
