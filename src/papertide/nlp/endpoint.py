"""Requests to an OpenAI-compatible endpoint. Whatever fails here, no message holds the key."""

import json
import logging
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import httpx2
import stamina

from papertide.core.config import EmbedderSettings, LanguageModelSettings
from papertide.core.errors import ModelError
from papertide.core.files import MEGABYTE
from papertide.core.text import tidy
from papertide.nlp.llm import UnavailableModelError


@dataclass(frozen=True, slots=True)
class KnownService:
    url: str = ""
    takes_schemas: bool = True
    no_thinking: Mapping[str, object] = field(default_factory=dict)
    """Fields of a request that keep a model from spending its tokens on thoughts."""


_TEMPLATE_SWITCH = {"chat_template_kwargs": {"enable_thinking": False}}

PRESETS = {
    "": KnownService(),
    "ollama": KnownService("http://localhost:11434/v1"),
    "llama.cpp": KnownService("http://localhost:8080/v1", no_thinking=_TEMPLATE_SWITCH),
    "vllm": KnownService("http://localhost:8000/v1", no_thinking=_TEMPLATE_SWITCH),
    "lmstudio": KnownService("http://localhost:1234/v1"),
    "openai": KnownService("https://api.openai.com/v1"),
    "gemini": KnownService("https://generativelanguage.googleapis.com/v1beta/openai"),
    "deepseek": KnownService(
        "https://api.deepseek.com",
        takes_schemas=False,
        no_thinking={"thinking": {"type": "disabled"}},
    ),
}


_ATTEMPTS = 3
_CONNECT_TIMEOUT = 10
_LONGEST_WAIT = 30
_REST_AFTER_FAILURE = 300
_MOST_FAILING_IN_A_ROW = 3
_REPLY_LIMIT = 20 * MEGABYTE
_SHAPED_LIKE_A_KEY = re.compile(r"(?=[\w*=-]*[\d*])[\w*=-]{20,}")
# Some servers answer 500 to a request that they will never accept.
_BLAMES_THE_REQUEST = re.compile("response_format|schema|grammar|batch size|image|context")

# Without a handler, retries would be printed; and httpx2 logs addresses, which may hold keys.
logging.getLogger("stamina").addHandler(logging.NullHandler())
logging.getLogger("httpx2").setLevel(logging.WARNING)


class RejectedError(ModelError):
    """The endpoint works, but not for a request like this one."""

    def __init__(self, message: str, explanation: str) -> None:
        super().__init__(message)
        self.explanation = explanation
        """The whole reply in lower case, to adapt the request by. It is never shown."""


@dataclass
class _Outage(Exception):
    cause: str
    retry: bool | float = False
    """Whether to try again, or after how many seconds."""
    certain: bool = True
    """Whether other requests would fail too."""


class ModelEndpoint:
    def __init__(
        self, section: str, settings: LanguageModelSettings | EmbedderSettings, timeout: float
    ) -> None:
        """`section` is the settings' name, for messages that say what to change."""
        self.service = PRESETS[settings.preset]
        self.url = (settings.url or self.service.url).rstrip("/")
        self._section, self._key, self._timeout = section, settings.key, timeout
        self._down: tuple[float, str] = (0, "")
        self._failures_in_a_row = 0

    def post(self, path: str, body: Mapping[str, object]) -> bytes:
        """An endpoint that is down is left alone for a while: a batch waits once, not each time."""
        until, message = self._down
        if time.monotonic() < until:
            raise UnavailableModelError(message)
        retrying = stamina.retry(
            on=lambda error: error.retry if isinstance(error, _Outage) else False,
            attempts=_ATTEMPTS,
            timeout=None,
            wait_initial=0.25,
            wait_jitter=0.25,
        )
        content = json.dumps(body).encode()
        try:
            reply = retrying(lambda: self._attempt(path, content))()
        except _Outage as outage:
            raise self._give_up(outage) from None
        self._failures_in_a_row = 0
        return reply

    def close(self) -> None:
        if "_client" in vars(self):
            self._client.close()

    @cached_property
    def _client(self) -> httpx2.Client:
        key = self._key.get_secret_value().strip()
        if not self.url:
            raise _Outage(f"is not set: give {self._section}.preset or {self._section}.url")
        if not (key.isascii() and key.isprintable()):
            raise _Outage(f"was not asked: {self._section}.key holds characters that no key has")
        # Redirects are not followed, so the key and the text go to this host alone.
        return httpx2.Client(
            headers={"Content-Type": "application/json"}
            | ({"Authorization": f"Bearer {key}"} if key else {}),
            timeout=httpx2.Timeout(self._timeout, connect=min(self._timeout, _CONNECT_TIMEOUT)),
        )

    def _give_up(self, outage: _Outage) -> ModelError:
        message = f"The model's endpoint {outage.cause}."
        self._failures_in_a_row += 1
        if not outage.certain and self._failures_in_a_row < _MOST_FAILING_IN_A_ROW:
            return ModelError(message)
        self._down = time.monotonic() + _REST_AFTER_FAILURE, message
        return UnavailableModelError(message)

    def _attempt(self, path: str, content: bytes) -> bytes:
        """The library's own messages are not passed on, since they may quote the address."""
        base, mark, query = self.url.partition("?")
        url = f"{base.rstrip('/').removesuffix('/' + path)}/{path}{mark}{query}"
        deadline = time.monotonic() + self._timeout
        body = bytearray()
        try:
            with self._client.stream("POST", url, content=content) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > _REPLY_LIMIT:
                        raise _Outage(f"sent more than {_REPLY_LIMIT // MEGABYTE} MB")
                    if time.monotonic() > deadline:  # The library's time-out is for each read.
                        raise httpx2.ReadTimeout("")
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            raise _Outage("cannot be reached: check its address, and that it runs") from None
        except httpx2.TimeoutException:
            raise _Outage(f"did not answer within {self._timeout:g} s") from None
        except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, UnicodeError):
            raise _Outage(f"has no valid address: check {self._section}.url") from None
        except httpx2.RequestError:
            raise _Outage("broke off its reply", retry=True, certain=False) from None
        if not response.is_success:
            raise self._failure(response, body.decode(errors="replace"))
        return bytes(body)

    def _failure(self, response: httpx2.Response, body: str) -> Exception:
        status, name = response.status_code, self._section
        answered = f"answered HTTP {status} {httpx2.codes.get_reason_phrase(status)}".rstrip()
        if status in (401, 402, 403):
            return _Outage(f"{answered}: check {name}.key and its account")
        if status in (404, 405) or response.is_redirect:
            return _Outage(f"{answered}: check the model's name, and that {name}.url ends in /v1")
        if status in (408, 429) or status > 501:
            asked = response.headers.get("Retry-After", "").strip()
            wait = float(asked) if asked.isdecimal() else 0
            return _Outage(answered, retry=wait <= _LONGEST_WAIT and (wait or True))
        explanation = body.lower()
        if status == 500 and not _BLAMES_THE_REQUEST.search(explanation):
            return _Outage(answered, retry=True, certain=False)
        return RejectedError(f"The model's endpoint {answered}{self._said(body)}.", explanation)

    def _said(self, body: str) -> str:
        """The server's own explanation, which may quote the request's headers."""
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            said = str(json.loads(body)["error"]["message"])
            if key := self._key.get_secret_value().strip():
                said = said.replace(key, "…")
            return ": " + _SHAPED_LIKE_A_KEY.sub("…", tidy(said)[:300]).rstrip(".")
        return ""
