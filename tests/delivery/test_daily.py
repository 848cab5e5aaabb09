import datetime as dt
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from loopback import Reply
from routine import EMPTY_FEED, NO_RECORDS
from world import date

from papertide import Library
from papertide.app import pipeline
from papertide.app.delivery import outgoing
from papertide.core.errors import NotFoundError
from papertide.core.http import client

MONDAY, TUESDAY = "for Monday 2 March", "for Tuesday 3 March"
HOUR, DAY = dt.timedelta(hours=1), dt.timedelta(days=1)


def days_in(subjects):
    return [subject.partition(" papers ")[2] or subject for subject in subjects]


def states(mornings):
    return [(each.channel, each.state) for each in mornings.delivery.deliveries("ada")]


def test_a_second_run_sends_nothing(store_url, mornings, mail):
    mornings.add(mail.address)
    first, second = mornings.run(), mornings.run()
    assert (first.digest, first.sent, first.problems) == (date(0), 1, ())
    assert (second.digest, second.sent, second.problems) == (date(0), 0, ())
    assert days_in(mail.subjects) == [MONDAY]
    assert mornings.delivery.runs("ada") == [second, first]
    assert states(mornings) == [("mail", "sent")]


def test_runs_at_the_same_time_send_once(store_url, mornings, mail, tmp_path):
    mornings.add(mail.address)
    together = threading.Barrier(3)

    def run(number):
        # Homes that share a server have no lock file in common.
        home = None if store_url.startswith("sqlite") else tmp_path / str(number)
        with Library(home, clock=lambda: mornings.now) as library:
            together.wait()
            return library.delivery.daily()[0]

    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(run, range(3)))
    assert sorted((each.sent, each.problems) for each in runs) == [(0, ()), (0, ()), (1, ())]
    assert len(mail.messages) == 1


def test_a_failed_channel_is_retried_alone(mornings, mail, chat):
    mornings.add(mail.address, chat.addresses["slack"])
    mail.refusal = "451 Try again later"
    assert mornings.run().problems == (
        "Channel mail: The mail server answered 451: Try again later.",
    )
    assert sorted(states(mornings)) == [("mail", "failed"), ("slack", "sent")]
    posted, mail.refusal = len(chat.requests), ""
    assert mornings.run().problems == ()
    assert (days_in(mail.subjects), len(chat.requests)) == ([MONDAY], posted)


def test_missed_digests_arrive_in_order_and_stale_news_does_not(mornings, mail):
    mornings.add(mail.address)
    mail.refusal = "451 Try again later"
    mornings.run()
    mornings.now += DAY
    mornings.run()  # Too early for Tuesday's papers.
    mail.refusal = ""
    mornings.run(1)
    assert days_in(mail.subjects) == [MONDAY, TUESDAY]
    assert mornings.reader.last_digest().date == date(1)


def test_a_message_that_is_always_refused_holds_up_others_for_two_days(mornings, chat):
    mornings.add(chat.addresses["apprise"])

    def refuse_monday(request):
        return Reply(status=400) if MONDAY in json.loads(request.body)["title"] else ""

    chat.on("/*", refuse_monday)
    assert [mornings.run(day).sent for day in range(4)] == [0, 0, 2, 1]
    assert sorted(state for _, state in states(mornings)) == ["failed", "sent", "sent", "sent"]
    mornings.now += 5 * DAY
    mornings.run()
    assert [state for _, state in states(mornings)].count("dropped") == 1


def test_a_message_that_was_overtaken_still_arrives_without_numbers(mornings, chat):
    mornings.add(chat.addresses["apprise"])
    chat.on("/*", lambda request: Reply(status=503) if MONDAY in str(request.body) else "")
    assert [mornings.run(day).sent for day in range(3)] == [0, 0, 2]
    chat.on("/*", "")
    assert mornings.run().sent == 1
    assert {state for _, state in states(mornings)} == {"sent"}
    assert mornings.reader.last_digest().date == date(2)
    late = json.loads(chat.requests[-1].body)["message"]
    title = mornings.reader.digest(date(0)).entries[0].paper.title
    assert f"\n{title}\n" in late
    assert "/answer?token=" in late


def test_numbers_refer_to_the_digest_that_arrived(mornings, mail):
    mornings.add(mail.address)
    mornings.run()
    mail.refusal = "451 Try again later"
    assert mornings.run(1).digest == date(1)
    [paper] = mornings.reader.feedback("2").selected
    assert f"\n2. {paper.title}\n" in mail.bodies()[0]


