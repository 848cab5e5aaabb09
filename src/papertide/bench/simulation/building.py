"""Making a package in the PaperFlow-Bench format from real days."""

import datetime as dt
import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from papertide.bench.jsonl import write_rows
from papertide.bench.simulation.package import GAINS, MANIFEST, Manifest, as_tag
from papertide.bench.simulation.researchers import LOCK_AFTER, Researcher, label_of, load
from papertide.bench.stream import Stream
from papertide.core.errors import InputError
from papertide.core.files import replacing, write_text
from papertide.core.records.ids import arxiv_id
from papertide.core.records.paper import Paper
from papertide.core.records.progress import Progress
from papertide.recommend.ranking.features import CandidateFeatures

THIN = 2.0
"""A field is covered thinly if a day holds fewer strictly relevant papers than this."""

_README = """# A PaperFlow-Bench package made by Papertide

The papers are real. The researchers are model-written, and their labels come from rules, not from
people. A method may read `users.jsonl`, `papers.jsonl` and which papers each episode holds.
Labels, scores, `topics` and `drift_timeline.jsonl` are for evaluation only.
"""


def build(stream: Stream, out: Path, days: int, seed: int, progress: Progress) -> dict[str, Any]:
    """Writes the package and says how well the days cover each field."""
    if out.exists() and not (out / MANIFEST).exists() and (out.is_file() or any(out.iterdir())):
        raise InputError(f"{out} exists and is not a package made here. Choose an empty folder.")
    dates = stream.dates[:days]
    if len(dates) < days:
        progress.notice(f"There are only {len(dates)} days.")
    researchers, topics = load(seed, len(dates))
    papers = [paper for date in dates for paper in stream.days[date]]
    numbers = {paper.id: number for number, paper in enumerate(papers, 1)}
    write_text(out / MANIFEST, Manifest(seed=seed).model_dump_json() + "\n")
    episodes = []
    with replacing(out / "data/episode_labels.jsonl") as labels:
        for day, date in enumerate(progress.track(dates, "Labelling days", len(dates))):
            pool = CandidateFeatures(stream.days[date])
            degrees = {name: topic.degrees(pool) for name, topic in topics.items()}
            for each in researchers:
                head = {
                    "date": str(date),
                    "episode_id": f"{each.id}::{date}",
                    "user_id": each.id,
                    "role_name": each.field,
                }
                scores = each.oracle_scores(day, pool, degrees, seed)
                tracked = (each.moves_to, next(iter(each.directions)))
                for row, (paper, score) in enumerate(zip(pool.papers, scores, strict=True)):
                    tags = [as_tag(name) for name in tracked if degrees[name].get(row, 0) >= 0.4]
                    label = {
                        "paper_id": numbers[paper.id],
                        "oracle_score": score,
                        "oracle_label": label_of(score),
                    }
                    labels.write(json.dumps(head | label | {"topics": tags}) + "\n")
                counts = Counter(map(label_of, scores))
                episodes.append(
                    head
                    | {"show_target_count": 20, "pool_papers": len(scores)}
                    | {f"pool_oracle_{label}": counts[label] for label in GAINS}
                )
    write_rows(out / "data/episodes.jsonl", episodes)
    write_rows(out / "data/users.jsonl", (_user(each, dates[0]) for each in researchers))
    write_rows(out / "data/papers.jsonl", (_paper(paper, numbers[paper.id]) for paper in papers))
    write_rows(
        out / "data/drift_timeline.jsonl", (e for each in researchers for e in _plan(each, dates))
    )
    write_text(out / "README.md", _README)
    write_text(out / "VERSION", "0.1.0\n")
    return {
        "episodes": len(episodes),
        "papers": len(papers),
        "fields": _coverage(episodes, len(dates)),
    }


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


def _plan(researcher: Researcher, dates: Sequence[dt.date]) -> Iterator[dict[str, Any]]:
    if researcher.moves_on is None:
        return
    new, old = as_tag(researcher.moves_to), as_tag(next(iter(researcher.directions)))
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
        strict[episode["role_name"]] += (
            episode["pool_oracle_strong_relevant"] + episode["pool_oracle_relevant"]
        )
        weak[episode["role_name"]] += episode["pool_oracle_weak_relevant"]
    return {
        field: {
            "strict_a_day": count / days,
            "useful_a_day": (count + weak[field]) / days,
            "thin": count / days < THIN,
        }
        for field, count in strict.items()
    }
