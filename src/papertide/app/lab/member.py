"""`Reader.lab`: all that one reader can do in the lab."""

import datetime as dt
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from papertide.app.delivery.addresses import save_channel
from papertide.app.event_log import EventLog
from papertide.app.lab.sight import Sight
from papertide.app.reader import Reader, digest_number
from papertide.core.errors import InputError, NotFoundError
from papertide.core.records.digest import Digest
from papertide.core.records.lab import ClubPaper, Consent, LabNews, LabOverview, LabPick, SentPaper
from papertide.core.records.paper import Paper
from papertide.core.text import counted, short_title, tidy
from papertide.store import lab, outbox, privacy
from papertide.store.database import Connection
from papertide.store.lab import Share

_Shared = TypeVar("_Shared", SentPaper, ClubPaper)

LONGEST_NOTE = 500
"""With this limit, a paper and its note fit the smallest of the chat services' messages."""
_WEEK = dt.timedelta(days=7)
_MEANINGS: dict[tuple[Consent, bool], str] = {
    ("reachable", True): "Colleagues can send you papers",
    ("reachable", False): "Nobody can send you papers",
    ("picks", True): "Colleagues and the weekly lab digest see which papers you selected or read",
    ("picks", False): "Nobody else sees which papers you selected or read",
}


class Lab:
    """Get it from `Reader.lab`. A `paper` is a number in the digest shown last, an id or a link.

    Methods that change something return the changes in words.
    """

    def __init__(self, reader: Reader, log: EventLog) -> None:
        self._reader, self._home, self._id = reader, log.home, log.reader_id

    def overview(self, paper: str | None = None) -> LabOverview:
        """All that this reader can see of the lab, or only what concerns one stored paper."""
        self._require_colleagues()
        sight = Sight(self._home, self._id)
        meant = None if paper is None else self._unless_private(self._stored(paper))
        if meant:
            names = sight.also_picked_by(meant.id)
            picks = [LabPick(meant, names)] if names else []
        else:
            picks = sight.picks_since(self._home.now() - _WEEK, but=[sight.name])
        with self._home.database.reading() as connection:
            keeper, saved = outbox.lab_channel(connection) or ("", None)

        def on_it(found: Iterable[_Shared]) -> tuple[_Shared, ...]:
            return tuple(one for one in found if meant is None or one.paper.id == meant.id)

        return LabOverview(
            consents=sight.consents_of(sight.name),
            colleagues=sight.colleagues(),
            received=on_it(sight.received().values()),
            sent=on_it(sight.sent().values()),
            club=on_it(sight.club().values()),
            picks=tuple(picks),
            channel=saved.channel if saved else None,
            channel_keeper=keeper,
        )

    def news(self, digest: Digest) -> LabNews:
        """What waits for this reader, and who else picked the digest's papers."""
        sight = Sight(self._home, self._id)
        # In the pilot study, nothing but the papers may sway the reader.
        pickers = {} if digest.arm else {id: sight.also_picked_by(id) for id in digest.ids()}
        return LabNews(
            received=tuple(one for one in sight.received().values() if one.is_new),
            also_picked_by={id: names for id, names in pickers.items() if names},
            colleagues=sight.colleagues(),
        )

    def consent(self, *, reachable: bool | None = None, picks: bool | None = None) -> list[str]:
        """Give or withdraw either consent. Both are off until they are given."""
        asked: dict[Consent, bool | None] = {"reachable": reachable, "picks": picks}
        chosen = {kind: is_given for kind, is_given in asked.items() if is_given is not None}
        if not chosen:
            raise InputError("Say which consent is meant: reachable, picks or both.")
        with self._home.database.writing() as connection:
            for kind, is_given in chosen.items():
                lab.set_consent(connection, self._id, kind, is_given, self._home.now())
        return [consent_in_words(kind, is_given) for kind, is_given in chosen.items()]

    # Sending

    def send(self, paper: str, to: str, note: str = "") -> list[str]:
        """Send a paper to a colleague who is reachable. With another note, it arrives anew."""
        note, found = _checked(note), self._public(paper)
        with self._changing(found) as (connection, shares):
            name, recipient = self._recipient(connection, to)
            if old := next((one for one in shares if one.recipient_id == recipient), None):
                if note in ("", old.note):
                    return [f"Nothing changed, since you have sent {_title(found)} to {name}"]
                lab.remove_share(connection, old.id)
            lab.add_share(connection, self._id, recipient, found.id, note, self._home.now())
        return [f"Sent {_title(found)} to {name}"]

    def unsend(self, paper: str, to: str) -> list[str]:
        """Take back a paper that you sent. A message that has left cannot be recalled."""
        found = self._stored(paper)
        for id, sent in Sight(self._home, self._id).sent().items():
            if sent.paper.id == found.id and _is_called(sent.recipient, to):
                with self._home.database.writing() as connection:
                    lab.remove_share(connection, id)
                return [f"Took back {_title(found)} from {sent.recipient}"]
        raise NotFoundError(f"You have not sent {_title(found)} to {tidy(to)[:80]!r}.")

    def dismiss(self, paper: str, *, select: bool = False) -> list[str]:
        """Clear a paper that you were sent from your digests; with `select`, also select it."""
        found = self._stored(paper)
        with self._changing(found) as (connection, shares):
            if not (received := [one for one in shares if one.recipient_id == self._id]):
                raise NotFoundError(f"Nobody has sent you {_title(found)}.")
            lab.set_state(connection, received, "dismissed")
        if select:
            return list(self._reader.judge(found.id, "selected"))
        return [f"{_title(found)} no longer waits in your digest"]

    # The journal club

    def add(self, paper: str, note: str = "", date: dt.date | None = None) -> list[str]:
        """Put a paper on the journal club's list, or change the note or the date of your own."""
        note, found = _checked(note), self._public(paper)
        with self._changing(found) as (connection, shares):
            old = _in_club(shares)
            if old is None:
                lab.add_share(connection, self._id, None, found.id, note, self._home.now(), date)
                return [f"Added {_title(found)} to the journal club"]
            if old.reader_id != self._id:
                raise InputError(f"A colleague has put {_title(found)} on the list already.")
            if note in ("", old.note) and date in (None, old.day):
                return [f"Nothing changed, since {_title(found)} is on the list already"]
            lab.change_share(connection, old.id, note or old.note, date or old.day)
        return [f"Changed your entry for {_title(found)}"]

    def schedule(self, paper: str, date: dt.date | None) -> list[str]:
        """Set or clear the day on which the journal club discusses a paper. Anyone may."""
        found = self._stored(paper)
        with self._changing(found) as (connection, shares):
            listed = _listed(shares, found)
            lab.change_share(connection, listed.id, listed.note, date)
        return [f"{_title(found)} {f'is set for {date}' if date else 'has no date'}"]

    def remove(self, paper: str) -> list[str]:
        """Take a paper that you added off the journal club's list."""
        found = self._stored(paper)
        with self._changing(found) as (connection, shares):
            listed = _listed(shares, found)
            if listed.reader_id != self._id:
                raise InputError(f"Only the colleague who added {_title(found)} can remove it.")
            lab.remove_share(connection, listed.id)
        return [f"Removed {_title(found)} from the journal club"]

    # The weekly digest

    def set_channel(self, address: str | None) -> list[str]:
        """Name the one channel of the weekly lab digest or, with None, remove the one you named."""
        if address is not None:
            self._require_colleagues()
            added = save_channel(self._home, self._id, address, for_lab=True)
            return [f"The weekly lab digest goes to {added.destination} ({added.kind})"]
        with self._home.database.writing() as connection:
            keeper, saved = outbox.lab_channel(connection) or ("", None)
            if saved is None:
                raise NotFoundError("The lab has no channel.")
            if keeper != self._reader.name:
                raise InputError(f"Only {keeper}, who set the lab's channel, can remove it.")
            outbox.remove_channel(connection, saved.id)
        return ["The lab has no channel now, so no weekly lab digest is sent"]

    def _stored(self, paper: str) -> Paper:
        is_number = digest_number(paper) is not None
        return self._reader.paper(paper) if is_number else self._reader.stored_paper(paper)

    def _public(self, paper: str) -> Paper:
        """One that is not stored is looked up at its service."""
        self._require_colleagues()
        try:
            return self._unless_private(self._stored(paper))
        except NotFoundError:
            return self._unless_private(self._reader.paper(paper))

    def _unless_private(self, paper: Paper) -> Paper:
        with self._home.database.reading() as connection:
            if paper.id in privacy.private_ids(connection):
                raise InputError(f"{_title(paper)} is a file of your own, and stays private.")
        return paper

    def _require_colleagues(self) -> None:
        if not self._home.has_lab:
            raise NotFoundError("You are this home's only reader, so there is no lab.")

    @contextmanager
    def _changing(self, paper: Paper) -> Iterator[tuple[Connection, list[Share]]]:
        """A transaction, with those shares of the paper that this reader can see."""
        with self._home.database.writing() as connection:
            shares = lab.shares_seen_by(connection, self._id)
            yield connection, [one for one in shares if one.paper_id == paper.id]

    def _recipient(self, connection: Connection, typed: str) -> tuple[str, int]:
        """A refusal does not tell a reader who is not reachable from one who does not exist."""
        if _is_called(self._reader.name, typed):
            raise InputError("You cannot send a paper to yourself.")
        reachable = lab.consenting(connection, "reachable")
        reachable.pop(self._reader.name, None)
        for name, id in reachable.items():
            if _is_called(name, typed):
                return name, id
        others = f"These have: {', '.join(reachable)}." if reachable else "No colleague has yet."
        raise NotFoundError(
            f"Nobody called {tidy(typed)[:80]!r} has agreed to get papers. {others}"
        )


def consent_in_words(kind: Consent, is_given: bool) -> str:
    return _MEANINGS[kind, is_given]


def _checked(note: str) -> str:
    if len(note := tidy(note)) > LONGEST_NOTE:
        raise InputError(f"A note has at most {counted(LONGEST_NOTE, 'character')}.")
    return note


def _in_club(shares: list[Share]) -> Share | None:
    return next((one for one in shares if one.recipient_id is None), None)


def _listed(shares: list[Share], paper: Paper) -> Share:
    if found := _in_club(shares):
        return found
    raise NotFoundError(f"{_title(paper)} is not on the journal club's list.")


def _is_called(name: str, typed: str) -> bool:
    return name.casefold() == tidy(typed).casefold()


def _title(paper: Paper) -> str:
    return f"“{short_title(paper.title)}”"
