"""The keys of the JSON that commands print and routes answer, one line for each object.

A line is `source path: keys`. In a path, `[]` is a list's items and `*` is any key that is data,
such as an id or a name. Commands are run in a small model-written home. Routes are read from the
OpenAPI document, whose models shape their replies. `make surface` pins the additions.
"""

import csv
import io
import json
import os
import runpy
import shlex
import tempfile
from collections import defaultdict
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from graph.samples import EDITS, MOON, forum, save_forums, save_source
from model_server import ModelServer
from release.homes import SETTINGS
from tasks.samples import save_lines, submitted
from world import date, on, papers_of, write_days, write_listing
from zotero_server import as_item, serving

from papertide import Library
from papertide.frontends.web.server import create_app

PINNED = Path(__file__).with_name("json_keys.txt")
PAPER = "2410.00001"
DAYS = 4
# By command, the objects whose keys are data.
DATA = {
    "bench build": [".fields"],
    "bench cases": [
        "",
        ".*.candidate_pool",
        ".*.profile_snapshot.candidates",
        ".*.profile_snapshot.directions",
        ".*.profile_snapshot.reading_signals",
        ".*.reading_signal_state",
    ],
    "bench coldstart": [".methods"],
    "bench formulas": [".faults"],
    "bench questions": [".methods"],
    "bench drift": [".methods", ".methods.*.by_day", ".methods.*.pairs"],
    "bench models": [""],
    "bench ratings": [".lists.methods"],
    "bench replay": [".methods", ".methods.*.kinds", ".methods.*.readers", ".readers"],
    "bench reports": [".sections"],
    "bench run": [""],
    "bench related": [".methods"],
    "bench search": [".methods"],
    "bench validity": [".methods"],
    "categories": [""],
    "graph show": [".thread[][].content"],
    "init": [".muted_strengths"],
    "profile": [".muted_strengths"],
}
# A crontab that keeps its table in a file beside it.
CRONTAB = """#!/bin/sh
PATH=/usr/bin:/bin
[ "$1" = - ] && exec cat >"$0.table"
[ -e "$0.table" ] && exec cat "$0.table"
echo "no crontab for ada" >&2; exit 1
"""


class Keys:
    """Runs commands in this process, and notes the keys that they print."""

    def __init__(self, patch):
        self._patch = patch
        self.found = defaultdict(set)

    def run(self, command, arguments=""):
        words = ["papertide", *command.split(), *shlex.split(arguments), "--json"]
        self._patch.setattr("sys.argv", words)
        out, err = io.StringIO(), io.StringIO()
        with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit):
            runpy.run_module("papertide", run_name="__main__")
        assert out.getvalue(), f"{shlex.join(words)}: {err.getvalue()}"
        value = json.loads(out.getvalue())
        self.note(f"papertide {command}", value)
        return value

    def note(self, source, value, path=""):
        place = f"{source} {path}".strip()
        if not path:
            self.found.setdefault(place, set())
        if isinstance(value, list):
            for item in value:
                self.note(source, item, f"{path}[]")
        elif isinstance(value, dict):
            is_data = path in DATA.get(source.removeprefix("papertide "), ())
            for key, item in value.items():
                name = "*" if is_data else key
                self.found[place].add(name)
                self.note(source, item, f"{path}.{name}")

    def note_schema(self, source, schema, schemas, path=""):
        schema = schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
        for choice in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
            self.note_schema(source, choice, schemas, path)
        for item in (schema.get("items"), *schema.get("prefixItems", ())):
            if item:
                self.note_schema(source, item, schemas, f"{path}[]")
        fields = {**schema.get("properties", {}), "*": schema.get("additionalProperties")}
        for key, field in fields.items():
            if isinstance(field, dict):
                self.found[f"{source} {path}".strip()].add(key)
                self.note_schema(source, field, schemas, f"{path}.{key}")


def current():
    with _scratch_machine() as patch:
        keys = Keys(patch)
        for commands in (
            _graph,
            _daily_loop,
            _profile,
            _lab,
            _delivery,
            _tasks,
            _replays,
            _simulation,
        ):
            commands(keys.run)
        _routes(keys)
        _zotero(keys.run)
        with ModelServer() as server:
            server.use(patch)
            _with_a_language_model(keys.run)
        _upkeep(keys.run)
    return {place: sorted(names) for place, names in sorted(keys.found.items())}


def pinned():
    lines = (line.partition(":") for line in PINNED.read_text(encoding="utf-8").splitlines())
    return {place: shlex.split(names) for place, _, names in lines}


def lost(old, new):
    gone = {place: set(names) - set(new.get(place, ())) for place, names in old.items()}
    return [f"{place}: {' '.join(sorted(names))}" for place, names in gone.items() if names]


def pin():
    keys = current()
    if gone := lost(pinned(), keys):
        raise SystemExit("\n".join(["These keys were released, and must stay:", *gone]))
    lines = (
        " ".join([f"{place}:", *(f'"{name}"' if " " in name else name for name in names)])
        for place, names in keys.items()
    )
    PINNED.write_text("\n".join(lines) + "\n", encoding="utf-8")


