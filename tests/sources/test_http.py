import gzip
import logging
import socket
from dataclasses import replace

import pytest
from loopback import Reply
from sources.replies import feed, oai

from papertide.core.errors import ServiceError
from papertide.core.files import MEGABYTE
from papertide.core.http.client import Http
from papertide.core.http.service import Address, Service, public_address, public_only
from papertide.sources.arxiv.client import Arxiv


@pytest.fixture
def service(server):
    return Service("Tideline", f"{server.url}/data?key=hunter2")


@pytest.fixture
def patient(server, waits):
    with Http(server.settings(attempts=3)) as http:
        yield http


PASSING_FAULTS = [
    Reply(status=429),
    Reply(status=500),
    Reply("Rate exceeded."),
    Reply("<!DOCTYPE html><html>Back soon</html>"),
    Reply("<fe", headers={"Content-Length": "100"}),
]


@pytest.mark.parametrize("fault", PASSING_FAULTS)
def test_a_passing_fault_is_retried(server, patient, service, fault):
    server.on("/data", fault, fault, "fine")
    assert patient.get(service) == b"fine"


@pytest.mark.parametrize("fault", PASSING_FAULTS)
def test_a_lasting_fault_is_named_without_the_key(server, patient, service, fault, caplog):
    caplog.set_level(logging.DEBUG)
    server.on("/data", fault)
    for _ in range(2):
        with pytest.raises(ServiceError, match=r"^Tideline") as failure:
            patient.get(service)
    assert len(server.requests) == 3, "three attempts, and none once it has proved down"
    assert "hunter2" not in str(failure.value) + repr([vars(record) for record in caplog.records])


@pytest.mark.parametrize(
    "headers",
    [
        {"Retry-After": "7"},
        {"Retry-After": "Mon, 09 Mar 2026 10:00:07 GMT", "Date": "Mon, 09 Mar 2026 10:00:00 GMT"},
    ],
)
def test_retry_after_is_honoured(server, patient, service, waits, headers):
    server.on("/data", Reply(status=503, headers=headers), "fine")
    patient.get(service)
    assert waits == [7]


def test_a_long_wait_is_deferred(server, patient, service, waits):
    server.on("/data", Reply(status=429, headers={"Retry-After": "3600"}))
    with pytest.raises(ServiceError, match="3,600 s; try again later"):
        patient.get(service)
    assert not waits


def test_403_stops_every_service_of_the_operator(server, patient):
    server.on("*", Reply(status=403))
    for ask in (lambda arxiv: arxiv.feed(["cs.CL"]), lambda arxiv: arxiv.raw_records("2603.00001")):
        with pytest.raises(ServiceError, match="denied access"):
            ask(Arxiv(patient))
    assert len(server.requests) == 1


def test_arxivs_406_is_backed_off_from_and_rests_the_service(server, patient, waits):
    server.on("/atom/*", Reply(status=406))
    for _ in range(2):
        with pytest.raises(ServiceError, match=r"HTTP 406.*fewer requests"):
            Arxiv(patient).feed(["cs.CL"])
        patient.forget_outages()
    assert (len(server.requests), len(waits)) == (3, 2)


def test_what_was_down_can_be_tried_again_at_once(server, http, service):
    server.on("/data", Reply(status=503), "fine")
    with pytest.raises(ServiceError, match="503"):
        http.get(service)
    http.forget_outages()
    assert http.get(service) == b"fine"


def test_404_is_neither_retried_nor_an_outage(server, patient, service):
    server.on("/data", Reply(status=404), "fine")
    with pytest.raises(ServiceError, match="404"):
        patient.get(service)
    assert patient.get(service) == b"fine"


def test_a_name_that_does_not_resolve_is_not_retried(patient, service, waits, monkeypatch):
    def unknown(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "unknown")

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    with pytest.raises(ServiceError, match="does not resolve"):
        patient.get(service)
    assert not waits


def test_a_dead_host_is_tried_for_one_of_its_feeds_only(patient, waits):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for name in "AB":
            with pytest.raises(ServiceError, match=f"{name} cannot be reached"):
                patient.get(Service(name, f"http://127.0.0.1:{deaf.getsockname()[1]}/{name}"))
    assert len(waits) == 2


def test_timeout_setting(server, service):
    server.on("/data", Reply(hangs=True))
    with Http(server.settings(timeout=0.2)) as http, pytest.raises(ServiceError, match="in time"):
        http.get(service)


def test_arxivs_services_share_the_pause(server, service, waits):
    server.on("*", feed("2026-03-09"))
    server.on("/oai", oai("2026-03-09"))
    with Http(server.settings(arxiv_pause=500)) as http:
        Arxiv(http).feed(["cs.CL"])
        http.get(service)
        assert not waits
        Arxiv(http).raw_records("2603.00001")
    assert waits == [pytest.approx(500, abs=100)]


def test_offline_opens_nothing(server, service):
    settings = server.settings().model_copy(update={"offline": True})
    with Http(settings) as http, pytest.raises(ServiceError, match="offline"):
        http.get(service)
    assert not server.requests


def test_headers_query_and_redirect(server, http, service):
    server.on("/data", Reply(status=301, headers={"Location": "/moved"}), key="hunter2", page="2")
    server.on("/moved", "fine")
    assert http.get(service, query={"page": "2"}) == b"fine"
    assert server.requests[1].headers["user-agent"].startswith("papertide/")
    assert "atom+xml" in server.requests[1].headers["accept"]


def test_the_size_limit_counts_unpacked_bytes(server, http, service):
    server.on("/data", Reply(gzip.compress(bytes(2 * MEGABYTE)), 200, {"Content-Encoding": "gzip"}))
    with pytest.raises(ServiceError, match="limit of 1 MB"):
        http.get(replace(service, reply_limit=MEGABYTE))


def test_only_http_is_spoken(server, http, service, saved):
    local = saved("feed.xml", "private").as_uri()
    server.on("/data", Reply(status=302, headers={"Location": local}))
    for target in (service, Service("Tideline", local)):
        with pytest.raises(ServiceError, match="address"):
            http.get(target)


def test_an_address_is_shown_without_secrets():
    url = "https://ada:pw@example.org/rss/1aB2cD3eF4gH5iJ6kL7mN8/new?key=hunter2"
    assert public_address(url) == "example.org/rss/…/new"


def test_trust_in_an_address_survives_being_stored():
    url = "https://example.org/rss"
    stored = public_only(f"{url}#top")
    assert stored == f"{url}#public-only"
    assert Address.parse(stored) == Address(url, is_public_only=True)
    assert Address.parse(url) == Address(url, is_public_only=False)
