"""A profile in plain words, and as JSON."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from rich.console import RenderableType
from rich.table import Column, Table

from papertide.core.http.service import public_address
from papertide.core.records.profile import Direction, Profile, state_in_words
from papertide.core.text import counted, tidy

_NAMES_SHOWN = 10


def profile_json(name: str, profile: Profile) -> dict[str, Any]:
    body = profile.model_dump(mode="json", exclude={"skipped", "rejected", "active_days"})
    return (
        {"reader": name}
        | body
        | {
            "muted": list(profile.muted),
            "muted_strengths": profile.muted,
            "feeds": list(map(public_address, profile.feeds)),
        }
    )


def profile_terminal(name: str, profile: Profile) -> RenderableType:
    table = Table.grid(Column(style="bold", no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for label, lines in _sections(name, profile):
        table.add_row(label, "\n".join(lines) or "none")
    return table


def _sections(name: str, profile: Profile) -> Iterator[tuple[str, list[str]]]:
    yield "Reader", [f"{name}: {profile.about}" if profile.about else name]
    yield "Directions", [line for each in profile.directions for line in _direction(each)]
    if profile.candidates:
        yield "Observing", [line for each in profile.candidates for line in _direction(each)]
    yield "Drift", list(_drift(profile))
    yield "Topics", _weighted(profile.topics)
    yield "Authors", _weighted(profile.authors)
    yield "Institutions", _weighted(profile.institutions)
    yield "Must read", _joined(f"{rule.value} ({rule.kind})" for rule in profile.must_read)
    likings = {k: v for _, values in profile.preferences for k, v in values.items()}
    yield "Prefers", _joined(item for item, liking in likings.items() if liking > 0)
    yield "Avoids", _joined(item for item, liking in likings.items() if liking < 0)
    yield "Muted", _joined(t if share == 1 else f"{t} (less)" for t, share in profile.muted.items())
    yield (
        "Reading lately",
        _joined(f"{s.topic} ({s.count} papers, {s.kind})" for s in profile.signals),
    )
    yield "Reports", _joined(f"{name} {choice}" for name, choice in profile.report)
    how = "chosen" if profile.categories_chosen else "suggested"
    yield "Categories", [f"{line} ({how})" for line in _joined(profile.categories)]
    yield "Feeds", list(map(public_address, profile.feeds))


def _direction(direction: Direction) -> Iterator[str]:
    yield f"{direction.weight:.2f}  {direction.name}"
    picked = sum(pick.kind != "seed" for pick in direction.picks)
    sources = [*direction.origins, *[counted(picked, "pick")] * bool(picked)]
    yield f"      from {', '.join(sources) or 'an imported profile'}"
    if direction.phrases:
        yield f"      its papers are about {', '.join(map(tidy, direction.phrases[:4]))}"


def _drift(profile: Profile) -> Iterator[str]:
    yield f"{profile.drift.state}. {state_in_words(profile)}."
    yield from profile.drift.evidence
    if profile.drift.state in ("observing", "shifting"):
        yield "`papertide profile confirm` accepts it; `papertide profile dismiss` drops it."


def _weighted(weights: Mapping[str, float]) -> list[str]:
    heaviest = sorted(weights.items(), key=lambda item: -item[1])
    shown = [f"{name} ({weight:.1f})" for name, weight in heaviest[:_NAMES_SHOWN]]
    return _joined(
        shown + [f"and {len(heaviest) - len(shown)} more"] * (len(heaviest) > len(shown))
    )


def _joined(items: Iterable[str]) -> list[str]:
    return [line] if (line := ", ".join(items)) else []