def test_a_failed_fetch_is_reported_once_and_the_digest_follows(
    mornings, online, mail, monkeypatch
):
    monkeypatch.setattr(client, "_REST_AFTER_FAILURE", 0)
    mornings.add(mail.address)
    mornings.run()
    mornings.now += DAY
    online.on("/*", Reply(status=503))
    assert "HTTP 503" in mornings.run().problems[0]
    mornings.run()
    assert days_in(mail.subjects) == [MONDAY, "No digest on Tuesday 3 March"]
    assert "HTTP 503" in mail.bodies()[1]
    online.on("/atom/*", EMPTY_FEED)
    online.on("/oai", NO_RECORDS)
    assert mornings.run(1).problems == ()
    assert days_in(mail.subjects)[2:] == [TUESDAY]


def test_a_digest_names_each_cause_of_missing_papers_once(mornings, online, mail):
    mornings.add(mail.address)
    online.on("/oai", Reply(status=503))
    assert len(mornings.run().problems) == 1
    [body] = mail.bodies()
    assert "Not all papers could be fetched" in body
    assert body.count("HTTP 503") == 1


def test_a_quiet_day_says_why_and_the_week_is_summed_up_once(mornings, mail):
    mornings.add(mail.address)
    mornings.run(4)
    [picked] = mornings.reader.feedback("1").selected
    mornings.now += DAY
    for day in (None, 5, None, 6):
        mornings.run(day)
    assert days_in(mail.subjects) == [
        "for Friday 6 March",
        "on Saturday 7 March",
        "Your week to Sunday 8 March",
        "for Monday 9 March",
        "for Tuesday 10 March",
    ]
    _, quiet, week, *_ = mail.bodies()
    assert "arXiv announces nothing on weekends" in quiet
    assert "1 digest, 1 answered. You picked 1 paper." in week
    assert picked.title in week


def test_the_digest_of_a_killed_run_is_not_lost(mornings, mail, monkeypatch):
    def kill(*_):
        raise KeyboardInterrupt

    mornings.add(mail.address)
    mornings.run()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(outgoing, "post_digest", kill)
        mornings.run(1)
    assert mornings.delivery.runs("ada")[0].finished is None
    mornings.run(2)
    assert days_in(mail.subjects) == [MONDAY, TUESDAY, "for Wednesday 4 March"]


def test_each_reader_gets_their_own_whatever_befalls_another(mornings, mail, chat):
    mornings.library.start("auction design", name="bo")
    mornings.add(chat.addresses["slack"])
    mornings.add(mail.address, reader="bo")
    chat.script = [Reply("no_service", 404)]
    ada, bo = mornings.delivery.daily()
    assert ada.problems == ("Channel slack: Slack refused it (HTTP 404): no_service.",)
    assert (bo.sent, bo.problems) == (1, ())
    assert "auction design" in mail.bodies()[0]
    assert [each.reader for each in mornings.delivery.daily("bo")] == ["bo"]
    with pytest.raises(NotFoundError, match="no reader 'cy'"):
        mornings.delivery.daily("cy")


def test_hourly_calls_run_once_a_day_and_catch_up_after_sleep(mornings):
    start, ran = mornings.now, []
    for hours in (0, 1, 23, 29, 30, 48):
        mornings.now = start + hours * HOUR
        ran += [hours] * len(mornings.delivery.daily(at=start.time()))
    assert ran == [0, 29, 48]


def test_hourly_calls_give_up_until_tomorrow(mornings, online, monkeypatch):
    monkeypatch.setattr(pipeline, "MOST_TRIES", 2)
    online.on("/*", Reply(status=503))
    at = mornings.now.time()
    assert [len(mornings.delivery.daily(at=at)) for _ in range(3)] == [1, 1, 0]
    mornings.now += DAY
    assert mornings.delivery.daily(at=at)


def test_selections_get_reports_and_notes_without_counting_as_read(mornings, tmp_path):
    mornings.add(f"notes:{tmp_path / 'notes'}")
    mornings.run()
    picked = mornings.reader.feedback("1 2").selected
    profile = mornings.reader.profile()
    first = mornings.run()
    mornings.now += DAY
    second = mornings.run()
    assert (first.reports, first.problems, second.reports) == (2, (), 0)
    notes = [each for each in (tmp_path / "notes").glob("*.md") if "Papertide 2" not in each.name]
    assert len(notes) == 2
    for paper in picked:
        assert mornings.reader.stored_report(paper.id)
        assert any(paper.title in each.read_text(encoding="utf-8") for each in notes)
    assert mornings.reader.profile() == profile


def test_offline_only_files_are_written(open_mornings, online, mail, monkeypatch, tmp_path):
    monkeypatch.setenv("PAPERTIDE_OFFLINE", "1")
    mornings = open_mornings()
    mornings.add(mail.address, f"feed:{tmp_path / 'feed.xml'}")
    mornings.run()
    assert sorted(states(mornings)) == [("feed", "sent"), ("mail", "waiting")]
    assert "offline" in mornings.delivery.test("ada", "mail")[0].problem
    assert (online.requests, mail.messages) == ([], [])
