"""The actions and views, called as a front end other than the web app would call them."""

import pytest
from world import date

from papertide import InputError, NotFoundError
from papertide.app import views
from papertide.app.actions import ACTIONS, start_reader
from papertide.app.guards import feed_handle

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
