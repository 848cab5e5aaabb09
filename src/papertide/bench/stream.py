"""Days of papers, handed out in order so that no method can see ahead."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Self

from pydantic import Field

from papertide.bench.jsonl import Id, Row, read_records
from papertide.core.errors import InputError
from papertide.core.progress import Progress
from papertide.core.records.paper import MOST_UPVOTES, Paper, normal_id
from papertide.recommend.ranking.features import (
    BACKGROUND_DAYS,
    CandidateFeatures,
    background_sample,
)
from papertide.sources.listings import listing_files, read_listing


class AttentionRow(Row):
    """A paper on one day's list of Hugging Face."""

    id: Id
    date: dt.date
    upvotes: int = Field(default=0, ge=0, le=MOST_UPVOTES)


def read_attention(path: Path) -> list[AttentionRow]:
    if not (rows := list(read_records(path, AttentionRow))):
        raise InputError(f"{path} has no entries.")
    return rows


class Stream:
    def __init__(
        self, days: Mapping[dt.date, Sequence[Paper]], attention: Iterable[AttentionRow] = ()
    ) -> None:
        self._attention = [
            (row.date, normal_id(row.id), row.upvotes)
            for row in sorted(attention, key=lambda row: row.date)
        ]
        self.dates = sorted(days)
        self.days = {date: sorted(days[date], key=lambda paper: paper.id) for date in self.dates}
        self.papers = {paper.id: paper for date in self.dates for paper in self.days[date]}

    @classmethod
    def read(cls, folder: Path, progress: Progress, attention: Path | None = None) -> Self:
        rows = read_attention(attention) if attention else []
        first: dict[str, Paper] = {}
        files = listing_files([folder])
        for path in progress.track(files, "Reading days", len(files)):
            for batch in read_listing(path):
                for problem in batch.problems:
                    progress.notice(problem)
                for paper in batch.new:
                    first.setdefault(paper.id, paper)
        days = defaultdict(list)
        for paper in first.values():
            if paper.date:
                days[paper.date].append(paper)
        if not days:
            raise InputError(f"{folder} holds no dated papers.")
        return cls(days, rows)

    def pool(self, date: dt.date, ids: Iterable[str] | None = None) -> CandidateFeatures:
        """The day, or these papers of it, with the background that a digest would have."""
        earlier = [day for day in self.dates if 0 < (date - day).days <= BACKGROUND_DAYS]
        sample = background_sample({paper.id for day in earlier for paper in self.days[day]})
        papers = self.days[date] if ids is None else [self.papers[id] for id in sorted(ids)]
        upvotes = {id: count for day, id, count in self._attention if day <= date}
        return CandidateFeatures(papers, [self.papers[id] for id in sample], upvotes)
