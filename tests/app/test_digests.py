import datetime as dt
from dataclasses import replace

import pytest
from loopback import Loopback, Reply
from sources.replies import feed, feed_entry, oai, record, rss
from world import date, on, subject_of, subjects_in, write_days, write_listing

from papertide import InputError, Library, NotFoundError, Progress


class Notices(Progress):
    def __init__(self):
        self.said = []

    def notice(self, message):
        self.said.append(message)


def test_asking_again_shows_the_same_list(reader):
    first = reader.digest(date(0))
    reader.feedback("I hate fast radio bursts")
    assert reader.digest(date(0)) == first
    refreshed = reader.digest(date(0), refresh=True)
    assert set(subjects_in(refreshed.entries)) == {"codes"}
    assert reader.digest(date(0)) == refreshed


def test_after_an_absence_nothing_is_missed_and_nothing_repeats(library, reader, tmp_path):
    first = reader.digest()
    assert (first.first_date, first.date, first.considered) == (date(2), date(2), 36)
    late = replace(on("codes", 20)[0], date=date(2))
    library.import_listings(
        write_days(tmp_path / "more", range(13)), write_listing(tmp_path / "late.jsonl", [late])
    )
    second = reader.digest()
    assert (second.first_date, second.date, second.considered) == (date(3), date(12), 361)
    assert reader.why(late.id).score > 0
    assert not set(second.ids()) & set(reader.digest(date(5)).ids())
    library.import_listings(write_days(tmp_path / "more", [13]))
    assert reader.digest().considered == 36


def test_days_passed_over_are_caught_up_but_a_look_back_adds_none(library, reader, tmp_path):
    library.import_listings(write_days(tmp_path / "more", range(8)))
    for day in (3, 0, 5):
        reader.digest(date(day))
    digest = reader.digest()
    assert (digest.first_date, digest.considered) == (date(4), 3 * 36)


def test_an_answered_digest_is_not_ranked_again(reader):
    reader.digest()
    reader.feedback("1")
    with pytest.raises(InputError, match="answered"):
        reader.digest(refresh=True)


def test_the_catch_up_has_a_limit(monkeypatch, reader):
    reader.digest(date(0))
    monkeypatch.setenv("PAPERTIDE_DIGEST_CATCH_UP_DAYS", "1")
    with Library(progress=(notices := Notices())) as library:
        assert library.reader().digest().considered == 36
    assert "catch_up_days" in notices.said[0]


def test_later_days_do_not_change_a_list(reader, tmp_path):
    with Library(tmp_path / "other") as other:
        other.import_listings(write_days(tmp_path / "two", range(2)))
        expected = other.start("surface codes and fast radio bursts").digest(date(1))
    assert reader.digest(date(1)) == expected


def test_an_unanswered_digest_teaches_nothing(reader):
    before = reader.profile()
    reader.digest(date(0))
    reader.digest(date(1))
    assert reader.profile() == before


def test_why_explains_any_paper_as_its_digest_judged_it(reader):
    digest = reader.digest(date(0))
    unshown = reader.why(on("vision", 0)[0].id)
    reader.feedback("more on image segmentation")
    assert reader.why("2") == digest.entries[1]
    assert reader.why(unshown.paper.link) == unshown
    assert (unshown.rank, unshown.why) == (None, "Not shown: it is too far from your directions.")
    assert reader.why(on("vision", 2)[0].id).direction == "image segmentation"


def test_chosen_categories_limit_the_list(library):
    reader = library.start("surface codes and fast radio bursts", categories=["ASTRO-PH"])
    assert set(subjects_in(reader.digest().entries)) == {"bursts"}
    assert "outside your categories" in reader.why(on("codes", 2)[0].id).why


def test_a_day_without_papers_names_the_last_with_some(reader):
    with pytest.raises(NotFoundError, match=r"weekends.*2026-03-04"):
        reader.digest(dt.date(2026, 3, 7))


def test_readers_share_papers_and_nothing_else(library, reader):
    other = library.start("glacier melt", name="Ice")
    reader.digest()
    reader.feedback("1")
    assert set(subjects_in(other.digest().entries)) == {"glaciers"}
    assert (other.reading_list(), library.reader(" ice ").name) == ([], "Ice")


