"""A run's folder: the log of its episodes, and the paper's files that derive from it."""

import datetime as dt
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, Self

from papertide.bench.jsonl import Row, read_records, write_rows
from papertide.bench.simulation.metrics import REPORTS, Metrics, Predictions, ReportRow
from papertide.core.errors import InputError
from papertide.core.files import file_errors, write_text
from papertide.core.records.maintenance import EMBEDDING


class Tokens(Row):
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
        llm = sum((each for name, each in by_purpose.items() if name != EMBEDDING), Counter[str]())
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
        return cls(**sum((Counter(dict(each)) for each in parts), Counter[str]()))


EPISODES, METRICS, MARKER = "episodes.jsonl", "metrics.json", "package.txt"


class Listed(Row):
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
    shown_list: tuple[Listed, ...]
    brought: tuple[str, ...]
    drift_state: str | None
    reading_signal_state: dict[str, float]
    drift_state_after: str | None
    drift_anchor_after: str | None
    reports: tuple[ReportRow, ...] = ()
    tokens: Tokens = Tokens()

    def ids(self) -> list[str]:
        return [each.paper_id for each in self.shown_list]

    def selected(self) -> list[str]:
        return [each.paper_id for each in self.shown_list if each.selected]


class RunLog:
    """One method's way through a package."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.method = folder.name
        self.episodes: dict[str, Subsession] = {}
        if (folder / EPISODES).exists():
            self.episodes = {
                e.subsession_id: e for e in read_records(folder / EPISODES, Subsession)
            }

    @classmethod
    def resume(cls, folder: Path, package_mark: str) -> "RunLog":
        marker, log = folder / MARKER, folder / EPISODES
        with file_errors(folder, "write"):
            if log.exists():
                if (
                    not marker.exists()
                    or marker.read_text(encoding="utf-8").strip() != package_mark
                ):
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

    def submission(self) -> Predictions:
        return Predictions(
            {name: each.ids() for name, each in self.episodes.items()},
            {name: each.selected() for name, each in self.episodes.items()},
        )

    def reports(self) -> list[ReportRow]:
        return [report for each in self.episodes.values() for report in each.reports]

    def finish(self, metrics: Metrics) -> None:
        """Write the outputs of the paper's Table 22."""
        episodes = list(self.episodes.values())
        write_rows(
            self.folder / "predictions.jsonl",
            ({"episode_id": e.subsession_id, "paper_ids": e.ids()} for e in episodes),
        )
        write_rows(
            self.folder / "rankings.jsonl",
            (_head(e) | each.model_dump() for e in episodes for each in e.shown_list),
        )
        write_rows(
            self.folder / "behavior_logs.jsonl",
            (_head(e) | {"selected": e.selected(), "brought": e.brought} for e in episodes),
        )
        write_rows(self.folder / "drift_timeline.jsonl", _timeline(episodes))
        write_rows(self.folder / "token_usage.jsonl", _token_usage(episodes))
        if reports := self.reports():
            write_rows(self.folder / REPORTS, (each.model_dump() for each in reports))
        write_text(self.folder / METRICS, json.dumps(metrics, indent=2) + "\n")


def read_runs(folder: Path) -> dict[str, RunLog]:
    """The finished runs in a results folder, or the one that it is."""
    found = [
        path.parent
        for pattern in (METRICS, f"*/{METRICS}")
        for path in sorted(folder.glob(pattern))
    ]
    if not found:
        raise InputError(f"{folder} holds no finished run. `papertide bench run` makes them.")
    return {each.name: RunLog(each) for each in found}


def _head(episode: Subsession) -> dict[str, Any]:
    return {"episode_id": episode.subsession_id, "date": episode.date, "user_id": episode.user_id}


def _timeline(episodes: Sequence[Subsession]) -> Iterator[dict[str, Any]]:
    for each in episodes:
        if each.drift_state != each.drift_state_after:
            transition = f"{each.drift_state}->{each.drift_state_after}"
            yield _head(each) | {"transition": transition, "anchor_topic": each.drift_anchor_after}


def _token_usage(episodes: Sequence[Subsession]) -> Iterator[dict[str, Any]]:
    for date, day in groupby(episodes, lambda each: each.date):
        yield {"date": date} | Tokens.total(each.tokens for each in day).model_dump()


def reports_of(run: "RunLog") -> Sequence[ReportRow]:
    path = run.folder / REPORTS
    return list(read_records(path, ReportRow)) if path.exists() else []
