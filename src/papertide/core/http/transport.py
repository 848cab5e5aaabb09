"""How a request gets to its host: directly or through a proxy, and why it did not."""

import socket
import ssl
from collections.abc import Iterator
from contextlib import suppress
from ipaddress import ip_address

import httpx2
from socksio import SOCKSError

from papertide.core.http.network import proxy_for
from papertide.core.http.service import UNTRUSTED, Outage, TransportFault, is_public

_CHECK_THE_PROXY = "check https_proxy, all_proxy and no_proxy"


class Transport(httpx2.BaseTransport):
    """Raises an `Outage` itself where the fault lies with a proxy or with certificates."""

    limits = httpx2.Limits(max_keepalive_connections=20)

    def __init__(self) -> None:
        self._routes: dict[tuple[str | None, bool], httpx2.HTTPTransport] = {}

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        return self._send(request, _proxy(request.url))

    def close(self) -> None:
        while self._routes:
            self._routes.popitem()[1].close()

    def _send(self, request: httpx2.Request, proxy: str | None) -> httpx2.Response:
        try:
            return self._route(proxy, request.url.scheme == "https").handle_request(request)
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError, SOCKSError) as error:
            if any(isinstance(cause, ssl.SSLCertVerificationError) for cause in _causes(error)):
                raise Outage(UNTRUSTED, affects="host") from None
            if proxy:
                cause = f"cannot be reached through the proxy: {_CHECK_THE_PROXY}"
                raise Outage(cause, retry=True, affects="host") from None
            raise

    def _route(self, proxy: str | None, is_tls: bool) -> httpx2.HTTPTransport:
        if (key := (proxy, is_tls)) not in self._routes:
            # Certificates are slow to load, so plain HTTP gets a context that trusts none.
            verify = is_tls or ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
            try:
                self._routes[key] = httpx2.HTTPTransport(verify, proxy=proxy, limits=self.limits)
            except (ValueError, httpx2.InvalidURL):
                cause = (
                    f"the proxy is no http://, https:// or socks5:// address; {_CHECK_THE_PROXY}"
                )
                raise Outage(f"was not contacted: {cause}", affects="host") from None
            except OSError:
                cause = "was not contacted: SSL_CERT_FILE names no file of certificates"
                raise Outage(cause, affects="host") from None
        return self._routes[key]


class PublicTransport(Transport):
    """Connects to the very address that it checked, so a name cannot change its answer between."""

    # Connections are pooled by address, and two names at one address must not share one.
    limits = httpx2.Limits(max_keepalive_connections=0)

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        # Only a tunnel, which https has, can be told the address apart from the name.
        proxy = _proxy(request.url) if request.url.scheme == "https" else None
        *others, last = _public_addresses(request)
        for address in others:
            with suppress(httpx2.ConnectError, httpx2.ConnectTimeout, Outage):
                return self._send(_sent_to(address, request), proxy)
        return self._send(_sent_to(last, request), proxy)


class _PrivateAddressError(httpx2.RequestError):
    """Raised before any connection is made."""


def tls_context(*, verify: bool = True) -> ssl.SSLContext:
    """For other protocols. It trusts what HTTP does: SSL_CERT_FILE, or else the system."""
    return httpx2.create_ssl_context(verify=verify)


def fault_of(error: Exception) -> TransportFault:
    match error:
        case _PrivateAddressError():
            return TransportFault.PRIVATE_ADDRESS
        case httpx2.ConnectError() | httpx2.ConnectTimeout():
            is_unknown = any(isinstance(cause, socket.gaierror) for cause in _causes(error))
            return TransportFault.UNKNOWN_HOST if is_unknown else TransportFault.NO_CONNECTION
        case httpx2.TimeoutException():
            return TransportFault.NO_ANSWER
        case (
            httpx2.UnsupportedProtocol()
            | httpx2.TooManyRedirects()
            | httpx2.InvalidURL()
            | UnicodeError()
        ):
            return TransportFault.UNUSABLE_ADDRESS
        case _:
            return TransportFault.BROKEN_OFF


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def _proxy(url: httpx2.URL) -> str | None:
    return proxy_for(url.scheme, url.host, url.port)


def _public_addresses(request: httpx2.Request) -> list[str]:
    try:
        answers = socket.getaddrinfo(request.url.raw_host, None, type=socket.SOCK_STREAM)
    except OSError as error:
        raise httpx2.ConnectError("", request=request) from error
    addresses = [str(answer[4][0]) for answer in answers]
    if not all(is_public(ip_address(address)) for address in addresses):
        raise _PrivateAddressError("", request=request)
    return addresses


def _sent_to(address: str, request: httpx2.Request) -> httpx2.Request:
    """The Host header, and the name that the certificate must have, stay as they were."""
    return httpx2.Request(
        request.method,
        request.url.copy_with(host=address),
        headers=request.headers,
        stream=request.stream,
        extensions={**request.extensions, "sni_hostname": request.url.raw_host.decode("ascii")},
    )
