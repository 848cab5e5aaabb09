"""Posting JSON to a chat service, at its pace."""

import json
import re
import time
from abc import abstractmethod
from contextlib import suppress
from typing import Any, ClassVar

import httpx2

from papertide.app.delivery.channels.base import SizeLimitedChannel
from papertide.core.errors import InputError, ServiceError
from papertide.core.http.client import LONGEST_WAIT

Json = dict[str, Any]


def encoded(payload: Json) -> bytes:
    return json.dumps(payload, ensure_ascii=False, separators=(",", ":")).encode()


class Webhook(SizeLimitedChannel[Json]):
    """Not `Http`, which repeats a request that went unanswered: here that could post it twice."""

    example: ClassVar[str]
    pause: float = 1.1
    """Seconds between messages."""
    url: httpx2.URL
    _free_at = 0.0

    def own_url(self) -> httpx2.URL:
        """The address as a URL. `KIND+https://...` names a server other than the usual one."""
        with suppress(httpx2.InvalidURL, ValueError):
            url = httpx2.URL(re.sub(r"^\w+\+", "", self.address))
            if url.host and url.path.strip("/") and (url.port or 0) < 2**16:
                return url
        raise self.malformed()

    def malformed(self) -> InputError:
        return InputError(f"A {self.kind.title()} address looks like {self.example}.")

    @abstractmethod
    def refusal(self, reply: httpx2.Response) -> str | None:
        """The service's reason, or None if it took the message."""

    def wait_asked(self, reply: httpx2.Response) -> float | None:
        """Seconds, if the service turned the message away only for coming too soon."""
        if reply.status_code != httpx2.codes.TOO_MANY_REQUESTS:
            return None
        asked = reply.headers.get("Retry-After", "")
        return float(asked) if asked.isdecimal() else self.pause

    def post(self, payload: Json) -> None:
        for _ in range(self.journal.home.settings.sources.attempts):
            time.sleep(max(self._free_at - time.monotonic(), 0))
            reply = self._request(payload)
            wait = self.wait_asked(reply)
            self._free_at = time.monotonic() + max(min(wait or 0, LONGEST_WAIT), self.pause)
            if wait is None or wait > LONGEST_WAIT:
                break
        if (reason := self.refusal(reply)) is not None:
            said = f": {self.quoted(reason)}" * bool(reason)
            raise ServiceError(f"{self.kind.title()} refused it (HTTP {reply.status_code}){said}.")

    def _request(self, payload: Json) -> httpx2.Response:
        headers = {"Content-Type": "application/json; charset=utf-8"}
        try:
            return httpx2.post(
                self.url, content=encoded(payload), headers=headers, timeout=self.timeout
            )
        except (httpx2.HTTPError, UnicodeError) as error:  # Its words may quote the address.
            is_slow = isinstance(error, httpx2.TimeoutException)
            cause = "did not answer in time" if is_slow else "cannot be reached"
            raise ServiceError(f"{self.kind.title()} {cause}.") from None


def fields(reply: httpx2.Response) -> Json:
    """The reply's JSON object; empty if it is anything else, such as a proxy's page."""
    with suppress(ValueError):
        if isinstance(found := reply.json(), dict):
            return found
    return {}
