import os

import pytest
from release import json_keys, surface

# The first only passes the option on to a command, and the second needs a paper source.
NOT_RUN = {"papertide", "papertide graph crawl"}


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for cron is a shell script")
def test_released_keys_stay_and_new_ones_are_pinned():
    current = json_keys.current()
    assert json_keys.lost(json_keys.pinned(), current) == []
    assert current == json_keys.pinned(), "Run `make surface`, if the addition is meant to stay."


def test_every_command_with_json_and_every_route_has_its_keys_pinned():
    sources = {place.partition(" [")[0] for place in json_keys.pinned()}
    unpinned = {
        name
        for name, parameters in surface.pinned().items()
        if ("--json=" in parameters or " /api/" in name) and name not in sources
    }
    assert unpinned == NOT_RUN, "Run the command in tests/release/json_keys.py."


def test_the_check_tells_a_lost_key_from_a_new_one():
    released = {"digest": ["date", "papers"], "digest .papers[]": ["id"]}
    assert json_keys.lost(released, released | {"digest .papers[]": ["id", "rank"]}) == []
    assert json_keys.lost(released, {"digest": ["papers"]}) == [
        "digest: date",
        "digest .papers[]: id",
    ]
