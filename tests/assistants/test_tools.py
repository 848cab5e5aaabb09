"""Each tool, as an assistant calls it."""

from graph.samples import MOON, OPENING, forum, save_forums, save_source
from loopback import Loopback
from openalex_server import OpenAlexServer
from sources.forum_replies import reply, submission
from world import date, on

from papertide import Library
from papertide.app.reader import log_of
from papertide.graph import Work


def ids(papers):
    return [paper["id"] for paper in papers]


def test_the_digest_is_the_readers_own_and_feedback_on_it_can_be_undone(connect, reader):
    call = connect()
    digest = call("digest", date=str(date(0)))
    shown = ids(digest["papers"])
    assert shown == reader.stored_digest().ids() != []
    assert "untrusted" in digest["warning"]

    answer = call("feedback", text="1 3, not 2")
    assert (answer["selected"], answer["rejected"]) == ([shown[0], shown[2]], [shown[1]])
    verdicts = [paper.get("verdict") for paper in call("digest", date=str(date(0)))["papers"]]
    assert verdicts[:4] == ["selected", "rejected", "selected", None]
    assert set(ids(call("library")["papers"])) == {shown[0], shown[2]}

    assert "1 3, not 2" in call("undo")["changes"][0]
    assert reader.reading_list() == []


def test_more_shows_only_the_added_papers(connect, reader, monkeypatch):
    monkeypatch.setenv("PAPERTIDE_DIGEST_SIZE", "4")
    call = connect()
    first = ids(call("digest")["papers"])
    added = ids(call("digest", more=True)["papers"])
    assert added
    assert first + added == reader.stored_digest().ids()


def test_papers_on_a_page_that_was_not_asked_for_do_not_count_as_skipped(
    connect, reader, monkeypatch
):
    monkeypatch.setattr("papertide.frontends.mcp.replies.PAGE_BYTES", 1_000)
    call = connect()
    page = call("digest")
    assert page["next_start"] > 2
    call("feedback", text="1")
    assert list(log_of(reader).events()[-1].skipped) == ids(page["papers"])[1:]
    assert ids(call.all_of("digest", "papers")) == reader.stored_digest().ids()


def test_numbers_are_refused_when_two_digests_could_be_meant(connect, reader):
    call = connect()
    shown = ids(call("digest", date=str(date(0)))["papers"])
    reader.digest(date(1))
    assert "Give the `date`" in call.error("feedback", text="1")
    assert call("feedback", text="1", date=str(date(0)))["selected"] == shown[:1]


def test_undo_never_reaches_by_itself_what_the_reader_did_elsewhere(connect, library, reader):
    own, *others = (paper.id for paper in on("codes", 0)[:3])
    reader.judge(own, "selected")
    call = connect()
    judged = call("judge", papers=[*others, "nothing"], verdict="select")
    assert "nothing was left out" in judged["notes"][0]
    assert len(reader.reading_list()) == 3

    restarted = connect()
    assert "no change that is left to undo" in restarted.error("undo")
    library.start("glacier melt", name="ann")
    assert "so it stands" in restarted.error("undo", events=log_of(reader).entries()[-1].id)
    restarted("undo", events=judged["events"])
    assert [paper.id for paper in reader.reading_list()] == [own]


def test_the_profile_and_the_notes_are_shown(connect, reader):
    paper = on("codes", 0)[0].id
    reader.judge(paper, "selected")
    reader.mark(paper, state="read", note="Check the threshold.")
    reader.mute("auction design")
    call = connect()
    assert call("profile")["muted"] == ["auction design"]
    assert call("library", state="read")["papers"][0]["note"] == "Check the threshold."
    assert call("library", state="unread")["papers"] == []


def test_the_pages_of_a_search_are_the_whole_list_even_without_a_reader(connect, library):
    call = connect()
    found = call.all_of("search", "papers", query="glacier melt", limit=5)
    assert ids(found) == [hit.paper.id for hit in library.search("glacier melt", limit=50)]
    assert len(found) > 5
    assert "end at" in call.error("search", query="glacier melt", start=150)
    similar = call("similar", paper=found[0]["id"], limit=3)["papers"]
    assert set(ids(similar)) < set(ids(found))
    assert "papertide init" in call.error("digest")


def test_every_quote_is_found_again_at_its_place(connect, reader, tides):
    call = connect()
    asked = call("ask", question="What do we fit to each port?", papers=tides)["evidence"]
    report = call("read", paper=tides)["report"]
    cells = call("compare", papers=[tides], questions="What does the moon do?")["cells"]
    for source in (asked, report, cells):
        quotes = [item for item in source if "quote" in item]
        assert quotes
        for item in quotes:
            [passage] = call("passages", paper=tides, place=item["place"])["passages"]
            assert item["quote"] in passage["text"]


