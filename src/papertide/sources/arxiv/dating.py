"""Working out when the papers of an OAI-PMH harvest were announced.

A record says when it was submitted and when it was last modified. For a paper untouched since its
announcement, the second is the day sought, whatever moderation or holidays did. The difficulty is
to tell such a paper from an older one that was edited. Ids help: they are given out in the order
of announcement.
"""

import datetime as dt
from collections.abc import Iterable, Iterator
from dataclasses import replace

from papertide.core.records.paper import Paper
from papertide.sources.arxiv.oai import Record
from papertide.sources.arxiv.schedule import id_month, is_weekday, latest_listing

_MOST_IDS_A_DAY = 4000
_USUAL_DELAY = dt.timedelta(days=4)


def dated_papers(records: Iterable[Record]) -> Iterator[Paper]:
    # A paper modified during a harvest comes twice; the later record wins.
    ordered = sorted({record.paper.id: record for record in records}.values(), key=_place)
    untouched = set(_untouched(ordered))
    day_reached = dt.date.min
    for record in ordered:
        paper = record.paper
        if "/" in paper.id:  # Before 2007 each archive counted for itself.
            day = record.earliest
        elif paper.id in untouched:
            day = day_reached = record.modified
        else:
            # Where a format dates only the last version, the id's month keeps an old paper old.
            day = day_reached = max(day_reached, min(record.earliest, latest_listing(paper.id)))
        yield replace(paper, date=min(day, record.modified))


def _place(record: Record) -> tuple[dt.date, int]:
    paper_id = record.paper.id
    return id_month(paper_id), int(paper_id.rpartition("/")[2][4:].lstrip("."))


def _untouched(ordered: list[Record]) -> Iterator[str]:
    """The ids for which nothing shows that the last modification was not the announcement."""
    witness: Record | None = None  # The highest id known to have been out by the earliest day.
    for record in reversed(ordered):
        if witness is None or record.modified < witness.modified:
            witness = record
        (month, number), (witness_month, witness_number) = _place(record), _place(witness)
        shares_listing = (
            record.modified == witness.modified
            and month == witness_month
            and witness_number - number <= _MOST_IDS_A_DAY
        )
        if shares_listing and _looks_unedited(record):
            yield record.paper.id


def _looks_unedited(record: Record) -> bool:
    paper = record.paper
    # Adding a journal reference or a DOI is the usual edit that makes no new version.
    published_since = (paper.venue or paper.doi) and (
        record.modified - record.earliest > _USUAL_DELAY
    )
    return (
        record.has_one_version
        and is_weekday(record.modified)
        and record.modified <= latest_listing(paper.id)
        and not published_since
    )