@contextmanager
def _scratch_machine():
    """An empty working folder, an offline home, and no scheduler but a stand-in for cron."""
    with tempfile.TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as patch:
        patch.chdir(scratch)
        for name in [name for name in os.environ if name.startswith("PAPERTIDE_")]:
            patch.delenv(name)
        folders = {
            "PAPERTIDE_HOME": "home",
            "PATH": "bin",
            "HOME": "user",
            "XDG_CONFIG_HOME": "xdg",
        }
        for variable, name in folders.items():
            Path(name).mkdir()
            patch.setenv(variable, str(Path(name).resolve()))
        Path("home/config.toml").write_text(f"pilot = true\n{SETTINGS}")
        Path("bin/crontab").write_text(CRONTAB)
        Path("bin/crontab").chmod(0o755)
        yield patch


def _graph(run):
    run("import", str(write_listing(Path("moon.jsonl"), [MOON])))
    save_source(Path(f"{PAPER}v1.gz"))
    save_source(Path(f"{PAPER}v2.gz"), opening="Ports must know tomorrow's water")
    Path("2410.00002v1.pdf").write_text("This is no PDF.")
    run("parse", f"{PAPER}v1.gz")
    run("bench formulas", f"{PAPER}v1.gz")
    run("graph ingest", f"{PAPER}v1.gz {PAPER}v2.gz 2410.00002v1.pdf --workers 1")
    run("graph import", str(save_forums(Path("forums.jsonl"), forum(), *EDITS)))
    for command in ("link", "failures", "stats", "enrich"):
        run(f"graph {command}")
    run("graph export", "exported --format json")
    run("graph trends", "tides")
    for name in (PAPER, "F1", MOON.id):
        for command in ("show", "neighbours"):
            run(f"graph {command}", name)
    run("graph diff", PAPER)
    run("graph diff", "F1")


def _daily_loop(run):
    run("import", str(write_days(Path("days"), range(DAYS))))
    run("init", "--about 'surface codes and coastal tides, but not auction design' --reader ada")
    for day, reply in enumerate(["1, not 2, more on fast radio bursts", "1 2, shorter", "3"]):
        run("digest", f"--date {date(day)}")
        run("feedback", shlex.quote(reply))
    run("why", "1")
    run("read")
    run("undo")
    run("read", PAPER)
    run("read", f"{PAPER} {PAPER}v1")
    for command in ("list", "week", "stats", "index", "config"):
        run(command)
    run("config get", "digest.size")
    run("categories", "quantum")
    run("search", "tides")
    run("search", "tides --paragraphs")
    run("similar", PAPER)
    run("unread")
    run("ask", f"Which harmonics are fitted? --paper {PAPER}")
    run("compare", f"{PAPER} --ask 'Which harmonics are fitted?'")
    run("related", "Surface codes need a decoder to correct errors on a logical qubit.")


def _profile(run):
    run("profile add", "must-read 'Ada Quill' --kind author")
    run("profile add", "direction 'auction revenue'")
    run("profile rename", "'auction revenue' markets")
    run("profile remove", "direction markets")
    run("profile report", "length long")
    with Library() as library:
        reader = library.reader()
        for day in (2, 3):
            reader.digest(date(day))
            for paper in (*on("glaciers", day)[:3], *on("proteins", day)[:3]):
                reader.read(paper.id)
        Path("profile.json").write_text(reader.export_profile(), encoding="utf-8")
    run("profile")
    run("week")
    run("profile confirm")
    run("profile dismiss")
    run("profile import", "profile.json --reader bo")


def _lab(run):
    for name in ("ada", "bo"):
        run("lab allow", f"reachable picks --reader {name}")
    run("lab send", f"{PAPER} --to bo --reader ada")
    run("lab send", f"{PAPER} --to ada --note Tides --reader bo")
    run("lab add", f"{PAPER} --reader ada")
    run("lab schedule", f"{PAPER} today --reader bo")
    run("lab channel", "notes:lab --reader bo")
    with Library() as library:
        library.reader("bo").judge(library.reader("ada").paper("1").id, "selected")
    run("digest", f"--date {date(3)} --reader ada")
    run("lab", "--reader ada")
    run("lab dismiss", f"{PAPER} --reader bo")
    run("lab unsend", f"{PAPER} --to bo --reader ada")
    run("lab remove", f"{PAPER} --reader ada")
    run("lab withdraw", "--reader bo")


def _delivery(run):
    run("secret", "--reader ada")
    run("deliver add", "feed:feed.xml --name feed --reader ada")
    run("daily", "--reader ada")
    run("deliver", "--test --reader ada")
    run("deliver list", "--reader ada")
    run("deliver add", "feed:spare.xml --name spare --reader ada")
    run("deliver remove", "spare --reader ada")
    run("schedule install", "--scheduler cron")
    for command in ("schedule", "schedule show", "schedule remove"):
        run(command)


