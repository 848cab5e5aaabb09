"""The kinds of channel. A new one is a module with a `Carrier`, and a place in `CARRIERS`."""

from papertide.app.delivery.channels import apprise, feed, feishu, mail, notes, slack, telegram
from papertide.app.delivery.channels.base import Channel
from papertide.app.delivery.channels.local import Local
from papertide.app.event_log import EventLog
from papertide.core.errors import InputError

LONGEST_ADDRESS = 2_000

# The first that accepts an address takes it, so Apprise comes last.
CARRIERS: tuple[type[Channel], ...] = (
    mail.Mail,
    slack.Slack,
    telegram.Telegram,
    feishu.Feishu,
    feed.Feed,
    notes.Notes,
    apprise.AppriseChannel,
)


def carrier_for(address: str, journal: EventLog) -> Channel:
    """Contacts nothing. The address is a secret, so no message repeats it."""
    if len(address) > LONGEST_ADDRESS or not address.isprintable():
        raise InputError(f"An address is one line of up to {LONGEST_ADDRESS:,} characters.")
    return next(each for each in CARRIERS if each.accepts(address))(address, journal)


def is_local(kind: str) -> bool:
    """Whether it writes files, and so works offline."""
    return any(each.kind == kind and issubclass(each, Local) for each in CARRIERS)
