"""Listening for requests."""

import socket
from collections.abc import Callable
from urllib.parse import urlsplit

import uvicorn

from papertide.app.library import Library
from papertide.core.errors import InputError
from papertide.frontends.web.app import create_app
from papertide.frontends.web.guard import Site

DEFAULT_PORT = 8642


def serve(
    library: Library, host: str, port: int | None, reader: str | None, ready: Callable[[str], None]
) -> None:
    """Until interrupted. `ready` is given the address, once requests are accepted there."""
    site = Site(host, library.settings.web.url)
    if site.needs_secret and not library.secrets.holders():
        raise InputError(
            "Other machines could reach this server (see --host and web.url), so readers need "
            "secrets. Make one with `papertide secret`."
        )
    app = create_app(library, host, reader)
    # No log of requests: links from messages hold tokens.
    config = uvicorn.Config(
        app,
        log_config=None,  # Its own would close the handlers of a program that calls this.
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=3,
    )
    with _listening(host, _port_of(site.url) if port is None else port) as listener:
        ready(_address(listener))
        uvicorn.Server(config).run([listener])


def _port_of(url: str) -> int:
    try:
        return urlsplit(url).port or DEFAULT_PORT
    except ValueError as error:
        raise InputError(f"web.url is no valid address: {error}.") from error


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise InputError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another with --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
