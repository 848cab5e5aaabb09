"""The reading list, with what the reader has noted on it."""

import datetime as dt
from typing import Literal, NamedTuple

from papertide.core.records.base import Record
from papertide.core.records.paper import Paper

ReadState = Literal["unread", "reading", "read"]


class ReadingMark(NamedTuple):
    state: ReadState | None = None
    """None until the reader sets one."""
    note: str = ""


class ReadingListItem(Record):
    paper: Paper
    added: dt.date | None
    """The date of the reader's newest digest at the time, if they had one."""
    state: ReadState
    note: str = ""
