"""Every other service that Apprise knows, in plain text."""

import json
from functools import partial
from typing import NamedTuple

from papertide.app.delivery.channels.base import SizeLimitedChannel
from papertide.app.delivery.formats import divided, paragraphs, plain_text
from papertide.core.errors import InputError, ServiceError
from papertide.core.http.network import same_way_out
from papertide.core.records.delivery import Message

_ROOM = 0.9  # Apprise escapes the text for services that take markup, and adds fields of its own.
# Beyond either, the message becomes an attachment: by the server's doing, and by Apprise's.
_NTFY_BYTES, _NTFY_JSON = 4_096, 8_000


class _Text(NamedTuple):
    title: str
    body: str


class AppriseChannel(SizeLimitedChannel[_Text]):
    kind = "apprise"
    pattern = ""

    def read_address(self) -> None:
        import apprise

        service = apprise.Apprise.instantiate(self.address)
        if service is None:
            raise InputError(
                "That is no address that Papertide or Apprise can use. "
                "`papertide deliver add --help` has examples."
            )
        service.overflow_mode = apprise.OverflowMode.SPLIT  # For limits below one paper's size.
        self._service, self.destination = service, str(service.service_name)

    def payload(self, part: Message) -> _Text:
        return _Text(part.subject, plain_text(paragraphs(part)[1:]))

    def fits(self, payload: _Text) -> bool:
        size = len(f"{payload.title}\n\n{payload.body}".encode())  # Some services count bytes.
        most_lines = self._service.body_max_line_count or size
        return (
            size <= _ROOM * self._service.body_maxlen
            and payload.body.count("\n") < most_lines
            and self._stays_text(*payload)
        )

    def post(self, payload: _Text) -> None:
        import apprise

        sender = apprise.Apprise(self._service)
        for body in divided(payload.body, partial(self._stays_text, payload.title)):
            with same_way_out(), sender.notify(body, payload.title, body_format="text") as result:
                if not result:
                    said = next((f": {self.quoted(entry.message)}" for entry in result.logs()), "")
                    raise ServiceError(f"{self.destination} did not take it{said}.")

    def _stays_text(self, title: str, body: str) -> bool:
        return self.destination != "ntfy" or (
            len(body.encode()) <= _ROOM * _NTFY_BYTES
            and len(json.dumps(title + body)) <= _ROOM * _NTFY_JSON
        )
