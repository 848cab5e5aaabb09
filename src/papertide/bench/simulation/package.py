"""A PaperFlow-Bench package, ours or the published one, and its simulated reader."""

import datetime as dt
import hashlib
import random
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationError

from papertide.bench.jsonl import Id, Row, read_records
from papertide.bench.measures import TOP
from papertide.core.errors import InputError
from papertide.core.files import read_text
from papertide.core.formats import first_day, read_day
from papertide.core.records.base import first_fault
from papertide.core.records.paper import Paper
from papertide.core.rows import parse_user_json
from papertide.core.text import tidy

GAINS = {"strong_relevant": 2.0, "relevant": 1.0, "weak_relevant": 0.5, "irrelevant": 0.0}
MANIFEST = "papertide.json"

# The original simulator's chances, by gain, without its bonuses for ranks and tiers.
CHANCE = {2.0: 0.72, 1.0: 0.50, 0.5: 0.24, 0.0: 0.06}
# The share of days, the most papers read, and the fewest if the list has that many useful ones.
DAYS = ((0.2, (0, 1), 0), (0.6, (2, 4), 2), (0.2, (5, 6), 3))
BRINGS_FOR_DAYS = 5
_DEFAULT_SEED = 42

Label = Annotated[
    Literal["strong_relevant", "relevant", "weak_relevant", "irrelevant"],
    BeforeValidator(lambda value: str(value).strip().lower()),
]


class Manifest(Row):
    """Marks a package made here, whose reader is simulated anew for every list."""

    seed: int


class User(Row):
    user_id: str
    role_name: str = ""
    description: str | None = None
    seed_directions: dict[str, Annotated[float, Field(ge=0)]] = Field(default_factory=dict)
    must_read_keywords: tuple[str, ...] = ()


class _LabelRow(Row):
    episode_id: str
    paper_id: Id
    oracle_label: Label
    selected: bool | None = None
    topics: tuple[str, ...] | None = None


class _PaperRow(Row):
    paper_id: Id
    title: str | None = None
    abstract: str | None = None
    authors: tuple[str, ...] | None = None
    categories: tuple[str, ...] | None = None
    comment: str | None = None
    venue: str | None = None
    institution: str | None = None


class _TimelineRow(Row):
    date: Annotated[dt.date, BeforeValidator(lambda value: read_day(str(value)))]
    user_id: str
    event_type: str | None = None
    method: str | None = None
    anchor_topic: str | None = None
    anchor_topics: tuple[str, ...] | None = None
    suppressed_topics: tuple[str, ...] | None = None


@dataclass(slots=True)
class Episode:
    id: str
    gains: dict[str, float] = field(default_factory=dict)
    """For every paper of the pool."""
    selected: set[str] | None = None
    """None if the package logs no selections."""
    tags: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @property
    def user(self) -> str:
        return self.id.rpartition("::")[0]

    @property
    def date(self) -> dt.date | None:
        return first_day(self.id.rpartition("::")[2])


@dataclass(frozen=True, slots=True)
class DriftEvent:
    began: dt.date
    locked: dt.date
    new: tuple[str, ...]
    old: tuple[str, ...]


