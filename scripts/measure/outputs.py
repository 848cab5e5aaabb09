"""Record what Papertide outputs on fixed real data, to show whether a change altered any of it.

    python scripts/measure/outputs.py before --data DATA --cache vectors
    python scripts/measure/outputs.py after --data DATA --cache vectors
    diff -r before after

Only commands, web routes and the clock of `papertide.Library` are used, so PYTHONPATH may name
the source of any commit. Compare recordings of one machine: processors differ in how they round.
"""

import argparse
import datetime as dt
import gzip
import io
import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from typing import Any
from unittest import mock

import httpx2

import papertide

# Commands run in a scratch folder that links to the data, so they name no path of this machine.
DATA = Path("data")
VECTORS = Path("home/cache/vectors.db")
DAYS = ("2026-03-02", "2026-03-03", "2026-03-04", "2026-03-05")
SOURCES = (
    "1706.03762.tar.gz 1907.11692v1.tar.gz 2310.06825.tar.gz 2004.14974.tar.gz 1607.06463.tar.gz "
    "2303.14172v2.tar.gz 2501.06423v1.tar.gz math0303001.gz"
)
PDFS = "pdf/N18-3011.pdf pdf/2501.06423v1.pdf journal-pdf/Baldoni2002.pdf"
AGENTS = "LLM agents and tool use, long-context language modeling, world models; not medical images"
READERS = {
    "sky": "--about 'neutrino physics and dark matter; radio astronomy, especially pulsars'",
    "agents": f"--about '{AGENTS}'",
    "library": "--library data/streams/libraries/bibtex/google-scholar_mixed_nlp.bib",
}
REPLIES = (
    ("1 3 5-7, not 2", "more on quantum error correction", "purple monkey dishwasher"),
    ("top 3, 9 is irrelevant", "less computer vision, more surveys", "always show dataset GSM8K"),
    ("2 and 4, not 1", "I hate robotics papers. Shorter, more on method", "unmute robotics"),
    ("none", "no benchmarks, stop following Yang Liu", "99"),
)
SCRUBBED = (
    (r"127\.0\.0\.1:\d+", "HOST"),
    (r"(token=|urn:uuid:)[\w.%-]+", r"\1TOKEN"),
    (r'("edition": ")\w+', r"\1TOKEN"),
    (r"(-(?:tfidf|best|copy))-[0-9a-f]{8}", r"\1-RUN"),
    (r'("job": \{\s+"id": ")[\w-]+', r"\1TOKEN"),
    (r'("(?:store|cache/\w+\.db|other|free)": )[\d.e-]+', r"\1NUMBER"),
    (r">[\d.]+ [kMGT]B<", ">SIZE<"),
)
# Printed only when work is slow, as in "Embedding papers: 192 of 226".
PROGRESS = re.compile(r"^.+: [\d,]+( of [\d,]+)?\n", re.MULTILINE)


def run_command(arguments: list[str], day: str) -> object:
    """Run a command in this process at noon of a day, and return its exit status."""
    real_init, noon = papertide.Library.__init__, dt.datetime.fromisoformat(f"{day}T12:00Z")

    def init(*given: Any, **named: Any) -> None:
        named["clock"] = lambda: noon
        real_init(*given, **named)

    with (
        mock.patch.object(papertide.Library, "__init__", init),
        mock.patch.object(sys, "argv", ["papertide", *arguments]),
    ):
        try:
            runpy.run_module("papertide", run_name="__main__")
        except SystemExit as ended:
            return ended.code or 0
    return 0


def normalised(text: str) -> str:
    """JSON with a value on each line, floats to five places, and nothing that varies by run."""
    with suppress(ValueError):
        text = json.dumps(json.loads(text), indent=1, ensure_ascii=False) + "\n"
    text = text.replace(str(Path.cwd()), "SCRATCH").replace(str(DATA.resolve()), str(DATA))
    for pattern, replacement in SCRUBBED:
        text = re.sub(pattern, replacement, text)
    long_float = r"(?<![\w./])-?\d+\.(\d+e-\d+|\d{6,})"
    return re.sub(long_float, lambda found: str(round(float(found[0]), 5) + 0.0), text)


