import json

import pytest
from loopback import Loopback, Reply

from papertide.core.errors import ServiceError
from papertide.core.http.client import Http
from papertide.sources.semantic_scholar import SemanticScholar


@pytest.fixture
def recorded(wire):
    return lambda name: (wire / "semantic-scholar" / f"{name}.json").read_bytes()


@pytest.fixture
def scholar(http):
    return SemanticScholar(http)


def echo(request):
    return json.dumps(
        [{"paperId": each, "title": None} for each in json.loads(request.body)["ids"]]
    )


def test_a_recorded_batch_leaves_out_the_unknown(server, scholar, recorded):
    server.on("/scholar/paper/batch", recorded("batch_with-null"))
    found = scholar.papers("abcd")
    assert list(found) == ["b", "c", "d"]
    assert found["b"].doi == "10.2139/ssrn.288970"
    assert [paper.citations > 0 for paper in found.values()] == [True, True, False]
    assert all(paper.authors[0].id.isdigit() for paper in found.values())
    assert "x-api-key" not in server.requests[0].headers


def test_recorded_references_are_paged(server, scholar, recorded):
    path = "/scholar/paper/DOI:10.2139/ssrn.2250500/references"
    server.on(path, recorded("references_page1"), offset="0")
    server.on(path, recorded("references_page2_last"), offset="50")
    assert len(scholar.references("10.2139/ssrn.2250500")) == 67


def test_many_ids_go_in_paced_batches_with_the_key(server, waits):
    server.on("/scholar/paper/batch", Reply(status=429, headers={"Retry-After": "9"}), echo)
    settings = server.settings(semantic_scholar_key="hunter2", semantic_scholar_pause=4, attempts=2)
    with Http(settings) as http:
        found = SemanticScholar(http).papers(f"2603.{number:05}" for number in range(501))
    assert (len(found), found["2603.00500"].id) == (501, "ARXIV:2603.00500")
    assert [each.headers["x-api-key"] for each in server.requests] == ["hunter2"] * 3
    assert [round(wait) for wait in waits] == [9, 4, 4]


def test_nothing_known_is_no_failure(server, scholar):
    server.on("/scholar/paper/batch", Reply('{"error": "No valid paper ids given"}', 400))
    server.on("/scholar/paper/hidden/references", '{"data": null}')
    assert scholar.papers(["2603.00001"]) == {}
    assert scholar.references("hidden") == scholar.references("absent") == []


def test_a_short_batch_is_not_matched_by_position(server, scholar):
    server.on("/scholar/paper/batch", '[{"paperId": "x"}]')
    with pytest.raises(ServiceError, match="one entry for each id"):
        scholar.papers("ab")


def test_secrets_do_not_follow_a_redirect_to_another_host(server):
    with Loopback() as other, Http(server.settings(semantic_scholar_key="hunter2")) as http:
        server.on("*", Reply(status=307, headers={"Location": f"{other.url}/moved"}))
        assert SemanticScholar(http).references("a") == []
        with pytest.raises(ServiceError, match="another host"):
            SemanticScholar(http).papers("a")
    [request] = other.requests
    assert "hunter2" not in repr(request)


def test_a_mangled_key_is_refused_unseen(server):
    with (
        Http(server.settings(semantic_scholar_key="hunter2…")) as http,
        pytest.raises(ServiceError, match="characters that no key has") as failure,
    ):
        SemanticScholar(http).papers("a")
    assert "hunter2" not in str(failure.value)


def test_a_batch_whose_reply_is_too_large_is_halved(server, scholar):
    too_large = Reply('{"error": "Response would exceed maximum size."}', 400)
    server.on("/scholar/paper/batch", too_large, echo)
    assert list(scholar.papers("abcd")) == list("abcd")
    assert [len(json.loads(each.body)["ids"]) for each in server.requests] == [4, 2, 2]
