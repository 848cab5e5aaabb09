"""What the web app costs as the store grows, and whether it keeps feedback under load.

    python scripts/measure/web.py DAYS

Two homes hold the last six days and all days. In each, a reader has answered every digest but the
last day's. The same requests go to both in turn; a click is the form and the page that answers it.
Then twenty clients give feedback to a real server for as long as `papertide daily` runs beside it.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median

import httpx2
from fastapi.testclient import TestClient
from measuring import offline_in

from papertide import Library, Settings
from papertide.app.digest_view import _topics_to_mute
from papertide.core.config import EmbedderSettings
from papertide.frontends.cli.common import print_table
from papertide.frontends.web.server import create_app
from papertide.sources.listings import listing_files

ABOUT = "large language model agents, and world models for robotics"
FEW_DAYS = 6
REPEATS = 21
CLIENTS = 20
OFFLINE = Settings(offline=True, embedder=EmbedderSettings(enabled=False))
"""Neither request uses the model, so the past days are ranked without it. `daily` has it."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("days", type=Path, help="a folder of real listings")
    files = listing_files([parser.parse_args().days])
    with tempfile.TemporaryDirectory() as scratch:
        few, many = Path(scratch, "few"), Path(scratch, "many")
        days = prepare(few, files[-FEW_DAYS:]), prepare(many, files)
        rows = {
            name: {f"{days[0]} days": small, f"{days[1]} days": large, "Ratio": large / small}
            for name, (small, large) in costs(few, many).items()
        }
        print_table("Median milliseconds", rows)
        counts = under_load(many)
        print_table("Under load", {name: {"Count": count} for name, count in counts.items()})


def prepare(home: Path, files: Sequence[Path]) -> int:
    with Library(home, settings=OFFLINE) as library:
        library.import_listings(*files)
        reader, days = library.start(ABOUT), library.days()
        for day in days[:-1]:
            reader.digest(day)
            reader.feedback("1-4, not 9")
        return len(days)


def costs(*homes: Path) -> dict[str, list[float]]:
    times: dict[str, list[list[float]]] = {}
    with ExitStack() as stack:
        sides = [stack.enter_context(requests_to(home)) for home in homes]
        for name in sides[0]:
            for _ in range(REPEATS):
                for side, requests in enumerate(sides):
                    wall, cpu = time.perf_counter(), time.process_time()
                    requests[name]().raise_for_status()
                    spent = {"": time.perf_counter() - wall, ", CPU": time.process_time() - cpu}
                    for kind, seconds in spent.items():
                        times.setdefault(name + kind, [[] for _ in homes])[side].append(seconds)
    return {name: [1000 * median(side) for side in sides] for name, sides in times.items()}


@contextmanager
def requests_to(home: Path) -> Iterator[dict[str, Callable[[], httpx2.Response]]]:
    with (
        Library(home, settings=OFFLINE) as library,
        TestClient(create_app(library), "http://127.0.0.1") as client,
    ):
        papers = cycle(shown(client))

        def first_view() -> httpx2.Response:
            _topics_to_mute.cache_clear()
            return client.get("/")

        yield {
            "First view of a digest": first_view,
            "Digest page": partial(client.get, "/"),
            "Feedback click": lambda: client.post("/do/select", data={"paper": next(papers)}),
        }


def under_load(home: Path) -> Counter[str]:
    before, counts = events_in(home), Counter[str]()
    with start(home, "serve", "--port", "0", "--no-browser") as server:
        try:
            assert server.stdout
            address = re.findall(r"http://\S+", server.stdout.readline())[0]
            with start(home, "daily") as daily, ThreadPoolExecutor(CLIENTS) as pool:
                for answers in pool.map(partial(answer, address, daily), range(CLIENTS)):
                    counts.update(answers)
        finally:
            server.terminate()
    counts["Exit status of daily"] = daily.returncode
    counts["Events lost"] = counts["Answers accepted"] - (events_in(home) - before)
    return counts


def answer(address: str, daily: subprocess.Popen[str], number: int) -> Counter[str]:
    """One client. Every fourth writes its feedback in words; the others click."""
    counts = Counter({"Answers accepted": 0, "Errors": 0})
    with httpx2.Client(base_url=address, timeout=300, trust_env=False) as client:
        papers = shown(client)
        paper = {"paper": papers[number % len(papers)]}
        clicks = [("select", paper), ("open", paper), ("reject", paper), ("clear", paper)]
        for action, values in cycle(clicks if number % 4 else [("feedback", {"text": "2, not 3"})]):
            reply = client.post(f"/api/{action}", json=values)
            while (job := reply.json().get("job")) and job["state"] == "running":
                time.sleep(0.2)
                reply = client.get(f"/api/jobs/{job['id']}")
            failed = reply.is_error or (job and job["error"])
            counts["Errors" if failed else "Answers accepted"] += 1
            if daily.poll() is not None:
                break
            time.sleep(0.2)
    return counts


def shown(client: httpx2.Client) -> list[str]:
    return [entry["paper"]["id"] for entry in client.get("/api/digest").json()["entries"]]


def events_in(home: Path) -> int:
    with Library(home, settings=OFFLINE) as library:
        exported = library.upkeep.export_reader(library.reader().name)
    return len(json.loads(exported)["tables"]["events"])


def start(home: Path, *arguments: str) -> subprocess.Popen[str]:
    command = [sys.executable, "-m", "papertide", *arguments]
    return subprocess.Popen(command, env=offline_in(home), stdout=subprocess.PIPE, text=True)


if __name__ == "__main__":
    main()
