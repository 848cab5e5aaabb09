"""Reasons in a language model's words."""

from papertide.daily.home import Home
from papertide.records.digest import Entry
from papertide.records.profile import Profile


def worded(home: Home, profile: Profile, entries: list[Entry]) -> list[Entry]:
    return entries
