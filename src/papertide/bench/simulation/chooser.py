"""The simulated reader. It sees which papers a method showed, and nothing of ranks or scores."""

import random
from collections.abc import Sequence

from papertide.bench.measures import TOP
from papertide.bench.simulation.package import Episode, Package

# The original simulator's chances, by gain, without its bonuses for ranks and tiers.
CHANCE = {2.0: 0.72, 1.0: 0.50, 0.5: 0.24, 0.0: 0.06}
# The share of days, the most papers read, and the fewest if the list has that many useful ones.
DAYS = ((0.2, (0, 1), 0), (0.6, (2, 4), 2), (0.2, (5, 6), 3))
BRINGS_FOR_DAYS = 5
_DEFAULT_SEED = 42


def choose(package: Package, episode: Episode, shown: Sequence[str]) -> list[str]:
    """A paper's luck is fixed for the episode, so every method meets the same reader."""
    seed = package.manifest.seed if package.manifest else _DEFAULT_SEED
    day = random.Random(f"{seed}:{episode.id}")
    [(_, most, fewest)] = day.choices(DAYS, [share for share, _, _ in DAYS])
    gains = {paper: episode.gains[paper] for paper in shown[:TOP] if paper in episode.gains}
    luck = {paper: random.Random(f"{seed}:{episode.id}:{paper}").random() for paper in gains}
    ordered = sorted(gains, key=lambda paper: (-gains[paper], luck[paper]))
    chosen = [paper for paper in ordered if luck[paper] < CHANCE[gains[paper]]]
    useful = [paper for paper in ordered if gains[paper] and paper not in chosen]
    chosen += useful[: max(fewest - len(chosen), 0)]
    kept = set(chosen[: day.randint(*most)])
    return [paper for paper in gains if paper in kept]


def bring(package: Package, episode: Episode, shown: Sequence[str]) -> list[str]:
    """In the first days of a drift, the best paper on the new topic that the list missed."""
    drift = package.drifts.get(episode.user)
    if (
        not drift
        or not episode.date
        or not 0 <= (episode.date - drift.began).days < BRINGS_FOR_DAYS
    ):
        return []
    missed = [
        paper
        for paper, gain in sorted(episode.gains.items())
        if gain and paper not in shown and package.is_about(episode, paper, drift.new)
    ]
    return sorted(missed, key=lambda paper: -episode.gains[paper])[:1]
