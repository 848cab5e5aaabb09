"""Proxies and certificates. Every proxy here is on loopback, and passes nothing on."""

import os
import socket
import socketserver
import threading
from urllib.request import getproxies

import pytest
from certificates import self_signed
from loopback import Loopback

from papertide.core.errors import ServiceError
from papertide.core.http.client import Http
from papertide.core.http.network import proxy_for, same_way_out
from papertide.core.http.service import Service

FAR = Service("Tideline", "http://tideline.invalid/data")


@pytest.fixture(autouse=True)
def _no_proxy_of_this_machine(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


class Socks(socketserver.StreamRequestHandler):
    """Answers the request itself, with the name of the host that was asked for."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(b"\x05\x00")
        host = self.rfile.read(self.rfile.read(5)[4] + 2)[:-2]
        self.wfile.write(b"\x05\x00\x00\x01" + bytes(6))
        while self.rfile.readline().strip():
            pass
        self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + host)


class Mute(socketserver.BaseRequestHandler):
    def handle(self):
        self.request.recv(100)


@pytest.fixture
def listen():
    servers = []

    def start(handler):
        servers.append(server := socketserver.TCPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return f"127.0.0.1:{server.server_address[1]}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
def test_a_socks_proxy_is_used(http, listen, monkeypatch, scheme):
    monkeypatch.setenv("all_proxy", f"{scheme}://{listen(Socks)}/")
    assert http.get(FAR) == b"tideline.invalid"


def test_an_http_proxy_is_used(server, http, monkeypatch):
    server.on("/data", "fine")
    monkeypatch.setenv("HTTP_PROXY", server.url.removeprefix("http://"))
    assert http.get(FAR) == b"fine"
    assert server.requests[0].headers["host"] == "tideline.invalid"


@pytest.mark.parametrize("fault", ["closed", "no SOCKS", "another kind", "no address"])
def test_a_proxy_that_fails_is_named_and_spares_this_machine(
    server, http, listen, monkeypatch, fault
):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        proxies = {
            "closed": f"http://ada:hunter2@127.0.0.1:{deaf.getsockname()[1]}",
            "no SOCKS": f"socks5://{listen(Mute)}",
            "another kind": "socks4://ada:hunter2@127.0.0.1:1",
            "no address": "http://127.0.0.1:port",
        }
        monkeypatch.setenv("all_proxy", proxies[fault])
        with pytest.raises(ServiceError, match=r"^Tideline .* proxy.*all_proxy") as raised:
            http.get(FAR)
        assert "hunter2" not in str(raised.value)
        server.on("/data", "fine")
        assert http.get(Service("Here", f"{server.url}/data")) == b"fine"


@pytest.mark.parametrize(
    ("host", "is_direct"),
    [
        *((host, True) for host in ("localhost", "llm.localhost", "127.0.0.2", "::1", "0.0.0.0")),
        ("gpu.lab.example", True),
        ("localhost.example", False),
    ],
)
def test_this_machine_and_no_proxy_are_exempt(monkeypatch, host, is_direct):
    monkeypatch.setenv("https_proxy", "http://127.0.0.1:1")
    monkeypatch.setenv("NO_PROXY", ".lab.example")
    assert (proxy_for("https", host) is None) == is_direct


def test_other_libraries_get_variables_that_they_take(monkeypatch):
    monkeypatch.setenv("ALL_PROXY", "socks://127.0.0.1:1")
    before = dict(os.environ)
    with same_way_out():
        assert getproxies()["all"] == "socks5h://127.0.0.1:1"
        assert "localhost" in getproxies()["no"].split(",")
    assert dict(os.environ) == before


def test_a_certificate_is_named_as_the_cause(tmp_path, monkeypatch):
    context, trusted = self_signed(tmp_path)
    with Loopback(context) as server:
        server.on("/data", "fine")

        def get():
            with Http(server.settings()) as fresh:
                return fresh.get(Service("Tideline", f"{server.url}/data"))

        with pytest.raises(ServiceError, match=r"cannot be trusted.*SSL_CERT_FILE"):
            get()
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "gone.pem"))
        with pytest.raises(ServiceError, match="SSL_CERT_FILE names no file"):
            get()
        monkeypatch.setenv("SSL_CERT_FILE", trusted)
        assert get() == b"fine"
