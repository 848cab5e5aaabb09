"""The replay: how well each method finds what real people picked, day after day."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from papertide.bench.measures import bootstrap, mean, ndcg_of_picks, ratio
from papertide.bench.methods import OURS
from papertide.bench.people import Person, own_script
from papertide.bench.playing import Played, Script
from papertide.bench.stream import Stream
from papertide.core.errors import InputError
from papertide.core.records.progress import Progress
from papertide.recommend.ranking.features import CandidateFeatures

NDCG, RECALL = "NDCG@20", "Recall@20"


def replay_scripts(
    people: Mapping[str, Person], stream: Stream, progress: Progress
) -> list[Script]:
    scripts = [own_script(person, stream, max(person.picks)) for person in people.values()]
    for script in scripts:
        if not script.wanted:
            progress.notice(f"{script.name} is left out: no pick follows the day of their fifth.")
    if not (scripts := [script for script in scripts if script.wanted]):
        raise InputError("No reader has a pick after the day of their fifth.")
    return scripts


def replay_report(
    people: Mapping[str, Person],
    scripts: Sequence[Script],
    results: Mapping[str, Mapping[str, Played]],
    stream: Stream,
) -> dict[str, Any]:
    methods: dict[str, dict[str, Any]] = {}
    for name, played in results.items():
        readers = {script.name: _scores(script, played[script.name]) for script in scripts}
        kinds = dict.fromkeys(people[reader].kind for reader in readers)
        methods[name] = {
            NDCG: mean(each[NDCG] for each in readers.values()),
            "interval": bootstrap([each[NDCG] for each in readers.values()]),
            RECALL: mean(each[RECALL] for each in readers.values()),
            "kinds": {
                kind: mean(each[NDCG] for r, each in readers.items() if people[r].kind == kind)
                for kind in kinds
            },
            "readers": readers,
        }
    if OURS in methods:
        ours = methods[OURS]["readers"]
        for method in methods.values():
            leads = [ours[reader][NDCG] - each[NDCG] for reader, each in method["readers"].items()]
            method["our_lead_interval"] = bootstrap(leads)
    about = {
        script.name: {
            "kind": people[script.name].kind,
            "picks_a_day": mean(map(len, script.wanted.values())),
            **_movement(people[script.name], stream),
        }
        for script in scripts
    }
    return {"methods": methods, "readers": about}


def _scores(script: Script, played: Played) -> dict[str, Any]:
    days = {date: picks for date, picks in script.wanted.items() if picks}
    found = sum(len(set(picks) & set(played.lists[date])) for date, picks in days.items())
    anchors = [
        each.get("drift_anchor") if each.get("drift_state") == "shifting" else None
        for each in played.snapshots.values()
    ]
    return {
        NDCG: mean(ndcg_of_picks(played.lists[date], picks) for date, picks in days.items()),
        RECALL: ratio(found, sum(map(len, days.values()))),
        "selections_a_day": found / len(script.wanted),
        "drifts_declared": sum(
            now not in (None, before) for before, now in pairwise([None, *anchors])
        ),
    }


def _movement(person: Person, stream: Stream) -> dict[str, float]:
    """The cosine distance between the words of the first and second half of a reader's picks,
    beside that between random halves, which is what a reader who never moves would show."""
    papers = [stream.papers[each] for date in sorted(person.picks) for each in person.picks[date]]
    words = CandidateFeatures(papers).word_matrix
    cosines = (words @ words.T).toarray()

    def distance(order: Sequence[int]) -> float:
        first, second = order[: len(order) // 2], order[len(order) // 2 :]
        norms = cosines[np.ix_(first, first)].sum() * cosines[np.ix_(second, second)].sum()
        return 1 - ratio(float(cosines[np.ix_(first, second)].sum()), float(norms) ** 0.5)

    shuffles = (np.random.default_rng(seed).permutation(len(papers)).tolist() for seed in range(20))
    return {
        "movement": distance(range(len(papers))),
        "movement_by_chance": float(np.mean(list(map(distance, shuffles)))),
    }
