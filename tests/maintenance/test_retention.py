"""Pruning the papers that nobody touched."""

import datetime as dt
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
import sqlalchemy as sa
from world import papers_of, write_listing

from papertide import Library
from papertide.core.errors import NotFoundError
from papertide.core.records.events import Reading
from papertide.graph import Submission
from papertide.store import readers
from papertide.store.database import Database

FIRST = dt.date(2026, 1, 5)
DAYS = [FIRST + dt.timedelta(days=30 * number) for number in range(4)]


@pytest.fixture
def lived_in(store_url, tmp_path, monkeypatch):
    """Four days a month apart, each with a digest of 3. Its clock is a year ahead."""
    monkeypatch.setenv("PAPERTIDE_DIGEST_SIZE", "3")
    with Library(clock=lambda: dt.datetime(2027, 4, 5, tzinfo=dt.UTC)) as library:
        for number, day in enumerate(DAYS):
            listed = [replace(paper, date=day) for paper in papers_of(number)]
            library.import_listings(write_listing(tmp_path / f"{day}.jsonl", listed))
            if not number:
                reader = library.start("surface codes and fast radio bursts")
            reader.digest()
            reader.feedback("1, not 2")
        yield library


def stored(library, number):
    return set(library._home.papers(paper.id for paper in papers_of(number)))


def vectors(home):
    with closing(sqlite3.connect(home / "cache" / "vectors.db")) as cache:
        return cache.execute("SELECT count(*) FROM vectors").fetchone()[0]


def test_only_untouched_papers_go_and_old_digests_stay_whole(lived_in, store_url, command, home):
    reader = lived_in.reader()
    old = reader.digest(DAYS[0])
    opened, gone = sorted(stored(lived_in, 0) - set(old.ids()))[:2]
    reader._log.record(Reading(paper=opened, strong=False))
    reader.undo()
    lived_in.graph.insert(Submission("F1", title="For which every paper is sketched"))
    profile, title = reader.profile(), lived_in.paper(gone).title
    assert gone in [hit.paper.id for hit in lived_in.search(title, limit=200)]
    assert "keep_days" in command("prune", status=1).err
    cached = vectors(home)

    command("config", "set", "keep_days", "20")
    pruned = command("prune", "--json").json["pruned"]

    assert stored(lived_in, 0) == {*old.ids(), opened}
    assert len(stored(lived_in, 3)) == len(papers_of(3))
    assert vectors(home) == cached - pruned
    assert gone not in [hit.paper.id for hit in lived_in.search(title, limit=200)]
    assert reader.digest(DAYS[0]) == old
    assert reader.why(old.ids()[0]) == old.entries[0]
    assert "were pruned" in command("why", opened).err
    with pytest.raises(NotFoundError):
        reader.why(gone)
    assert reader.digest(DAYS[0], more=True).ids() == [opened]
    with closing(Database(store_url)) as database, database.writing() as connection:
        connection.execute(sa.delete(readers.snapshots))
    assert reader.profile() == profile
    assert command("prune", "--json").json == {"pruned": 0}


def test_a_new_digest_prunes_but_not_what_waits_for_another_reader(
    words_alone, store_url, tmp_path, monkeypatch
):
    monkeypatch.setenv("PAPERTIDE_KEEP_DAYS", "1")
    monkeypatch.setenv("PAPERTIDE_DIGEST_SIZE", "3")
    with Library() as library:
        for number, day in enumerate(DAYS[:3]):
            listed = [replace(paper, date=day) for paper in papers_of(number)]
            library.import_listings(write_listing(tmp_path / f"{day}.jsonl", listed))
            if not number:
                absent = library.start("fast radio bursts", name="bo")
                present = library.start("surface codes", name="ada")
                absent.digest()
            present.digest()
        assert len(stored(library, 0)) <= 6
        assert absent.digest().considered == len(papers_of(1)) + len(papers_of(2))
