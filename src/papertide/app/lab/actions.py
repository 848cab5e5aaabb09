"""What a reader can do in the lab through a server. The rules of `app.actions` hold here too."""

import re
from collections.abc import Callable, Sequence
from typing import Annotated

from pydantic import Field

from papertide.app import guards
from papertide.app.actions import Day, Done, PaperId, ReaderAction, Result, SlowWork
from papertide.app.lab.member import LONGEST_NOTE
from papertide.app.reader import Reader
from papertide.core.errors import InputError, NotFoundError

_Note = Annotated[str, Field(description=f"One line of up to {LONGEST_NOTE} characters.")]
_Colleague = Annotated[str, Field(max_length=200, description="A colleague's name.")]
# Any other address could be a file of this machine's, or a server in its network.
_CHAT_SERVICES = re.compile(
    r"tgram://|https://(hooks\.slack\.com|open\.feishu\.cn|open\.larksuite\.com"
    r"|qyapi\.weixin\.qq\.com|oapi\.dingtalk\.com)/"
)


class SetConsent(ReaderAction):
    """Give or withdraw your own consents to the lab. One that is left out stays as it is."""

    reachable: bool | None = None
    """Colleagues can send you papers."""
    picks: bool | None = None
    """Colleagues and the weekly lab digest see which papers you selected or read."""

    def run(self, reader: Reader) -> Result:
        return reader.lab.consent(reachable=self.reachable, picks=self.picks)


class SendPaper(ReaderAction):
    """Send a paper with a note to a colleague. An unknown paper is looked up first."""

    paper: PaperId
    to: _Colleague
    note: _Note = ""

    def run(self, reader: Reader) -> Result:
        return _once_stored(reader, self.paper, lambda id: reader.lab.send(id, self.to, self.note))


class UnsendPaper(ReaderAction):
    """Take back a paper that you sent."""

    paper: PaperId
    to: _Colleague

    def run(self, reader: Reader) -> Result:
        return reader.lab.unsend(reader.stored_paper(self.paper).id, self.to)


class DismissPaper(ReaderAction):
    """Clear a paper that a colleague sent from your digests."""

    paper: PaperId
    select: bool = False
    """Also select it, so that it enters your reading list."""

    def run(self, reader: Reader) -> Result:
        return reader.lab.dismiss(reader.stored_paper(self.paper).id, select=self.select)


class AddToClub(ReaderAction):
    """Put a paper on the journal club's list, which every reader and the weekly lab digest show."""

    paper: PaperId
    note: _Note = ""
    date: Day | None = None
    """The day on which it is discussed."""

    def run(self, reader: Reader) -> Result:
        return _once_stored(reader, self.paper, lambda id: reader.lab.add(id, self.note, self.date))


class ScheduleInClub(ReaderAction):
    """Set the day on which the journal club discusses a paper. Without a date, clear it."""

    paper: PaperId
    date: Day | None = None

    def run(self, reader: Reader) -> Result:
        return reader.lab.schedule(reader.stored_paper(self.paper).id, self.date)


class RemoveFromClub(ReaderAction):
    """Take a paper that you added off the journal club's list."""

    paper: PaperId

    def run(self, reader: Reader) -> Result:
        return reader.lab.remove(reader.stored_paper(self.paper).id)


class SetLabChannel(ReaderAction):
    """Name the channel of the weekly lab digest. Without an address, remove the one you named."""

    address: str = ""
    """At Slack, Telegram, Feishu, WeCom or DingTalk."""

    def run(self, reader: Reader) -> Result:
        address = self.address.strip()
        if address and not _CHAT_SERVICES.match(address):
            raise InputError(
                "This takes an address at Slack, Telegram, Feishu, WeCom or DingTalk. "
                "Whoever runs this server can set any other kind of channel."
            )
        return reader.lab.set_channel(address or None)


LAB_ACTIONS: dict[str, type[ReaderAction]] = {
    "lab-consent": SetConsent,
    "lab-send": SendPaper,
    "lab-unsend": UnsendPaper,
    "lab-dismiss": DismissPaper,
    "lab-add": AddToClub,
    "lab-schedule": ScheduleInClub,
    "lab-remove": RemoveFromClub,
    "lab-channel": SetLabChannel,
}


def _once_stored(reader: Reader, paper: str, change: Callable[[str], Sequence[str]]) -> Result:
    """At once for a stored paper, and as slow work for one that its service must be asked for."""
    try:
        id = reader.stored_paper(paper).id
    except NotFoundError:
        if not (id := guards.known_service_id(paper) or ""):
            raise
        return SlowWork("Looking up the paper", lambda: Done(change(id)), fetches=True)
    return change(id)
