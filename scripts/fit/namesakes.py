"""Fit how common names are, and what tells one person from two namesakes.

    python scripts/fit/namesakes.py DAYS

It needs no labels. Two bylines with one rare name stand for one person. Two with the same initial
and family name, but other given names, stand for namesakes.
"""

import argparse
import gzip
import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz
from sklearn.linear_model import LogisticRegression

from papertide.graph.authors.evidence import EVIDENCE_WEIGHTS, Byline, Team, signs
from papertide.graph.authors.names import NAME_COUNTS, NameCounts, person_name, share_of
from papertide.nlp.people import credited_authors
from papertide.sources.listings import listing_files, read_listing

CLUSTERS = 12
ROUNDS = 60
FEWEST_BEARERS = 3
RARE = 1e-7
LIKE_NAMES = 70
SAME_PAIRS, OTHER_PAIRS = 5_000, 40_000
"""Namesakes seldom share a co-author, so it takes many to tell how seldom."""


def bearers_of(bylines: Iterable[Byline]) -> dict[tuple[str, str], int]:
    """The people behind each name. One whose parts occur in few other names is one busy person."""
    names = (line.name for line in bylines)
    uses = Counter((name.given[0], name.family) for name in names if len(name.given[0]) > 1)
    givens, families = (Counter(part) for part in zip(*uses, strict=True))
    return {name: min(n, givens[name[0]], families[name[1]]) for name, n in uses.items()}


def count_names(bearers: Mapping[tuple[str, str], int]) -> NameCounts:
    """A mixture in which given and family names are independent within each cluster."""
    weights = np.array(list(bearers.values()), float)
    parts = [np.unique(part, return_inverse=True) for part in zip(*bearers, strict=True)]
    shares = np.random.default_rng(0).dirichlet(np.ones(CLUSTERS), len(weights))
    for _ in range(ROUNDS):
        held = (shares * weights[:, None]).T
        tables = [np.stack([np.bincount(rows, one) for one in held], 1) for _, rows in parts]
        shares = (tables[0][parts[0][1]] + 0.01) * (tables[1][parts[1][1]] + 0.01) / held.sum(1)
        shares /= shares.sum(1, keepdims=True)
    listed, clusters = [], []
    for (spellings, rows), table in zip(parts, tables, strict=True):
        totals = table.sum(1).round()
        cluster = np.where(totals >= FEWEST_BEARERS, table.argmax(1), CLUSTERS)
        entries = zip(spellings.tolist(), totals.tolist(), cluster.tolist(), strict=True)
        listed.append({name: (n, at) for name, n, at in entries if at < CLUSTERS})
        listed[-1][""] = (1.0, CLUSTERS)
        clusters.append(cluster[rows])
    met = np.ones((CLUSTERS + 1, CLUSTERS + 1))
    np.add.at(met, tuple(clusters), weights)
    affinity = np.maximum(met * met.sum() / np.outer(met.sum(1), met.sum(0)), 0.1).round(2)
    initials: Counter[str] = Counter()
    for (given, _), number in bearers.items():
        initials[given[0]] += number
    return NameCounts(
        given=listed[0] | {letter: (number, CLUSTERS + 1) for letter, number in initials.items()},
        family=listed[1],
        affinity=[*affinity.tolist(), [1.0] * (CLUSTERS + 1)],
        bearers=float(weights.sum()),
    )


def example(one: Byline, other: Byline) -> dict[str, float]:
    """Half lose their categories, which files and submissions do not have."""
    if random.random() < 0.5:
        one = one._replace(team=replace(one.team, categories=frozenset()))
    return signs(one, other)


def are_two(one: Byline, other: Byline) -> bool:
    """Like names prove nothing: Chris may be Christopher, and Dmitry Dmitrii."""
    names = ("".join(line.name.given) for line in (one, other))
    is_other_name = not one.name.fits(other.name) and fuzz.partial_ratio(*names) < LIKE_NAMES
    return is_other_name and one.team is not other.team


def fit_evidence(bylines: Sequence[Byline]) -> dict[str, float]:
    by_key = defaultdict(list)
    for line in bylines:
        by_key[line.name.key].append(line)
    rare = [line for line in bylines if share_of(line.name) < RARE]
    same: list[tuple[Byline, Byline]] = []
    namesakes: list[tuple[Byline, Byline]] = []
    others_of_rare = 0
    for line in rare:
        own = [one for one in by_key[line.name.key] if one.name == line.name and one is not line]
        others_of_rare += len(own)
        same += ((line, one) for one in random.sample(own, min(len(own), 1)))
    for line in bylines:
        other = random.choice(by_key[line.name.key])
        if are_two(line, other):
            namesakes.append((line, other))
    pairs = random.sample(same, SAME_PAIRS) + random.sample(namesakes, OTHER_PAIRS)
    rows = [example(*pair) for pair in pairs]
    # With both kinds weighing the same, the score is the log of the likelihood ratio.
    model = LogisticRegression(C=100, class_weight="balanced", fit_intercept=False, max_iter=1000)
    model.fit([list(row.values()) for row in rows], [True] * SAME_PAIRS + [False] * OTHER_PAIRS)
    weights = dict(zip(rows[0], model.coef_[0].round(2).tolist(), strict=True))
    return weights | {"one_person": float(f"{others_of_rare / len(rare) / len(bylines):.2g}")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("days", type=Path)
    random.seed(0)
    teams = [
        Team(paper.id, credited_authors(paper), paper.text, frozenset(paper.categories))
        for file in listing_files([parser.parse_args().days])
        for listing in read_listing(file)
        for paper in listing.new
    ]
    named = (Byline(person_name(author), team) for team in teams for author in team.authors)
    bylines = [line for line in named if line.name.given]
    counts = json.dumps(count_names(bearers_of(bylines)), separators=(",", ":"))
    NAME_COUNTS.write_bytes(gzip.compress(counts.encode(), mtime=0))
    weights = fit_evidence(bylines)
    EVIDENCE_WEIGHTS.write_text(json.dumps(weights, indent=2) + "\n", encoding="utf-8")
    print(weights)


if __name__ == "__main__":
    main()
