import datetime as dt
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from world import date, on, subject_of, write_days

from papertide import Library, NotFoundError, StoreError
from papertide.core.records.paper import Paper
from papertide.nlp.embedding import Embeddings
from papertide.store import papers, readers
from papertide.store.cache import VectorCache
from papertide.store.database import Database, upgrade

TITLE = "Eels find their way by the magnetic field"
PREPRINT = Paper("2603.00001", TITLE, "First.", ("Ada Quill",), ("q-bio.PE",), date(0), "arxiv", 1)

WRITER = """
import sys
from papertide import Library
with Library() as library:
    reader = library.reader()
    for number in range(int(sys.argv[2])):
        reader.add("topic", f"{sys.argv[1]}{number}")
        print(f"{sys.argv[1]}{number}", flush=True)
"""


@pytest.fixture
def database(store_url):
    with closing(Database(store_url)) as opened:
        upgrade(opened)
        yield opened


def writer(name, count):
    return subprocess.Popen(
        [sys.executable, "-c", WRITER, name, str(count)], stdout=subprocess.PIPE, text=True
    )


def test_one_record_across_versions_cross_lists_and_sources(database):
    arrivals = [
        PREPRINT,
        replace(PREPRINT, categories=("physics.bio-ph",), date=date(1)),
        replace(PREPRINT, abstract="Second.", version=2, date=date(2)),
        replace(PREPRINT, abstract="First, late."),
        Paper(
            "10.1000/eel",
            TITLE.upper() + ".",
            authors=("A. Quill",),
            date=date(3),
            doi="10.1000/eel",
        ),
    ]
    with database.writing() as connection:
        assert [papers.add_listed(connection, [each]) for each in arrivals] == [1, 0, 0, 0, 0]
        [stored] = papers.listed_on(connection, date(0))
        assert papers.resolve(connection, ["10.1000/eel"]) == {"10.1000/eel": stored.id}
    assert (stored.abstract, stored.doi) == ("Second.", "10.1000/eel")
    assert stored.categories == ("q-bio.PE", "physics.bio-ph")


def test_two_arxiv_ids_are_two_papers(database):
    with database.writing() as connection:
        assert papers.add_listed(connection, [PREPRINT, replace(PREPRINT, id="2603.00002")]) == 2


def test_importing_twice_adds_nothing(library, tmp_path):
    again = library.import_listings(tmp_path / "days")
    assert (again.added, again.known) == (0, 108)


def test_a_store_from_a_newer_release_is_refused_untouched(home):
    Library().close()
    with closing(sqlite3.connect(home / "papertide.db")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    before = (home / "papertide.db").read_bytes()
    with pytest.raises(StoreError, match="newer release"):
        Library()
    assert (home / "papertide.db").read_bytes() == before


def test_a_file_that_is_no_store_is_refused(home):
    home.mkdir()
    (home / "papertide.db").write_text("My notes, saved under the wrong name. " * 20)
    with pytest.raises(StoreError, match="not a database"):
        Library()


def test_writers_at_once_lose_nothing_even_if_one_is_killed(store_url):
    with Library() as library:
        library.start("surface codes")
    steady, doomed = [writer("a", 15), writer("b", 15)], writer("c", 10_000)
    acknowledged = [doomed.stdout.readline().strip() for _ in range(10)]
    doomed.kill()
    for each in (*steady, doomed):
        acknowledged += each.communicate()[0].split()
    with Library() as library:
        assert len(acknowledged) >= 40
        assert set(acknowledged) <= set(library.reader().profile().topics)


def test_the_state_rebuilt_from_the_log_equals_the_state_kept(store_url, tmp_path):
    with Library() as library:
        library.import_listings(write_days(tmp_path / "days", range(9)))
        reader = library.start("surface codes and glacier melt")
        for day in range(9):
            liked = [
                e.rank for e in reader.digest(date(day)).entries if subject_of(e.paper) == "codes"
            ]
            reader.feedback(f"{liked[0]}, less topic{day}")
            reader.feedback(f"not {liked[0]}")
            reader.undo()
            reader.read(on("bursts", day)[0].id)
        kept = reader.profile()
        with closing(Database(store_url)) as database, database.writing() as connection:
            readers.drop_snapshots(connection, 1, since=dt.date.min)
        assert reader.profile() == kept
        assert len(kept.drift.history) > 2


def test_undo_reaches_back_over_days_but_not_past_the_start(reader):
    profiles = []
    for day in range(3):
        reader.digest(date(day))
        profiles.append(reader.profile())
        reader.feedback("1, not 2, more on glacier melt")
    for profile in reversed(profiles):
        assert "glacier" in reader.undo()
        assert reader.profile() == profile
    assert reader.reading_list() == []
    with pytest.raises(NotFoundError, match="nothing to undo"):
        reader.undo()


class Counting:
    def __init__(self, name):
        self.name, self.texts = name, []

    def embed(self, texts):
        self.texts += texts
        return np.array([[0.6, 0.8]] * len(texts), dtype=np.float32)


def test_vectors_are_cached_by_model_and_content_and_survive_damage(tmp_path):
    def embedded(name):
        embedder = Counting(name)
        with closing(VectorCache(tmp_path / "vectors.db")) as cache:
            assert Embeddings(embedder, cache).vectors(["a", "b", "a"]).shape == (
                3,
                2,
            )
        return embedder.texts

    assert [embedded("one"), embedded("one"), embedded("two")] == [["a", "b"], [], ["a", "b"]]
    (tmp_path / "vectors.db").write_bytes(b"damaged" * 1000)
    assert [embedded("one"), embedded("one")] == [["a", "b"], []]
