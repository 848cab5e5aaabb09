"""A run's folder: the log of its episodes, and the paper's files that derive from it."""

import datetime as dt
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, Self

from papertide.bench.jsonl import Row, read_records, write_rows
from papertide.bench.simulation.metrics import Metrics, Predictions, ReportRow
from papertide.core.errors import InputError
from papertide.core.files import file_errors, write_text
from papertide.core.records.maintenance import EMBEDDING

EPISODES, METRICS, MARKER = "episodes.jsonl", "metrics.json", "package.txt"
REPORTS = "reading_reports.jsonl"


class Tokens(Row):
    """What an episode, a day or a run took from endpoints. The local embedder costs none."""

    embedding_tokens: int = 0
    llm_tokens: int = 0
    total_tokens: int = 0
    call_count: int = 0
    llm_calls: int = 0
    parsed_replies: int = 0
    failed_calls: int = 0

    @classmethod
    def of(cls, by_purpose: Mapping[str, Counter[str]]) -> Self:
        embedding = by_purpose.get(EMBEDDING, Counter())
        llm = sum((used for name, used in by_purpose.items() if name != EMBEDDING), Counter[str]())
        llm_tokens = llm["prompt_tokens"] + llm["completion_tokens"]
        return cls(
            embedding_tokens=embedding["prompt_tokens"],
            llm_tokens=llm_tokens,
            total_tokens=embedding["prompt_tokens"] + llm_tokens,
            call_count=embedding["calls"] + llm["calls"],
            llm_calls=llm["calls"],
            parsed_replies=llm["parsed"],
            failed_calls=llm["failed"],
        )

    @classmethod
    def total(cls, parts: Iterable[Self]) -> Self:
        return cls(**sum((Counter(dict(part)) for part in parts), Counter[str]()))


class ShownPaper(Row):
    paper_id: str
    title: str
    system_rank: int
    system_score: float
    system_label: str | None
    oracle_label: str
    selected: bool
    why: str | None = None
    """Only where a language model words the reasons."""


class Subsession(Row):
    """Table 6 of the paper."""

    subsession_id: str
    date: dt.date
    user_id: str
    profile_snapshot: dict[str, Any]
    """Before the ranking."""
    candidate_pool: dict[str, int]
    """Papers by label. The package has the papers themselves."""
    shown_list: tuple[ShownPaper, ...]
    brought: tuple[str, ...]
    drift_state: str | None
    reading_signal_state: dict[str, float]
    drift_state_after: str | None
    drift_anchor_after: str | None
    reports: tuple[ReportRow, ...] = ()
    tokens: Tokens = Tokens()

    def ids(self) -> list[str]:
        return [paper.paper_id for paper in self.shown_list]

    def selected(self) -> list[str]:
        return [paper.paper_id for paper in self.shown_list if paper.selected]


class RunLog:
    """One method's way through a package."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.method = folder.name
        log = folder / EPISODES
        logged = read_records(log, Subsession) if log.exists() else ()
        self.episodes = {episode.subsession_id: episode for episode in logged}

    @classmethod
    def resume(cls, folder: Path, package_mark: str) -> Self:
        marker, log = folder / MARKER, folder / EPISODES
        with file_errors(folder, "write"):
            if log.exists():
                logged_mark = marker.read_text(encoding="utf-8").strip() if marker.exists() else ""
                if logged_mark != package_mark:
                    raise InputError(
                        f"{folder} holds a run on another package or with other options. "
                        "Choose another --out."
                    )
                with log.open("r+b") as file:  # A kill may have cut the last line short.
                    file.truncate(file.read().rfind(b"\n") + 1)
        write_text(marker, package_mark + "\n")
        return cls(folder)

    def append(self, episode: Subsession) -> None:
        with file_errors(self.folder, "write"), (self.folder / EPISODES).open("ab") as file:
            file.write(episode.model_dump_json().encode() + b"\n")
        self.episodes[episode.subsession_id] = episode

    def predictions(self) -> Predictions:
        return Predictions(
            {name: episode.ids() for name, episode in self.episodes.items()},
            {name: episode.selected() for name, episode in self.episodes.items()},
        )

    def reports(self) -> list[ReportRow]:
        return [report for episode in self.episodes.values() for report in episode.reports]

    def finish(self, metrics: Metrics) -> None:
        """Write the outputs of the paper's Table 22."""
        episodes = list(self.episodes.values())
        lists = self.predictions().lists
        tables: dict[str, Iterable[dict[str, Any]]] = {
            "predictions": ({"episode_id": id, "paper_ids": ids} for id, ids in lists.items()),
            "rankings": (_head(e) | paper.model_dump() for e in episodes for paper in e.shown_list),
            "behavior_logs": map(_behaviour, episodes),
            "drift_timeline": _timeline(episodes),
            "token_usage": _token_usage(episodes),
        }
        for name, rows in tables.items():
            write_rows(self.folder / f"{name}.jsonl", rows)
        if reports := self.reports():
            write_rows(self.folder / REPORTS, (report.model_dump() for report in reports))
        write_text(self.folder / METRICS, json.dumps(metrics, indent=2) + "\n")


def read_runs(folder: Path) -> dict[str, RunLog]:
    """The finished runs in a results folder, or the one that it is."""
    found = [*folder.glob(METRICS), *sorted(folder.glob(f"*/{METRICS}"))]
    if not found:
        raise InputError(f"{folder} holds no finished run. `papertide bench run` makes them.")
    return {path.parent.name: RunLog(path.parent) for path in found}


def reports_of(run: RunLog) -> Sequence[ReportRow]:
    path = run.folder / REPORTS
    return list(read_records(path, ReportRow)) if path.exists() else []


def _head(episode: Subsession) -> dict[str, Any]:
    return {"episode_id": episode.subsession_id, "date": episode.date, "user_id": episode.user_id}


def _behaviour(episode: Subsession) -> dict[str, Any]:
    return _head(episode) | {"selected": episode.selected(), "brought": episode.brought}


def _timeline(episodes: Sequence[Subsession]) -> Iterator[dict[str, Any]]:
    for episode in episodes:
        before, after = episode.drift_state, episode.drift_state_after
        if before != after:
            anchor = episode.drift_anchor_after
            yield _head(episode) | {"transition": f"{before}->{after}", "anchor_topic": anchor}


def _token_usage(episodes: Sequence[Subsession]) -> Iterator[dict[str, Any]]:
    for date, day in groupby(episodes, lambda episode: episode.date):
        yield {"date": date} | Tokens.total(episode.tokens for episode in day).model_dump()
