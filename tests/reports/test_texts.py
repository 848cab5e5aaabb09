"""Where a report's text comes from, and what the graph adds."""

import gzip

import pytest
from graph.samples import EDITS, MOON, OPENING, forum, save_forums
from loopback import Loopback, Reply
from parsing.conftest import make_pdf as make_pdf
from reports.papers import ABSTRACT, BODY, ID, RESULT, SUMMARY, TITLE, packed
from sources.replies import api_entry, feed, oai, record
from world import write_days

from papertide import Library, NotFoundError, Paper


@pytest.fixture
def server():
    with Loopback() as started:
        started.on("/oai", oai("2026-03-10", record(ID, "2026-03-03", "2 Mar 2026 15:00")))
        yield started


@pytest.fixture
def pdf(make_pdf):
    lines = enumerate([*[OPENING] * 8, f"at the pier. {RESULT}"])
    head = [(72, 72, TITLE, 18), (72, 110, "1 Introduction", 12, "bold")]
    return make_pdf([*head, *((72, 130 + 12 * number, line) for number, line in lines)])


@pytest.mark.parametrize("basis", ["latex", "pdf", "abstract"])
def test_the_source_else_the_pdf_else_the_abstract(library, reader, server, pdf, basis):
    library.graph.insert(Paper(ID, TITLE, ABSTRACT, source="arxiv"))
    server.on("/src/*", packed() if basis == "latex" else gzip.compress(b"No TeX."))
    server.on("/pdf/*", pdf if basis == "pdf" else Reply(status=404))
    with Library(settings=server.settings()) as online:
        report = online.reader().report(f"https://arxiv.org/abs/{ID}")
    assert (report.basis, bool(report.notes)) == (basis, basis == "abstract")
    assert [paper.id for paper in reader.reading_list()] == [ID]
    assert reader.stored_report(ID) == report
    assert reader.report(ID).basis == basis  # Offline, from the graph.


@pytest.mark.parametrize("fault", [Reply(packed()[:-9]), Reply(status=500), Reply(status=406)])
def test_the_pdf_stands_in_for_a_source_that_fails_until_that_can_be_had(
    library, reader, server, pdf, fault
):
    library.graph.insert(Paper(ID, TITLE, ABSTRACT, source="arxiv"))
    server.on("/src/*", fault, packed())
    server.on("/pdf/*", pdf)
    for refresh, basis in ((False, "pdf"), (True, "latex")):
        with Library(settings=server.settings()) as online:
            assert online.reader().report(ID, refresh=refresh).basis == basis


@pytest.mark.parametrize(("answer", "version"), [(feed("2026-03-20", api_entry(ID)), 2), (None, 1)])
def test_a_paper_is_read_without_oai_pmh(library, reader, server, answer, version):
    library.graph.insert(Paper(ID, TITLE, ABSTRACT, source="arxiv"))
    server.on("/oai", Reply(status=503))
    server.on("/api/query", answer or Reply(status=406))
    server.on(f"/src/{ID}v{version}", packed())
    with Library(settings=server.settings()) as online:
        report = online.reader().report(ID)
    assert (report.basis, report.version) == ("latex", f"{ID}v{version}")


def test_an_unknown_paper_is_read_while_only_arxivs_files_can_be_had(reader, server):
    server.on("*", Reply(status=503))
    server.on(f"/src/{ID}v1", packed())
    with Library(settings=server.settings()) as online:
        report = online.reader().report(ID)
        assert (report.basis, report.paper.id, report.paper.title) == ("latex", ID, TITLE)
        with pytest.raises(NotFoundError, match="could not be looked up"):
            online.reader().report("2603.99999")
        assert online.graph.get(Paper, "2603.99999") is None


def test_a_link_to_a_pdf_and_one_to_a_page(reader, server, pdf, command, monkeypatch):
    server.on("/tides.pdf", pdf)
    server.on("/tides", "<!doctype html><html>")
    for name, value in server.environment().items():
        monkeypatch.setenv(name, value)
    found = command("read", f"{server.url}/tides.pdf", "--json").json
    assert (found["title"], found["url"]) == (TITLE, f"{server.url}/tides.pdf")
    assert "a web page" in command("read", f"{server.url}/tides", status=1).err


def test_a_feed_cannot_point_into_the_readers_network(library, reader, server, pdf):
    server.on("/tides.pdf", pdf)
    link = f"{server.url}/tides.pdf"
    library.graph.insert(Paper("10.5555/t", TITLE, ABSTRACT, source="feed", pdf_url=link))
    with Library(settings=server.settings()) as online:
        report = online.reader().report("10.5555/t")
    assert (report.basis, server.paths) == ("abstract", [])
    assert report.claims["one_sentence_summary"][0].text == SUMMARY


def test_evidence_counts_in_the_file_that_was_given(library, reader, save, pdf, tmp_path):
    reader.report(save())
    (path := tmp_path / f"{ID}v1.pdf").write_bytes(pdf)
    report = reader.report(path)
    kept = library.graph.document(f"versions:{report.version}")
    assert report.basis == kept.format == "pdf"
    assert reader.report(ID).basis == "latex"


def test_the_graph_adds_own_papers_reviews_and_changes(any_store, library, save, tmp_path):
    library.graph.insert(MOON)
    reader = library.start("tides", papers=[MOON.id])
    library.graph.ingest(save(body=BODY), save(f"{ID}v2.gz"))
    library.graph.import_files(save_forums(tmp_path / "forums.jsonl", forum(title=TITLE)))
    report = reader.report(ID)
    assert [(work.paper, work.mentions) for work in report.yours] == [(MOON.id, 2)]
    assert [(r.decision, r.scores) for r in report.reviewing] == [("Accept (Poster)", ("8",))]
    assert report.changes[0].startswith("Version 2: 2 paragraphs (2 added)")
    assert "limitations" not in reader.report(f"{ID}v1").claims


@pytest.fixture
def any_store(store_url):
    """Set before the library opens."""


def test_a_forum_with_no_paper(library, reader, tmp_path):
    library.graph.import_files(save_forums(tmp_path / "forums.jsonl", forum(), *EDITS))
    report = reader.report("https://openreview.net/forum?id=F1")
    assert (report.basis, report.reviewing[0].scores) == ("abstract", ("8",))
    assert reader.report(report.paper.id).reviewing == report.reviewing


def test_read_takes_what_was_just_selected_and_goes_past_a_bad_item(command, tmp_path, save):
    command("import", write_days(tmp_path / "days", range(1)))
    command("init", "--about", "surface codes")
    assert "selected nothing" in command("read", status=1).err
    shown = [paper["id"] for paper in command("digest", "--json").json["papers"]]
    command("feedback", "1 2")
    assert [each["id"] for each in command("read", "--json").json] == shown[:2]
    assert [each["id"] for each in command("read", "2,1", "--json").json] == shown[1::-1]
    ended = command("read", "999", "absent.pdf", save("tides.gz"), status=1)
    assert "no number 999" in ended.err and "absent.pdf" in ended.err and TITLE in ended.out
