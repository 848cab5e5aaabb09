"""The kinds of channel. A new one is a subclass of `Channel` and a line in `CHANNELS`."""

from papertide.app.delivery.channels import files, mail, others, robots, webhook
from papertide.app.delivery.channels.base import Channel
from papertide.app.home import Home
from papertide.core.errors import InputError

LONGEST_ADDRESS = 2_000

# The first that accepts an address takes it, so Apprise comes last.
CHANNELS: tuple[type[Channel], ...] = (
    mail.Mail,
    webhook.Slack,
    webhook.Telegram,
    webhook.Feishu,
    robots.WeCom,
    robots.DingTalk,
    files.FeedFile,
    files.NotesFolder,
    others.AppriseChannel,
)
LOCAL_KINDS = {channel.kind for channel in CHANNELS if channel.is_local}
REPORT_KINDS = {channel.kind for channel in CHANNELS if channel.takes_reports}


def channel_for(address: str, home: Home, reader_id: int) -> Channel:
    """Contacts nothing. The address is a secret, so no message repeats it."""
    if len(address) > LONGEST_ADDRESS or not address.isprintable():
        raise InputError(f"An address is one line of up to {LONGEST_ADDRESS:,} characters.")
    kind = next(kind for kind in CHANNELS if kind.accepts(address))
    return kind(address, home, reader_id)
