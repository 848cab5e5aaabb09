"""Adding the lab's names and notes to a message at the moment at which it leaves.

So a message that has waited in the outbox, or that a feed shows again, follows today's consents.
"""

from papertide.app.home import Home
from papertide.app.lab.sight import Sight
from papertide.core.records.delivery import Message, MessageBlock
from papertide.core.records.lab import club_date_in_words, names_in_words
from papertide.core.text import shortened

_LONGEST_NAMES = 200


class Namer:
    def __init__(self, home: Home, reader_id: int) -> None:
        self._sight = sight = Sight(home, reader_id)
        self._shared: dict[tuple[int, str], str] = {}
        for id, sent in sight.received().items():
            if "reachable" in sight.consents_of(sight.name):
                self._shared[id, sent.paper.id] = _with_note(f"From {sent.sender}", sent.note)
        for id, entry in sight.club().items():
            self._shared[id, entry.paper.id] = _with_note(club_date_in_words(entry), entry.note)

    def blocks(self, message: Message) -> dict[int, MessageBlock]:
        """Those that may still be shown, by their places in the message."""
        named = [self._named(block, message) for block in message.blocks]
        for place, block in enumerate(message.blocks):
            if block.kind == "heading" and _has_lost_all(named[place + 1 :]):
                named[place] = None
        return {place: block for place, block in enumerate(named) if block}

    def _named(self, block: MessageBlock, message: Message) -> MessageBlock | None:
        if block.share:
            words = self._shared.get((block.share, block.paper))
            return block.replace(why=words) if words else None
        if block.paper and message.kind == "lab":
            names = self._sight.picked_by(block.paper)
            return block.replace(why=f"Picked by {_listed(names)}.") if names else None
        # The entries of the pilot study have no reason, and get no names either.
        if block.number and block.why and (names := self._sight.also_picked_by(block.paper)):
            return block.replace(why=f"{block.why} Also picked by {_listed(names)}.")
        return block


def _has_lost_all(after_heading: list[MessageBlock | None]) -> bool:
    following = next(filter(None, after_heading), None)
    return following is None or following.kind == "heading"


def _with_note(words: str, note: str) -> str:
    return f"{words}: “{note}”" if note else f"{words}."


def _listed(names: tuple[str, ...]) -> str:
    return shortened(names_in_words(names), _LONGEST_NAMES)