class Package:
    """Only the labels must be there. Each other file is read when it is first needed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._data = folder / "data" if (folder / "data").is_dir() else folder
        self.labels_file = self._data / "episode_labels.jsonl"
        if not self.labels_file.is_file():
            raise InputError(f"{folder} is no package: it has no data/episode_labels.jsonl.")
        self.episodes: dict[str, Episode] = {}
        for row in read_records(self.labels_file, _LabelRow):
            if (episode := self.episodes.get(row.episode_id)) is None:
                episode = self.episodes[row.episode_id] = Episode(row.episode_id)
            episode.gains[sys.intern(row.paper_id)] = GAINS[row.oracle_label]
            if row.selected is not None:
                episode.selected = episode.selected or set()
                if row.selected:
                    episode.selected.add(row.paper_id)
            if row.topics:
                episode.tags[row.paper_id] = row.topics
        if not self.episodes:
            raise InputError(f"{self.labels_file} holds no labels.")

    def keep_first(self, days: int | None, users: int | None) -> None:
        """Leave out the episodes of later days, and of users who are listed later."""
        dates = sorted({episode.date for episode in self.episodes.values() if episode.date})
        later = {*dates[days or len(dates) :], *list(self.users)[users or len(self.users) :]}
        self.episodes = {
            name: one for name, one in self.episodes.items() if not {one.date, one.user} & later
        }

    @cached_property
    def mark(self) -> str:
        """The checksum of its labels, by which a run knows its package."""
        with self.labels_file.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    @cached_property
    def manifest(self) -> Manifest | None:
        path = self.folder / MANIFEST
        return next(read_records(path, Manifest), None) if path.exists() else None

    @cached_property
    def users(self) -> dict[str, User]:
        return {user.user_id: user for user in self._users()}

    @cached_property
    def papers(self) -> dict[str, Paper]:
        """Empty if the package has none."""
        path = self._data / "papers.jsonl"
        return {
            row.paper_id: Paper(
                row.paper_id,
                tidy(row.title or ""),
                tidy(row.abstract or ""),
                tuple(map(tidy, row.authors or ())),
                row.categories or (),
                comment=tidy(row.comment or ""),
                venue=tidy(row.venue or ""),
                institutions=(tidy(row.institution),) if row.institution else (),
            )
            for row in (read_records(path, _PaperRow) if path.exists() else ())
        }

    @cached_property
    def drifts(self) -> dict[str, DriftEvent]:
        """Each user's first anchor lock, with the old topics of their first trigger."""
        path = self._data / "drift_timeline.jsonl"
        rows = read_records(path, _TimelineRow) if path.exists() else ()
        triggers: dict[str, tuple[dt.date, tuple[str, ...]]] = {}
        locks: dict[str, tuple[dt.date, tuple[str, ...]]] = {}
        for row in sorted(rows, key=lambda row: row.date):
            if row.event_type == "trigger":
                triggers.setdefault(row.user_id, (row.date, row.suppressed_topics or ()))
            if row.method == "anchor_lock":
                new = row.anchor_topics or ((row.anchor_topic,) if row.anchor_topic else ())
                locks.setdefault(row.user_id, (row.date, new))
        events = {}
        for user, (locked, new) in locks.items():
            began, old = triggers.get(user, (locked, ()))
            events[user] = DriftEvent(began, locked, new, old)
        return events

    def is_about(self, episode: Episode, paper_id: str, topics: tuple[str, ...]) -> bool:
        """By the paper's tag, or by the topic standing in its hyphenated text."""
        paper = self.papers.get(paper_id)
        text = as_tag(f"{paper.title} {paper.abstract}") if paper else ""
        tags = episode.tags.get(paper_id, ())
        return any(topic in tags or as_tag(topic) in text for topic in topics)

    def _users(self) -> Iterator[User]:
        wrapped = self._data / "users.json"
        if not wrapped.exists():
            yield from read_records(self._data / "users.jsonl", User)
            return
        try:
            listed: Any = parse_user_json(read_text(wrapped))["users"]
            yield from map(User.model_validate, listed)
        except ValidationError as error:
            raise InputError(f"{wrapped}: {first_fault(error)}.") from error
        except InputError as error:
            raise InputError(f"{wrapped}: {str(error).rstrip('.')}.") from error
        except (KeyError, TypeError) as error:
            raise InputError(f"{wrapped} is not a JSON object with a list of users.") from error


def as_tag(text: str) -> str:
    return text.lower().replace(" ", "-")


def choose(package: Package, episode: Episode, shown: Sequence[str]) -> list[str]:
    """What the simulated reader picks. It sees which papers were shown, and no ranks or scores.

    A paper's luck is fixed for the episode, so every method meets the same reader.
    """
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
    if not (drift and episode.date and 0 <= (episode.date - drift.began).days < BRINGS_FOR_DAYS):
        return []
    missed = [
        paper
        for paper, gain in sorted(episode.gains.items())
        if gain and paper not in shown and package.is_about(episode, paper, drift.new)
    ]
    return sorted(missed, key=lambda paper: -episode.gains[paper])[:1]
