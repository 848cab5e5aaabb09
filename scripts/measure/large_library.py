"""What a library of 1,000 and of 10,000 papers costs, as an exported file and from Zotero.

    python scripts/measure/large_library.py DAYS [--model] [--sizes 1000 10000]

DAYS is a folder of real listings, whose papers make the libraries and the days that are ranked.
Each step is a real command. Zotero is the tests' stand-in for its web API, which runs in this
process, so its time is not counted. Without --model, ranking is on words alone.
"""

import argparse
import datetime as dt
import os
import sys
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from measuring import Cost, measure

from papertide import Library, Paper
from papertide.app.bibtex import to_bibtex
from papertide.frontends.cli.common import print_table
from papertide.sources.listings import listing_files, read_listing

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

from zotero_server import as_item, serving

Steps = Iterator[tuple[str, Cost]]


def from_file(home: Path, papers: list[Paper], later: Path) -> Steps:
    (path := home / "library.bib").write_text(to_bibtex(papers), encoding="utf-8")
    yield "init", measure(home, "init", "--library", path)
    yield "first digest", measure(home, "digest")
    yield "the rest, by daily", measure(home, "daily")
    with Library(home) as library:
        library.import_listings(later)
    yield "a later digest", measure(home, "digest")


def from_zotero(home: Path, papers: list[Paper], _later: Path) -> Steps:
    with serving() as server:
        for place, paper in enumerate(papers):
            added = dt.date(2026, 1, 1) - dt.timedelta(days=place // 3)
            server.add(as_item(paper, added))

        def run(*arguments: str) -> Cost:
            return measure(home, "zotero", *arguments, online=server.loopback.environment())

        yield "connect", run("connect", "--key", server.key)
        yield "first digest", measure(home, "digest")
        yield "the rest, by sync", run("sync")
        yield "sync, unchanged", run("sync")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("days", type=Path)
    parser.add_argument("--model", action="store_true")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000])
    options = parser.parse_args()
    os.environ |= {"PAPERTIDE_EMBEDDER_ENABLED": str(options.model), "PAPERTIDE_OFFLINE": "1"}
    files = list(listing_files([options.days]))
    listed = (paper for path in files[:-2] for batch in read_listing(path) for paper in batch.new)
    papers = list(islice(listed, max(options.sizes)))
    rows: dict[str, dict[str, float]] = {}
    for way in (from_file, from_zotero):
        for size in options.sizes:
            with tempfile.TemporaryDirectory() as folder:
                with Library(folder) as library:
                    library.import_listings(files[-2])
                for step, cost in way(Path(folder), papers[:size], files[-1]):
                    assert cost.status == 0, cost.notices
                    row = rows.setdefault(f"{way.__name__.replace('_', ' ')}: {step}", {})
                    row[f"CPU seconds, {size:,}"] = cost.seconds
                    row[f"MB, {size:,}"] = round(cost.megabytes)
    print_table("Step", rows)


if __name__ == "__main__":
    main()
