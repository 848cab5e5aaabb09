"""Late papers, wrong dates and sources that stay out of order. 9 March 2026 is a Monday."""

import datetime as dt
import sqlite3
from contextlib import closing
from dataclasses import replace
from zoneinfo import ZoneInfo

import pytest
from loopback import Reply
from publishers import ABOUT, DAY, Publishers, arxiv_id, title
from release.homes import HOMES, unpack
from sources.replies import rss
from world import papers_of, write_listing

from papertide import InputError, Library
from papertide.store import readers

HOUR = DAY / 24


def march(day):
    return dt.date(2026, 3, day)


@pytest.fixture
def world(online):
    return Publishers(online)


@pytest.fixture
def start(world, mail):
    """A reader with a mailbox, in a library whose clock is the world's unless `error` is set."""
    world.error = 0 * DAY
    with Library(clock=lambda: world.now + world.error) as library:

        def start(*categories, feeds=()):
            reader = library.start(ABOUT, categories=categories, feeds=feeds)
            library.delivery.add(reader.name, mail.address)
            return reader, library.delivery

        yield start


@pytest.mark.parametrize(("zone", "hour"), [("Asia/Shanghai", 6), ("America/Los_Angeles", 22)])
def test_each_list_is_sent_at_the_next_run_in_any_zone(world, start, mail, zone, hour):
    world.now = dt.datetime(2026, 3, 9 + (hour < 12), hour, 45, tzinfo=ZoneInfo(zone))
    world.journal_days = {march(9)}
    _, delivery = start("quant-ph", feeds=[world.journal])
    for _ in range(3):
        assert delivery.daily()[0].problems == ()
        assert title(world.arxiv_days()[-1]) in mail.bodies()[-1]
        world.now += DAY


def test_papers_that_come_after_an_outage_continue_the_days_digest(store_url, world, start, mail):
    world.journal_days, world.faults = {march(9)}, {"feed", "harvest"}
    reader, delivery = start("quant-ph", feeds=[world.journal])
    assert "arXiv could not be reached" in delivery.daily()[0].problems[0]
    [picked] = reader.feedback("1").selected
    world.faults, world.now = set(), world.now + HOUR
    assert [delivery.daily()[0].sent for _ in range(2)] == [1, 0]
    assert mail.subjects[1] == "2 papers for Monday 9 March (continued)"
    assert f"1. {picked.title}" not in mail.bodies()[1]
    assert f"2. {title(march(9))}" in mail.bodies()[1]
    digest = reader.digest()
    assert (digest.ids(), digest.fetch_failed) == ([picked.id, arxiv_id(march(9))], False)


def test_what_is_fetched_for_one_reader_does_not_wait_for_another(world, start, mail):
    reader, delivery = start("quant-ph")
    with Library(clock=lambda: world.now) as library:
        library.start("cell biology", name="bo", categories=["biorxiv"])
    assert [[run.sent for run in delivery.daily()] for _ in range(2)] == [[1, 0], [0, 0]]
    assert reader.stored_digest().considered == 5


def test_the_first_digest_ranks_all_that_was_fetched(start):
    reader, _ = start("biorxiv")
    digest = reader.digest()
    assert (digest.first_date, digest.date, digest.considered) == (march(6), march(9), 4)


@pytest.mark.parametrize(("error", "date"), [(150, "2026-08-07"), (365, "2026-09-01")])
def test_a_digest_from_a_clock_that_was_ahead_gets_a_true_date(
    store_url, world, start, mail, error, date
):
    world.journal_days = {march(9), march(10)}
    reader, delivery = start("quant-ph", feeds=[world.journal])
    delivery.daily()
    world.now, world.error = world.now + DAY, error * DAY
    assert str(delivery.daily(at=dt.time(7))[0].digest) == date
    [picked] = reader.feedback("1").selected
    world.now, world.error = world.now + DAY, 0 * DAY
    assert delivery.daily(at=dt.time(7))[0].digest == reader.newest_day() == march(11)
    assert f"1. {title(march(11))}" in mail.bodies()[-1]
    assert reader.digest_view(march(10)).verdicts == {picked.id: "selected"}
    assert [paper.id for paper in reader.reading_list()] == [picked.id]


def test_a_listing_dated_in_the_future_takes_no_papers_with_it(world, start, tmp_path):
    world.journal_days = {march(9), march(10)}
    reader, _ = start("quant-ph", feeds=[world.journal])
    mistyped = replace(papers_of(0)[0], date=dt.date(2062, 3, 9))
    with Library() as library:
        library.import_listings(write_listing(tmp_path / "day.jsonl", [mistyped]))
    for day in (march(9), march(10)):
        digest = reader.digest()
        assert (digest.date, digest.considered, reader.digest_view().newest_papers) == (day, 2, day)
        world.now += DAY


