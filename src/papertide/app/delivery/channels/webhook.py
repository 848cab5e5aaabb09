"""The chat services that take JSON at a webhook: Slack, Telegram and Feishu."""

import hmac
import json
import re
from abc import abstractmethod
from base64 import b64encode
from contextlib import suppress
from functools import cached_property
from http import HTTPStatus
from typing import Any, ClassVar

from papertide.app.delivery.channels.base import SizeLimitedChannel
from papertide.app.delivery.formats import TextSpan, paragraphs
from papertide.core.errors import InputError
from papertide.core.http.client import URL, HttpClient, InvalidURL
from papertide.core.http.service import (
    LONGEST_WAIT,
    HttpReply,
    Outage,
    Policy,
    Service,
    TransportFault,
)
from papertide.core.records.delivery import Message

Json = dict[str, Any]

_CONTENT_TYPE = "application/json; charset=utf-8"

_SLACK_BLOCKS = 50
# The documented limit is 40,000, but messages of 13,200 have been refused.
_SLACK_BYTES = 12_000
_SLACK_SHORT_FORM = r"slack://(T\w+/B\w+/\w+)/?$"

_TELEGRAM_UNITS = 4_096
_TELEGRAM_ENTITIES = 100
_TELEGRAM_GROUP_PAUSE = 3.1  # Twenty messages a minute.
_TELEGRAM_ADDRESS = r"(?:bot)?(?P<token>\d+:[\w-]+)/(?P<chat>-?\d+|@\w+)(?::(?P<topic>\d+))?/?"

_FEISHU_BYTES = 19_000  # Of 20 KB for the whole request, with room for the signature.
_FEISHU_TOO_FREQUENT = 11232
_FEISHU_HOSTS = {"feishu": "open.feishu.cn", "lark": "open.larksuite.com"}


class Webhook(SizeLimitedChannel[Json]):
    """A chat service that is sent each message as JSON, at its own pace."""

    name: ClassVar[str]
    example: ClassVar[str]
    pause: float = 1.1
    """Seconds between messages."""
    url: URL

    def own_url(self) -> URL:
        """The address as a URL. `KIND+https://...` names a server other than the usual one."""
        with suppress(InvalidURL, ValueError):
            url = URL(re.sub(r"^\w+\+", "", self.address))
            if url.host and url.path.strip("/") and (url.port or 0) < 2**16:
                return url
        raise self.malformed()

    def malformed(self) -> InputError:
        return InputError(f"A {self.name} address looks like {self.example}.")

    @abstractmethod
    def refusal(self, reply: HttpReply) -> str | None:
        """The service's reason, or None if it took the message."""

    def wait_asked(self, reply: HttpReply) -> float | None:
        """Seconds, if the service turned the message away only for coming too soon."""
        return reply.retry_after if reply.status == HTTPStatus.TOO_MANY_REQUESTS else None

    def post(self, payload: Json) -> None:
        self._request(self.url, payload)

    def _request(self, url: URL, payload: Json) -> None:
        service = Service(self.name, str(url), accept="*/*", pause=self.pause)
        with self._http as http:
            http.send(service, post=_encoded(payload), content_type=_CONTENT_TYPE)

    @cached_property
    def _http(self) -> HttpClient:
        return HttpClient(_ChatPolicy(self))


class _ChatPolicy(Policy):
    """Only a post that the service turned away is sent again. Any other could arrive twice."""

    def __init__(self, webhook: Webhook) -> None:
        super().__init__(webhook.timeout, webhook.home.settings.sources.attempts)
        self._webhook = webhook

    def check(self, service: Service, reply: HttpReply) -> None:
        if (reason := self._webhook.refusal(reply)) is None:
            return
        cause = f"refused it (HTTP {reply.status})"
        if reason:
            cause += f": {self._webhook.quoted(reason)}"
        wait = self._webhook.wait_asked(reply)
        if wait is None or wait > LONGEST_WAIT:
            raise Outage(cause)
        raise Outage(cause, retry=float(max(wait, service.pause)))

    def outage(self, service: Service, fault: TransportFault) -> Outage:
        is_slow = fault in (TransportFault.NO_ANSWER, TransportFault.TOO_SLOW)
        return Outage("did not answer in time" if is_slow else "cannot be reached")


class Slack(Webhook):
    """Incoming webhooks, in rich text, where no character has a meaning."""

    kind = "slack"
    name = "Slack"
    pattern = rf"https://hooks\.slack\.com/|slack\+https?://|{_SLACK_SHORT_FORM}"
    example = "https://hooks.slack.com/services/T…/B…/…"

    def read_address(self) -> None:
        short = re.match(_SLACK_SHORT_FORM, self.address, re.IGNORECASE)
        usual = short and URL(f"https://hooks.slack.com/services/{short[1]}")
        self.url = usual or self.own_url()
        self.destination = self.url.host

    def payload(self, part: Message) -> Json:
        sections = (
            {"type": "rich_text_section", "elements": list(map(_slack_element, spans))}
            for spans in paragraphs(part)
        )
        return {
            "text": part.subject,
            "blocks": [{"type": "rich_text", "elements": [section]} for section in sections],
            "unfurl_links": False,
            "unfurl_media": False,
        }

    def fits(self, payload: Json) -> bool:
        return len(payload["blocks"]) <= _SLACK_BLOCKS and len(_encoded(payload)) <= _SLACK_BYTES

    def refusal(self, reply: HttpReply) -> str | None:
        said = reply.text.strip()
        if reply.is_success and said == "ok":
            return None
        return said if said.isidentifier() else ""


def _slack_element(span: TextSpan) -> Json:
    element: Json = {"type": "link", "url": span.link} if span.link else {"type": "text"}
    return element | {"text": span.text} | ({"style": {span.style: True}} if span.style else {})


