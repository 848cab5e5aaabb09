"""Playing methods through a package, day by day."""

import datetime as dt
import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from papertide.bench.methods import METHODS
from papertide.bench.methods.base import Brief, Method, Outcome
from papertide.bench.simulation.chooser import bring, choose
from papertide.bench.simulation.logs import Listed, Run, Subsession
from papertide.bench.simulation.metrics import Metrics, evaluate, with_drift_scores
from papertide.bench.simulation.package import GAINS, Episode, Package, User
from papertide.bench.stream import Stream
from papertide.errors import InputError
from papertide.features.meaning import Meaning
from papertide.features.pool import Pool
from papertide.records.paper import Paper
from papertide.records.progress import Progress

_LABELS = {gain: label for label, gain in GAINS.items()}


def run(
    package: Package, methods: Sequence[str], out: Path, meaning: Meaning, progress: Progress
) -> dict[str, Metrics]:
    """Episodes already in a method's log are not ranked again: it only relearns them."""
    by_date = _episodes_by_date(package)
    papers = package.papers
    stream = Stream(
        {
            date: [papers[i] for i in {i for e in day for i in e.gains}]
            for date, day in by_date.items()
        }
    )
    with package.labels_file.open("rb") as file:
        mark = hashlib.file_digest(file, "sha256").hexdigest()
    runs = [Run.resume(out / name, mark) for name in methods]
    unfinished = [each for each in runs if len(each.episodes) < len(package.episodes)]
    players = {
        (each.method, name): METHODS[each.method](_brief(user), meaning)
        for each in unfinished
        for name, user in package.users.items()
    }
    for date in progress.track(
        stream.dates if unfinished else [], "Playing days", len(stream.dates)
    ):
        pools: dict[frozenset[str], Pool] = {}
        for episode in by_date[date]:
            for each in unfinished:
                method = players[each.method, episode.user]
                if logged := each.episodes.get(episode.id):
                    method.learn(
                        date, _outcome(logged.ids(), logged.selected(), logged.brought, papers)
                    )
                    continue
                ids = frozenset(episode.gains)
                if ids not in pools:  # Users mostly share a day's pool; only the last is kept.
                    pools = {ids: stream.pool(date, ids)}
                each.append(_play(package, episode, date, method, pools[ids]))
    results = {}
    for each in runs:
        metrics = evaluate(package, each.submission())
        results[each.method] = metrics | {"selections_a_day": _selections_a_day(each)}
        each.finish(results[each.method])
    return with_drift_scores(results)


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


def _brief(user: User) -> Brief:
    """The published package spells its topics with hyphens."""
    directions = {
        name if " " in name else name.replace("-", " "): w
        for name, w in user.seed_directions.items()
    }
    about = "" if directions else user.description or ""
    return Brief(about, directions=directions, keywords=user.must_read_keywords)


def _outcome(
    shown: Sequence[str],
    selected: Sequence[str],
    brought: Sequence[str],
    papers: Mapping[str, Paper],
) -> Outcome:
    return Outcome(
        selected=[papers[each] for each in selected],
        skipped=[papers[each] for each in shown if each not in selected],
        brought=[papers[each] for each in brought],
    )


def _play(
    package: Package, episode: Episode, date: dt.date, method: Method, pool: Pool
) -> Subsession:
    before, shown = method.snapshot(), method.rank(pool)
    ids = [each.id for each in shown]
    selected, brought = choose(package, episode, ids), bring(package, episode, ids)
    method.learn(date, _outcome(ids, selected, brought, package.papers))
    after = method.snapshot()
    return Subsession(
        subsession_id=episode.id,
        date=date,
        user_id=episode.user,
        profile_snapshot=before,
        candidate_pool=Counter(_LABELS[gain] for gain in episode.gains.values()),
        shown_list=tuple(
            Listed(
                paper_id=each.id,
                title=package.papers[each.id].title,
                system_rank=rank,
                system_score=each.score,
                system_label=each.tier,
                oracle_label=_LABELS[episode.gains[each.id]],
                selected=each.id in selected,
            )
            for rank, each in enumerate(shown, 1)
        ),
        brought=tuple(brought),
        drift_state=before.get("drift_state"),
        reading_signal_state=before.get("reading_signals", {}),
        drift_state_after=after.get("drift_state"),
        drift_anchor_after=after.get("drift_anchor"),
    )


def _selections_a_day(done: Run) -> float:
    return sum(len(each.selected()) for each in done.episodes.values()) / len(done.episodes)
