"""How the graph's operations, import and export grow with its size, on synthetic papers.

    python scripts/measure/graph_scale.py FOLDER [--full]

The stores of 100,000 and 1,000,000 paragraphs are built paper by paper. With --full, the second is
multiplied to 8,000,000 in SQL, under new ids. FOLDER needs 5 GB, or 20 GB with --full; the stores
are kept there for a later run.
"""

import argparse
import os
import random
import shutil
import sqlite3
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import ExitStack, closing
from itertools import product
from pathlib import Path
from statistics import median

from measuring import offline_in
from synthetic_papers import PARAGRAPHS, paper_id, synthetic_paper

from papertide import Library
from papertide.graph import Paragraph
from papertide.store.schema import metadata

SIZES = (100_000, 1_000_000)
COPIES = 8
ROUNDS = 60
LARGEST = ("--table", "arxiv_paragraphs")


def build(home: Path, paragraphs: int, start_from: Path | None) -> None:
    if start_from and not home.exists():
        shutil.copytree(start_from, home)
    with Library(home) as library:
        for number in range(library.graph.stats()["versions"], paragraphs // PARAGRAPHS + 1):
            library.graph.add(*synthetic_paper(number), version=1)


def multiply(source: Path, home: Path) -> None:
    """Every id begins with its paper's year, so another year makes another graph of that shape."""
    shutil.copytree(source, home)
    with closing(sqlite3.connect(home / "papertide.db")) as store, store:
        store.execute("PRAGMA cache_size = -2000000")
        store.execute("ATTACH ? AS source", (str(source / "papertide.db"),))
        for year in range(17, 16 + COPIES):
            for table in metadata.sorted_tables:
                names = [f'"{column.name}"' for column in table.columns]
                moved = (
                    f"iif({name} LIKE '16__._____%', '{year}' || substr({name}, 3), {name})"
                    if name.endswith(('id"', 'alias"'))
                    else name
                    for name in names
                )
                store.execute(
                    f"INSERT OR IGNORE INTO main.{table.name} ({', '.join(names)}) "
                    f"SELECT {', '.join(moved)} FROM source.{table.name}"
                )
            store.commit()


def operations(homes: dict[int, Path]) -> None:
    """The stores take turns, so that a busy machine slows all of them alike."""
    seconds = defaultdict(list)
    chance = random.Random(1)
    with ExitStack() as stack:
        graphs = {size: stack.enter_context(Library(home)).graph for size, home in homes.items()}
        for turn in range(ROUNDS):
            for size, graph in graphs.items():
                held = min(size, SIZES[-1]) // PARAGRAPHS
                one, other = (f"{paper_id(chance.randrange(held))}v1/p{at}" for at in (9, 4))
                paper, document = synthetic_paper(held + 1 + turn)
                for name, call, arguments in (
                    ("insert a paper", graph.add, (paper, document)),
                    ("get a node", graph.get, (Paragraph, one)),
                    ("two hops", graph.neighbours, (other, 2)),
                ):
                    started = time.process_time(), time.perf_counter()
                    call(*arguments)
                    ended = time.process_time(), time.perf_counter()
                    seconds[name, size].append((ended[0] - started[0], ended[1] - started[1]))
                graph.delete(paper)
    for (name, size), pairs in sorted(seconds.items()):
        cpu, wall = (1000 * median(times) for times in zip(*pairs, strict=True))
        print(f"{name}, {size:,} paragraphs: median {cpu:.2f} ms CPU, {wall:.2f} ms wall")


def command(label: str, home: Path, *arguments: object) -> None:
    process = subprocess.Popen(
        [sys.executable, "-m", "papertide", "graph", *map(str, arguments)],
        env=offline_in(home),
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )
    assert process.stdout
    said = process.stdout.read().strip()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{label} failed")
    cpu, peak = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    print(f"{label}: {cpu:.0f} s CPU, peak {peak:.0f} MB. {said}", flush=True)


def interchange(folder: Path, homes: dict[int, Path]) -> None:
    files, copy = folder / "files", folder / "copy"
    for format, (size, home) in product(("csv", "parquet", "json"), homes.items()):
        command(f"export {format}, {size:,}", home, "export", files, "--format", format, *LARGEST)
        command(f"import {format}, {size:,}", copy, "import", files, "--strict")
        shutil.rmtree(files)
        shutil.rmtree(copy)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--full", action="store_true")
    parser.add_argument("--only", choices=("operations", "interchange"))
    options = parser.parse_args()
    os.environ |= {"PAPERTIDE_OFFLINE": "1", "PAPERTIDE_STORE_URL": ""}
    homes: dict[int, Path] = {}
    for size in SIZES:
        build(options.folder / str(size), size, next(reversed(homes.values()), None))
        homes[size] = options.folder / str(size)
    if options.only != "operations":
        interchange(options.folder, homes)
    if options.only == "interchange":
        return
    if options.full:
        full = homes[COPIES * SIZES[-1]] = options.folder / "full"
        if not full.exists():
            multiply(homes[SIZES[-1]], full)
    operations(homes)


if __name__ == "__main__":
    main()
