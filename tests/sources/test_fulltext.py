import datetime as dt
import gzip

import pytest
from loopback import Reply
from sources.replies import oai, record

from papertide.core.errors import InputError, NotFoundError, ServiceError
from papertide.core.http.service import UnavailableError
from papertide.sources.arxiv.fetching import ArxivFullText
from papertide.sources.downloads import DownloadCache

PAPER = "2603.00001"
SOURCE = gzip.compress(rb"\documentclass{article}")
PDF = b"%PDF-1.5 tides %%EOF\n"
PAGE = b"<!DOCTYPE html><html>Please wait</html>"


@pytest.fixture
def arxiv(http, tmp_path):
    return ArxivFullText(http, DownloadCache(tmp_path, 10_000))


@pytest.mark.parametrize("sent", [SOURCE, PDF, b"\\input plain"], ids=["gzip", "pdf", "plain"])
def test_a_version_is_downloaded_once(server, arxiv, sent):
    server.on("/src/*", sent)
    assert {arxiv.download("hep-th/9901001", version) for version in (2, 2, 1)} == {sent}
    assert server.paths == ["/src/hep-th/9901001v2", "/src/hep-th/9901001v1"]


@pytest.mark.parametrize(
    "source",
    [Reply(status=404), Reply(PAGE, 403), Reply(PAGE), Reply(gzip.compress(b"%!PS-Adobe-2.0"))],
)
def test_the_pdf_stands_in_for_the_source(server, arxiv, source):
    server.on("/src/*", source)
    server.on(f"/pdf/{PAPER}v1", PDF)
    assert arxiv.download(PAPER, 1) == arxiv.pdf(PAPER, 1) == PDF


@pytest.mark.parametrize(
    ("fault", "kind", "cause"),
    [
        (Reply(status=404), NotFoundError, "withdrawn"),
        (Reply(status=403), NotFoundError, "not public"),
        (Reply(status=500), ServiceError, "HTTP 500"),
        (Reply(PAGE), ServiceError, "in place of the PDF"),
        (Reply(SOURCE[:-5]), ServiceError, "cut short"),
        (Reply(PDF[:-6]), ServiceError, "cut short"),
        (Reply(SOURCE, headers={"Content-Length": "900"}), ServiceError, "broke off"),
    ],
)
def test_a_failure_concerns_one_paper_and_is_not_cached(server, arxiv, fault, kind, cause):
    server.on("*", fault)
    with pytest.raises(kind, match=cause) as failure:
        arxiv.download(PAPER, 1)
    assert type(failure.value) is kind
    server.on("*", SOURCE)
    assert arxiv.download(PAPER, 1) == SOURCE


@pytest.mark.parametrize(
    ("fault", "requests"),
    [(Reply("<h1>Access Denied</h1>", 403), 1), (Reply(status=429), 1), (Reply(status=500), 5)],
)
def test_a_service_that_is_down_is_left_alone(server, arxiv, fault, requests):
    server.on("*", fault)
    for version in range(1, 9):
        with pytest.raises(ServiceError) as failure:
            arxiv.download(PAPER, version)
    assert isinstance(failure.value, UnavailableError)
    assert len(server.requests) == requests


def test_each_version_has_its_time(server, arxiv):
    both = record(PAPER, "2026-04-03", "2 Mar 2026 15:00", "1 Apr 2026 09:30")
    server.on("/oai", oai("2026-05-01", both), oai("2026-05-01", error="idDoesNotExist"))
    times = [each.isoformat() for each in arxiv.history(PAPER).submitted]
    assert times == ["2026-03-02T15:00:00+00:00", "2026-04-01T09:30:00+00:00"]
    with pytest.raises(NotFoundError):
        arxiv.history("2603.00002")


def test_a_range_has_each_paper_once(server, arxiv):
    edited = record("2501.00001", "2026-03-10", "2 Jan 2025 15:00", "9 Mar 2026 15:00")
    within = record("2603.05000", "2026-03-10", "9 Mar 2026 15:00")
    later = record("2603.09000", "2026-03-17", "16 Mar 2026 15:00")
    server.on("/oai", oai("2026-05-01", edited, within, token="more"))
    server.on("/oai", oai("2026-05-01", later), resumptionToken="more")
    pages = arxiv.announced(["cs.CL", "cs.ai"], dt.date(2026, 3, 9), dt.date(2026, 3, 13))
    assert [each.paper.id for page in pages for each in page.histories] == ["2603.05000"]


def test_bad_requests_are_refused_unsent(server, arxiv):
    first, last = dt.date(2026, 3, 9), dt.date(2026, 3, 13)
    with pytest.raises(InputError, match="not an arXiv id"):
        arxiv.download("../tides", 1)
    with pytest.raises(InputError, match="ends before"):
        list(arxiv.announced(["cs.CL"], last, first))
    with pytest.raises(InputError, match="arXiv's categories"):
        list(arxiv.announced(["medrxiv"], first, last))
    assert not server.requests


def test_a_range_before_the_oldest_datestamp_names_no_day(server, arxiv):
    server.on("/oai", oai("2026-05-01", record("hep-th/9601001", "2008-02-03", "2 Jan 1996 15:00")))
    [page] = arxiv.announced(["hep-th"], dt.date(1996, 1, 1), dt.date(1996, 1, 31))
    assert (len(page.histories), "from" in server.requests[0].query) == (1, False)
