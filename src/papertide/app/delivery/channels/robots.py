"""The group robots of WeCom and DingTalk, which report a failure inside a reply of success."""

import hmac
import re
from base64 import b64encode
from typing import ClassVar

from papertide.app.delivery.channels.webhook import Json, Webhook, fields_of
from papertide.app.delivery.formats import divided, paragraphs, plain_text
from papertide.core.http.client import URL
from papertide.core.http.service import HttpReply
from papertide.core.records.delivery import Message


class _Robot(Webhook):
    pause = 3.1  # Twenty messages a minute.
    most_bytes: ClassVar[int]

    def payload(self, part: Message) -> Json:
        return {"msgtype": "text", "text": {"content": plain_text(paragraphs(part))}}

    def fits(self, payload: Json) -> bool:
        return self._is_short(payload["text"]["content"])

    def post(self, payload: Json) -> None:
        for text in divided(payload["text"]["content"], self._is_short):
            super().post(payload | {"text": {"content": text}})

    def refusal(self, reply: HttpReply) -> str | None:
        said = fields_of(reply)
        if said.get("errcode") in (0, "0"):
            return None
        return f"code {said.get('errcode')}, {said.get('errmsg')}" if said else ""

    def _is_short(self, text: str) -> bool:
        return len(text.encode()) <= self.most_bytes

    def _short_form(self) -> Json | None:
        """The parts of an address in Apprise's form, if it is one."""
        from apprise.plugins import url_to_dict

        if re.match(r"https?:|\w+\+", self.address, re.IGNORECASE):
            return None
        if not (parts := url_to_dict(self.address)):  # type: ignore[no-untyped-call]
            raise self.malformed()
        return dict(parts)


class WeCom(_Robot):
    kind = "wecom"
    name = "WeCom"
    pattern = r"https?://qyapi\.weixin\.qq\.com/cgi-bin/webhook/|wecombot://|wecom\+https?://"
    example = "https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=KEY"
    most_bytes = 2_048

    def read_address(self) -> None:
        short = self._short_form()
        self.url = URL(self.example, params={"key": short["key"]}) if short else self.own_url()
        self.destination = self.url.host
        if not self.url.params.get("key"):
            raise self.malformed()


class DingTalk(_Robot):
    """Signed if the address has a secret."""

    kind = "dingtalk"
    name = "DingTalk"
    pattern = r"https://oapi\.dingtalk\.com/|dingtalk(\+https?)?://"
    example = "https://oapi.dingtalk.com/robot/send?access_token=TOKEN&secret=SECRET"
    most_bytes = 18_000  # Of 20,000 for the whole request.

    def read_address(self) -> None:
        if short := self._short_form():
            query = {"access_token": short["token"], "secret": short.get("secret", "")}
            url = URL(self.example, params=query)
        else:
            url = self.own_url()
        if not url.params.get("access_token"):
            raise self.malformed()
        self._secret = url.params.get("secret")
        self._phones = [re.sub(r"\D", "", phone) for phone in short["targets"]] if short else []
        self.url, self.destination = url.copy_remove_param("secret"), url.host

    def payload(self, part: Message) -> Json:
        return super().payload(part) | {"at": {"atMobiles": self._phones}}

    def post(self, payload: Json) -> None:
        if self._secret:
            stamp = str(int(self.home.now().timestamp() * 1000))
            sign = hmac.digest(self._secret.encode(), f"{stamp}\n{self._secret}".encode(), "sha256")
            query = {"timestamp": stamp, "sign": b64encode(sign).decode()}
            self.url = self.url.copy_merge_params(query)
        super().post(payload)
