"""How quickly input past a limit is refused.

    python scripts/measure/limits.py [WORD]

Each case is a real command on input that is well past one limit, capped at 20 s of CPU time and
1,500 MB. It passes if it ends with a message that names the limit. WORD chooses among the cases.
"""

import argparse
import gzip
import io
import json
import os
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import TypeVarTuple

import pypdfium2
from measuring import measure

from papertide import Library
from papertide.core.files import MEGABYTE
from papertide.frontends.cli.common import print_table

SECONDS, MEGABYTES = 20, 1_500
PAPER = b'{"id": "2603.00001", "title": "Tides", "date": "2026-03-02"}\n'
ARTICLE = b"\\documentclass{article}\\begin{document}\n"

Options = TypeVarTuple("Options")
Case = tuple[str, tuple[str | Path, ...], str]


def huge(path: Path) -> None:
    """Ten gigabytes that take no room on the disk."""
    with path.open("wb") as file:
        file.truncate(10_240 * MEGABYTE)


def bomb(start: bytes, unit: bytes, megabytes: int, path: Path) -> None:
    block = gzip.compress(unit * (MEGABYTE // len(unit)))
    path.write_bytes(gzip.compress(start) + block * megabytes)


def repeated(start: bytes, unit: bytes, count: int, path: Path) -> None:
    path.write_bytes(start + unit * count)


def crowded_zip(suffix: str, path: Path) -> None:
    with zipfile.ZipFile(path, "w") as archive:
        for number in range(50_000):
            archive.writestr(f"{number}{suffix}", "")


def doubling_macros(path: Path) -> None:
    names = [f"\\m{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"]
    macros = "".join(f"\\def{name}{{{inner * 10}}}" for name, inner in pairwise(names))
    path.write_bytes(ARTICLE + f"{macros}\\def\\mz{{tide }}\\ma".encode())


def long_pdf(path: Path) -> None:
    pdf, data = pypdfium2.PdfDocument.new(), io.BytesIO()
    for _ in range(10_000):
        pdf.new_page(612, 792)
    pdf.save(data)
    path.write_bytes(data.getvalue())


def crowded_profile(path: Path) -> None:
    directions = [{"key": f"{number}", "name": f"tide {number}"} for number in range(50_000)]
    path.write_text(json.dumps({"profile": {"directions": directions}}))


def cases(folder: Path) -> Iterator[Case]:
    def file(name: str, make: Callable[[*Options, Path], None], *options: *Options) -> Path:
        make(*options, folder / name)
        return folder / name

    big = file("huge.json", huge)
    words = "tides and currents " * 5_000
    yield "Description", ("init", "--about", words), "20,000"
    yield "Reply", ("feedback", words), "4,000"
    yield "Edited value", ("profile", "add", "topic", words), "2,000"
    yield "Reader's name", ("profile", "--reader", words), "64"
    yield "Query", ("search", words), "1,000"
    yield "Results", ("search", "tides", "--limit", "1000000"), "200"
    yield "Channel's address", ("deliver", "add", f"notes:{words}"), "2,000"
    yield "Hops", ("graph", "neighbours", "2603.00001", "--hops", "1000"), "10"
    yield "Workers", ("graph", "ingest", big, "--workers", "100000"), "256"
    yield "Profile file", ("profile", "import", big), "100 MB"
    yield "Directions", ("profile", "import", file("many.json", crowded_profile)), "directions"
    yield "Library", ("init", "--library", big), "50 MB"
    yield "Page", ("init", "--page", big), "10 MB"
    tags = file("tags.html", repeated, b"<html>", b"<b>", 3_000_000)
    yield "Page's tags", ("init", "--page", tags), "300,000"
    yield "Listing", ("import", file("list.json.gz", bomb, b"[", b"1,", 5_000)), "not a JSON object"
    yield "Listing's line", ("import", file("line.gz", bomb, PAPER, b"a", 5_000)), "64 MB"
    yield "Listing's bad lines", ("import", file("bad.gz", bomb, PAPER, b"{}\n", 5_000)), "10,000"
    yield "Listings in a zip", ("import", file("days.zip", crowded_zip, ".jsonl")), "10,000"
    yield "Nested JSON", ("import", file("deep.json", repeated, b"", b"[", MEGABYTE)), "nested"
    cell = file("arxiv_papers.csv.gz", bomb, b"arxiv_id,title\n2603.00002,", b"a", 5_000)
    yield "Table's cell", ("graph", "import", cell), "limit"
    rows = file("arxiv_authors.jsonl.gz", bomb, b"", b"{}\n", 5_000)
    yield "Table's bad rows", ("graph", "import", rows), "10,000"
    yield "Source's size", ("parse", big), "500 MB"
    yield "Source unpacked", ("parse", file("source.gz", bomb, ARTICLE, b" ", 5_000)), "500 MB"
    yield "Source's files", ("parse", file("source.zip", crowded_zip, ".tex")), "10,000"
    yield "TeX's size", ("parse", file("long.gz", bomb, ARTICLE, b"Tide. ", 200)), "20 MB"
    yield "TeX's macros", ("parse", file("macros.tex", doubling_macros)), "limit"
    groups = file("deep.tex", repeated, ARTICLE + b"\\textbf{" * 100_000, b"tide}", 100_000)
    yield "TeX's nesting", ("parse", groups), "nested"
    yield "PDF's pages", ("parse", file("long.pdf", long_pdf)), "2,000"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="")
    word = parser.parse_args().word
    os.environ["PAPERTIDE_EMBEDDER_ENABLED"] = "false"
    with tempfile.TemporaryDirectory() as scratch:
        home, listing = Path(scratch, "home"), Path(scratch, "day.jsonl")
        listing.write_bytes(PAPER)
        with Library(home) as library:
            library.import_listings(listing)
            library.start("coastal tides")
        usual = measure(home, "profile")
        rows = {"None: `profile`": {"CPU seconds": usual.seconds, "MB": round(usual.megabytes)}}
        failed = False
        for name, arguments, named in cases(Path(scratch)):
            if word.lower() in name.lower():
                cost = measure(home, *arguments, seconds=SECONDS, megabytes=MEGABYTES)
                said = cost.notices.replace(scratch, "")
                passed = cost.status in (0, 1, 2) and named in said and "Traceback" not in said
                rows[name] = {
                    "CPU seconds": cost.seconds,
                    "MB": round(cost.megabytes),
                    "Against `profile`": cost.seconds / usual.seconds,
                    "Refused": passed,
                }
                if not passed:
                    failed = True
                    print(f"{name}: status {cost.status}, {said[-300:]}", file=sys.stderr)
    print_table("Limit", rows)
    sys.exit(failed)


if __name__ == "__main__":
    main()
