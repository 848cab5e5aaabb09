"""What the environment says about the way out: proxies, and the certificates to trust."""

import os
import re
import ssl
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ipaddress import ip_address
from urllib.request import getproxies, proxy_bypass

_THIS_MACHINE = "localhost,127.0.0.1,::1,0.0.0.0"


def is_this_machine(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    return host.lower().rstrip(".").rpartition(".")[2] == "localhost"


def proxy_for(scheme: str, host: str, port: int | None = None) -> str | None:
    """The proxy that a request goes through. One to this machine never does."""
    proxies = {} if is_this_machine(host) else _proxies()
    proxy = proxies.get(scheme) or proxies.get("all")
    if not proxy or proxy_bypass(f"{host}:{port}" if port else host):
        return None
    return proxy


@contextmanager
def same_way_out() -> Iterator[None]:
    """Around a call to a library with an HTTP client of its own, which reads these variables."""
    wanted = {f"{scheme}_proxy": proxy for scheme, proxy in _proxies().items()}
    if wanted and (exempt := getproxies().get("no", "")) != "*":
        wanted["no_proxy"] = f"{exempt},{_THIS_MACHINE}".lstrip(",")
    if bundle := os.environ.get("REQUESTS_CA_BUNDLE") or ssl.get_default_verify_paths().cafile:
        wanted["REQUESTS_CA_BUNDLE"] = bundle
    before = {name: os.environ[name] for name in wanted if name in os.environ}
    os.environ.update(wanted)
    try:
        yield
    finally:
        for name in wanted.keys() - before.keys():
            os.environ.pop(name, None)
        os.environ.update(before)


def _proxies() -> dict[str, str]:
    """By scheme. GNOME and some proxy programs write `socks://`, which no library takes."""
    return {
        scheme: re.sub("^socks://", "socks5h://", proxy if "://" in proxy else f"http://{proxy}")
        for scheme, proxy in getproxies().items()
        if scheme in ("http", "https", "all")
    }
