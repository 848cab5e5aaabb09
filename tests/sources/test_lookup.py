from datetime import date

from loopback import Reply
from sources.replies import api_entry, details, feed, oai, preprint, record

from papertide.sources.registry import look_up_many


def test_fifty_ids_take_one_request(server, http):
    ids = [f"2603.{number:05}" for number in range(50)]
    server.on("/api/query", feed("2026-03-20", *map(api_entry, ids[1:])), max_results="50")
    got = look_up_many(http, [*ids, ids[1], "other"])
    assert [paper.id for paper in got.revised] == ids[1:]
    assert got.revised[0].date == date(2026, 3, 10)
    assert ids[0] in got.problems[0]
    assert "other cannot be looked up" in got.problems[1]
    assert len(server.requests) == 1


def test_oai_stands_in_for_the_query_api(server, http):
    server.on("/api/query", Reply(status=429))
    server.on("/oai", oai("2026-03-20", error="idDoesNotExist"))
    found = oai("2026-03-20", record("2603.00001", "2026-03-03", "2 Mar 2026 10:00"))
    server.on("/oai", found, identifier="oai:arXiv.org:2603.00001")
    got = look_up_many(http, ["2603.00001", "2603.00002"])
    assert [paper.title for paper in got.revised] == ["On tides"]
    assert got.problems == ("arXiv has no paper 2603.00002.",)


def test_oai_stands_in_for_any_number_of_ids(server, http):
    def one(request):
        paper_id = request.query["identifier"].rpartition(":")[2]
        return oai("2026-03-20", record(paper_id, "2026-03-03", "2 Mar 2026 10:00"))

    server.on("/api/query", Reply(status=406))
    server.on("/oai", one)
    ids = [f"2603.{number:05}" for number in range(25)]
    assert [paper.id for paper in look_up_many(http, ids).revised] == ids


def test_an_outage_is_not_a_missing_paper(server, http):
    server.on("*", Reply(status=503))
    for paper_id in ("2603.00001", "10.1101/123456"):
        [problem] = look_up_many(http, [paper_id]).problems
        assert problem.startswith(f"{paper_id} could not be looked up.")
        assert "503" in problem


def test_a_doi_is_sought_on_both_servers(server, http):
    server.on("/details/*", details())
    versions = details(preprint(1), preprint(1, version="2", title="Eels", date="2026-04-01"))
    server.on("/details/medrxiv/10.64898/2026.03.01.1", versions)
    [paper] = look_up_many(http, ["10.64898/2026.03.01.1"]).revised
    assert (paper.source, paper.title, paper.date) == ("medrxiv", "Eels", date(2026, 3, 9))
    assert look_up_many(http, ["10.64898/2026.03.01.2"]).problems[0].startswith("Neither")


def test_recorded_reply_with_an_id_missing(server, http, wire):
    server.on("/api/query", (wire / "arxiv-api/2026_two-ids-one-missing.xml").read_bytes())
    got = look_up_many(http, ["0808.05394", "1707.08567"])
    assert ([paper.id for paper in got.revised], len(got.problems)) == (["1707.08567"], 1)


def test_a_mistyped_id_costs_only_itself(server, http):
    refusal = Reply("<summary>incorrect id format for 2603.0001</summary>", 400)
    server.on("/api/query", refusal, feed("2026-03-20", api_entry("2603.00002")))
    got = look_up_many(http, ["2603.0001", "2603.00002"])
    assert [paper.id for paper in got.revised] == ["2603.00002"]
    assert got.problems == ("arXiv has no paper 2603.0001.",)


def test_a_page_that_is_empty_by_mistake_is_not_a_missing_paper(server, http):
    server.on("/api/query", feed("2026-03-20", "<totalResults>1</totalResults>"))
    server.on("/oai", oai("2026-03-20", record("2603.00001", "2026-03-03", "2 Mar 2026 10:00")))
    assert look_up_many(http, ["2603.00001"]).revised[0].title == "On tides"


def test_a_journals_doi_with_the_servers_prefix_is_not_an_outage(server, http):
    server.on("/details/*", '{"messages": [{"status": "DOI not recognizable"}], "collection": []}')
    assert look_up_many(http, ["10.1101/gr.123456.111"]).problems[0].startswith("Neither")
