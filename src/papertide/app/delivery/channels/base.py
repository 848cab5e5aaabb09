"""What every kind of channel provides, and how a long message is divided."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Iterator
from typing import ClassVar, Generic, TypeVar
from urllib.parse import unquote

from papertide.app.home import Home
from papertide.core.records.delivery import Message
from papertide.core.records.report import Report
from papertide.core.text import tidy

Payload = TypeVar("Payload")


class Channel(ABC):
    """Takes messages to one address. Making one checks the address and contacts nothing."""

    kind: ClassVar[str]
    pattern: ClassVar[str]
    """How its addresses begin."""
    is_local: ClassVar[bool] = False
    """Whether it writes files, and so works offline."""
    takes_reports: ClassVar[bool] = False
    """Whether the daily run hands it each reading report, through `send_report`."""
    can_be_checked: ClassVar[bool] = False
    """Whether `check` can try the address without sending a message."""
    destination: str
    """The part of the address that is safe to show."""
    caveat = ""
    """What the user should know when they add it."""

    def __init__(self, address: str, home: Home, reader_id: int) -> None:
        self.address, self.home, self.reader_id = address, home, reader_id
        self.timeout = home.settings.sources.timeout
        self.read_address()

    @classmethod
    def accepts(cls, address: str) -> bool:
        return bool(re.match(cls.pattern, address, re.IGNORECASE))

    @abstractmethod
    def read_address(self) -> None:
        """Set `destination`, or raise an InputError that says what the address should be."""

    @abstractmethod
    def send(self, message: Message, start: int) -> Iterator[int]:
        """Send the blocks from `start` on. After each part, yield how many have arrived in all."""

    def send_report(self, report: Report) -> None:
        raise NotImplementedError

    def check(self) -> str:
        """Says what was found to work. Any failure is a ServiceError."""
        raise NotImplementedError

    def quoted(self, reason: str) -> str:
        """What a service said, without any piece of the address that it may have echoed."""
        pieces = re.findall(r"[^\s/:?&=@]{4,}", f"{self.address} {unquote(self.address)}")
        for piece in sorted(pieces, key=len, reverse=True):
            reason = re.sub(re.escape(piece), "…", reason, flags=re.IGNORECASE)
        return tidy(reason)[:200].rstrip(".")


class SizeLimitedChannel(Channel, Generic[Payload]):
    """A channel whose service limits the size of a message."""

    def send(self, message: Message, start: int) -> Iterator[int]:
        while start < len(message.blocks):
            end = self._furthest(message, start)
            self.post(self.payload(message.part(start, end)))
            yield (start := end)

    @abstractmethod
    def payload(self, part: Message) -> Payload: ...

    @abstractmethod
    def fits(self, payload: Payload) -> bool: ...

    @abstractmethod
    def post(self, payload: Payload) -> None:
        """Returns once the service has taken it. Any failure is a ServiceError."""

    def _furthest(self, message: Message, start: int) -> int:
        """Where the longest part that fits ends. A part has at least one block."""

        def is_too_long(end: int) -> bool:
            return not self.fits(self.payload(message.part(start, end)))

        ends = range(start + 2, len(message.blocks) + 1)
        return start + 1 + bisect_left(ends, True, key=is_too_long)
