"""9 March 2026 is a Monday. New York is four hours behind UTC from the day before."""

from datetime import UTC, date, datetime

import pytest
from loopback import Reply
from sources.replies import causes, days, feed, feed_entry, joined, noon, oai, record

from papertide.sources.arxiv.client import oai_set
from papertide.sources.registry import fetch_new
from papertide.sources.source import Present


def march(day):
    return date(2026, 3, day)


def fetch(http, today, cursors):
    subscriptions = {key: day and march(day) for key, day in cursors.items()}
    return joined(fetch_new(http, subscriptions, noon(march(today))))


@pytest.mark.parametrize(("cursor", "today"), [(9, 10), (6, 9), (8, 9)])
def test_an_ordinary_day_takes_one_request(server, http, cursor, today):
    entries = [
        feed_entry(f"2603.0000{n}", kind) for n, kind in enumerate(["new", "cross", "replace"])
    ]
    server.on("/atom/cs.CL+hep-th", feed(march(today), *entries))
    got = fetch(http, today, {"cs.CL": cursor, "hep-th": cursor})
    assert days(got.new) == dict.fromkeys(["2603.00000", "2603.00001"], str(march(today)))
    assert days(got.revised) == {"2603.00002": "None"}
    assert got.cursors == {"cs.CL": march(today), "hep-th": march(today)}
    assert (len(server.requests), got.problems, got.notices) == (1, (), ())


def test_a_stale_feed_keeps_its_own_date(server, http):
    server.on("/atom/*", feed(march(9), feed_entry("2603.00001")))
    got = fetch(http, 10, {"cs.CL": 6})
    assert (got.new[0].date, got.cursors) == (march(9), {"cs.CL": march(9)})


def test_odd_entries_do_not_sink_the_feed(server, http):
    entries = [
        feed_entry("2603.00001", abstract=""),
        feed_entry("nonsense"),
        feed_entry("2603.00003", abstract="If $a&lt;b$ and $c&gt;d$."),
    ]
    server.on("/atom/*", feed(march(9), *entries))
    got = fetch(http, 9, {"cs.CL": None})
    assert [paper.abstract for paper in got.new] == ["", "If $a<b$ and $c>d$."]
    assert "entry 2" in got.problems[0]


def test_a_first_run_on_sunday_starts_from_the_last_announcements(server, http):
    server.on("/atom/*", feed(march(15)))
    page = oai(march(15), record("2603.09000", march(13), "12 Mar 2026 10:00"))
    server.on("/oai", page, set="cs:cs:CL", **{"from": "2026-03-11"})
    got = fetch(http, 15, {"cs.CL": None})
    assert "announced nothing" in got.notices[0]
    assert (days(got.new), got.cursors) == ({"2603.09000": "2026-03-13"}, {"cs.CL": march(15)})


def test_an_absence_is_harvested_and_dated(server, http):
    server.on("/atom/*", feed(march(19), feed_entry("2603.17000")))
    first = [
        record("2107.00001", march(10), "1 Jul 2021 10:00", "9 Mar 2026 10:00"),
        record("2603.00500", march(10), "2 Mar 2026 10:00"),  # Edited a week after it came out.
        record("2603.07001", march(10), "5 Feb 2026 10:00"),  # Held by the moderators.
        record("2603.07100", march(10), "6 Mar 2026 21:00"),  # After Friday's deadline.
    ]
    second = [
        record("2603.08100", march(17), "10 Mar 2026 10:00", "16 Mar 2026 10:00"),
        record("2603.08200", march(18), "10 Mar 2026 11:00"),  # A higher id was out earlier.
        record("2603.09100", march(13), "11 Mar 2026 10:00"),  # A holiday delayed it.
        record("2603.17000", march(19), "18 Mar 2026 10:00"),
    ]
    server.on("/oai", oai(march(19), *first, token="a%3Db"), **{"from": "2026-03-09"})
    server.on("/oai", oai(march(19), *second), resumptionToken="a%3Db")
    got = fetch(http, 19, {"cs.CL": 9})
    assert days(got.new) == {
        "2603.07001": "2026-03-10",
        "2603.07100": "2026-03-10",
        "2603.08100": "2026-03-11",
        "2603.08200": "2026-03-11",
        "2603.09100": "2026-03-13",
        "2603.17000": "2026-03-19",
    }
    assert len(got.new) == 6
    assert days(got.revised) == {"2107.00001": "2021-07-02", "2603.00500": "2026-03-03"}
    assert got.cursors == {"cs.CL": march(19)}
    assert set(server.requests[-1].query) == {"verb", "resumptionToken"}


def test_a_journal_reference_does_not_make_a_paper_new(server, http):
    server.on("/atom/*", feed(march(19)))
    edited = record("2603.00500", march(17), "2 Mar 2026 10:00", extra="<doi>10.1234/a</doi>")
    server.on("/oai", oai(march(19), edited))
    got = fetch(http, 19, {"cs.CL": 16})
    assert (got.new, got.revised[0].doi) == ((), "10.1234/a")


@pytest.mark.parametrize(
    "second_page",
    [
        Reply(status=500),
        "Try later",
        oai(march(19), error="badResumptionToken"),
        oai(march(19), token="next"),
    ],
)
def test_a_broken_harvest_keeps_its_papers_and_its_cursor(server, http, second_page):
    server.on("/atom/*", feed(march(19), feed_entry("2603.17000")))
    first_page = oai(march(19), record("2603.07100", march(10), "9 Mar 2026 10:00"), token="next")
    server.on("/oai", first_page, second_page)
    got = fetch(http, 19, {"cs.CL": 9, "hep-th": 18})
    assert set(days(got.new)) == {"2603.17000", "2603.07100"}
    assert got.cursors == {"hep-th": march(19)}
    assert "OAI-PMH" in got.failures["cs.CL"].cause


