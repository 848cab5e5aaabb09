"""The host that models come from. Hugging Face's client would wait minutes for a silent one."""

import hashlib
import time
from concurrent.futures import Future
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from threading import Thread
from urllib.request import getproxies

import huggingface_hub
from huggingface_hub import constants

from papertide.core.errors import ServiceError
from papertide.core.http.client import HttpClient
from papertide.core.http.network import same_way_out
from papertide.core.http.service import (
    HttpReply,
    Outage,
    Policy,
    Service,
    TransportFault,
    public_address,
)

PATIENCE = 12.0
"""Seconds until the first byte of a file."""
_REST = 3600
_ADVICE = "To use a mirror, set HF_ENDPOINT to its address"


def require(model: str, name: str, revision: str) -> None:
    """As `check`, but a host that was silent in the last hour is not waited for again."""
    with suppress(OSError):
        if 0 <= time.time() - _mark_of_silence().stat().st_mtime < _REST:
            cause = "was silent within the last hour, and is asked again after that"
            raise ServiceError(f"{_host()} {cause}. {_ADVICE}.")
    check(model, name, revision)


def check(model: str, name: str, revision: str) -> None:
    """Ask for the file's first byte, and raise a `ServiceError` unless it comes in time."""
    if huggingface_hub.is_offline_mode():
        raise ServiceError(f"{name} is not in the cache, and HF_HUB_OFFLINE is set.")
    token = huggingface_hub.get_token()
    credentials = {"Authorization": f"Bearer {token}"} if token else {}
    url = huggingface_hub.hf_hub_url(model, name, revision=revision)
    service = Service(_host(), url, "*/*", reply_limit=1, credentials=credentials)
    outcome = Future[None]()
    # In a thread, because a time-out holds for each of a host's addresses, and not for its name.
    Thread(target=_ask, args=(service, outcome), daemon=True).start()
    try:
        outcome.result(PATIENCE)
    except TimeoutError:
        with suppress(OSError):
            _mark_of_silence().touch()
        cause = f"did not answer within {PATIENCE:g} s"
        raise ServiceError(f"{service.name} {cause}. {_ADVICE}.") from None
    forget_silence()


def forget_silence() -> None:
    with suppress(OSError):
        _mark_of_silence().unlink()


def download(model: str, name: str, revision: str, *, again: bool) -> str:
    """The file's path in the cache."""
    with same_way_out():
        return huggingface_hub.hf_hub_download(model, name, revision=revision, force_download=again)


def _host() -> str:
    return f"The model host {public_address(constants.ENDPOINT)}".rstrip()


def _mark_of_silence() -> Path:
    """Shared by all homes, as the models are. Another mirror or proxy has a mark of its own."""
    way = hashlib.sha256(f"{constants.ENDPOINT} {sorted(getproxies().items())}".encode())
    return huggingface_hub.cached_assets_path("papertide") / f"silent-{way.hexdigest()[:16]}"


def _ask(service: Service, outcome: Future[None]) -> None:
    try:
        with HttpClient(_HostPolicy(timeout=2 * PATIENCE, attempts=1)) as http, suppress(_Sending):
            http.send(service)
    except Exception as error:
        outcome.set_exception(error)
    else:
        outcome.set_result(None)


class _Sending(Exception):
    """The file has begun to arrive, which is all that was to be learned."""


class _HostPolicy(Policy):
    """Its time-outs are longer than `PATIENCE`, so that all silence ends in one place."""

    follows_redirects = True
    connect_timeout = 2 * PATIENCE

    def check(self, service: Service, reply: HttpReply) -> None:
        if reply.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND):
            raise Outage(f"{reply.answered}: check the model's name, its file, and HF_ENDPOINT")
        if not reply.is_success:
            raise Outage(f"{reply.answered}. {_ADVICE}")

    def outage(self, service: Service, fault: TransportFault) -> Outage:
        if fault is TransportFault.TOO_LARGE:
            raise _Sending
        return Outage(f"cannot be reached. {_ADVICE}")
