"""What the graph remembers, and reports, about taking things in."""

import datetime as dt
from dataclasses import dataclass, field
from typing import Literal, TypedDict

from papertide.core.progress import Progress

State = Literal["waiting", "done", "failed", "cursor"]

_MOST_PROBLEMS_KEPT = 1_000


@dataclass(frozen=True, slots=True)
class IngestJob:
    source: str
    """An arXiv id, an absolute path, `openreview:` and a forum's id, or the name of a listing."""
    state: State
    detail: str
    """The cause of a failure, the stamp of a file that is done, or where a listing stands."""
    version_id: str | None
    time: dt.datetime


@dataclass(slots=True)
class IngestResult:
    added: int = 0
    known: int = 0
    failed: int = 0
    problems: list[str] = field(default_factory=list)
    """The causes of the first thousand failures."""
    stopped: str = ""
    """Why the work ended early, if it did. The same call resumes it."""

    def __add__(self, other: "IngestResult") -> "IngestResult":
        return IngestResult(
            self.added + other.added,
            self.known + other.known,
            self.failed + other.failed,
            (self.problems + other.problems)[:_MOST_PROBLEMS_KEPT],
            f"{self.stopped} {other.stopped}".strip(),
        )

    def count(self, *, is_new: bool) -> None:
        self.added += is_new
        self.known += not is_new

    def fail(self, cause: str, progress: Progress) -> None:
        self.failed += 1
        if len(self.problems) < _MOST_PROBLEMS_KEPT:
            self.problems.append(cause)
            progress.notice(cause)


class Options(TypedDict, total=False):
    workers: int | None
    """Parser processes; by default one for each core."""
    cluster: str | None
    """The address of a Dask scheduler whose workers have Papertide installed."""
    all_versions: bool
    """Fetch every version of an arXiv paper, not only the latest."""
    skip_pdfs: bool
    """Leave out the revisions and PDFs of OpenReview's submissions."""
    skip_scholar: bool
    """Ask Semantic Scholar nothing."""
    time: dt.datetime | None
    """When local files were written."""
    refresh: bool
    """Parse stored files and arXiv's papers again, in place of the texts that they gave."""
