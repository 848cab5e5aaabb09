"""Hugging Face's daily list in a reader's digests, as a loopback server gives it."""

import json

import pytest
from loopback import Loopback, Reply
from world import date, on, write_days

DAYS = 8


def popular(day):
    return on("vision", day)[day % 6].id


def listing(upvotes):
    def answer(request):
        days = [day for day in range(DAYS) if str(date(day)) == request.query["date"]]
        return json.dumps([{"paper": {"id": popular(day), "upvotes": upvotes}} for day in days])

    return answer


def days_asked(server):
    asked = [request.query["date"] for request in server.requests if "date" in request.query]
    server.requests.clear()
    return list(dict.fromkeys(asked))


@pytest.fixture
def server(command, words_alone, tmp_path, monkeypatch):
    command("import", write_days(tmp_path / "days", range(DAYS)))
    with Loopback() as server:
        for name, value in server.environment(attempts=4).items():
            monkeypatch.setenv(name, value)
        server.on("/daily_papers", listing(40))
        yield server


def start(command, about="image segmentation", category="cs.CV"):
    command("init", "--about", about, "--category", category)


def digest(command, day):
    return command("digest", "--date", date(day), "--json")


def test_upvotes_count_once_the_readers_picks_have_them(store_url, command, server):
    start(command)
    assert "upvotes" not in digest(command, 0).out
    command("feedback", popular(0))
    for day in range(1, 4):
        digest(command, day)
        command("feedback", popular(day))
    first, *others = digest(command, 4).json["papers"]
    assert first["id"] == popular(4)
    assert "It has 40 upvotes on Hugging Face's daily list" in first["why"]
    assert sum(first["parts"].values()) == pytest.approx(first["score"], abs=1e-3)
    assert not any("upvotes" in other["why"] for other in others)


def test_a_reader_who_passes_over_them_is_not_given_them_first(command, server):
    start(command)
    for day in range(4):
        shown = [paper["id"] for paper in digest(command, day).json["papers"]]
        command("feedback", " ".join(id for id in shown if id != popular(day)))
    assert digest(command, 4).json["papers"][-1]["id"] == popular(4)


def test_why_uses_the_upvotes_that_the_digest_saw(command, server, monkeypatch):
    start(command)
    for day in range(3):
        digest(command, day)
        command("feedback", popular(day))
    monkeypatch.setenv("PAPERTIDE_DIGEST_SIZE", "1")
    assert digest(command, 3).json["papers"][0]["id"] == popular(3)
    unshown = on("vision", 3)[0].id
    before = command("why", unshown, "--json").json
    server.on("/daily_papers", listing(900))
    digest(command, 4)
    assert command("why", unshown, "--json").json == before


def test_a_day_without_a_digest_is_explained_with_the_stored_upvotes(command, server):
    start(command)
    for day in (0, 1, 2, 4):
        digest(command, day)
        command("feedback", popular(day))
    server.requests.clear()
    assert "40 upvotes" in command("why", popular(3), "--json").json["why"]
    assert days_asked(server) == []


def test_only_missing_lists_and_the_last_one_are_fetched(command, server):
    start(command)
    digest(command, 5)
    assert days_asked(server) == [str(date(day)) for day in range(5, -1, -1)]
    digest(command, 5)
    assert days_asked(server) == []
    digest(command, 7)
    assert days_asked(server) == [str(date(day)) for day in (7, 6, 5)]


def test_nothing_is_fetched_for_a_reader_in_another_field(command, server):
    start(command, "surface codes", "quant-ph")
    assert digest(command, 1).json["papers"]
    assert days_asked(server) == []


@pytest.mark.parametrize(("setting", "value"), [("DIGEST_ATTENTION", "false"), ("OFFLINE", "1")])
def test_it_can_be_turned_off(command, server, monkeypatch, setting, value):
    start(command)
    for day in range(3):
        digest(command, day)
        command("feedback", popular(day))
    digest(command, 4)
    server.requests.clear()
    monkeypatch.setenv(f"PAPERTIDE_{setting}", value)
    run = digest(command, 3)
    assert "Hugging Face" not in run.out + run.err
    assert days_asked(server) == []


@pytest.mark.parametrize("reply", [Reply(status=503), Reply("{}"), Reply(hangs=True)])
def test_a_failure_is_one_request_and_one_notice(command, server, monkeypatch, reply):
    start(command)
    monkeypatch.setenv("PAPERTIDE_SOURCES_TIMEOUT", "1")
    server.on("/daily_papers", reply)
    run = digest(command, 5)
    assert run.json["papers"]
    assert run.err.count("Hugging Face") == server.paths.count("/daily_papers") == 1
