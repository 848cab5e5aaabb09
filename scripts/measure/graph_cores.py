"""`graph ingest` of a folder of sources on one core and on two. Linux only; needs a quiet machine.

python scripts/measure/graph_cores.py SOURCES
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import offline_in


def ingest(folder: str, cores: list[int]) -> float:
    os.sched_setaffinity(0, cores)
    with tempfile.TemporaryDirectory() as home:
        used, started = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-m", "papertide", "graph", "ingest", folder, "--json"],
            env=offline_in(Path(home)),
            capture_output=True,
            check=True,
        )
        wall = time.perf_counter() - started
        size = Path(home, "papertide.db").stat().st_size / 1e6
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used
    added = json.loads(done.stdout)["added"]
    print(f"Cores {cores}: {added} papers, {size:.0f} MB, {wall:.1f} s ({cpu:.1f} s CPU)")
    return wall


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", help="a folder of arXiv's source archives")
    sources = parser.parse_args().sources
    available = sorted(os.sched_getaffinity(0))
    one, two = (ingest(sources, available[:count]) for count in (1, 2))
    print(f"Two cores are {one / two:.2f} times as fast as one.")


if __name__ == "__main__":
    main()
