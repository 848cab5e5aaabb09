"""A scripted HTTP server on 127.0.0.1, which stands in for every service.

with Loopback() as server:
    server.on("/atom/cs.CL", Reply(status=503), feed_xml)  # In turn; the last one repeats.
    server.on("/oai", page_xml, verb="ListRecords")        # Only with this in the query.
    ...                                                    # Use settings() or environment().
    assert server.paths == ["/atom/cs.CL", "/atom/cs.CL"]
"""

import threading
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

from papertide.core.config import Settings, SourceSettings, variable


@dataclass(frozen=True)
class Reply:
    body: str | bytes = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    """A Content-Length larger than the body makes a reply that is cut short."""
    hangs: bool = False


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: dict[str, str]
    headers: dict[str, str]
    """With names in lower case."""
    body: bytes


class Loopback:
    def __init__(self, tls=None):
        self.requests = []
        self.closing = threading.Event()
        self._routes = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.loopback = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def on(self, path, *replies, **query):
        """Answer `path`, which may hold `*`. Later routes win; a path with none gets 404.

        A reply is a `Reply`, a body, or a function from the `Request` to either.
        """
        self._routes.insert(0, (path, query, list(replies)))

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def settings(self, **sources):
        """Settings that send each source here, with no pauses and one attempt."""
        return Settings(sources=SourceSettings(**self._sources() | sources))

    def environment(self, **sources):
        """The same, as environment variables."""
        values = self._sources() | sources
        overrides = {variable(f"sources.{key}"): str(value) for key, value in values.items()}
        return overrides | {variable("offline"): "0"}

    def answer(self, request):
        self.requests.append(request)
        for path, query, replies in self._routes:
            if fnmatchcase(request.path, path) and query.items() <= request.query.items():
                reply = replies.pop(0) if len(replies) > 1 else replies[0]
                reply = reply(request) if callable(reply) else reply
                return reply if isinstance(reply, Reply) else Reply(reply)
        return Reply(status=404)

    def _sources(self):
        return {
            "arxiv_feed_url": self.url,
            "arxiv_oai_url": f"{self.url}/oai",
            "arxiv_api_url": f"{self.url}/api/query",
            "biorxiv_url": self.url,
            "arxiv_files_url": self.url,
            "openreview_url": f"{self.url}/v2",
            "openreview_v1_url": f"{self.url}/v1",
            "semantic_scholar_url": f"{self.url}/scholar",
            "crossref_url": f"{self.url}/crossref",
            "europe_pmc_url": f"{self.url}/europepmc",
            "openalex_url": f"{self.url}/openalex",
            "attention_url": f"{self.url}/daily_papers",
            "zotero_url": f"{self.url}/zotero",
            "zotero_local_url": f"{self.url}/zotero-local",
            "arxiv_pause": 0,
            "crossref_pause": 0,
            "openreview_pause": 0,
            "semantic_scholar_pause": 0,
            "attempts": 1,
        }


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        loopback, target = self.server.loopback, urlsplit(self.path)
        request = Request(
            self.command,
            unquote(target.path),
            dict(parse_qsl(target.query)),
            {name.lower(): value for name, value in self.headers.items()},
            self.rfile.read(int(self.headers.get("Content-Length", 0))),
        )
        reply = loopback.answer(request)
        if reply.hangs:
            loopback.closing.wait()
            return
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        with suppress(ConnectionError):
            self.send_response_only(reply.status)
            for name, value in ({"Content-Length": str(len(body))} | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(b"" if self.command == "HEAD" else body)

    do_POST = do_HEAD = do_GET

    def log_message(self, *_):
        pass