def _tasks(run):
    run("graph import", str(save_lines(Path("submissions.jsonl"), *map(submitted, range(18)))))
    task = "acceptance-prediction"
    run("task list")
    run("task export", f"{task} examples --split paper")
    for model in ("length", "majority"):
        saved = run("task run", f"{task} --model {model} --split paper")
    run("task predict", saved["id"])
    run("task compare", f"{task} --against majority")


def _replays(run):
    readers = [
        {"id": like, "picks": [paper.id for day in range(45) for paper in on(like, day)[:3]]}
        for like in ("codes", "bursts")
    ]
    save_lines(Path("readers.jsonl"), *readers)
    Path("stream").mkdir()
    for day in range(45):
        write_listing(Path(f"stream/{date(day)}.jsonl"), papers_of(day)[:9])
    given = "--days stream --readers readers.jsonl --method"
    save_lines(Path("real.json"), run("bench replay", f"{given} papertide,upr,listing"))
    run("bench drift", f"{given} listing --pair codes:bursts")
    Path("rated").mkdir()
    write_listing(Path("rated/papers.jsonl"), papers_of(0))
    own = [paper.id for paper in on("codes", 0)]
    ratings = [{"paper": own[-1], "rating": 5}, {"paper": on("vision", 0)[0].id, "rating": 1}]
    rater = {"id": "ada", "official_profiles": [own[:3]], "ratings": ratings}
    save_lines(Path("rated/readers.jsonl"), rater)
    run("bench coldstart", "rated --method papertide,listing")
    answer = {"type": "extractive", "text": "Ports", "evidence_paragraphs": [0]}
    asked = {"id": "1", "sections": [{"paragraphs": ["Ports want tides."]}]}
    save_lines(
        Path("asked.jsonl"), asked | {"questions": [{"question": "Who?", "answers": [answer]}]}
    )
    run("bench questions", "asked.jsonl")
    run("bench question-cost", "asked.jsonl --size 2")
    judged = {"query": "codes", "relevant": own[:1]}, {"paper": own[0], "relevant": {own[1]: 3}}
    save_lines(Path("judged.jsonl"), *judged)
    run("bench search", "judged.jsonl")
    trial = ["Tides", "Our sample of ports was small."]
    save_lines(
        Path("trial.jsonl"), {"id": "1", "sentences": trial, "limitations": [{"sentence": 1}]}
    )
    run("bench reports", "trial.jsonl")
    save_lines(Path("citing.jsonl"), {"query": "Ports want tides [1].", "relevant": ["a"]})
    save_lines(Path("cited.jsonl"), {"id": "a", "title": "Tides in ports"})
    run("bench related", "citing.jsonl --corpus cited.jsonl")


def _simulation(run):
    run("bench build", f"--days days --out package --length {DAYS}")
    run("bench run", "package --out results --method papertide,upr,listing")
    run("bench evaluate", "package results/papertide/predictions.jsonl")
    run("bench cases", "package results")
    run("bench validity", "results real.json")
    run("bench packets", "package results --out packets --episodes 2")
    header, *rows = csv.reader(Path("packets/raters/lists.csv").read_text().splitlines())
    for rater in (0, 1):
        marks = [[row[0], *[str(1 + n % 4 + rater)] * (len(row) - 1)] for n, row in enumerate(rows)]
        Path(f"lists{rater}.csv").write_text("\n".join(map(",".join, [header, *marks])))
    run("bench ratings", "packets lists0.csv lists1.csv")


def _with_a_language_model(run):
    run("graph enrich", PAPER)
    run("bench models", "package --out models --length 1 --users 1")
    run("usage")


def _zotero(run):
    with serving() as server, pytest.MonkeyPatch.context() as patch:
        for name, value in server.loopback.environment().items():
            patch.setenv(name, value)
        server.add(as_item(on("codes", DAYS)[0]))
        run("zotero connect", f"--key {server.key} --reader ada")
        run("zotero choose", "--send-to Inbox --reader ada")
        run("zotero sync", "--dry-run --reader ada")
        run("zotero status", "--reader ada")


def _upkeep(run):
    run("doctor")
    run("remove-text", f"{PAPER}v1 --reader ada")
    run("readers")
    run("readers export", "bo bo.json")
    run("readers delete", "bo --yes")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAPERTIDE_KEEP_DAYS", "365")
        run("prune")
    run("backup", "backup.zip")
    run("restore", "backup.zip --replace")


def _routes(keys):
    with Library() as library, TestClient(create_app(library), "http://127.0.0.1") as client:
        document = client.app.openapi()
        # The document has no model of an error.
        keys.note("GET /api/paper (error)", client.get("/api/paper?reader=ada&paper=0").json())
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            for status, reply in operation["responses"].items():
                if status.startswith("2"):
                    source = f"{method.upper()} {path}" + (
                        "" if status == "200" else f" ({status})"
                    )
                    schema = reply["content"]["application/json"]["schema"]
                    keys.note_schema(source, schema, document["components"]["schemas"])
