"""A profile in plain words."""

from collections.abc import Iterable, Iterator, Mapping

from rich.table import Column, Table

from papertide.app.digest_view import recurring_topics
from papertide.core.http.service import public_address
from papertide.core.records.profile import Direction, Profile, state_in_words, subscribed
from papertide.core.text import counted, tidy
from papertide.frontends.cli.common import show

_NAMES_SHOWN = 10


def show_profile(name: str, profile: Profile) -> None:
    table = Table.grid(Column(style="bold", no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for label, lines in _sections(name, profile):
        table.add_row(label, "\n".join(lines) or "none")
    show(table)


def _sections(name: str, profile: Profile) -> Iterator[tuple[str, list[str]]]:
    yield "Reader", [f"{name}: {profile.about}" if profile.about else name]
    yield "Directions", list(_directions(profile.directions))
    if profile.candidates:
        yield "Observing", list(_directions(profile.candidates))
    if profile.uncredited:
        yield (
            "Other picks",
            [f"{counted(len(profile.uncredited), 'paper')} on no direction of yours"],
        )
    yield "Drift", list(_drift(profile))
    yield "Topics", _weighted(profile.topics)
    yield "Authors", _weighted(profile.authors)
    yield "Institutions", _weighted(profile.institutions)
    yield "Must read", _joined(f"{rule.value} ({rule.kind})" for rule in profile.must_read)
    likings = {item: liking for _, part in profile.preferences for item, liking in part.items()}
    yield "Prefers", _joined(item for item, liking in likings.items() if liking > 0)
    yield "Avoids", _joined(item for item, liking in likings.items() if liking < 0)
    muted = (topic if share == 1 else f"{topic} (less)" for topic, share in profile.muted.items())
    yield "Muted", _joined(muted)
    lately = (
        f"{signal.topic} ({signal.count} papers, {signal.kind})"
        for signal in recurring_topics(profile)
    )
    yield "Reading lately", _joined(lately)
    yield "Reports", _joined(f"{name} {choice}" for name, choice in profile.report)
    if profile.digest_size:
        yield "Digest size", [f"at most {counted(profile.digest_size, 'paper')} a day"]
    how = "chosen" if profile.categories_chosen else "suggested"
    yield "Categories", [f"{line} ({how})" for line in _joined(profile.categories)]
    yield "Feeds", list(map(public_address, profile.feeds))
    yield "Journals", [one.label for one in subscribed(profile, "journal")]
    yield "Alerts", [one.label for one in subscribed(profile, "alert")]


def _directions(directions: Iterable[Direction]) -> Iterator[str]:
    for direction in directions:
        end = f" (until {direction.until})" if direction.until else ""
        yield f"{direction.weight:.2f}  {direction.name}{end}"
        sources = list(direction.origins)
        if picked := sum(pick.kind != "seed" for pick in direction.picks):
            sources.append(counted(picked, "pick"))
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
    if hidden := len(heaviest) - len(shown):
        shown.append(f"and {hidden} more")
    return _joined(shown)


def _joined(items: Iterable[str]) -> list[str]:
    return [line] if (line := ", ".join(items)) else []
