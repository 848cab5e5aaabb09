"""Saving the address of a channel: one of a reader's own, or the lab's."""

import re
from itertools import chain, count

from papertide.app.delivery.channels import channel_for
from papertide.app.delivery.channels.files import FeedFile
from papertide.app.home import Home
from papertide.core.errors import InputError
from papertide.core.records.delivery import ChannelInfo
from papertide.store import outbox
from papertide.store.database import Connection

MOST_CHANNELS = 20


def save_channel(
    home: Home, reader_id: int, address: str, name: str = "", *, for_lab: bool = False
) -> ChannelInfo:
    """A channel that exists gets the new address, and stays the lab's if it was."""
    if not re.fullmatch(r"[\w.-]{0,32}", name := name.strip().lower()):
        raise InputError("A channel's name has up to 32 letters, digits and .-_")
    channel = channel_for(address.strip(), home, reader_id)
    home.protect_store()
    with home.database.writing() as connection:
        others = {saved.channel.name: saved for saved in outbox.channels_of(connection, reader_id)}
        name = _own_lab_channel(connection, reader_id) if for_lab else name
        if old := others.pop(name, None):
            for_lab = old.for_lab
        if for_lab and isinstance(channel, FeedFile):
            raise InputError("A feed holds all of your own messages, so it cannot be the lab's.")
        if same := [other for other in others if others[other].address == channel.address]:
            raise InputError(f"The channel {same[0]} already has this address.")
        if len(others) >= MOST_CHANNELS:
            raise InputError(f"A reader can have up to {MOST_CHANNELS} channels.")
        stem = "lab" if for_lab else channel.kind
        defaults = chain([stem], (f"{stem}-{number}" for number in count(2)))
        name = name or next(default for default in defaults if default not in others)
        info = ChannelInfo(name, channel.kind, channel.destination)
        outbox.put_channel(connection, reader_id, info, channel.address, for_lab=for_lab)
    if channel.caveat:
        home.progress.notice(channel.caveat)
    return info


def _own_lab_channel(connection: Connection, reader_id: int) -> str:
    """Its name, or nothing if the lab has none. If it is another reader's: InputError."""
    keeper, saved = outbox.lab_channel(connection) or ("", None)
    if saved and saved not in outbox.channels_of(connection, reader_id):
        raise InputError(
            f"The lab has a channel already. Only {keeper}, who set it, can change it."
        )
    return saved.channel.name if saved else ""
