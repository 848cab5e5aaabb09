"""How time and memory grow at ten times the usual day, history and paper.

    python scripts/measure/growth.py DAYS SOURCE [--model] [--only day]

DAYS is a folder of real listings, and SOURCE a paper in one TeX file. Each job is a real command.
The ratio leaves out what any command costs before it begins its job, as `readers` shows it.
Without --model, ranking is on words alone: embedding costs the same for each paper, and would hide
whatever grows faster.
"""

import argparse
import datetime as dt
import gzip
import json
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from measuring import Cost, measure

from papertide import Library, Paper
from papertide.app.event_log import EventLog
from papertide.core.records.digest import Coverage
from papertide.core.records.events import Feedback
from papertide.frontends.cli.common import print_table
from papertide.sources.listings import listing_files, read_listing
from papertide.store.papers import add_listed
from papertide.store.readers import digest_inputs, put_digest

ABOUT = "large language model agents, and world models for robotics"
DAY, HISTORY = 1_000, 50
FIRST_DAY = dt.date(2020, 1, 1)
SHOWN, PICKED = 20, 3
BODY = re.compile(r"(?s)(\\section.*?)(?=\\begin\{thebib|\\bibliography\{|\\end\{document)")

Jobs = Iterator[tuple[str, tuple[object, ...]]]


@dataclass(frozen=True)
class Material:
    papers: list[Paper]
    source: str


def listing(path: Path, papers: Sequence[Paper], per_day: int) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for place, paper in enumerate(papers):
            row = {name: getattr(paper, name) for name in ("id", "title", "abstract", "authors")}
            day = FIRST_DAY + dt.timedelta(days=place // per_day)
            print(json.dumps(row | {"categories": paper.categories, "date": str(day)}), file=file)
    return path


def day(home: Path, material: Material, times: int) -> Jobs:
    size = DAY * times
    yield "import", ("import", listing(home / "day.jsonl", material.papers[:size], size))
    with Library(home) as opened:
        opened.start(ABOUT)
    yield "digest", ("digest",)


def history(home: Path, material: Material, times: int) -> Jobs:
    """The first digest stands in for the later ones, since only the replies to them are learned."""
    days = HISTORY * times
    past = material.papers[: days * SHOWN]
    with Library(home) as opened:
        opened.import_listings(listing(home / "past.jsonl", past, SHOWN))
        first = opened.start(ABOUT).digest(FIRST_DAY)
        log = EventLog(opened._home, 1)
        with log.home.database.reading() as connection:
            inputs = digest_inputs(connection, 1, FIRST_DAY)
        for number in range(days):
            date = FIRST_DAY + dt.timedelta(days=number)
            ids = tuple(paper.id for paper in past[number * SHOWN :][:SHOWN])
            with log.home.database.writing() as connection:
                covered, now = Coverage(date, date, len(past)), log.home.now()
                put_digest(connection, 1, first.replace(date=date), inputs, covered, now)
            log.record(Feedback(digest=date, selected=ids[:PICKED], skipped=ids[PICKED:]))
        next_day = date + dt.timedelta(days=1)
        new = [replace(paper, date=next_day) for paper in material.papers[-DAY:]]
        with log.home.database.writing() as connection:
            add_listed(connection, new)
    yield "learning it all anew", ("profile",)
    yield "digest", ("digest",)
    yield "feedback", ("feedback", "1 2, not 3")


def paper(home: Path, material: Material, times: int) -> Jobs:
    """The source with its body repeated."""
    head, body, tail = BODY.split(material.source, maxsplit=1)
    (path := home / "paper.tex").write_text(head + body * times + tail, encoding="utf-8")
    yield "graph ingest", ("graph", "ingest", path)
    with Library(home) as opened:
        opened.start(ABOUT)
    yield "read", ("read", path)


def nothing(*_: object) -> Jobs:
    yield "readers", ("readers",)


def costs(subject: Callable[..., Jobs], material: Material, times: int) -> dict[str, Cost]:
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        Library(folder).close()
        for job, arguments in subject(Path(folder), material, times):
            found[job] = measure(Path(folder), *arguments)
            assert found[job].status == 0, found[job].notices
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("days", type=Path)
    parser.add_argument("source", type=Path)
    parser.add_argument("--model", action="store_true")
    parser.add_argument("--only", choices=("day", "history", "paper"))
    options = parser.parse_args()
    os.environ |= {"PAPERTIDE_EMBEDDER_ENABLED": str(options.model), "PAPERTIDE_OFFLINE": "1"}
    batches = (batch for path in listing_files([options.days]) for batch in read_listing(path))
    papers = list(islice((new for batch in batches for new in batch.new), 11 * DAY))
    data = options.source.read_bytes()
    source = (gzip.decompress(data) if options.source.suffix == ".gz" else data).decode("latin-1")
    start = min(costs(nothing, Material([], ""), 1)["readers"].seconds for _ in range(3))
    rows = {"starting": {"CPU seconds": start}}
    for subject in (day, history, paper):
        if options.only in (None, subject.__name__):
            usual, tenfold = (costs(subject, Material(papers, source), times) for times in (1, 10))
            for job in usual:
                rows[f"{subject.__name__}: {job}"] = {
                    "CPU seconds": usual[job].seconds,
                    "At ten times": tenfold[job].seconds,
                    "Ratio": (tenfold[job].seconds - start) / (usual[job].seconds - start),
                    "MB": round(usual[job].megabytes),
                    "MB at ten times": round(tenfold[job].megabytes),
                }
    print_table("Job", rows)


if __name__ == "__main__":
    main()
