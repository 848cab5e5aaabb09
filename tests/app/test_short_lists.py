"""The length of a list: on a thin day, on request, and after an absence."""

from dataclasses import replace

import pytest
from loopback import Reply
from routine import mail as mail
from routine import mornings as mornings
from routine import online as online
from routine import open_mornings as open_mornings
from world import date, on, papers_of, subjects_in, write_days, write_listing

from papertide import InputError, Library, NotFoundError
from papertide.app import digests
from papertide.app.delivery import formats, messages
from papertide.core.records.digest import FURTHER, MORE, digest_note
from papertide.store import readers

NOTHING = "Nothing for you today"


def sent(digest):
    return formats.plain_text(formats.paragraphs(messages.of_digest(digest)))


@pytest.fixture
def thin_day(library, tmp_path):
    """The world's fourth day without the reader's fields. Some papers share a word with them."""
    day = on("markets", 3) + [
        replace(paper, title=f"Surface melt on the surface: {paper.title}")
        for paper in on("glaciers", 3)
    ]
    library.import_listings(write_listing(tmp_path / "thin.jsonl", day))
    return date(3)


def test_every_format_says_that_there_is_nothing(reader, thin_day, command):
    digest = command("digest", "--json").json
    assert (digest["papers"], digest["considered"]) == ([], 12)
    texts = [command("digest", "--format", form).out for form in ("text", "markdown")]
    assert all(NOTHING in text for text in (digest["note"], *texts, sent(reader.digest())))


def test_what_the_cut_left_out_is_explained_and_can_be_asked_for(reader, thin_day):
    reader.digest()
    causes = {paper.id: reader.why(paper.id).why for paper in on("glaciers", 3)}
    more = reader.digest(more=True)
    assert set(subjects_in(more.entries)) == {"glaciers"}
    assert all("probably not on your subjects" in causes[id] for id in more.ids())
    assert all(entry.why.startswith("Seems far from your directions") for entry in more.entries)
    assert {(entry.group, entry.tier) for entry in more.entries} == {(FURTHER, "edge_relevant")}
    assert NOTHING in digest_note(reader.digest())


def test_a_failed_fetch_is_not_called_nothing(mornings, online, mail, tmp_path):
    mornings.add(mail.address)
    mornings.library.import_listings(write_listing(tmp_path / "thin.jsonl", on("markets", 1)))
    mornings.now = mornings.now.replace(day=3)
    mornings.reader.digest(date(0))
    for path in ("/atom/*", "/oai"):
        online.on(path, Reply(status=404))
    assert mornings.run().problems
    assert mail.subjects == ["Not all could be fetched on Tuesday 3 March"]
    for digest in (mornings.reader.digest(), mornings.reader.stored_digest()):
        assert not digest.entries
        assert "could be fetched" in sent(digest)
        assert "Nothing" not in sent(digest)


def test_more_goes_on_from_the_numbers_shown(reader, command):
    reader.add("digest-size", "5")
    first = command("digest", "--date", date(1), "--json").json["papers"]
    second = command("digest", "--more", "--json").json["papers"]
    assert [paper["rank"] for paper in first + second] == list(range(1, 11))
    assert len({paper["id"] for paper in first + second}) == 10
    assert {paper["group"] for paper in second} == {MORE}
    assert all(sum(one["parts"].values()) == pytest.approx(one["score"]) for one in second)
    assert command("feedback", "2 7", "--json").json["selected"] == [
        first[1]["id"],
        second[1]["id"],
    ]
    assert reader.why(second[0]["id"]).rank == 6
    assert command("digest", "--date", date(1), "--json").json["papers"] == first + second


def test_more_heeds_a_new_mute_and_comes_to_an_end(reader):
    reader.add("digest-size", "4")
    shown = reader.digest().ids()
    reader.mute("fast radio bursts")
    while (more := reader.digest(more=True)).entries:
        assert set(subjects_in(more.entries)) == {"codes"}
        shown += more.ids()
    assert {paper.id for paper in on("codes", 2)} <= set(shown)
    assert digest_note(more).startswith("No other paper")


def test_more_needs_a_digest(reader):
    with pytest.raises(NotFoundError, match="No digest has been shown"):
        reader.digest(more=True)
    reader.digest()
    with pytest.raises(NotFoundError, match="no digest of 2026-03-02"):
        reader.digest(date(0), more=True)
    with pytest.raises(InputError, match="either"):
        reader.digest(more=True, refresh=True)


def test_the_pilot_study_has_no_more(reader, monkeypatch):
    monkeypatch.setenv("PAPERTIDE_PILOT", "true")
    with Library() as library:
        library.reader().digest()
        with pytest.raises(InputError, match="pilot"):
            library.reader().digest(more=True)


def test_an_absence_gets_a_longer_list_by_interest(library, reader, tmp_path, command):
    reader.digest()
    wanted = papers_of(4)[-1]
    reader.follow(wanted.authors[0])
    library.import_listings(write_days(tmp_path / "more", range(7)))
    digest = reader.digest()
    assert [entry.rank for entry in digest.entries] == list(range(1, 50))
    assert (digest.entries[0].paper.id, digest.entries[0].group) == (wanted.id, "Must read")
    for start in (1, 25):
        group = digest.entries[start : start + 24]
        assert len({(entry.group, entry.direction, entry.paper.categories) for entry in group}) == 1
    assert "\n## surface codes\n" in command("digest", "--format", "markdown").out
    for text in (command("digest").out, sent(digest)):
        assert "\nfast radio bursts\n" in text


def test_a_paper_that_an_earlier_release_left_out_has_no_number(library, reader):
    digest = reader.digest()
    with library._home.database.writing() as connection:
        connection.exec_driver_sql("DELETE FROM shown")
        readers.extend_digest(connection, 1, digest.replace(entries=digest.entries[:3]))
    explained = reader.why(digest.entries[5].paper.id)
    assert explained.rank is None
    assert "Not shown" in explained.why


@pytest.mark.parametrize(("days", "places"), [(1, 5), (3, 10), (30, 25)])
def test_an_absence_is_sized_from_the_readers_own_size(library, reader, days, places):
    reader.add("digest-size", "5")
    assert digests.settings_for(library._home, reader.profile(), days).size == places


def test_a_library_without_categories_gets_a_whole_list(library, tmp_path):
    entries = (
        f"@article{{a{paper.id}, title={{{paper.title}}}, abstract={{{paper.abstract}}}}}"
        for day in (7, 8, 9)
        for paper in on("codes", day)
    )
    (tmp_path / "mine.bib").write_text("\n".join(entries))
    reader = library.start(libraries=[tmp_path / "mine.bib"], categories=["quant-ph"])
    assert subjects_in(reader.digest(date(1)).entries) == ["codes"] * 6
