"""The actions and views, called as a front end other than the web app would call them."""

import datetime as dt

import pytest
from world import date

from papertide import InputError, NotFoundError
from papertide.app import views
from papertide.app.actions import ACTIONS, report_on_upload, start_reader
from papertide.app.guards import feed_handle
from papertide.store import readers

FEED = "https://journal.example/feed?key=hush"


def run(reader, name, **arguments):
    return ACTIONS[name](**arguments).run(reader)


def test_slow_work_waits_to_be_run(reader):
    work = run(reader, "digest", date=date(0))
    assert reader.stored_digest(date(0)) is None
    work.run()
    paper = reader.stored_digest(date(0)).ids()[0]
    assert run(reader, "report", paper=paper).run().report_on == paper
    assert [listed.id for listed in reader.reading_list()] == [paper]


def test_no_action_reads_a_file_or_a_link_of_the_callers_choice(reader, library, tmp_path):
    (tmp_path / "mine.tex").write_text("Private.")
    for paper in (str(tmp_path / "mine.tex"), "http://127.0.0.1/paper.pdf"):
        with pytest.raises(NotFoundError, match="No stored paper"):
            run(reader, "report", paper=paper)
    with pytest.raises(InputError, match="private address"):
        run(reader, "add", part="feed", value="http://127.0.0.1/feed")
    with pytest.raises(InputError, match="begins with http"):
        page = str(tmp_path / "mine.tex")
        start_reader(library, "bo", about="", papers=[], page=page, categories="", uploads=[])
    assert reader.profile().feeds == ()


@pytest.mark.parametrize("name", ["1", feed_handle(FEED)])
def test_a_feed_is_shown_and_removed_without_its_key(reader, name):
    reader.add("feed", FEED)
    assert views.profile(reader).feeds == ("journal.example/feed",)
    run(reader, "remove", part="feed", value=name)
    assert reader.profile().feeds == ()


def test_undo_takes_back_an_opening_and_undo_answer_passes_over_it(reader):
    first, second = reader.digest(date(0)).ids()[:2]
    reader.judge(first, "selected")
    reader.open(second)
    assert reader.undo() == f"opening {second}"
    reader.open(second)
    assert reader.undo_answer().startswith("Selected")
    assert [(pick.paper, pick.kind) for pick in reader.profile().picks()] == [(second, "opened")]


def test_uploads_and_a_start_from_nothing_are_checked_before_any_work(reader, library, tmp_path):
    with pytest.raises(InputError, match="Choose a PDF"):
        report_on_upload(reader, tmp_path / "mine.tex", learn=True)
    with pytest.raises(InputError, match="Say what you work on"):
        start_reader(library, "bo", about="", papers=[""], page="", categories="", uploads=[])


def test_open_and_undo_learn_at_once_and_a_click_leaves_that_for_later(reader, library):
    def learned():
        with library._home.database.reading() as connection:
            _, profile = readers.snapshot(connection, reader._log.reader_id, dt.date.max)
        return {pick.paper for pick in profile.picks()}

    first, second = reader.digest(date(0)).ids()[:2]
    run(reader, "open", paper=first)
    assert learned() == set()
    reader.open("2")
    assert learned() == {first, second}
    reader.undo()
    assert learned() == {first}


def test_a_number_stands_for_a_paper_of_the_digest_shown_last(reader, library):
    second = reader.digest(date(0)).ids()[1]
    assert reader.paper("2").id == library.resolve_number(" #2") == second
    assert library.resolve_number("2603.00001", name="nobody") == "2603.00001"
    with pytest.raises(NotFoundError, match="no number 0"):
        library.resolve_number("0")
