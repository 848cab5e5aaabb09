"""Requests to an OpenAI-compatible endpoint. Whatever fails here, no message holds the key."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from papertide.core.config import EmbedderSettings, LanguageModelSettings
from papertide.core.errors import ModelError
from papertide.core.files import MEGABYTE
from papertide.core.http.client import HttpClient
from papertide.core.http.service import (
    LONGEST_WAIT,
    HttpReply,
    Outage,
    Policy,
    Service,
    TransportFault,
)
from papertide.core.text import tidy
from papertide.nlp.llm import UnavailableModelError

_NAME = "The model's endpoint"
_REPLY_LIMIT = 20 * MEGABYTE
_SHAPED_LIKE_A_KEY = re.compile(r"(?=[\w*=-]*[\d*])[\w*=-]{20,}")
# Some servers answer 500 to a request that they will never accept.
_BLAMES_THE_REQUEST = re.compile("response_format|schema|grammar|batch size|image|context")


@dataclass(frozen=True, slots=True)
class KnownService:
    """Where the service of a preset answers, and what it is known to need."""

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


class RejectedError(ModelError):
    """The endpoint works, but not for a request like this one."""

    def __init__(self, message: str, explanation: str) -> None:
        super().__init__(message)
        self.explanation = explanation
        """The reply in lower case, to adapt the request by. It is never shown."""


class ModelEndpoint:
    """It is asked even when `offline` is set, which is about paper sources and delivery."""

    def __init__(
        self, section: str, settings: LanguageModelSettings | EmbedderSettings, timeout: float
    ) -> None:
        """`section` is the settings' name, for messages that say what to change."""
        self.preset = PRESETS[settings.preset]
        self.url = (settings.url or self.preset.url).rstrip("/")
        self._section, self._key = section, settings.key.get_secret_value().strip()
        self._http = HttpClient(_EndpointPolicy(section, self._key, timeout))

    def post(self, path: str, body: Mapping[str, object]) -> bytes:
        if not self.url:
            choices = f"{self._section}.preset or {self._section}.url"
            raise UnavailableModelError(f"{_NAME} is not set: give {choices}.")
        # The setting may already end in the path, and may have a query.
        base, mark, query = self.url.partition("?")
        service = Service(
            _NAME,
            f"{base.rstrip('/').removesuffix('/' + path)}/{path}{mark}{query}",
            accept="*/*",
            reply_limit=_REPLY_LIMIT,
            credentials={"Authorization": f"Bearer {self._key}"} if self._key else {},
        )
        return self._http.send(service, post=json.dumps(body).encode())

    def close(self) -> None:
        self._http.close()


class _EndpointPolicy(Policy):
    """Redirects are not followed, so the key and the text go to this host alone."""

    timeouts_per_reply = 1
    first_wait = 0.25
    failures_in_a_row = 3
    error = ModelError
    unavailable_error = UnavailableModelError

    def __init__(self, section: str, key: str, timeout: float) -> None:
        super().__init__(timeout, attempts=3)
        self._section, self._key = section, key

    def permit(self, service: Service) -> None:
        if not service.has_valid_credentials:
            cause = f"{self._section}.key holds characters that no key has"
            raise UnavailableModelError(f"{_NAME} was not asked: {cause}.")

    def check(self, service: Service, reply: HttpReply) -> None:
        if reply.is_success:
            return
        status, answered, section = reply.status, reply.answered, self._section
        if status in (401, 402, 403):
            raise Outage(f"{answered}: check {section}.key and its account", affects="service")
        if status in (404, 405) or 300 <= status < 400:
            advice = f"check the model's name, and that {section}.url ends in /v1"
            raise Outage(f"{answered}: {advice}", affects="service")
        if status in (408, 429) or status > 501:
            if reply.retry_after > LONGEST_WAIT:
                raise Outage(answered, affects="service")
            raise Outage(answered, retry=reply.retry_after or True, affects="service")
        explanation = reply.text.lower()
        if status == 500 and not _BLAMES_THE_REQUEST.search(explanation):
            raise Outage(answered, retry=True, affects="unknown")
        raise RejectedError(f"{_NAME} {answered}{self._quoted_reason(reply)}.", explanation)

    def outage(self, service: Service, fault: TransportFault) -> Outage:
        match fault:
            case TransportFault.BROKEN_OFF:
                return Outage("broke off its reply", retry=True, affects="unknown")
            case TransportFault.UNKNOWN_HOST | TransportFault.NO_CONNECTION:
                cause = "cannot be reached: check its address, and that it runs"
            case TransportFault.NO_ANSWER | TransportFault.TOO_SLOW:
                cause = f"did not answer within {self.timeout:g} s"
            case TransportFault.TOO_LARGE:
                cause = f"sent more than {_REPLY_LIMIT // MEGABYTE} MB"
            case _:
                cause = f"has no valid address: check {self._section}.url"
        return Outage(cause, affects="service")

    def _quoted_reason(self, reply: HttpReply) -> str:
        """The server's own explanation, without the keys that it may quote from the request."""
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            reason = str(json.loads(reply.text)["error"]["message"])
            if self._key:
                reason = reason.replace(self._key, "…")
            return ": " + _SHAPED_LIKE_A_KEY.sub("…", tidy(reason)[:300]).rstrip(".")
        return ""
