from datetime import date

import pytest
from loopback import Reply
from sources.replies import causes, days, details, feed, feed_entry, joined, noon, preprint, rss

from papertide.sources.registry import fetch_new

TODAY, YESTERDAY = date(2026, 3, 10), date(2026, 3, 9)


@pytest.fixture
def journal(server, http):
    def fetch(body):
        server.on("/rss", body)
        return joined(fetch_new(http, {f"{server.url}/rss?key=hunter2": None}, noon(TODAY)))

    return fetch


def test_biorxiv_pages_by_rows_received(server, http):
    span = "/details/biorxiv/2026-03-05/2026-03-10"
    server.on(f"{span}/0", details(preprint(1), preprint(2, category="ecology"), total=99))
    server.on(f"{span}/2", details(preprint(3, version="2", published="10.1234/X"), {}, total=99))
    server.on(f"{span}/4", details())
    got = joined(fetch_new(http, {"biorxiv:cell-biology": date(2026, 3, 5)}, noon(TODAY)))
    [paper] = got.new
    assert (paper.title, paper.date) == ("Eels in vivo", YESTERDAY)
    assert paper.authors == ("A. Quill", "B. C. van Reed")
    assert [each.doi for each in got.revised] == ["10.1234/x"]
    assert (len(got.problems), got.cursors) == (1, {"biorxiv:cell-biology": YESTERDAY})


@pytest.mark.parametrize(
    "fault", [Reply(status=500), "Down", '{"messages": [{"status": "busy"}], "collection": []}']
)
def test_one_failing_service_leaves_the_rest(server, http, fault):
    server.on("/details/biorxiv/*", details(preprint(1), total=2), fault)
    server.on("/details/medrxiv/*", details(preprint(2, category="HIV/AIDS")))
    server.on("/atom/*", feed(TODAY, feed_entry("2603.00001")))
    got = joined(
        fetch_new(http, dict.fromkeys(["biorxiv", "medrxiv:hiv-aids", "cs.CL"]), noon(TODAY))
    )
    assert [paper.source for paper in got.new] == ["arxiv", "biorxiv", "medrxiv"]
    assert set(got.cursors) == {"cs.CL", "medrxiv:hiv-aids"}
    assert [cause.split()[0] for cause in causes(got)] == ["bioRxiv"]


def test_a_list_that_repeats_itself_ends(server, http):
    server.on("/details/*", details(preprint(1), total=500))
    got = joined(fetch_new(http, {"biorxiv": None}, noon(TODAY)))
    assert (len(got.new), got.cursors) == (1, {})


def test_a_pubmed_entry(journal):
    [paper] = journal(
        rss("""<title>Eels &lt;i&gt;sleep&lt;/i&gt;</title><link>https://example.org/1</link>
        <description>Eels sle...</description><content:encoded><![CDATA[
        <p>Tidal Lett. 2026 Mar 9;4(2):11. doi: 10.1234/Eel.5.</p><p><b>ABSTRACT</b></p>
        <p>Eels sleep at p &lt; 0.05.</p><p>PMID:<a href="x">1</a></p>]]></content:encoded>
        <dc:creator>Ada Quill</dc:creator><dc:creator>Reed, Bo</dc:creator>
        <dc:source>Tidal letters</dc:source><dc:identifier>pmid:1</dc:identifier>""")
    ).new
    assert (paper.id, paper.title, paper.date) == ("10.1234/eel.5", "Eels sleep", YESTERDAY)
    assert (paper.abstract, paper.venue) == ("Eels sleep at p < 0.05.", "Tidal letters")
    assert paper.authors == ("Ada Quill", "Bo Reed")


@pytest.mark.parametrize(
    "description",
    ["Volume 5, Issue 2, May 2026, Page 1-9", "Publication date: May 2026", "Tides, EarlyView."],
)
def test_boilerplate_is_no_abstract(journal, description):
    item = (
        f"<title>Eels</title><link>javascript:go()</link><description>{description}</description>"
    )
    [paper] = journal(rss(item)).new
    assert (paper.abstract, paper.url) == ("", "")


def test_editorials_stay_apart_and_keep_their_ids(journal):
    body = rss(*(f"<title>Editorial</title><link>https://example.org/{n}</link>" for n in (1, 2)))
    ids = set(days(journal(body).new))
    assert len(ids) == 2
    assert set(days(journal(body).new)) == ids


def test_no_paper_is_dated_after_today_or_not_at_all(journal):
    got = journal(
        rss("<title>A</title><dc:date>2026-09-01</dc:date>", "<title>B</title>", dated="")
    )
    assert [paper.date for paper in got.new] == [TODAY, TODAY]


@pytest.mark.parametrize(
    "fault",
    [Reply(status=404), "<html>Log in</html>", "", '<!DOCTYPE a [<!ENTITY b "c">]>' + rss()],
)
def test_a_failing_feed_is_named_without_its_key(journal, fault):
    got = journal(fault)
    [problem] = causes(got)
    assert "/rss" in problem
    assert "hunter2" not in problem
    assert not got.cursors


def test_recorded_replies(server, http, journal, wire):
    server.on("/details/*", next(wire.glob("biorxiv/*")).read_bytes())
    got = joined(fetch_new(http, {"biorxiv": None}, noon(date(2026, 7, 18))))
    assert (len(got.new), len(got.revised)) == (2, 1)
    journals = [journal(path.read_bytes()).new for path in sorted(wire.glob("journal-rss/*"))]
    assert [len(days(papers)) for papers in journals] == [5, 36, 5, 52]
    assert [sum(bool(each.abstract) for each in papers) for papers in journals] == [5, 0, 0, 32]
    assert all(papers[0].authors and papers[0].venue for papers in journals)
