"""The time of a text whose file does not tell it.

A paper's earliest stored text stands for the paper in past views, so it gets the first day on
which it can have existed. A later one is dated by its ingest, which cannot be too early.
"""

import datetime as dt
from collections.abc import Collection, Iterable, Sequence

from papertide.core.records.document import Document, Reference
from papertide.core.records.graph import Citation, Version
from papertide.core.records.paper import Paper, arxiv_id, arxiv_reference, known_date
from papertide.graph.revisions import redate
from papertide.sources.arxiv.replies import DAY, id_month
from papertide.store.database import Connection
from papertide.store.graph import queries


def start_of(day: dt.date) -> dt.datetime:
    return dt.datetime.combine(day, dt.time.min, dt.UTC)


def end_of_month(paper_id: str) -> dt.date:
    """An id gives only the month, and a date that is too early would show the future."""
    return (id_month(paper_id) + 31 * DAY).replace(day=1) - DAY


def stamped_time(paper: Paper, document: Document, number: int | None) -> dt.datetime | None:
    """That of a later version's PDF. A first version is public only once it is announced."""
    stamp = arxiv_reference(document.stamp)
    if not (stamp and document.stamp_date and number and stamp[1] == number > 1):
        return None
    return start_of(max(document.stamp_date, _announced(paper) or dt.date.min))


def estimate(
    paper: Paper, number: int | None, cited: Iterable[Reference | Citation], latest: dt.datetime
) -> dt.datetime:
    """For the earliest stored text, which is known to have existed at `latest`."""
    if (announced := _announced(paper)) is None:
        return latest
    works = [] if number == 1 else list(cited)
    ids = [id for work in works if (id := arxiv_id(work.arxiv_id)) and id_month(id) > announced]
    if number not in (None, 1) and arxiv_id(paper.id):
        ids.append(paper.id)
    day = max([announced, *(end_of_month(id) for id in ids if id_month(id) <= latest.date())])
    years = [work.year for work in works if work.year and day.year < work.year <= latest.year]
    day = dt.date(max(years), 12, 31) if years else day
    return max(start_of(announced), min(start_of(day), latest))


def is_earliest(version: Version, others: Iterable[Version]) -> bool:
    """Among the texts of its paper. One without a number that follows another is `ID~2`."""
    if version.number is None:
        return "~" not in version.id
    return not any(other.format and 0 < (other.number or 0) < version.number for other in others)


def give_way_to(
    connection: Connection, new: Version, stored: Collection[Version], now: dt.datetime
) -> None:
    """A text that stood for its paper no longer does so once an earlier one is stored."""
    for version in stored:
        if version.estimated and is_earliest(version, stored) and not is_earliest(version, [new]):
            redate(connection, version.id, now, estimated=True)


def follow_records(connection: Connection, arrived: Sequence[Paper]) -> None:
    """Estimate again the texts of these papers, whose records may have brought a true date."""
    dated = {paper.id: paper for paper in arrived if paper.date}
    stored = list(queries.find(connection, Version, paper_id=set(dated)))
    for version in stored:
        others = (other for other in stored if other.paper_id == version.paper_id)
        if version.estimated and version.time and is_earliest(version, others):
            cited = queries.find(connection, Citation, version_id=version.id)
            time = estimate(dated[version.paper_id or ""], version.number, cited, version.time)
            if time != version.time:
                redate(connection, version.id, time, estimated=True)


def _announced(paper: Paper) -> dt.date | None:
    """The day by which it surely was. A reader's library may know only the year."""
    if paper.date and len(known_date(paper)) > len("2026"):
        return paper.date
    if arxiv_id(paper.id):
        return end_of_month(paper.id)
    return paper.date and paper.date.replace(month=12, day=31)