class Recorder:
    """Appends to the files of one part's folder. `topic` names the file, and `day` is today."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.topic, self.day = folder, "setup", DAYS[0]

    def write(self, heading: str, *texts: str) -> None:
        with (self.folder / f"{self.topic}.txt").open("a", encoding="utf-8") as file:
            print(*map(normalised, filter(None, (f"### {heading}", *texts))), sep="\n", file=file)

    def run(self, *commands: str, reader: str = "") -> str:
        """Record each command's status, output and notices. Returns the last one's output."""
        for command in commands:
            line = f"--reader {reader} {command}" if reader else command
            streams = [io.TextIOWrapper(io.BytesIO(), "utf-8") for _ in range(2)]
            with redirect_stdout(streams[0]), redirect_stderr(streams[1]):
                status = run_command(shlex.split(line), self.day)
            for stream in streams:
                stream.seek(0)
            output, notices = (stream.read() for stream in streams)
            self.write(f"papertide {line} -> {status}", output, PROGRESS.sub("", notices))
        return output

    def keep(self, pattern: str) -> None:
        """Record the files that commands wrote."""
        for path in sorted(filter(Path.is_file, Path().glob(pattern))):
            self.write(f"file {path}", path.read_text(encoding="utf-8"))


def lines_of(path: Path) -> list[str]:
    return list(map(bytes.decode, gzip.decompress(path.read_bytes()).splitlines()))


def thin_days(count: int, size: int, keep: Iterable[str] = ()) -> None:
    """Write the first days to `days/`, each with about `size` papers and those to keep."""
    Path("days").mkdir()
    wanted = set(keep)
    for path in sorted(DATA.glob("streams/days/*.gz"))[:count]:
        lines = lines_of(path)
        step = len(lines) // size
        kept = [
            line
            for place, line in enumerate(lines)
            if place % step == 0 or json.loads(line)["id"] in wanted
        ]
        Path("days", path.stem).write_text("\n".join(kept), encoding="utf-8")


def sample(name: str, count: int) -> str:
    """Write the first records of a file of `reviews/`, and return the copy's name."""
    copy = Path(name.replace("/", "-") + ".jsonl")
    lines = lines_of(DATA / f"reviews/{name}.jsonl.gz")[:count]
    copy.write_text("\n".join(lines), encoding="utf-8")
    return str(copy)


def build_graph(record: Recorder, sources: str) -> None:
    paths = " ".join(f"data/fulltext/latex/{name}" for name in sources.split())
    record.run(
        f"graph ingest {paths} data/fulltext/versions/2303.14172 --workers 1 --date 2024-01-01",
        f"graph import {sample('forums/iclr2022-v1', 4)} {sample('forums/iclr2026-v2', 4)}",
        f"graph import {sample('fulltext/iclr2019', 8)} {sample('revisions/f1000rd', 10)}",
    )


def daily(record: Recorder) -> None:
    thin_days(len(DAYS), 150)
    for reader, start in READERS.items():
        record.run(f"init {start}", reader=reader)
    rules = ["must-read 'KV cache' --kind keyword", "must-read 'Yang Liu' --kind author"]
    rules += ["author 'Wei Wang'", "muted 'federated learning'", "method 'reinforcement learning'"]
    record.run(*(f"profile add {rule}" for rule in rules), reader="agents")
    record.run("deliver add feed:out/feed.xml", "deliver add notes:out/notes", reader="agents")
    for record.day, replies in zip(DAYS, REPLIES, strict=True):
        record.run(f"import days/{record.day}.jsonl")
        for reader in READERS:
            record.topic = f"{reader}-{record.day}"
            record.run("digest --json", "why 4", f"feedback '{replies[0]}' --json", reader=reader)
        record.topic = f"agents-{record.day}"
        typed = [f"feedback '{reply}'" for reply in replies[1:]]
        record.run("digest", *typed, "profile --json", "daily --json", reader="agents")
    for record.topic in READERS:
        record.run("profile", "profile export", "week", "week --json", reader=record.topic)
    record.topic = "agents"
    record.run("digest --format markdown", "why 2 --json", "read 1", "undo", reader="agents")
    record.run("undo --json", "list", "list --bibtex", "stats --json", reader="agents")
    record.topic = "delivery"
    record.run("deliver list", "readers", "readers export sky", reader="agents")
    record.keep("out/**/*")
    # Search uses whichever vectors are cached, so all are made first.
    record.topic = "search"
    record.run("index --embed", "search 'black hole mergers' --json")
    record.run("search agents --library", reader="agents")
    record.run("search '\"language models\"' --category cs.CL", "similar 1 --json", reader="agents")
    record.topic = "words-alone"
    record.run("config set embedder.enabled false")
    record.run(f"init --about '{AGENTS}'", f"digest --date {DAYS[0]} --json", reader="words")
    record.run("feedback '1 2 4'", "digest --json", "profile", "search caches", reader="words")
    record.run("feedback 'all but 2'", "profile --json", reader="words")