class Telegram(Webhook):
    """Bots. Links and styles go beside the text, so that nothing in it is parsed."""

    kind = "telegram"
    name = "Telegram"
    can_be_checked = True
    pattern = r"(tgram|telegram)(\+https?)?://"
    example = "tgram://BOT_TOKEN/CHAT_ID"

    def read_address(self) -> None:
        if "+" in self.address.partition(":")[0]:
            server = self.own_url()
            rest = server.path.lstrip("/")
        else:
            server, rest = URL("https://api.telegram.org"), self.address.partition("://")[2]
        if not (found := re.fullmatch(_TELEGRAM_ADDRESS, rest, re.ASCII)):
            raise self.malformed()
        self.url = server.copy_with(path=f"/bot{found['token']}/sendMessage")
        self.destination = f"chat {found['chat']}"
        self._chat: Json = {"chat_id": found["chat"]}
        if found["topic"]:
            self._chat["message_thread_id"] = int(found["topic"])
        if not found["chat"].isdecimal():
            self.pause = _TELEGRAM_GROUP_PAUSE
        if not _has_dotted_host(self.home.settings.web.url):
            self.caveat = (
                "Telegram links only to hosts with a dot in their name, and that of web.url has "
                "none. The addresses for answering are therefore written out."
            )

    def check(self) -> str:
        self._request(self.url.join("getChat"), {"chat_id": self._chat["chat_id"]})
        return "Telegram knows the bot and the chat."

    def payload(self, part: Message) -> Json:
        text, entities = "", []
        for spans in paragraphs(part):
            if text:
                text += "\n\n"
            for span in map(_for_telegram, spans):
                place = {"offset": _units(text), "length": _units(span.text)}
                if span.link:
                    entities.append({"type": "text_link", "url": span.link, **place})
                if span.style:
                    entities.append({"type": span.style, **place})
                text += span.text
        no_preview = {"link_preview_options": {"is_disabled": True}}
        return self._chat | {"text": text, "entities": entities} | no_preview

    def fits(self, payload: Json) -> bool:
        return (
            _units(payload["text"]) <= _TELEGRAM_UNITS
            and len(payload["entities"]) <= _TELEGRAM_ENTITIES
        )

    def wait_asked(self, reply: HttpReply) -> float | None:
        match fields_of(reply):
            case {"parameters": {"retry_after": int(seconds)}}:
                return seconds
        return super().wait_asked(reply)

    def refusal(self, reply: HttpReply) -> str | None:
        said = fields_of(reply)
        return None if said.get("ok") else str(said.get("description", ""))


def _for_telegram(span: TextSpan) -> TextSpan:
    """Telegram refuses a whole message for one link to a host like `localhost`."""
    if span.link and not _has_dotted_host(span.link):
        return span._replace(text=f"{span.text}\n{span.link}", link="")
    return span


def _has_dotted_host(link: str) -> bool:
    with suppress(InvalidURL, ValueError):
        return "." in URL(link).host.strip(".")
    return False


def _units(text: str) -> int:
    """Telegram counts in UTF-16."""
    return len(text.encode("utf-16-le")) // 2


class Feishu(Webhook):
    """The custom bots of Feishu and Lark, signed if the address ends in `?secret=...`."""

    kind = "feishu"
    name = "Feishu"
    pattern = r"https://open\.(feishu\.cn|larksuite\.com)/|(feishu|lark)(\+https?)?://"
    example = "https://open.feishu.cn/open-apis/bot/v2/hook/TOKEN?secret=SECRET"
    pause = 0.7  # A hundred messages a minute.

    def read_address(self) -> None:
        if short := re.fullmatch(r"(\w+)://([\w-]+)/?(\?.*)?", self.address, re.ASCII):
            host = _FEISHU_HOSTS[short[1].lower()]
            self.address = f"https://{host}/open-apis/bot/v2/hook/{short[2]}{short[3] or ''}"
        url = self.own_url()
        self._secret = url.params.get("secret")
        self.url, self.destination = url.copy_remove_param("secret"), url.host

    def payload(self, part: Message) -> Json:
        title, *rest = paragraphs(part)
        rows = [[*map(_feishu_element, spans), _feishu_element(TextSpan("\n"))] for spans in rest]
        post = {"en_us": {"title": title[0].text, "content": rows}}
        return {"msg_type": "post", "content": {"post": post}}

    def fits(self, payload: Json) -> bool:
        return len(_encoded(payload)) <= _FEISHU_BYTES

    def post(self, payload: Json) -> None:
        if self._secret:
            stamp = str(int(self.home.now().timestamp()))
            signature = hmac.digest(f"{stamp}\n{self._secret}".encode(), b"", "sha256")
            payload = payload | {"timestamp": stamp, "sign": b64encode(signature).decode()}
        super().post(payload)

    def wait_asked(self, reply: HttpReply) -> float | None:
        is_busy = fields_of(reply).get("code") == _FEISHU_TOO_FREQUENT
        return 5 * self.pause if is_busy else super().wait_asked(reply)

    def refusal(self, reply: HttpReply) -> str | None:
        said = fields_of(reply)
        if said.get("code") == 0:
            return None
        return f"{said.get('msg')} (code {said.get('code')})" if said else ""


def _feishu_element(span: TextSpan) -> Json:
    return ({"tag": "a", "href": span.link} if span.link else {"tag": "text"}) | {"text": span.text}


def _encoded(payload: Json) -> bytes:
    return json.dumps(payload, ensure_ascii=False, separators=(",", ":")).encode()


def fields_of(reply: HttpReply) -> Json:
    """The reply's JSON object; empty if it is anything else, such as a proxy's page."""
    with suppress(ValueError):
        if isinstance(found := json.loads(reply.body), dict):
            return found
    return {}
