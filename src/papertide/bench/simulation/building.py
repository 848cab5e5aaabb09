"""Making a package in the PaperFlow-Bench format from real days and simulated researchers."""

import datetime as dt
import json
import random
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from papertide.bench.jsonl import write_rows
from papertide.bench.simulation.package import GAINS, MANIFEST, Manifest, as_tag
from papertide.bench.stream import Stream
from papertide.core.categories import archive_of
from papertide.core.errors import InputError
from papertide.core.files import replacing, write_text
from papertide.core.progress import Progress
from papertide.core.records.paper import Paper, arxiv_id
from papertide.nlp.terms import has_phrase
from papertide.recommend.ranking.features import CandidateFeatures

DIRECTION_WEIGHTS = (1.0, 0.8, 0.6)
SECONDARY_WEIGHT = 0.4
SUPPRESSED_WEIGHT = 0.2
DRIFT_PROBABILITY = 0.5
LOCK_AFTER = 2
"""Days from the first pull of a new topic until it has fully replaced the main one."""
MUST_READ_BONUS, NOISE = 0.25, 0.025
LABELS = (("strong_relevant", 0.72), ("relevant", 0.48), ("weak_relevant", 0.25))

_FULL_EVIDENCE = 4.5
_OTHER_FIELD = 0.7

THIN = 2.0
"""A field is covered thinly if a day holds fewer strictly relevant papers than this."""

_README = """# A PaperFlow-Bench package made by Papertide

The papers are real. The researchers are model-written, and their labels come from rules, not from
people. A method may read `users.jsonl`, `papers.jsonl` and which papers each episode holds.
Labels, scores, `topics` and `drift_timeline.jsonl` are for evaluation only.
"""


@dataclass(frozen=True, slots=True)
class ResearchTopic:
    name: str
    categories: frozenset[str]
    cues: Sequence[str]

    def degrees(self, pool: CandidateFeatures) -> dict[int, float]:
        """How much each paper is about this, from 0 to 1. The name is one cue among many, and
        alone it earns no label above weak: matching the profile's words is not enough."""
        evidence: Counter[int] = Counter()
        for cue in (self.name, *self.cues):
            for row in pool.with_phrase(cue):
                evidence[row] += 1 + has_phrase(pool.papers[row].title, cue)
        degrees = {}
        for row, found in evidence.items():
            codes = pool.papers[row].categories
            at_home = self.categories.intersection((*codes, *map(archive_of, codes)))
            degrees[row] = min(found / _FULL_EVIDENCE, 1) * (1 if at_home else _OTHER_FIELD)
        return degrees


@dataclass(frozen=True, slots=True)
class Researcher:
    id: str
    field: str
    directions: Mapping[str, float]
    secondary: str
    must_read: str
    moves_to: str
    moves_on: int | None
    """The position among the days where the drift begins, if it has one."""

    @property
    def main_direction(self) -> str:
        return next(iter(self.directions))

    def interests(self, day: int) -> dict[str, float]:
        weights = {self.secondary: SECONDARY_WEIGHT, **self.directions}
        if self.moves_on is not None and day >= self.moves_on:
            progress = min((day - self.moves_on + 1) / (LOCK_AFTER + 1), 1)
            weights[self.main_direction] = 1 - (1 - SUPPRESSED_WEIGHT) * progress
            weights[self.moves_to] = 0.6 + 0.4 * progress
        return weights

    def oracle_scores(
        self,
        day: int,
        pool: CandidateFeatures,
        degrees: Mapping[str, Mapping[int, float]],
        seed: int,
    ) -> list[float]:
        pulls: dict[int, list[float]] = {}
        for topic, weight in self.interests(day).items():
            for row, degree in degrees[topic].items():
                pulls.setdefault(row, []).append(weight * degree)
        required = set(pool.with_phrase(self.must_read))
        noise = random.Random(f"{seed}:{self.id}:{day}")
        scores = []
        for row in range(len(pool.papers)):
            best, second, *_ = [*sorted(pulls.get(row, ()), reverse=True), 0, 0]
            score = 0.9 * best + 0.25 * second + (MUST_READ_BONUS if row in required else 0)
            scores.append(round(min(max(score + noise.uniform(-NOISE, NOISE), 0), 1), 3))
        return scores


