"""Whatever the zone, the time, the clock and the services do, no paper is lost or repeated."""

import datetime as dt
import random
from zoneinfo import ZoneInfo

import pytest
from loopback import Loopback
from publishers import ABOUT, DAY, FIRST_DAY, Publishers, arxiv_id

from papertide import Library
from papertide.store import outbox, papers, readers

ZONES = [
    "Asia/Shanghai",
    "America/Los_Angeles",
    "Europe/Berlin",
    "America/New_York",
    "Asia/Kolkata",
    "Pacific/Kiritimati",
    "Pacific/Pago_Pago",
]
FAULTS = [
    {"feed", "harvest"},
    {"feed", "harvest", "biorxiv", "journal"},
    {"feed"},
    {"harvest"},
    {"biorxiv", "journal"},
    {"old feed"},
    {"repeated feed"},
    {"repeated feed", "late harvest"},
    {"repeated feed", "harvest"},
]
CLOCK_ERRORS = [-400, -20, 3, 40, 365]
"""Days."""
RUNS = 9


def stored(library):
    """The ids of all listed papers and of each digest's candidates, and the kinds of messages."""
    with library._home.database.reading() as connection:
        listed = papers.ids_listed_between(connection, dt.date.min, dt.date.max)
        days = readers.digest_days(connection, 1, dt.date.min, dt.date.max)
        considered = [id for day in days for id in readers.digest_inputs(connection, 1, day).pool]
        kinds = {each.id: each.message.kind for each in outbox.latest_messages(connection, 1, 99)}
    return sorted(listed), sorted(considered), kinds


@pytest.mark.parametrize("seed", range(7))
def test_every_paper_is_considered_for_exactly_one_digest_at_the_next_run(
    seed, words_alone, monkeypatch, tmp_path
):
    chance, zone = random.Random(seed), ZoneInfo(ZONES[seed % len(ZONES)])
    at = dt.time(chance.choice([0, 6, 11, 19, 22, 23]), chance.choice([0, 45]))
    with Loopback() as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        world, error = Publishers(server), 0
        world.now = dt.datetime.combine(FIRST_DAY + chance.randrange(5, 12) * DAY, at, zone)
        world.journal_days = {FIRST_DAY + count * DAY for count in chance.sample(range(28), 14)}
        first_list = world.arxiv_days()[-1]
        with Library(clock=lambda: world.now + error * DAY) as library:
            categories = ["quant-ph", *["biorxiv"] * (seed % 3 == 0)]
            reader = library.start(ABOUT, categories=categories, feeds=[world.journal])
            library.delivery.add(reader.name, f"notes:{tmp_path / 'notes'}")
            listed, kinds = [], {}
            for number in range(RUNS):
                is_last = number == RUNS - 1
                is_faulty = not is_last and chance.random() < 0.5
                world.faults = chance.choice(FAULTS) if is_faulty else set()
                error = chance.choice(CLOCK_ERRORS) if not is_last and chance.random() < 0.15 else 0
                [run] = library.delivery.daily()
                before, old_kinds = listed, kinds
                listed, considered, kinds = stored(library)
                assert considered == listed
                assert world.faults or error or not run.problems
                if "quiet" in (kinds[id] for id in kinds.keys() - old_kinds):
                    assert (listed, run.problems) == (before, ())
                if not is_last:
                    world.now += chance.choice([DAY, DAY, DAY, 2 * DAY, DAY / 24, DAY / 2])
            with library._home.database.reading() as connection:
                digests = readers.digests_between(connection, 1, dt.date.min, dt.date.max)
    shown = [entry.paper.title for digest in digests for entry in digest.entries]
    assert {arxiv_id(day) for day in world.arxiv_days() if day >= first_list} <= set(listed)
    sent = "".join(path.read_text(encoding="utf-8") for path in tmp_path.glob("notes/*digest.md"))
    assert shown
    assert [sent.count(f". {title}]") for title in shown] == [1] * len(shown)