def test_the_week_in_review(reader):
    for day in range(3):
        digest = reader.digest(date(day))
        if day < 2:
            reader.feedback(
                " ".join(str(e.rank) for e in digest.entries if subject_of(e.paper) == "codes")
            )
    week = reader.week()
    assert (week.digests, week.answered, len(week.read)) == (3, 2, 12)
    assert [move.after > move.before for move in week.moves] == [True, False]
    assert week.missed
    assert all(entry.paper.date == date(2) for entry in week.missed)


def online(server, day, notices=None):
    moment = dt.datetime(2026, 3, day, 12, tzinfo=dt.UTC)
    settings = server.settings()
    embedder = settings.embedder.model_copy(update={"enabled": False})
    settings = settings.model_copy(update={"embedder": embedder})
    return Library(settings=settings, clock=lambda: moment, progress=notices or Notices())


def test_a_digest_fetches_today_and_then_the_days_missed():
    with Loopback() as server:
        server.on("/atom/*", feed("2026-03-03", feed_entry("2603.00001")))
        with online(server, 3) as library:
            first = library.start("tides", categories=["cs.CL"]).digest()
        assert (str(first.date), first.ids()) == ("2026-03-03", ["2603.00001"])

        newest = feed_entry("2603.00900", title="Spring tides", abstract="Moons pull.")
        server.on("/atom/*", feed("2026-03-13", newest))
        again = record("2603.00001", "2026-03-03", "2 Mar 2026 15:00")
        server.on(
            "/oai", oai("2026-03-13", again, record("2603.00500", "2026-03-09", "6 Mar 2026 15:00"))
        )
        with online(server, 13) as library:
            second = library.reader().digest()
        assert (str(second.date), second.considered) == ("2026-03-13", 2)


def test_a_failing_service_is_named_and_the_others_carry_on():
    with Loopback() as server:
        server.on("/atom/*", Reply(status=500))
        server.on("/oai", Reply(status=500))
        item = "<title>Tides of {}</title><pubDate>{} 2026 10:00:00 GMT</pubDate>"
        server.on(
            "/journal",
            rss(item.format("the north", "Mon, 02 Mar"), item.format("old", "Mon, 05 Jan")),
        )
        with online(server, 3, notices := Notices()) as library:
            reader = library.start("tides", categories=["cs.CL"], feeds=[f"{server.url}/journal"])
            assert reader.digest().considered == 2
    assert any("arXiv" in each for each in notices.said)


def test_a_reader_can_ask_for_fewer_papers_a_day(library, reader):
    other = library.start("surface codes and fast radio bursts", name="other")
    reader.feedback("only 5 papers a day")
    assert len(reader.digest(date(0)).entries) == 5 < len(other.digest(date(0)).entries)
    reader.remove("digest-size", "5")
    assert len(reader.digest(date(1)).entries) > 5


def test_a_passing_interest_lapses_without_another_word(library, reader, tmp_path):
    library.import_listings(write_days(tmp_path / "more", range(10)))
    reader.digest(date(0))
    before = {each.name: each.weight for each in reader.profile().directions}
    reply = reader.feedback("this week I'm writing a grant on glacier melt and surface codes")
    assert sum(f"until {date(5)}" in change for change in reply.changes) == 2
    assert reader.profile().directions[0].weight > before["surface codes"]
    assert "glacier melt" in {entry.direction for entry in reader.digest(date(5)).entries}
    assert "glacier melt" not in {entry.direction for entry in reader.digest(date(6)).entries}
    assert {each.name: each.weight for each in reader.profile().directions} == before


def test_a_question_is_answered_and_leaves_nothing_to_undo(reader):
    entry = reader.digest(date(0)).entries[6]
    [answer] = reader.feedback("why is 7 here?").answers
    assert answer.startswith("Number 7") and answer.endswith(entry.why)
    with pytest.raises(NotFoundError, match="nothing to undo"):
        reader.undo()


def test_what_is_unclear_comes_back_with_a_guess(reader):
    entry = reader.digest(date(0)).entries[3]
    reply = reader.feedback("save 4 for later; unmute optics")
    assert (reply.unclear_text, reply.guess) == ("unmute optics", "more on optics")
    assert entry.paper in reader.reading_list()
    with pytest.raises(InputError, match="Did you mean “more on optics”"):
        reader.feedback("unmute optics")
