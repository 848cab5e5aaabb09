"""Slack's incoming webhooks, in rich text, where no character has a meaning."""

import re

import httpx2

from papertide.app.delivery.channels.webhook import Json, Webhook, encoded
from papertide.app.delivery.spans import Span, paragraphs
from papertide.core.records.message import Message

_MOST_BLOCKS = 50
# The documented limit is 40,000, but messages of 13,200 have been refused.
_MOST_BYTES = 12_000
_SHORT_FORM = r"slack://(T\w+/B\w+/\w+)/?$"


class Slack(Webhook):
    kind = "slack"
    pattern = rf"https://hooks\.slack\.com/|slack\+https?://|{_SHORT_FORM}"
    example = "https://hooks.slack.com/services/T…/B…/…"

    def read_address(self) -> None:
        short = re.match(_SHORT_FORM, self.address, re.IGNORECASE)
        usual = short and httpx2.URL(f"https://hooks.slack.com/services/{short[1]}")
        self.url = usual or self.own_url()
        self.destination = self.url.host

    def payload(self, part: Message) -> Json:
        sections = (
            {"type": "rich_text_section", "elements": list(map(_element, spans))}
            for spans in paragraphs(part)
        )
        return {
            "text": part.subject,
            "blocks": [{"type": "rich_text", "elements": [each]} for each in sections],
            "unfurl_links": False,
            "unfurl_media": False,
        }

    def fits(self, payload: Json) -> bool:
        return len(payload["blocks"]) <= _MOST_BLOCKS and len(encoded(payload)) <= _MOST_BYTES

    def refusal(self, reply: httpx2.Response) -> str | None:
        said = reply.text.strip()
        if reply.is_success and said == "ok":
            return None
        return said if said.isidentifier() else ""


def _element(span: Span) -> Json:
    element: Json = {"type": "link", "url": span.link} if span.link else {"type": "text"}
    return element | {"text": span.text} | ({"style": {span.style: True}} if span.style else {})
