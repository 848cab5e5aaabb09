"""The custom bots of Feishu and Lark, signed if the address ends in `?secret=...`."""

import hmac
import re
from base64 import b64encode

import httpx2

from papertide.app.delivery.channels.webhook import Json, Webhook, encoded, fields
from papertide.app.delivery.spans import Span, paragraphs
from papertide.core.records.message import Message

_MOST_BYTES = 19_000  # Of 20 KB for the whole request, with room for the signature.
_TOO_FREQUENT = 11232
_HOSTS = {"feishu": "open.feishu.cn", "lark": "open.larksuite.com"}


class Feishu(Webhook):
    kind = "feishu"
    pattern = r"https://open\.(feishu\.cn|larksuite\.com)/|(feishu|lark)(\+https?)?://"
    example = "https://open.feishu.cn/open-apis/bot/v2/hook/TOKEN?secret=SECRET"
    pause = 0.7  # A hundred messages a minute.

    def read_address(self) -> None:
        if short := re.fullmatch(r"(\w+)://([\w-]+)/?(\?.*)?", self.address, re.ASCII):
            host = _HOSTS[short[1].lower()]
            self.address = f"https://{host}/open-apis/bot/v2/hook/{short[2]}{short[3] or ''}"
        url = self.own_url()
        self._secret = url.params.get("secret")
        self.url, self.destination = url.copy_remove_param("secret"), url.host

    def payload(self, part: Message) -> Json:
        title, *rest = paragraphs(part)
        rows = [[*map(_element, spans), _element(Span("\n"))] for spans in rest]
        post = {"en_us": {"title": title[0].text, "content": rows}}
        return {"msg_type": "post", "content": {"post": post}}

    def fits(self, payload: Json) -> bool:
        return len(encoded(payload)) <= _MOST_BYTES

    def post(self, payload: Json) -> None:
        if self._secret:
            stamp = str(int(self.journal.home.now().timestamp()))
            signature = hmac.digest(f"{stamp}\n{self._secret}".encode(), b"", "sha256")
            payload = payload | {"timestamp": stamp, "sign": b64encode(signature).decode()}
        super().post(payload)

    def wait_asked(self, reply: httpx2.Response) -> float | None:
        is_busy = fields(reply).get("code") == _TOO_FREQUENT
        return 5 * self.pause if is_busy else super().wait_asked(reply)

    def refusal(self, reply: httpx2.Response) -> str | None:
        said = fields(reply)
        if said.get("code") == 0:
            return None
        return f"{said.get('msg')} (code {said.get('code')})" if said else ""


def _element(span: Span) -> Json:
    return ({"tag": "a", "href": span.link} if span.link else {"tag": "text"}) | {"text": span.text}