@pytest.mark.parametrize(
    "fault", [Reply(status=500), Reply(status=406), "<html>Oops</html>", "Oops", "<other/>"]
)
def test_oai_stands_in_for_a_failing_feed(server, http, fault):
    server.on("/atom/*", fault)
    server.on("/oai", oai(march(11), record("2603.08100", march(11), "10 Mar 2026 10:00")))
    got = fetch(http, 11, {"cs.CL": 9})
    assert days(got.new) == {"2603.08100": "2026-03-11"}
    assert got.cursors == {"cs.CL": march(10)}, "today's records may still be arriving"
    assert "daily feed" in got.notices[0]
    assert not got.failures


def test_unknown_categories_do_not_sink_the_rest(server, http):
    server.on("/atom/*", Reply(status=400))
    server.on("/atom/cs.CL", feed(march(9), feed_entry("2603.00001")))
    got = fetch(http, 9, {"cs.GL": None, "cs.CL": None, "cs.XX": None})
    assert (len(got.new), list(got.cursors)) == (1, ["cs.CL"])
    assert list(got.failures) == ["cs.GL", "cs.XX"]
    assert all(key in each.cause and each.is_lasting for key, each in got.failures.items())


def test_a_capped_feed_is_split_and_then_harvested(server, http):
    server.on("/atom/*", feed(march(10), *(feed_entry(f"2603.{n:05}") for n in range(2000))))
    server.on("/atom/hep-th", feed(march(10), feed_entry("2603.03000")))
    server.on("/oai", oai(march(10), record("2603.02500", march(10), "9 Mar 2026 10:00")), set="cs")
    got = fetch(http, 10, {"cs": 9, "hep-th": 9})
    assert len(got.new) == 2002
    assert got.cursors == {"cs": march(9), "hep-th": march(10)}


def test_oai_sets():
    assert list(map(oai_set, ["hep-th", "astro-ph.EP", "physics", "q-bio.NC"])) == [
        "physics:hep-th",
        "physics:astro-ph:EP",
        "physics:physics",
        "q-bio:q-bio:NC",
    ]


def test_recorded_feed(server, http, wire):
    server.on("/atom/*", next(wire.glob("arxiv-rss/*03-19*")).read_bytes())
    got = fetch(http, 20, {"econ.TH": 18})
    assert (len(got.new), len(got.revised), got.cursors) == (4, 2, {"econ.TH": march(19)})


def test_recorded_weekend_and_harvest_of_old_papers(server, http, wire):
    server.on("/atom/*", next(wire.glob("arxiv-rss/*weekend*")).read_bytes())
    server.on("/oai", *(path.read_bytes() for path in sorted(wire.glob("arxiv-oai/2026_List*"))))
    got = fetch(http, 22, {"cs.LG": None})
    assert got.notices
    assert (len(got.new) + len(got.revised), got.problems) == (4, ())
    assert {"2107.07455", "2505.24776", "1806.06100"} <= set(days(got.revised))


def test_the_newest_list_is_harvested_from_half_past_ten_eastern(server, http):
    server.on("/oai", oai(march(10), record("2603.00002", march(10), "9 Mar 2026 10:00")))
    server.on("/atom/*", feed(march(9), feed_entry("2603.00001")))
    early, late = (Present(datetime(2026, 3, 10, 2, minute, tzinfo=UTC)) for minute in (29, 30))
    assert not list(fetch_new(http, {"cs.CL": march(9)}, early))
    assert (
        days(joined(fetch_new(http, {"cs.CL": march(9)}, late)).new)["2603.00002"] == "2026-03-10"
    )


@pytest.mark.parametrize("has_today", [True, False])
def test_a_first_run_sees_through_a_feed_that_repeats_the_day_before(server, http, has_today):
    server.on("/atom/*", feed(march(10), feed_entry("2603.00001")))
    monday = record("2603.00001", march(9), "6 Mar 2026 10:00")
    tuesday = record("2603.00002", march(10), "9 Mar 2026 10:00")
    server.on("/oai", oai(march(10), monday, tuesday * has_today))
    got = fetch(http, 10, {"cs.CL": None})
    assert ("2603.00002" in days(got.new), got.cursors) == (has_today, {"cs.CL": march(9)})


def test_one_category_is_enough_to_bear_a_first_feed_out(server, http):
    server.on("/atom/*", feed(march(10), feed_entry("2603.00002")))
    server.on("/oai", oai(march(10), record("2603.00002", march(10), "9 Mar 2026 10:00")))
    got = fetch(http, 10, dict.fromkeys(["cs.CL", "cs.AI", "hep-th"]))
    assert (len(server.requests), set(got.cursors.values()), len(got.cursors)) == (
        2,
        {march(10)},
        3,
    )


def test_a_clock_that_is_ahead_moves_no_cursor_beyond_arxivs_own_day(server, http):
    server.on("/atom/*", feed(march(10), feed_entry("2603.00001")))
    server.on("/oai", oai(march(10)))
    got = joined(fetch_new(http, {"cs.CL": march(9)}, noon(date(2027, 3, 10))))
    assert got.cursors == {"cs.CL": march(10)}
    assert got.notices == ("This computer's clock says 2027-03-10, but arXiv's says 2026-03-10.",)


def test_an_outage_is_one_cause_for_all_categories(server, http):
    server.on("*", Reply(status=503))
    [cause] = set(causes(fetch(http, 10, {"cs.CL": 9, "hep-th": None})))
    assert cause.startswith("arXiv could not be reached: its daily feed answered HTTP 503")
