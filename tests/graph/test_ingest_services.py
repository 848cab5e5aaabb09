import datetime as dt
import gzip
import json
import time

import pytest
from graph.samples import EDITS, MOON, OPENING, forum, save_source, source
from loopback import Reply
from sources.forum_replies import VENUE
from sources.replies import oai, record

from papertide import InputError, NotFoundError, ServiceError
from papertide.graph import Author, Change, Citation, Submission, Version, VersionAuthor
from papertide.graph.ingest.arxiv import ingest_paper
from papertide.graph.ingest.openreview import ingest_forum

FIRST, SECOND = "2603.00001", "2603.00002"
SENT, RESENT = "2 Mar 2026 15:00", "6 Mar 2026 15:00"


def announce(server, *records, answered="2026-03-10"):
    server.on("/oai", oai(answered, *records))


def downloads(server):
    return [path for path in server.paths if path.startswith(("/src", "/pdf"))]


@pytest.fixture(autouse=True)
def sources(server):
    server.on("/src/*", lambda r: gzip.compress(source(f"{OPENING} in {r.path[-2:]}").encode()))


def test_a_new_version_is_fetched_dated_and_kept_beside_the_old(online, server):
    with online() as library:
        graph = library.graph
        announce(server, record(FIRST, "2026-03-03", SENT))
        assert graph.ingest(f"https://arxiv.org/abs/{FIRST}").added == 1
        assert graph.ingest(FIRST).known == 1
        announce(server, record(FIRST, "2026-03-09", SENT, RESENT))
        assert graph.ingest(FIRST).added == 1
        assert [(v.number, v.time.day) for v in graph.versions(FIRST)] == [(1, 3), (2, 6)]
        assert graph.diff(FIRST)[0].has_full_text
        assert "no version 7" in graph.ingest(f"{FIRST}v7").problems[0]
    assert downloads(server) == [f"/src/{FIRST}v1", f"/src/{FIRST}v2"]


def test_arxivs_times_replace_those_of_files_in_revisions_too(online, server, tmp_path):
    announce(server, record(FIRST, "2026-03-09", SENT, RESENT))
    with online() as library:
        graph = library.graph
        graph.ingest(*(save_source(tmp_path / f"{FIRST}v{number}.gz") for number in (1, 2)))
        graph.ingest(FIRST)
        assert [len(graph.as_of(dt.date(2026, 3, day)).diff(FIRST)) for day in (5, 6)] == [0, 1]


def test_a_range_with_all_versions_where_one_download_fails(online, server):
    old = record("2501.00001", "2026-03-04", "2 Jan 2025 15:00")
    announce(
        server, old, record(FIRST, "2026-03-09", SENT, RESENT), record(SECOND, "2026-03-03", SENT)
    )
    server.on(f"/src/{SECOND}v1", Reply(status=500), gzip.compress(source().encode()))
    with online() as library:
        graph, march = library.graph, (dt.date(2026, 3, 1), dt.date(2026, 3, 5))
        tally = graph.ingest_announced(["cs.CL"], *march, all_versions=True)
        assert (tally.added, tally.failed) == (2, 1)
        [job] = graph.unfinished()
        assert (job.source, "HTTP 500" in job.detail) == (SECOND, True)
        assert graph.ingest(job.source).added == 1
        assert graph.stats()["version_categories"] == 3


def test_the_pdf_stands_in_for_a_source_that_cannot_be_parsed(online, server, pdf):
    announce(server, record(FIRST, "2026-03-03", SENT))
    server.on("/src/*", gzip.compress(b"%auto-ignore"))
    server.on("/pdf/*", pdf("pier"))
    with online() as library:
        assert library.graph.ingest(FIRST).failed == 0
        assert library.graph.document(FIRST).format == "pdf"