def reports(record: Recorder) -> None:
    record.run("init --about 'transformer language models, fact checking, gamma-ray bursts'")
    for name in [*(f"latex/{name}" for name in SOURCES.split()), *PDFS.split()]:
        path, record.topic = DATA / "fulltext" / name, name.replace("/", "-")
        paper = json.loads(record.run(f"parse {path} --json", f"read {path} --json"))["id"]
        record.run(f"read {paper} --format markdown", f"read {paper} --format html")
    record.topic = "preferences"
    record.run("profile report length short", "profile report focus method", "read 1706.03762")
    record.run("parse data/fulltext/latex/1706.03762.tar.gz", "read 2310.06825 --save notes")
    record.run("index --embed", "search 'positional encoding' --paragraphs --json", "profile")
    record.keep("notes/**/*")


def replay(record: Recorder) -> None:
    people = map(json.loads, (DATA / "readers/readers.jsonl").read_text().splitlines())
    chosen = [person for person in people if person["id"] in ("r00", "r03", "r05")]
    Path("readers.jsonl").write_text("\n".join(map(json.dumps, chosen)))
    thin_days(40, 35, [pick for person in chosen for pick in person["picks"][::2]])
    shutil.copytree("days", "march", ignore=shutil.ignore_patterns("*-04-*", "*-03-[23]*"))
    given = "--readers readers.jsonl --json"
    baselines = "paperflow,scholar-inbox,tfidf-svm,embedding-logistic,recent-mean,static,listing"
    record.topic = "replay"
    record.run(f"bench replay --days march {given} --predictions replay.jsonl")
    record.run(f"bench replay --days march {given} --method {baselines}")
    record.keep("replay.jsonl")
    record.topic = "drift"
    record.run(f"bench drift --days days --pair r03:r00 {given} --predictions drift.jsonl")
    record.keep("drift.jsonl")
    record.topic = "simulation"
    record.run("bench build --days days --out package --length 2", "bench run package --out run")
    for path in sorted(Path("run").rglob("*predictions*")):
        record.run(f"bench evaluate package {path} --json")
    record.keep("package/**/*")
    record.keep("run/**/*")


def graph(record: Recorder) -> None:
    build_graph(record, "1706.03762.tar.gz 1907.11692v1.tar.gz 2310.06825.tar.gz")
    record.run("graph import data/reviews/forums/iclr2025-v2.jsonl.gz")
    record.run("graph import data/reviews/arcade-format/csv_data", "graph failures")
    record.run("graph import data/reviews/arcade-format/json_data --json", "graph enrich --json")
    record.topic = "views"
    record.run("graph stats --json", "graph stats --as-of 2022-01-01", "graph trends attention")
    for node in ("1706.03762", "2303.14172", "7l1IjZVddDW"):
        record.run(f"graph show {node}", f"graph show {node} --json")
        record.run(f"graph neighbours {node} --hops 2 --limit 150 --json")
    record.run("graph diff 2303.14172", "graph diff 2303.14172 --json", "graph show missing")
    for record.topic, options in (("arcade", "--format csv"), ("native", "--format json --native")):
        record.run(f"graph export {record.topic} {options}")
        record.keep(f"{record.topic}/*")


def tasks(record: Recorder) -> None:
    build_graph(record, SOURCES)
    record.run(f"graph import {sample('decisions/iclr2019', 60)}")
    for task in json.loads(record.run("task list --json")):
        name = record.topic = task["name"]
        record.run(f"task export {name} {name} --per-paper 2 --limit 6")
        record.keep(f"{name}/*")
        for model in ("copy",) if "copy" in task["models"] else ("tfidf", "best"):
            record.run(f"task run {name} --model {model} --per-paper 3 --limit 20 --json")
        record.keep(f"home/tasks/runs/*{name}*/predictions*")


def files(record: Recorder) -> None:
    record.run("config set embedder.enabled false")
    record.topic = "listings"
    for kind in ("arxiv-*", "biorxiv", "journal-rss", "kaggle", "more-feeds"):
        for path in sorted(DATA.glob(f"streams/wire/{kind}/*")):
            record.run(f"import {path}")
    record.run("graph export papers --native --table papers")
    record.keep("papers/*")
    # The data has no home page, so this one is model-written, and saved as Windows would.
    page = "<h1>Zoë Müller</h1><p>My research interests include Rényi entropy and surface codes."
    Path("page.html").write_text(page, encoding="cp1252")
    libraries = [*DATA.glob("streams/libraries/*/*"), *DATA.glob("streams/databases/*")]
    starts = [("library", path) for path in sorted(libraries)]
    starts += [("page", Path("page.html")), ("pdf", DATA / "fulltext/pdf/N18-3011.pdf")]
    for number, (option, path) in enumerate(starts):
        record.topic = f"{option}-{path.parent.name}-{path.name}"
        record.run(f"init --{option} {path}", "profile export", reader=f"reader{number}")


