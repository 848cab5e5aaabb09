"""Telling a reader that their drift state has moved."""

from papertide.records.profile import Drift, Profile


def state_in_words(profile: Profile) -> str:
    name = next((each.name for each in profile.subjects if each.key == profile.drift.anchor), "")
    return {
        "stable": "Your recent picks match your directions",
        "observing": f"Observing “{name}”, a possible new direction",
        "shifting": f"Shifting towards the new direction “{name}”",
        "recovered": f"Settling with “{name}” beside your other directions",
    }[profile.drift.state]


def news(before: Profile, after: Profile) -> list[str]:
    is_news = _position(before.drift) != _position(after.drift)
    return (
        [state_in_words(after)]
        if is_news and after.drift.state in ("observing", "shifting")
        else []
    )


def _position(drift: Drift) -> tuple[str, str]:
    return drift.state, drift.anchor