def test_a_crawl_survives_an_outage_and_a_restart(online, server):
    old = record("2501.00001", "2026-03-04", "2 Jan 2025 15:00")
    announce(server, old, record(FIRST, "2026-03-03", SENT), record(SECOND, "2026-03-03", SENT))
    server.on(f"/src/{SECOND}v1", Reply(status=429), gzip.compress(source().encode()))
    with online() as library:
        [tally] = library.graph.crawl(["cs.CL"], start=dt.date(2026, 3, 2))
    assert (tally.added, "HTTP 429" in tally.stopped) == (1, True)

    server.on(
        "/oai", oai("2026-03-11", record(FIRST, "2026-03-10", SENT, RESENT)), verb="ListRecords"
    )
    with online() as library:
        [tally] = library.graph.crawl(["cs.CL"])
        ids = [version.id for version in library.graph.find(Version)]
    assert (ids, tally.stopped) == ([f"{FIRST}v1", f"{FIRST}v2", f"{SECOND}v1"], "")
    assert [r.query["from"] for r in server.requests if "from" in r.query][-1] == "2026-03-09"


def test_a_restarted_crawl_keeps_its_schedule(online, server, monkeypatch):
    announce(server)
    day, began = dt.timedelta(days=1), dt.datetime(2026, 3, 10, tzinfo=dt.UTC)
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    with online(began) as library:
        next(library.graph.crawl(["cs.CL"], every=day))
    with online(began + dt.timedelta(hours=20)) as library:
        rounds = library.graph.crawl(["cs.CL"], every=day)
        next(rounds), next(rounds)
    assert [seconds / 3600 for seconds in pauses if seconds > 60] == [4, 24]


def test_semantic_scholar_names_authors_and_references_once_it_answers(online, server):
    for paper_id in (FIRST, SECOND):
        server.on(
            "/oai",
            oai("2026-03-10", record(paper_id, "2026-03-03", SENT)),
            identifier=f"oai:arXiv.org:{paper_id}",
        )
    server.on("/scholar/paper/batch", Reply(status=500))
    with online() as library:
        assert library.graph.ingest(FIRST, SECOND).added == 2
        assert library.graph.stats()["authors"] == 1

    answer = {
        "paperId": "x",
        "citationCount": 3,
        "authors": [{"authorId": "77", "name": "A. Quill"}],
    }
    wind = {"title": "Wind surges in narrow northern estuaries", "externalIds": {"ArXiv": MOON.id}}
    server.on("/scholar/paper/batch", json.dumps([answer, answer]))
    server.on("/scholar/paper/*/references", json.dumps({"data": [{"citedPaper": wind}]}))
    with online() as library:
        graph = library.graph
        graph.insert(MOON)
        graph.link()
        assert [(author.id, author.name) for author in graph.find(Author)] == [("77", "Ada Quill")]
        assert len(list(graph.find(VersionAuthor, author_id="77"))) == 2
        assert graph.get(Citation, f"{FIRST}v1/c1").resolved_by == "semantic-scholar"
        assert graph.versions(FIRST)[0].citation_count == 3
        asked = len(server.requests)
        graph.link()
    assert len(server.requests) == asked


def test_offline_nothing_is_asked_and_the_id_waits(graph):
    assert "offline" in graph.ingest(FIRST).stopped
    assert [(job.source, job.state) for job in graph.unfinished()] == [(FIRST, "waiting")]


@pytest.fixture
def venue(server, pdf):
    server.on("/v2/notes", json.dumps({"notes": [forum()]}))
    server.on("/v2/notes", json.dumps({"notes": [forum("F2", pdf="")]}), after="F1")
    server.on("/v2/notes", json.dumps({"notes": []}), after="F2")
    server.on("/v2/notes/edits", json.dumps({"edits": []}))
    server.on("/v2/notes/edits", json.dumps({"edits": EDITS}), **{"note.id": "F1"})
    server.on("/v2/notes/edits/attachment", pdf("pier"))
    server.on("/v2/pdf", pdf("old stone pier"))
    profile = {"id": "~Ada_Quill1", "content": {"homepage": "https://example.org/ada"}}
    server.on("/v2/profiles/search", json.dumps({"profiles": [profile]}))


def test_a_venue_brings_profiles_pdfs_and_aligned_revisions(online, server, venue):
    with online() as library:
        graph = library.graph
        assert graph.ingest_venue("ICLR 2025").failed == 0
        assert graph.get(Author, "~Ada_Quill1").homepage == "https://example.org/ada"
        [step] = graph.diff("F1")
        assert step.has_full_text
        assert "old stone pier" in step.edits[-1].after
        assert [note.id for note in step.reviews] == ["R1", "A1"]
        assert [change.before_id for change in graph.find(Change)] == ["E1/p0"]
        server.requests.clear()
        assert graph.ingest_venue(VENUE).added == 0
    assert set(server.paths) == {"/v2/notes", "/v2/profiles/search"}


