"""A program written against `Reader.desk`."""

import pytest
from world import date, write_days

from papertide import Library, NotFoundError


def test_the_desk_works_as_it_was_released(words_alone, tmp_path):
    with Library() as library:
        library.import_listings(write_days(tmp_path / "days", range(2)))
        reader = library.start("surface codes")
        desk = reader.desk
        assert (desk.newest_day(), desk.digest(), desk.sheet()) == (None, None, None)

        older, newer = reader.digest(date(0)), reader.digest(date(1))
        assert (desk.newest_day(), desk.digest(), desk.digest(date(0))) == (date(1), newer, older)
        desk.count_as_shown(date(0))
        assert reader.last_digest() == older

        first, second = (entry.paper for entry in newer.entries[:2])
        assert desk.paper(f"https://arxiv.org/abs/{first.id}") == first
        desk.judge(first.id, "selected")
        desk.mark(first.id, state="reading", note="For the seminar")
        assert [(item.paper, item.note) for item in desk.shelf("seminar")] == [
            (first, "For the seminar")
        ]
        assert desk.open(second.id) is None
        assert desk.sheet().verdicts == {first.id: "selected"}
        assert desk.undo().startswith("Selected")
        with pytest.raises(NotFoundError, match="No stored paper"):
            desk.open("1")

        desk.mute("auction design")
        desk.follow(first.authors[0])
        assert list(reader.profile().muted) == ["auction design"]
        assert desk.sheet().followed == {first.authors[0]}
        desk.mute("auction design", on=False)
        desk.follow(first.authors[0], on=False)
        assert (reader.profile().muted, reader.profile().must_read) == ({}, ())
        assert [snapshot.date for snapshot in desk.history()] == [date(0), date(1), None]
        assert desk.gallery().panels("none", []) == {}
