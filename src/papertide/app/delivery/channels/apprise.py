"""Every other service that Apprise knows, in plain text."""

from typing import NamedTuple

from papertide.app.delivery.channels.base import SizeLimitedChannel
from papertide.app.delivery.spans import paragraphs, plain
from papertide.core.errors import InputError, ServiceError
from papertide.core.records.message import Message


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
        return _Text(part.subject, plain(paragraphs(part)[1:]))

    def fits(self, payload: _Text) -> bool:
        # Some services count bytes, and Apprise escapes the text for those that take markup.
        size = len(f"{payload.title}\n\n{payload.body}".encode())
        most_lines = self._service.body_max_line_count or size
        return size <= 0.9 * self._service.body_maxlen and payload.body.count("\n") < most_lines

    def post(self, payload: _Text) -> None:
        import apprise

        sender = apprise.Apprise(self._service)
        with sender.notify(payload.body, payload.title, body_format="text") as result:
            if not result:
                said = next((f": {self.quoted(each.message)}" for each in result.logs()), "")
                raise ServiceError(f"{self.destination} did not take it{said}.")
