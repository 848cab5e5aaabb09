"""Small model-written homes, each as one release left it, with what that release saw in it.

Run this file, with `tests` on the path, once for each new store format. Never rewrite an old home.
"""

import datetime as dt
import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from graph.samples import EDITS, forum, save_forums, save_source
from pydantic_core import to_jsonable_python
from world import date, papers_of, write_listing

from papertide import Library
from papertide.store.database import FORMATS

HOMES = Path(__file__).with_name("homes")
SETTINGS = "offline = true\n\n[digest]\nsize = 4\n\n[embedder]\nenabled = false\n"
PAPER = "2401.00001"

VIEWS = {
    "readers": lambda library, _: library.readers(),
    "days": lambda library, _: library.days(),
    "profile": lambda _, reader: reader.profile(),
    "digest": lambda _, reader: reader.last_digest(),
    "reading list": lambda _, reader: reader.reading_list(),
    "pilot": lambda _, reader: reader.stats(),
    "document": lambda library, _: library.graph.document(PAPER),
    "forum": lambda library, _: library.graph.overview("F1"),
    "graph": lambda library, _: library.graph.stats(),
    "report": lambda _, reader: reader.stored_report(PAPER),
    "shelf": lambda _, reader: reader.desk.shelf(),
    "channels": lambda library, reader: library.delivery.channels(reader.name),
    "runs": lambda library, reader: library.delivery.runs(reader.name),
    "deliveries": lambda library, reader: library.delivery.deliveries(reader.name),
    "secrets": lambda library, _: library.secrets.holders(),
    "lab": lambda _, reader: reader.lab.overview(),
    "what bo has": lambda library, _: library.seen_by("bo").graph.stats(),
}


def opened(home):
    return Library(home, clock=lambda: dt.datetime.combine(date(2), dt.time(9), dt.UTC))


def seen(library, views):
    reader = library.reader("Zoë")
    return {name: to_jsonable_python(VIEWS[name](library, reader)) for name in views}


def unpack(kept, home):
    home.mkdir(parents=True)
    shutil.copy(kept / "config.toml", home)
    with closing(sqlite3.connect(home / "papertide.db")) as store:
        store.executescript((kept / "store.sql").read_text(encoding="utf-8"))


def read_and_answer(library, folder):
    for day in range(3):
        papers = [replace(each, abstract=each.abstract[:60]) for each in papers_of(day)[:18:3]]
        library.import_listings(write_listing(folder / "day.jsonl", papers))
    library.start("protein folding", name="bo")
    reader = library.start("surface codes, but not auction design", name="Zoë")
    for day, answer in enumerate(["1, not 2, more on fast radio bursts", "1 2, shorter", "none"]):
        reader.digest(date(day))
        reader.feedback(answer)
    reader.undo()
    reader.rate({"relevance": 4})
    reader.add("must-read", "Ada Quill", detail="author")
    library.graph.ingest(
        save_source(folder / f"{PAPER}v1.gz"),
        save_source(folder / f"{PAPER}v2.gz", opening="Ports must know tomorrow's water"),
        workers=1,
    )
    library.graph.import_files(save_forums(folder / "forums.jsonl", forum(), *EDITS))
    reader.read(PAPER)


def report_and_deliver(library):
    reader = library.reader("Zoë")
    reader.report(PAPER)
    reader.desk.mark(PAPER, state="read", note="Ask about the gauges.")
    library.secrets.renew(reader.name)
    library.delivery.add(reader.name, f"feed:{library.path}/feed.xml")
    library.delivery.daily(reader.name)


def share_and_keep_private(library, folder):
    reader, colleague = library.reader("Zoë"), library.reader("bo")
    reader.report(save_source(folder / "mine.gz", title="Notes on unseen eddies"), signal=False)
    for each in (reader, colleague):
        each.lab.consent(reachable=True, picks=True)
    colleague.lab.send(PAPER, "Zoë", "See the gauges.")
    reader.lab.add(PAPER)


def keep(kept):
    kept.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        for folder in (home, kept):
            (folder / "config.toml").write_text(SETTINGS)
        with opened(home) as library:
            read_and_answer(library, home)
            report_and_deliver(library)
            share_and_keep_private(library, home)
            texts = {
                "seen.json": json.dumps(seen(library, VIEWS)),
                "profile.json": json.dumps(json.loads(library.reader("Zoë").export_profile())),
            }
        with closing(sqlite3.connect(home / "papertide.db")) as store:
            texts["store.sql"] = "\n".join(store.iterdump())
    for name, text in texts.items():
        (kept / name).write_text(text.replace(scratch, "/papers") + "\n", encoding="utf-8")


if __name__ == "__main__":
    keep(HOMES / FORMATS[-1])
