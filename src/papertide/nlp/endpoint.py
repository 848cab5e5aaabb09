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
# Gemini answers 400 to a bad key, an unpaid account and a country that it does not serve.
_BLAMES_THE_ACCOUNT = re.compile("api[ _]key|failed_precondition")
# Waiting does not help when the credit, or a whole day's quota, is spent.
_SPENT = re.compile("insufficient_quota|per ?day")
_DELAY = re.compile(r'"retrydelay":\s*"(\d+)')  # Gemini sends no Retry-After.
_ERROR_ALONE = re.compile(rb'\s*\[?\s*\{\s*"error"\s*:\s*["{]')
_LONGEST_REASON = 500


@dataclass(frozen=True, slots=True)
class KnownService:
    """Where the service of a preset answers, and what it is known to need."""

    url: str = ""
    takes_schemas: bool = True
    no_thinking: Mapping[str, object] = field(default_factory=dict)
    """Fields of a request that keep a model from spending its tokens on thoughts."""
    context: int | None = None
    """The tokens that its server takes unless told otherwise, where that is few."""
    sign: str = ""
    """A part of the address by which it is known when no preset is named."""


_TEMPLATE_SWITCH = {"chat_template_kwargs": {"enable_thinking": False}}
_NO_EFFORT = {"reasoning_effort": "none"}

PRESETS = {
    "": KnownService(),
    "ollama": KnownService(
        "http://localhost:11434/v1", no_thinking=_NO_EFFORT, context=4096, sign=":11434"
    ),
    "llama.cpp": KnownService("http://localhost:8080/v1", no_thinking=_TEMPLATE_SWITCH),
    "vllm": KnownService("http://localhost:8000/v1", no_thinking=_TEMPLATE_SWITCH),
    "lmstudio": KnownService("http://localhost:1234/v1", context=4096),
    "openai": KnownService("https://api.openai.com/v1"),
    "gemini": KnownService(
        "https://generativelanguage.googleapis.com/v1beta/openai",
        no_thinking=_NO_EFFORT,
        sign="//generativelanguage.googleapis.com",
    ),
    "deepseek": KnownService(
        "https://api.deepseek.com",
        takes_schemas=False,
        no_thinking={"thinking": {"type": "disabled"}},
        sign="//api.deepseek.com",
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
        signed = (one for one in PRESETS.values() if one.sign and one.sign in settings.url)
        self.preset = PRESETS[settings.preset] if settings.preset else next(signed, PRESETS[""])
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
        if reply.is_success and not _ERROR_ALONE.match(reply.body):
            return
        status, section, explanation = reply.status, self._section, reply.text.lower()
        answered = reply.answered + self._quoted_reason(reply)
        if status in (401, 402, 403) or (status == 400 and _BLAMES_THE_ACCOUNT.search(explanation)):
            raise Outage(f"{answered}. Check {section}.key and its account", affects="service")
        if status in (404, 405) or 300 <= status < 400:
            advice = f"Check that it has this model, and that {section}.url ends in /v1"
            raise Outage(f"{answered}. {advice}", affects="service")
        if status in (408, 429) or status > 501:
            delay = _DELAY.search(explanation)
            wait = reply.retry_after or (float(delay[1]) if delay else 0)
            if wait > LONGEST_WAIT or _SPENT.search(explanation):
                raise Outage(answered, affects="service")
            raise Outage(answered, retry=wait or True, affects="service")
        if status in (200, 500) and not _BLAMES_THE_REQUEST.search(explanation):
            raise Outage(answered, retry=True, affects="unknown")
        raise RejectedError(f"{_NAME} {answered}.", explanation)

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
        reason = ""
        with suppress(ValueError, RecursionError):
            reason = _message_in(json.loads(reply.text))
        if self._key:
            reason = reason.replace(self._key, "…")
        shown = _SHAPED_LIKE_A_KEY.sub("…", tidy(reason)[:_LONGEST_REASON]).rstrip(".")
        return shown and f": {shown}"


def _message_in(error: object) -> str:
    """Servers wrap it in objects under one of a few names, and Gemini in a list as well."""
    match error:
        case str():
            return error
        case [inner, *_] | {"error": inner} | {"message": inner} | {"detail": inner}:
            return _message_in(inner)
    return ""