def test_a_venue_resumes_after_a_rate_limit(online, server, venue):
    limit = Reply(status=429, headers={"Retry-After": "1800"})
    server.on("/v2/notes", limit, json.dumps({"notes": [forum("F2")]}), after="F1")
    with online() as library:
        assert "1,800" in library.graph.ingest_venue(VENUE, skip_pdfs=True).stopped
    server.requests.clear()
    with online() as library:
        assert library.graph.ingest_venue(VENUE, skip_pdfs=True).added == 1
        assert [each.id for each in library.graph.find(Submission)] == ["F1", "F2"]
    assert server.requests[0].query["after"] == "F1"


@pytest.mark.parametrize("headers", [{}, {"Retry-After": "1800"}])
def test_a_rate_limit_on_pdfs_leaves_only_the_pdfs_for_later(online, server, venue, pdf, headers):
    server.on("/v2/notes", json.dumps({"notes": [forum("F2")]}), after="F1")
    server.on("/v2/notes/edits", json.dumps({"edits": []}))
    server.on("/v2/pdf", Reply(status=429, headers=headers), pdf("quay"))
    with online() as library:
        result = library.graph.ingest_venue(VENUE)
        assert (result.added, result.stopped, server.paths.count("/v2/pdf")) == (2, "", 1)
        [problem] = result.problems
        assert "HTTP 429" in problem
        assert [job.state for job in library.graph.unfinished()] == ["waiting"] * 2
    with online() as library:
        library.graph.ingest_venue(VENUE)
        assert library.graph.unfinished() == []
        assert "quay" in library.graph.document("F2").paragraphs[-1].text


def test_a_failed_pdf_is_retried_by_its_recorded_source(online, server, venue, pdf):
    server.on("/v2/pdf", Reply(status=500), pdf("quay"))
    with online() as library:
        assert library.graph.ingest("https://openreview.net/forum?id=F1").failed == 1
        library.graph.ingest(*(job.source for job in library.graph.unfinished()))
        assert library.graph.unfinished() == []
        assert "quay" in library.graph.document("F1").paragraphs[-1].text


def test_one_paper_is_fetched_once_and_falls_back_on_its_pdf(online, server, pdf):
    announce(server, record(FIRST, "2026-03-03", SENT))
    server.on("/src/*", gzip.compress(b"%auto-ignore"))
    server.on("/pdf/*", pdf("pier"))
    with online() as library:
        ingest_paper(library._home, FIRST)
        server.requests.clear()
        ingest_paper(library._home, f"{FIRST}v1")
        assert library.graph.document(FIRST).format == "pdf"
        assert library.graph.unfinished() == []
    assert server.requests == []


@pytest.mark.parametrize(
    ("name", "error"), [(f"{FIRST}v7", NotFoundError), (f"{FIRST}v1", InputError)]
)
def test_one_paper_raises_the_cause_that_a_run_reports(online, server, name, error):
    announce(server, record(FIRST, "2026-03-03", SENT))
    server.on("/src/*", gzip.compress(b"%auto-ignore"))
    server.on("/pdf/*", b"%PDF-1.4 cut short")
    with online() as library:
        with pytest.raises(error) as raised:
            ingest_paper(library._home, name)
        [job] = library.graph.unfinished()
        assert (job.source, job.state, job.detail) == (name, "failed", str(raised.value))
        assert library.graph.ingest(name).problems == [job.detail]


def test_one_paper_waits_after_an_outage(library):
    with pytest.raises(ServiceError, match="offline"):
        ingest_paper(library._home, FIRST)
    assert [(job.source, job.state) for job in library.graph.unfinished()] == [(FIRST, "waiting")]


def test_one_forum_is_stored_though_a_pdf_fails_and_is_completed_later(online, server, venue, pdf):
    server.on("/v2/pdf", Reply(status=500), pdf("quay"))
    with online() as library:
        ingest_forum(library._home, "F1")
        [job] = library.graph.unfinished()
        assert "HTTP 500" in job.detail
        ingest_forum(library._home, "F1")
        assert library.graph.unfinished() == []
        assert "quay" in library.graph.document("F1").paragraphs[-1].text