def test_a_clock_that_is_behind_changes_no_date(world, start):
    reader, delivery = start("quant-ph")
    delivery.daily()
    world.now, world.error = world.now + DAY, -365 * DAY
    delivery.daily()
    for day in (march(9), march(10)):
        assert reader.stored_digest(day).ids() == [arxiv_id(day)]


def test_a_released_home_with_dates_in_the_future_is_mended(world, home):
    unpack(HOMES / "0008", home)
    with closing(sqlite3.connect(home / "papertide.db")) as store, store:
        store.executescript(
            """INSERT INTO papers (id, title, date, source, authors, categories, institutions,
                abstract, doi, url, pdf_url, comment, venue) VALUES ('10.1234/lost',
                'A surface code', '2026-03-04', 'feed', '[]', '[]', '[]', '', '', '', '', '', '');
            INSERT INTO listings (paper_id, day, source)
                VALUES ('10.1234/lost', '2027-01-01', 'feed');
            INSERT INTO cursors VALUES ('quant-ph', '2026-12-05', '2027-03-05 07:00:00.000000');"""
        )
    with Library(clock=lambda: world.now) as library:
        reader = library.reader("Zoë")
        reader.add("category", "quant-ph")
        reader.digest()
        with library._home.database.reading() as connection:
            pool = readers.digest_inputs(connection, reader._log.reader_id, march(9)).pool
        assert {"10.1234/lost", *map(arxiv_id, map(march, (5, 6, 9)))} <= set(pool)
        assert reader.digest_view().newest_papers == march(9)
        world.now += DAY
        assert reader.digest().considered == 1


def test_a_lasting_failure_is_told_once_and_tried_once_a_day(world, online, start, mail):
    world.now += 3 * DAY
    reader, delivery = start("quant-ph", feeds=[world.journal])
    online.on("/journal", Reply(status=403))
    runs = []
    for _ in range(4):
        runs += [*delivery.daily(at=dt.time(7)), *delivery.daily(at=dt.time(7))]
        world.now += DAY
    assert [len(run.problems) for run in runs] == [1, 0, 0, 0]
    assert mail.subjects == [
        "1 paper for Thursday 12 March",
        "A source does not work",
        "1 paper for Friday 13 March",
        "No new papers on Saturday 14 March",
        "No new papers on Sunday 15 March",
    ]
    [fault] = (each for each in delivery.health(reader.name) if each.state == "fault")
    assert "HTTP 403" in fault.text


def test_a_reader_whose_only_source_is_closed_is_not_told_that_nothing_is_new(
    world, online, start, mail
):
    _, delivery = start("quant-ph")
    online.on("/atom/*", Reply(status=403))
    for _ in range(2):
        assert [len(delivery.daily(at=dt.time(7))) for _ in range(2)] == [1, 0]
        world.now += DAY
    assert mail.subjects == ["A source does not work"]


def test_a_feed_that_stays_down_becomes_a_lasting_failure(world, start):
    _, delivery = start("quant-ph", feeds=[world.journal])
    world.faults, tries = {"journal"}, []
    for _ in range(3):
        tries.append(sum(len(delivery.daily(at=dt.time(7))) for _ in range(2)))
        world.now += DAY
    assert tries == [2, 2, 1]


def test_a_fault_is_forgotten_only_once_the_source_has_answered(world, start):
    def faults(**options):
        return sum(each.state == "fault" for each in delivery.health(reader.name, **options))

    reader, delivery = start("quant-ph")
    reader.digest()
    world.faults = {"feed", "harvest"}
    assert (faults(), faults(check=True)) == (0, 1)
    reader.digest()
    assert faults() == 1
    world.faults = set()
    reader.digest()
    assert faults() == 0


def test_an_entry_that_cannot_be_read_is_no_failure(world, online, start):
    online.on("/journal", rss("<link>https://example.org/untitled</link>"))
    _, delivery = start("quant-ph", feeds=[world.journal])
    assert delivery.daily()[0].problems == ()


def test_a_feed_is_tried_when_it_is_added(world, online, start):
    online.on("/closed", Reply(status=403))
    reader, _ = start("quant-ph", feeds=[f"{online.url}/closed"])
    with pytest.raises(InputError, match=r"HTTP 404.*not added"):
        reader.add("feed", f"{online.url}/mistyped")
    world.faults = {"journal"}
    assert "HTTP 503" in reader.add("feed", world.journal)[-1]
    assert reader.profile().feeds == (world.journal,)
