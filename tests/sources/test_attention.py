import datetime as dt
import json

import pytest

from papertide.core.errors import ServiceError
from papertide.sources.attention import daily_list

DAY = dt.date(2026, 3, 5)


def page(*papers):
    return json.dumps([{"paper": paper} for paper in papers])


def test_a_recorded_list_is_read(server, http, wire):
    recorded = (wire / "more" / "huggingface-daily-papers.json").read_bytes()
    server.on("/daily_papers", recorded, "[]")
    found = daily_list(http, DAY)
    assert list(found.values()) == [44, 29, 26, 14]
    assert found["2603.04379"] == 44


def test_pages_are_read_until_one_is_empty(server, http):
    first, second = ({"id": f"2603.0000{n}", "upvotes": n} for n in (1, 2))
    server.on("/daily_papers", page(first), page(second), "[]", date="2026-03-05")
    assert daily_list(http, DAY) == {"2603.00001": 1, "2603.00002": 2}
    assert [request.query["p"] for request in server.requests] == ["0", "1", "2"]


def test_a_service_that_repeats_its_page_is_asked_twice(server, http):
    server.on("/daily_papers", page({"id": "2603.00001"}))
    assert daily_list(http, DAY) == {"2603.00001": 0}
    assert len(server.requests) == 2


def test_a_bad_entry_costs_only_itself(server, http):
    bad = [None, {"id": "no id"}, *({"id": "2603.00002", "upvotes": n} for n in (-1, 10**30, "x"))]
    server.on("/daily_papers", page(*bad, {"id": "2603.00001v2", "upvotes": 3}), "[]")
    assert daily_list(http, DAY) == {"2603.00001": 3}


@pytest.mark.parametrize("body", ['{"error": "no"}', "[1, 2]", "[{", "<html>Sign in</html>"])
def test_a_reply_of_another_shape_is_the_services_failure(server, http, body):
    server.on("/daily_papers", body)
    with pytest.raises(ServiceError, match="Hugging Face's daily list"):
        daily_list(http, DAY)
