"""Measure the merging of authors: `python scripts/measure/author_merges.py DATA`.

DATA holds `streams/days/`, `reviews/forums/` and `readers/expertise-gold/`. Each figure is given
for two halves of the names: the threshold was chosen on the first.
"""

import argparse
import math
import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from measuring import json_lines

from papertide.graph.authors.evidence import Byline, Team
from papertide.graph.authors.grouping import Namesake, same_people
from papertide.graph.authors.names import person_name, share_of
from papertide.nlp.people import LARGEST_TEAM

RARE = 1e-7
BUSY = 4
PLANTED = 3_000
"""Bylines, in each band of names."""
BANDS = [(1, 5), (5, 25), (25, math.inf)]
"""How many of the days' bylines a name is expected to have."""


class Known(NamedTuple):
    person: str
    name: str
    team: Team


def report(label: str, bylines: Iterable[Known]) -> None:
    by_key = defaultdict(list)
    for one in bylines:
        by_key[person_name(one.name).key].append(one)
    counts: list[Counter[str]] = [Counter(), Counter()]
    for key, near in by_key.items():
        counts[zlib.crc32(key.encode()) % 2].update(pair_counts(near))
    for half, count in zip(("first", "second"), counts, strict=True):
        print(
            f"{label}, {half} half: precision {count['right'] / count['joined']:.3f}, "
            f"recall {count['right'] / count['true']:.3f} of {count['true']:,} pairs; "
            f"by name alone, precision {count['true'] / count['named']:.3f}"
        )


def pair_counts(near: Sequence[Known]) -> dict[str, int]:
    def pairs(labels: Iterable[object]) -> int:
        return sum(math.comb(size, 2) for size in Counter(labels).values())

    authors = []
    for place, one in enumerate(near):
        name = person_name(one.name)
        line, lists = Byline(name, one.team), frozenset([one.team.paper])
        authors.append(Namesake(str(place), [line], frozenset([name]), lists))
    groups = [[near[int(one.id)].person for one in group] for group in same_people(authors)]
    return {
        "right": sum(map(pairs, groups)),
        "joined": sum(math.comb(len(group), 2) for group in groups),
        "true": pairs(one.person for one in near),
        "named": pairs(person_name(one.name) for one in near),
    }


def openreview(path: Path) -> Iterator[Known]:
    for row in json_lines(path):
        said = row["content"]
        team = Team(row["id"], said["authors"], f"{said['title']} {said['abstract']}", venue="ICLR")
        for id, name in zip(said["authorids"], said["authors"], strict=True):
            if id.startswith("~"):
                yield Known(id, name, team)


def renamed(path: Path, names: Sequence[str]) -> Iterator[Known]:
    """Real ids without their names. Each gets a name that is drawn from these."""
    named: dict[str, str] = defaultdict(lambda: random.choice(names))
    for row in json_lines(path):
        ids = list(dict.fromkeys(row["authors"]))
        team = Team(row["id"], [named[id] for id in ids], f"{row['title']} {row['abstract'] or ''}")
        yield from (Known(id, named[id], team) for id in ids)


def planted(teams: Mapping[str, list[Team]], least: float, most: float) -> Iterator[Known]:
    """Real names whose bylines are replaced by as many of other people, from the same categories.

    Those people have rare names, which stand for their ids. They keep their co-authors.
    """
    rare: dict[str, list[str]] = defaultdict(list)
    for name, own in teams.items():
        if share_of(person_name(name)) < RARE:
            for team in own:
                rare[min(team.categories)] += [name] * (team is own[0])
    bylines = sum(map(len, teams.values()))
    expected = {name: share_of(person_name(name)) * bylines for name in teams}
    # Far more bylines than expected are one busy person's, and not those of as many namesakes.
    names = [
        name
        for name, number in expected.items()
        if least <= number < most and 1 < len(teams[name]) <= BUSY * number
    ]
    keys, total = set(), 0
    for name in random.sample(names, len(names)):
        if total >= PLANTED or person_name(name).key in keys:
            continue
        keys.add(person_name(name).key)
        found: dict[str, Known] = {}
        for place in teams[name]:
            person = random.choice(rare[min(place.categories)] or [name])
            for team in teams[person] if len(found) < len(teams[name]) else ():
                authors = [name if one == person else one for one in team.authors]
                found[team.paper] = Known(person, name, replace(team, authors=authors))
        total += len(found)
        yield from found.values()


def teams_by_author(rows: Iterable[Mapping[str, Any]]) -> dict[str, list[Team]]:
    """Only of full names, in teams of a usual size."""
    teams = defaultdict(list)
    for row in (row for row in rows if len(row["authors"]) <= LARGEST_TEAM):
        text = f"{row['title']} {row['abstract']}"
        team = Team(row["id"], row["authors"], text, frozenset(row["categories"]))
        for name in row["authors"]:
            if len("".join(person_name(name).given[:1])) > 1:
                teams[name].append(team)
    return teams


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DATA")
    folder = parser.parse_args().folder
    random.seed(0)
    teams = teams_by_author(json_lines(*folder.glob("streams/days/*.jsonl.gz")))
    report("OpenReview's ids", openreview(folder / "reviews/forums/iclr2022-v1.jsonl.gz"))
    gold = folder / "readers/expertise-gold/papers.jsonl.gz"
    report("Ids with any names", renamed(gold, [name for name, own in teams.items() for _ in own]))
    for least, most in BANDS:
        report(f"Names of {least} to {most} bylines", planted(teams, least, most))


if __name__ == "__main__":
    main()
