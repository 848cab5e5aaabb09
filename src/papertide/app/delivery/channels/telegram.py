"""Telegram's bots. Links and styles go beside the text, so that nothing in it is parsed."""

import re

import httpx2

from papertide.app.delivery.channels.webhook import Json, Webhook, fields
from papertide.app.delivery.spans import paragraphs
from papertide.core.records.message import Message

_MOST_UNITS = 4_096
_MOST_ENTITIES = 100
_GROUP_PAUSE = 3.1  # Twenty messages a minute.
_TOKEN_AND_CHAT = r"(?:bot)?(?P<token>\d+:[\w-]+)/(?P<chat>-?\d+|@\w+)(?::(?P<topic>\d+))?/?"


class Telegram(Webhook):
    kind = "telegram"
    pattern = r"(tgram|telegram)(\+https?)?://"
    example = "tgram://BOT_TOKEN/CHAT_ID"

    def read_address(self) -> None:
        if "+" in self.address.partition(":")[0]:
            server = self.own_url()
            rest = server.path.lstrip("/")
        else:
            server, rest = httpx2.URL("https://api.telegram.org"), self.address.partition("://")[2]
        if not (found := re.fullmatch(_TOKEN_AND_CHAT, rest, re.ASCII)):
            raise self.malformed()
        self.url = server.copy_with(path=f"/bot{found['token']}/sendMessage")
        self.destination = f"chat {found['chat']}"
        self._chat: Json = {"chat_id": found["chat"]}
        if found["topic"]:
            self._chat["message_thread_id"] = int(found["topic"])
        if not found["chat"].isdecimal():
            self.pause = _GROUP_PAUSE

    def payload(self, part: Message) -> Json:
        text, entities = "", []
        for spans in paragraphs(part):
            text += "\n\n" * bool(text)
            for span in spans:
                place = {"offset": _units(text), "length": _units(span.text)}
                if span.link:
                    entities.append({"type": "text_link", "url": span.link, **place})
                if span.style:
                    entities.append({"type": span.style, **place})
                text += span.text
        no_preview = {"link_preview_options": {"is_disabled": True}}
        return self._chat | {"text": text, "entities": entities} | no_preview

    def fits(self, payload: Json) -> bool:
        return _units(payload["text"]) <= _MOST_UNITS and len(payload["entities"]) <= _MOST_ENTITIES

    def wait_asked(self, reply: httpx2.Response) -> float | None:
        match fields(reply):
            case {"parameters": {"retry_after": int(seconds)}}:
                return seconds
        return super().wait_asked(reply)

    def refusal(self, reply: httpx2.Response) -> str | None:
        said = fields(reply)
        return None if said.get("ok") else str(said.get("description", ""))


def _units(text: str) -> int:
    """Telegram counts in UTF-16."""
    return len(text.encode("utf-16-le")) // 2
