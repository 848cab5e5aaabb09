"""Light evidence from what was read: recurring topics, authors and institutions."""

import datetime as dt
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from papertide.core.records.paper import Paper
from papertide.core.records.profile import Pick, Profile, Signal
from papertide.nlp.people import LARGEST_TEAM, name_key
from papertide.nlp.phrases import key_phrases, mentions, stemmed

# Table 11 of the paper.
WINDOW_DAYS = 21
ACTIVATION = 2
SEED = {"weak": 0.18, "strong": 0.38}
STEP = {"weak": 0.03, "strong": 0.08}

MOST_SIGNALS = 5
HEAT_PER_PAPER = 0.1
_MOST_NAMES = 100
_SAMPLE = 40


def reading_signals(
    profile: Profile, day: dt.date, papers: Mapping[str, Paper]
) -> tuple[Signal, ...]:
    """Topics of at least two papers in the window. Opening alone makes a weak signal."""
    picks = [p for p in profile.picks() if p.kind != "seed" and (day - p.day).days < WINDOW_DAYS]
    if len(picks) < ACTIVATION:
        return ()
    passed = [papers[each.paper] for each in profile.skipped[-100:]]
    latest = sorted(picks, key=lambda pick: pick.day)[-_SAMPLE:]
    signals = []
    for topic in key_phrases([papers[pick.paper] for pick in latest], passed, 2 * MOST_SIGNALS):
        behind = [p for p in picks if mentions(papers[p.paper].text, topic)]
        if len(behind) >= ACTIVATION and " " in topic:
            signals.append(_signal(topic, behind))
    return tuple(signals[:MOST_SIGNALS])


def _signal(topic: str, picks: Sequence[Pick]) -> Signal:
    strong = sum(pick.kind != "opened" for pick in picks)
    kind = "strong" if strong >= ACTIVATION else "weak"
    steps = STEP["strong"] * strong + STEP["weak"] * (len(picks) - strong) - ACTIVATION * STEP[kind]
    strength = round(min(SEED[kind] + steps, 1), 2)
    return Signal.model_validate(
        {"topic": topic, "kind": kind, "count": len(picks), "strength": strength}
    )


def warm_names(profile: Profile, new: Sequence[Pick], papers: Mapping[str, Paper]) -> Profile:
    """An author or institution gains heat with each picked paper after their first."""
    picked = [papers[pick.paper] for pick in profile.picks() if pick.kind != "opened"]
    fresh = [papers[pick.paper] for pick in new if pick.kind != "opened"]

    def warmed(
        heat: Mapping[str, float],
        names: Callable[[Paper], Sequence[str]],
        key: Callable[[str], str],
    ) -> dict[str, float]:
        counts = Counter(each for paper in picked for each in set(map(key, names(paper))))
        spelled = {key(name): name for name in heat}
        result = dict(heat)
        for name in (name for paper in fresh for name in names(paper) if counts[key(name)] > 1):
            name = spelled.setdefault(key(name), name)
            result[name] = round(min(1, result.get(name, 0) + HEAT_PER_PAPER), 2)
        # Among equals the newer names stay.
        hottest = sorted(result.items(), key=lambda item: item[1])[-_MOST_NAMES:]
        return dict(hottest) if len(result) > _MOST_NAMES else result

    return profile.replace(
        authors=warmed(
            profile.authors, lambda p: p.authors * (len(p.authors) <= LARGEST_TEAM), name_key
        ),
        institutions=warmed(profile.institutions, lambda p: p.institutions, stemmed),
    )
