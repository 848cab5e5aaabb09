"""The first view of /graph and /trend, in a store and in one of ten times its size.

    python scripts/measure/graph_pages.py DAYS

Each store is served by a process of its own, which has shown one other page before. Nothing has
indexed or linked its papers. A trend is timed until its first chart, and until its exact figures.
"""

import argparse
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from fastapi.testclient import TestClient

from papertide import Library, Settings
from papertide.app.graph_counts import GraphCounts
from papertide.core.config import EmbedderSettings
from papertide.frontends.cli.common import print_table
from papertide.frontends.web.server import create_app
from papertide.sources.listings import listing_files

OFFLINE = Settings(offline=True, embedder=EmbedderSettings(enabled=False))
SUBJECTS = ("cs.CL", "language model", "magnetar")
"""A category, a common topic and a rare one."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("days", type=Path, help="a folder of real listings")
    files = listing_files([parser.parse_args().days])
    with tempfile.TemporaryDirectory() as scratch:
        small = costs(Path(scratch, "small"), files[-(len(files) // 10) :])
        large = costs(Path(scratch, "large"), files)
    rows = {
        name: {"Small": small[name], "Large": large[name], "Ratio": large[name] / small[name]}
        for name in small
    }
    print_table("CPU milliseconds", rows)


def costs(home: Path, files: list[Path]) -> dict[str, float]:
    with Library(home, settings=OFFLINE) as library:
        library.import_listings(*files)
        library.start("large language model agents")
    with ProcessPoolExecutor(max_tasks_per_child=1) as fresh:
        return fresh.submit(first_views, home).result()


def first_views(home: Path) -> dict[str, float]:
    paths = ["/graph", *(f"/trend?subject={subject}" for subject in SUBJECTS)]
    found: dict[str, float] = {}
    with (
        Library(home, settings=OFFLINE) as library,
        TestClient(create_app(library), "http://127.0.0.1") as client,
    ):
        client.get("/profile").raise_for_status()
        for path in paths:
            start = time.process_time()
            page = client.get(path)
            assert page.status_code == 200, "it must be the page itself, not one that waits for it"
            found[path] = 1000 * (time.process_time() - start)
            for job in re.findall(r'data-job="(.+?)"', page.text):
                while client.get(f"/api/jobs/{job}").json()["job"]["state"] == "running":
                    time.sleep(0.4)
            if path != "/graph":
                found[f"{path}, exact"] = 1000 * (time.process_time() - start)
        return found | {"Stored papers": GraphCounts(library).rows("papers")["papers"]}


if __name__ == "__main__":
    main()