def build(stream: Stream, out: Path, days: int, seed: int, progress: Progress) -> dict[str, Any]:
    """Writes the package and says how well the days cover each field."""
    if out.exists() and not (out / MANIFEST).exists() and (out.is_file() or any(out.iterdir())):
        raise InputError(f"{out} exists and is not a package made here. Choose an empty folder.")
    dates = stream.dates[:days]
    if len(dates) < days:
        progress.notice(f"There are only {len(dates)} days.")
    researchers, topics = _load_researchers(seed, len(dates))
    papers = [paper for date in dates for paper in stream.days[date]]
    numbers = {paper.id: number for number, paper in enumerate(papers, 1)}
    write_text(out / MANIFEST, Manifest(seed=seed).model_dump_json() + "\n")
    episodes = []
    with replacing(out / "data/episode_labels.jsonl") as labels:
        for day, date in enumerate(progress.track(dates, "Labelling days", len(dates))):
            pool = CandidateFeatures(stream.days[date])
            degrees = {name: topic.degrees(pool) for name, topic in topics.items()}
            for researcher in researchers:
                head = {
                    "date": str(date),
                    "episode_id": f"{researcher.id}::{date}",
                    "user_id": researcher.id,
                    "role_name": researcher.field,
                }
                scores = researcher.oracle_scores(day, pool, degrees, seed)
                tracked = (researcher.moves_to, researcher.main_direction)
                for row, (paper, score) in enumerate(zip(pool.papers, scores, strict=True)):
                    tags = [as_tag(name) for name in tracked if degrees[name].get(row, 0) >= 0.4]
                    label = {"oracle_score": score, "oracle_label": _label_of(score)}
                    line = head | {"paper_id": numbers[paper.id]} | label | {"topics": tags}
                    labels.write(json.dumps(line) + "\n")
                counts = Counter(map(_label_of, scores))
                sizes = {"show_target_count": 20, "pool_papers": len(scores)}
                sizes |= {f"pool_oracle_{label}": counts[label] for label in GAINS}
                episodes.append(head | sizes)
    write_rows(out / "data/episodes.jsonl", episodes)
    write_rows(out / "data/users.jsonl", (_user(one, dates[0]) for one in researchers))
    write_rows(out / "data/papers.jsonl", (_paper(paper, numbers[paper.id]) for paper in papers))
    events = (event for researcher in researchers for event in _drift_events(researcher, dates))
    write_rows(out / "data/drift_timeline.jsonl", events)
    write_text(out / "README.md", _README)
    write_text(out / "VERSION", "0.1.0\n")
    coverage = _coverage(episodes, len(dates))
    return {"episodes": len(episodes), "papers": len(papers), "fields": coverage}


def _label_of(score: float) -> str:
    return next((label for label, least in LABELS if score >= least), "irrelevant")


def _load_researchers(seed: int, days: int) -> tuple[list[Researcher], dict[str, ResearchTopic]]:
    """Half of the researchers drift, each from a day in the middle of the run."""
    path = Path(__file__).with_name("researchers.toml")
    written = tomllib.loads(path.read_text(encoding="utf-8"))
    topics = {
        name: ResearchTopic(name, frozenset(categories.split()), cues.split(", "))
        for name, (categories, cues) in written["topics"].items()
    }
    chance = random.Random(seed)
    fields = list(written["researchers"])
    drifting = set(chance.sample(fields, round(DRIFT_PROBABILITY * len(fields))))
    researchers = [
        Researcher(
            id=f"user_role{number}",
            field=field,
            directions=dict(zip(entry["directions"], DIRECTION_WEIGHTS, strict=True)),
            secondary=entry["secondary"],
            must_read=entry["must_read"],
            moves_to=entry["moves_to"],
            moves_on=chance.randint(days // 4, days * 2 // 3) if field in drifting else None,
        )
        for number, (field, entry) in enumerate(written["researchers"].items(), 1)
    ]
    return researchers, topics


def _user(researcher: Researcher, first: dt.date) -> dict[str, Any]:
    return {
        "user_id": researcher.id,
        "role_name": researcher.field,
        "description": f"A model-written researcher in {researcher.field}.",
        "seed_directions": dict(researcher.directions),
        "must_read_keywords": [researcher.must_read],
        "created_at": first,
    }


def _paper(paper: Paper, number: int) -> dict[str, Any]:
    return {
        "paper_id": number,
        "arxiv_id": arxiv_id(paper.id),
        "doi": paper.doi or None,
        "abs_url": paper.link,
        "pdf_url": paper.pdf_url or None,
        "title": paper.title,
        "abstract": paper.abstract,
        "authors": paper.authors,
        "institution": "; ".join(paper.institutions) or None,
        "venue": paper.venue or None,
        "source": paper.source,
        "url": paper.link,
        "publish_date": paper.date,
        "categories": paper.categories,
        "comment": paper.comment or None,
    }


def _drift_events(researcher: Researcher, dates: Sequence[dt.date]) -> Iterator[dict[str, Any]]:
    if researcher.moves_on is None:
        return
    new, old = as_tag(researcher.moves_to), as_tag(researcher.main_direction)
    trigger = {
        "event_type": "trigger",
        "method": "plan",
        "transition": "stable->observing",
        "hidden_anchor": new,
        "suppressed_topics": [old],
    }
    lock = {
        "event_type": "drift",
        "method": "anchor_lock",
        "transition": "observing->shifting",
        "anchor_topic": new,
        "anchor_topics": [new],
    }
    for date, event in zip(dates[researcher.moves_on :: LOCK_AFTER], (trigger, lock), strict=False):
        yield {"timestamp": f"{date}T00:00:00", "date": date, "user_id": researcher.id} | event


def _coverage(episodes: Sequence[Mapping[str, Any]], days: int) -> dict[str, dict[str, Any]]:
    strict: Counter[str] = Counter()
    weak: Counter[str] = Counter()
    for episode in episodes:
        field = episode["role_name"]
        strict[field] += episode["pool_oracle_strong_relevant"] + episode["pool_oracle_relevant"]
        weak[field] += episode["pool_oracle_weak_relevant"]
    return {
        field: {
            "strict_a_day": count / days,
            "useful_a_day": (count + weak[field]) / days,
            "thin": count / days < THIN,
        }
        for field, count in strict.items()
    }
