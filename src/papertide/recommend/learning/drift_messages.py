"""Telling a reader that their drift state has moved."""

from papertide.core.records.profile import Drift, Profile, state_in_words


def news(before: Profile, after: Profile) -> list[str]:
    is_news = _position(before.drift) != _position(after.drift)
    return (
        [state_in_words(after)]
        if is_news and after.drift.state in ("observing", "shifting")
        else []
    )


def _position(drift: Drift) -> tuple[str, str]:
    return drift.state, drift.anchor
