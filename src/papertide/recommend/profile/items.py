"""Which item of a profile is meant: by its handle, by its exact words, or by another spelling."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from papertide.core.errors import NotFoundError
from papertide.core.http.service import public_address
from papertide.core.records.events import Part
from papertide.core.records.profile import (
    Direction,
    Profile,
    ReportPreferences,
    is_item_handle,
    item_handle,
    subscribed,
)
from papertide.core.text import tidy, title_key
from papertide.nlp.people import name_parts
from papertide.nlp.topics import closest_topic, same_topic

T = TypeVar("T")

WEIGHTED: dict[Part, str] = {
    "topic": "topics",
    "author": "authors",
    "institution": "institutions",
    "muted": "muted",
}
PREFERENCES: dict[Part, str] = {
    "method": "methods",
    "application": "applications",
    "paper-type": "paper_types",
}
LISTS: dict[Part, str] = {"category": "categories", "feed": "feeds"}
SUBSCRIBED: tuple[Part, ...] = ("journal", "alert")


def items_of(profile: Profile, part: Part) -> list[str]:
    if part == "must-read":
        return [rule.value for rule in profile.must_read]
    if part == "report":
        return list(ReportPreferences.model_fields)
    if part == "digest-size":
        return [str(profile.digest_size)] if profile.digest_size else []
    if part in SUBSCRIBED:
        return [one.key for one in subscribed(profile, part)]
    if part in LISTS:
        return list(getattr(profile, LISTS[part]))
    return list(weights_of(profile, part))


def weights_of(profile: Profile, part: Part) -> Mapping[str, float]:
    """Empty for a part whose items have no weights."""
    if part in PREFERENCES:
        return dict(getattr(profile.preferences, PREFERENCES[part]))
    return dict(getattr(profile, WEIGHTED[part])) if part in WEIGHTED else {}


def people_in(profile: Profile, part: Part) -> list[str]:
    if part == "must-read":
        return [rule.value for rule in profile.must_read if rule.kind == "author"]
    return list(profile.authors) if part == "author" else []


def spellings_of(profile: Profile, part: Part, value: str) -> list[str]:
    """The item of exactly these words, or else those that spell the same thing another way."""
    held, people = items_of(profile, part), people_in(profile, part)
    if value in held:
        return [value]
    if part in SUBSCRIBED:
        return [
            one.key
            for one in subscribed(profile, part)
            if title_key(value) in map(title_key, (one.name, one.code, one.label))
        ]
    if part in LISTS:
        return [item for item in held if item.lower() == value.lower()]
    # A name has no plural and no abbreviation: Roberts is not Robert.
    return [
        item
        for item in held
        if (name_parts(item) == name_parts(value) if item in people else same_topic(item, value))
    ]


def named_item(profile: Profile, part: Part, typed: str) -> str:
    """Raises NotFoundError unless it is the whole name, or the handle, of one item."""
    held = items_of(profile, part)
    if is_item_handle(typed):
        return _by_handle({item: item for item in held}, typed)
    found = spellings_of(profile, part, typed)
    if part == "feed":  # They are shown without their queries, which may hold a key.
        found = found or [feed for feed in held if public_address(feed) == typed]
        held = list(map(public_address, held))
    elif part in SUBSCRIBED:
        held = [one.label for one in subscribed(profile, part)]
    if len(found) == 1:
        return found[0]
    listed = "; ".join(held) or "nothing"
    if part == "feed":
        raise NotFoundError(f"Give the address of one of your feeds. They are: {listed}.")
    raise NotFoundError(f"“{typed}” names no one item under {part}, which holds: {listed}.")


def directions_called(directions: Sequence[Direction], typed: str) -> list[Direction]:
    """Those of exactly this name, or else nearly. One that the reader stated keeps its first name
    as its key, and answers to it still."""
    return (
        [known for known in directions if known.name == typed]
        or [known for known in directions if known.name.lower() == typed.lower()]
        or [known for known in directions if same_topic(known.name, typed)]
        or [known for known in directions if same_topic(known.key, typed)]
    )


def named_direction(
    profile: Profile, typed: str, *, is_new: bool = False, in_part: bool = False
) -> Direction:
    """The direction with that handle or name; with `in_part`, also the only name with these words.

    If a direction and a candidate have the same name, `is_new` says which of them is meant.
    """
    if is_item_handle(typed):
        return _by_handle({subject.key: subject for subject in profile.subjects}, typed)
    names = [subject.name for subject in profile.subjects]
    found = directions_called(profile.subjects, typed)
    if in_part and not found and (closest := closest_topic(typed, names, None)):
        found = directions_called(profile.subjects, closest)
    found = [each for each in found if (each in profile.candidates) == is_new] or found
    if len(found) != 1:
        listed = "; ".join(names) or "none"
        raise NotFoundError(f"No one direction is called “{tidy(typed)}”. Yours are: {listed}.")
    return found[0]


def with_key(profile: Profile, key: str) -> Direction | None:
    return next((subject for subject in profile.subjects if subject.key == key), None)


def _by_handle(items: Mapping[str, T], handle: str) -> T:
    for identity, item in items.items():
        if item_handle(identity) == handle:
            return item
    raise NotFoundError("That is no longer in your profile, so nothing was changed.")