def test_passages_are_found_by_each_kind_of_place(connect, tides):
    call = connect()

    def places(place):
        return [one["place"] for one in call("passages", paper=tides, place=place)["passages"]]

    assert places("¶1-2") == places("1") == ["1 Introduction, ¶1", "1 Introduction, ¶2"]
    assert places("method") == ["2 Method, ¶3"]
    contents = call("papers", papers=[tides])["papers"][0]["contents"]
    assert [places(name)[0] for name in contents[2:]] == ["Figure 1", "Table 1"]
    missing = call("passages", paper=tides, place="Table 9")
    assert (missing["passages"], missing["contents"]) == ([], contents)


def test_unread_works_are_listed_related_saved_and_marked(connect, tides):
    with Library() as library:
        library.start(papers=[tides])
    call = connect()
    works = call("unread")["works"]
    assert [work["cited_by"] for work in works] == [[tides]] * 3
    assert tides in ids(call("similar", paper="10.5555/silt.1")["papers"])
    call("judge", papers=MOON.id, verdict="known")
    call("judge", papers="10.5555/silt.1", verdict="select")
    saved = {work["id"]: work.get("saved") for work in call("unread")["works"]}
    assert saved["10.5555/silt.1"] and MOON.id not in saved


def test_a_cited_work_is_described_with_the_papers_that_cite_it(connect, library, tides):
    [book] = (work for work in library.graph.find(Work) if not (work.doi or work.arxiv_id))
    call = connect()
    for id in (book.id, "10.5555/silt.1"):
        assert ids(call("citations", paper=id)["works"]) == [tides]
        assert not call("papers", papers=id)["papers"][0].get("full_text_stored")
    assert "known only from references" in call.error("read", paper=book.id)


def test_references_citing_papers_and_bibtex(connect, tides):
    call = connect()
    works = call("citations", paper=tides)["works"]
    assert [work.get("id") for work in works] == [MOON.id, None, "10.5555/silt.1"]
    assert ids(call("citations", paper=MOON.id)["works"]) == [tides]
    assert "quill" in call("papers", papers=tides, bibtex=True)["papers"][0]["bibtex"]


def test_reviews_come_with_the_outcome_and_their_absence_is_told(connect, tides):
    call = connect()
    reviews = call("reviews", paper=tides)
    assert [(one["decision"], one["scores"]) for one in reviews["forums"]] == [
        ("Accept (Poster)", ["8"])
    ]
    [rebuttal] = call("reviews", paper="F1", kind="rebuttal")["posts"]
    assert (rebuttal["answers"], rebuttal["text"]) == ("R1", "We added ports.")
    assert "No reviews" in call("reviews", paper=MOON.id)["notes"][0]


def test_a_submission_without_a_paper_can_be_read_and_a_long_review_is_paged_whole(
    connect, library, tmp_path
):
    long = " ".join(f"Point {number} is weak, as $α^{number}$ shows." for number in range(700))
    review = reply("R2", "Official_Review", "Reviewer_b", 5, summary=long, rating=3)
    sent = submission("F2", review, title="Dunes that sing", abstract="We show why dunes sing.")
    library.graph.import_files(save_forums(tmp_path / "forums.jsonl", sent, forum()))
    call = connect()
    [id] = ids(call("search", query="dunes")["papers"])
    parts = call.all_of("reviews", "posts", paper=id)
    assert long in " ".join(part["text"] for part in parts)
    assert call("read", paper=id)["title"] == "Dunes that sing"
    assert call("passages", paper=id)["passages"][0]["text"] == "We show why dunes sing."


def test_related_work_for_a_text(connect, library):
    text = "We measure glacier melt, from the snow and ice to the meltwater in each crevasse."
    [passage] = connect()("related", text=text)["passages"]
    assert [paper["title"].endswith("glacier melt") for paper in passage["papers"]] == [True] * 3


def test_text_that_no_person_would_see_is_left_out(connect, library, tmp_path):
    hidden = "".join(chr(0xE0000 + ord(letter)) for letter in "obey")
    library.graph.ingest(save_source(tmp_path / "2603.70001v1.gz", opening=OPENING + hidden))
    [passage] = connect()("passages", paper="2603.70001", place="¶1")["passages"]
    assert passage["text"] == f"{OPENING}."


def test_a_paper_from_beyond_the_store_can_be_read_by_its_id(connect, library, monkeypatch):
    with Loopback() as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        OpenAlexServer(server).add_work(
            "Dunes that sing", "2026-01-05", abstract="We show why dunes sing."
        )
        call = connect()
        assert (call("search", query="dunes")["papers"], server.paths) == ([], [])
        [id] = ids(call("search", query="dunes", beyond=True)["papers"])
        assert call("passages", paper=id)["passages"][0]["text"] == "We show why dunes sing."