def web(record: Recorder) -> None:
    thin_days(2, 100)
    record.day, source = DAYS[1], "data/fulltext/versions/2303.14172"
    record.run("import days", f"init --about '{AGENTS}'", f"digest --date {DAYS[0]}", "feedback 1")
    record.run(f"graph ingest {source} --workers 1 --date 2024-01-01", "read 2303.14172")
    digest = json.loads(record.run("index --embed", "digest --json"))
    first, second, *_ = (paper["id"] for paper in digest["papers"])
    actions = {
        "select": {"paper": first},
        "reject": {"paper": second},
        "mark": {"paper": first, "state": "read"},
        "note": {"paper": first, "text": "Compare <b>this</b> with ours."},
        "follow": {"author": "Yang Liu"},
        "mute": {"topic": "robotics"},
        "undo": {},
        "feedback": {"text": "3 4, more on surface codes"},
        "add": {"part": "direction", "value": "pulsars"},
        "remove": {"part": "direction", "value": "never added"},
    }
    routes = (
        f"/ /day/{DAYS[0]} /library /library.bib /library.csv /search?q=agents /profile /week "
        f"/paper/{first} /paper/2303.14172 /report.md?paper=2303.14172 /graph /graph/2303.14172 "
        "/trend?subject=agents /status /welcome?new=1&visit=a /feed.atom /docs /missing "
        "/api/digest "
        "/api/suggestions /api/profile /api/history /api/week /api/library /api/search?q=agents "
        f"/api/paper?paper={first} /api/report?paper=2303.14172 /api/graph?paper=2303.14172 "
        "/api/trend?subject=cs.CL /api/status /api/paper?paper=missing /api/openapi.json"
    )
    serve = f"run_command(['serve', '--port', '0', '--no-browser'], {record.day!r})"
    code = f"import runpy; exec({serve!r}, runpy.run_path({__file__!r}))"
    with subprocess.Popen(
        [sys.executable, "-c", code], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            assert server.stdout
            address = re.findall(r"http://\S+", server.stdout.readline())[0]
            with httpx2.Client(base_url=address, timeout=120, trust_env=False) as client:
                record.topic = "actions"
                for action, body in actions.items():
                    reply = client.post(f"/api/{action}", json=body)
                    while reply.status_code == 202:
                        time.sleep(0.2)
                        reply = client.get(f"/api/jobs/{reply.json()['job']['id']}")
                    record.write(f"POST {action} -> {reply.status_code}", reply.text)
                for route in routes.split():
                    while (reply := client.get(route)).status_code == 202:
                        time.sleep(0.2)
                    record.topic = "get" + re.sub(r"\W+", "-", route)
                    record.write(f"GET {route} -> {reply.status_code}", reply.text)
        finally:
            server.terminate()


PARTS = {part.__name__: part for part in (daily, reports, replay, graph, tasks, files, web)}


def record_part(name: str, folder: Path, data: Path, cache: Path | None) -> None:
    """Record one part in a fresh home. `cache` is the file that keeps its embeddings."""
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        DATA.symlink_to(data)
        os.environ["PAPERTIDE_HOME"] = str(Path("home").resolve())
        VECTORS.parent.mkdir(parents=True)
        if cache:
            cache.parent.mkdir(parents=True, exist_ok=True)
            VECTORS.symlink_to(cache)
        PARTS[name](Recorder(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description="Record Papertide's outputs on fixed real data.")
    parser.add_argument("out", type=Path, help="gets a new folder for each part")
    parser.add_argument("parts", nargs="*", help=f"by default all: {', '.join(PARTS)}")
    parser.add_argument("--data", type=Path, required=True, help="the folder of real data")
    parser.add_argument("--cache", type=Path, help="a folder that keeps embeddings between runs")
    given = parser.parse_args()
    if not (given.data / "streams/days").is_dir():
        parser.error(f"{given.data} has no streams/days")
    for name in given.parts or PARTS:
        if name not in PARTS or (given.out / name).exists():
            parser.error(f"{name} is no part, or is already recorded in {given.out}")
    for variable in [variable for variable in os.environ if variable.startswith("PAPERTIDE_")]:
        del os.environ[variable]
    os.environ.update(PAPERTIDE_OFFLINE="1", TZ="UTC", COLUMNS="100", OPENBLAS_NUM_THREADS="1")
    time.tzset()
    for name in given.parts or PARTS:
        cache = given.cache and given.cache.resolve() / f"{name}.db"
        record_part(name, given.out.resolve() / name, given.data.resolve(), cache)


if __name__ == "__main__":
    main()
