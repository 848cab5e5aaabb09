"""Playing methods through a package, day by day."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from papertide.bench.methods import METHODS
from papertide.bench.simulation.logs import Run
from papertide.bench.simulation.metrics import Metrics, evaluate, with_drift_scores
from papertide.bench.simulation.package import Episode, Package
from papertide.bench.simulation.player import Player
from papertide.bench.simulation.reports import report_scores
from papertide.bench.simulation.writer import Writer
from papertide.bench.stream import Stream
from papertide.core.errors import InputError
from papertide.core.records.progress import Progress
from papertide.nlp.embedding.vectors import Embeddings
from papertide.recommend.ranking.features import CandidateFeatures


def run(
    package: Package,
    methods: Sequence[str],
    out: Path,
    embeddings: Embeddings,
    progress: Progress,
    writer: Writer | None = None,
) -> dict[str, Metrics]:
    """Episodes already in a method's log are not ranked again: it only relearns them."""
    mark = " ".join([package.mark, *(writer.setup if writer else ())])
    players = [
        Player(package, Run.resume(out / name, mark), METHODS[name], embeddings, writer)
        for name in methods
    ]
    play(package, players, progress)
    return with_drift_scores({each.log.method: finish(package, each.log) for each in players})


def play(package: Package, players: Sequence[Player], progress: Progress) -> None:
    by_date = _episodes_by_date(package)
    stream = Stream(
        {
            date: [package.papers[i] for i in {i for e in day for i in e.gains}]
            for date, day in by_date.items()
        }
    )
    unfinished = [each for each in players if len(each.log.episodes) < len(package.episodes)]
    for date in progress.track(
        stream.dates if unfinished else [], "Playing days", len(stream.dates)
    ):
        pools: dict[frozenset[str], CandidateFeatures] = {}
        for episode in by_date[date]:
            for player in unfinished:
                if episode.id in player.log.episodes:
                    player.relearn(episode)
                    continue
                ids = frozenset(episode.gains)
                if ids not in pools:  # Users mostly share a day's pool; only the last is kept.
                    pools = {ids: stream.pool(date, ids)}
                player.play(episode, date, pools[ids])


def finish(package: Package, done: Run) -> Metrics:
    metrics = evaluate(package, done.submission())
    metrics["selections_a_day"] = fmean(len(each.selected()) for each in done.episodes.values())
    metrics |= report_scores(metrics["RecommendationScore"], done.reports())
    done.finish(metrics)
    return metrics


def _episodes_by_date(package: Package) -> dict[dt.date, list[Episode]]:
    by_date = defaultdict(list)
    for episode in package.episodes.values():
        if episode.date is None or episode.user not in package.users:
            raise InputError(
                f"The episode {episode.id!r} is not USER::DATE for a user of the package."
            )
        if absent := episode.gains.keys() - package.papers.keys():
            raise InputError(f"{episode.id} holds paper {min(absent)}, which papers.jsonl lacks.")
        by_date[episode.date].append(episode)
    return by_date
