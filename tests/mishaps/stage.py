"""A small home with a reader's history, every service on loopback, and the jobs to run on it."""

import gzip
import json
import random
import shutil
import zlib
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from alembic import command
from alembic.config import Config
from graph.samples import save_source, source
from mishaps.process import Command
from model_server import ModelServer
from sources.replies import feed, feed_entry, oai, record
from sqlalchemy import MetaData, delete, insert, inspect, select
from stores import postgres_database
from world import date, papers_of, write_days, write_listing

from papertide.store import all_tables
from papertide.store.database import MIGRATIONS, Database

RELEASED_FORMAT = "0002"
_FETCHED = ("2603.90001", "2603.90002")
# Counts of work done, random marks, and numbers that PostgreSQL's sequences skip after a rollback.
_MAY_DIFFER = {"daily_runs", "usage", "snapshots", "arrivals", "link_secrets", "editions"}
_NUMBERED = {"id", "arrival", "last_arrival", "message_id"}


@dataclass(frozen=True)
class Home:
    path: Path
    store_url: str
    """Empty for SQLite."""
    services: dict

    @property
    def environment(self):
        own = {"PAPERTIDE_HOME": str(self.path), "PAPERTIDE_STORE_URL": self.store_url}
        return self.services | own

    def start(self, arguments, mishap=None, step=0):
        return Command(self.environment, arguments, mishap, step)

    def run(self, *arguments):
        ended = self.start(arguments).wait()
        assert ended.status == 0, f"{arguments[0]} ended with {ended.status}: {ended.err}"
        return ended

    def database(self):
        return closing(Database(self.store_url or self.path / "papertide.db"))

    def rows(self):
        """What the store holds, by table. It must be whole."""
        with self.database() as database, database.reading() as connection:
            assert not all_tables.damage(connection)
            return {
                name: sorted(
                    map(_compared, connection.exec_driver_sql(f'SELECT * FROM "{name}"').mappings())
                )
                for name in set(inspect(connection).get_table_names()) - _MAY_DIFFER
            }


class Stage:
    """The reader has answered two digests. The services have a third day, and papers' sources."""

    def __init__(self, folder, kind):
        self.folder, self.kind, self._numbers = folder, kind, count()
        self._stack = ExitStack()

    def __enter__(self):
        with self._stack:
            self.server = self._stack.enter_context(ModelServer())
            _serve(self.server)
            self.jobs = _jobs(self.folder)
            self._lived_in = self._stack.enter_context(self._new_home())
            self._live_in(self._lived_in)
            self._released = self._stack.enter_context(self._new_home())
            _copy_as_released(self._lived_in, self._released)
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def home(self, job=""):
        """A fresh copy, as it is before that job."""
        return self._new_home(self._released if job == "migration" else self._lived_in)

    @contextmanager
    def _new_home(self, original=None):
        path = self.folder / f"home-{next(self._numbers)}"
        shutil.copytree(original.path, path) if original else path.mkdir()
        copied = original and original.store_url
        with postgres_database(copied) if self.kind == "postgresql" else nullcontext("") as url:
            yield Home(path, url, _environment(self.server))
        shutil.rmtree(path)

    def _live_in(self, home):
        past = [replace(paper, id=f"{paper.id}v1") for paper in papers_of(0) + papers_of(1)]
        home.run("import", write_listing(self.folder / "past.jsonl", past))
        home.run("init", "--about", "surface codes and fast radio bursts", "--category", "quant-ph")
        for day, reply in enumerate(["1 2, not 4", "1, less auction design"]):
            home.run("digest", "--date", date(day))
            home.run("feedback", reply)
        home.run("deliver", "add", self.server.url.replace("http", "json") + "/hook")


def _jobs(folder):
    for number in (1, 2, 3):
        save_source(folder / f"sources/2601.0000{number}v1.gz", title=f"Tides of kind {number}")
    ingest = ("graph", "ingest", "--workers", 1, "--no-scholar")
    return {
        "daily": ("daily",),
        "import": ("import", write_days(folder / "more", range(3, 7))),
        "graph ingest": (*ingest, "--strict", folder / "sources", *_FETCHED),
        "migration": ("profile",),
        "feedback": ("feedback", "2, not 3, more on glacier melt"),
        "search": ("search", "surface code threshold", "--json"),
        "digest": ("digest", "--date", date(0), "--json"),
    }


def _environment(server):
    return server.environment(timeout=20) | {
        "PAPERTIDE_DIGEST_SIZE": "5",
        "PAPERTIDE_EMBEDDER_URL": f"{server.url}/v1",
        "PAPERTIDE_LLM_URL": f"{server.url}/v1",
        "PAPERTIDE_LLM_MODEL": "scripted",
    }


def _serve(server):
    entries = (
        feed_entry(paper.id, title=paper.title, abstract=paper.abstract).replace(
            "cs.CL", paper.categories[0]
        )
        for paper in papers_of(2)
    )
    server.on("/atom/*", feed(date(2), *entries))
    server.on("/oai", oai(date(2), error="noRecordsMatch"))
    server.on("/oai", _history, verb="GetRecord")
    server.on("/src/*", lambda asked: gzip.compress(source(title=asked.path).encode(), mtime=0))
    server.on("/scholar/*", "[null]")
    server.on("/hook", "")
    server.on("/v1/embeddings", _embeddings)
    server.says(lambda asked: {name: [] for name in asked.fields})


def _history(request):
    paper_id = request.query["identifier"].rpartition(":")[2]
    found = record(paper_id, "2026-03-03", "2 Mar 2026 15:00")
    for paper in (each for each in papers_of(1) if each.id == paper_id):
        found = found.replace("On tides", paper.title).replace("cs.CL", paper.categories[0])
        found = found.replace("Ada Quill", ", ".join(paper.authors))
    return oai(date(2), found)


def _embeddings(request):
    def vector(text):
        found = [0.01] * 64
        for word in text.lower().split():
            found[zlib.crc32(word.encode()) % len(found)] += random.Random(word).choice((-1, 1))
        return found

    texts = json.loads(request.body)["input"]
    return json.dumps({"data": [{"embedding": vector(text)} for text in texts]})


def _copy_as_released(home, old):
    """The same rows, in the tables of the oldest format that was released."""
    with old.database() as target, home.database() as original:
        target.prepare()
        with target.writing() as new, original.reading() as connection:
            config = Config(attributes={"connection": new})
            config.set_main_option("script_location", str(MIGRATIONS))
            command.upgrade(config, RELEASED_FORMAT)
            for table in _tables(new):
                if table.name != "alembic_version":
                    new.execute(delete(table))
                    if rows := connection.execute(select(table)).mappings().all():
                        new.execute(insert(table), rows)


def _tables(connection):
    found = MetaData()
    found.reflect(connection)
    return found.sorted_tables


def _compared(row):
    return repr([v for name, v in row.items() if not (name in _NUMBERED and isinstance(v, int))])
