"""What a reader is told of their interests: that one has lapsed, and that a paper fits none."""

from world import date, on, subjects_in, write_days

from papertide.core.records.digest import digest_note
from papertide.core.records.events import Edit, Feedback


def ask_until(reader, topic, day):
    edit = Edit(action="set", part="direction", value=topic, weight=1, until=date(day))
    reader._log.record(Feedback(edits=(edit,)))


def weights(reader):
    return {each.name: each.weight for each in reader.profile().directions}


def test_an_interest_with_an_end_lapses_and_one_digest_says_so(library, reader, tmp_path):
    library.import_listings(write_days(tmp_path / "later", [3]))
    reader.digest(date(0))
    ask_until(reader, "glacier melt", 1)
    during, after = reader.digest(date(1)), reader.digest(date(2))
    assert "glaciers" in subjects_in(during.entries)
    assert "glaciers" not in subjects_in(after.entries)
    assert "glacier melt" not in weights(reader)
    told = "You asked for more on “glacier melt” until 2026-03-03, so it is no longer a direction."
    assert digest_note(after) == digest_note(reader.digest(date(2), refresh=True)) == told
    assert digest_note(during) == digest_note(reader.digest(date(3))) == ""


def test_a_list_that_reaches_back_to_a_lapsed_interest_says_so(reader):
    reader.digest(date(0))
    ask_until(reader, "glacier melt", 1)
    digest = reader.digest()
    assert "glaciers" in subjects_in(digest.entries)
    assert digest_note(digest).endswith("It counts one last time, for this list.")


def test_an_interest_that_was_raised_for_a_time_returns_to_its_weight(reader):
    reader.digest(date(0))
    before = weights(reader)
    ask_until(reader, "surface codes", 1)
    assert "back at its usual weight" in digest_note(reader.digest())
    assert weights(reader) == before


def test_reading_a_paper_of_another_field_counts_for_no_direction(reader, command):
    stray = on("markets", 0)[0].id
    assert "counts for none" in command("read", stray).err
    assert "counts for none" not in command("read", on("codes", 0)[0].id).err
    assert "1 paper on no direction" in command("profile").out
    assert [pick.paper for pick in reader.profile().uncredited] == [stray]
