"""The readers' consents, and the papers that they send each other or list for the journal club."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import Connection, delete, insert, or_, select, update

from papertide.core.records.lab import Consent
from papertide.store.database import replace_row, utc
from papertide.store.schema import consents, readers, share_states, shares

ShareState = Literal["new", "posted", "dismissed"]


@dataclass(frozen=True, slots=True)
class Share:
    """A paper for one colleague or, with no recipient, for the journal club."""

    id: int
    reader_id: int
    """The one who sent or listed it."""
    recipient_id: int | None
    paper_id: str
    note: str
    day: dt.date | None
    made_at: dt.datetime
    state: ShareState | None
    """Known only to its recipient."""


def consenting(connection: Connection, kind: Consent) -> dict[str, int]:
    """The id of each such reader, by name."""
    query = select(readers.c.name, readers.c.id).join(consents).order_by(readers.c.name)
    rows = connection.execute(query.where(consents.c.kind == kind, consents.c.is_given))
    return {row.name: row.id for row in rows}


def set_consent(
    connection: Connection, reader: int, kind: Consent, is_given: bool, now: dt.datetime
) -> None:
    values = {"reader_id": reader, "kind": kind, "is_given": is_given, "changed_at": utc(now)}
    replace_row(connection, consents, **values)


def carry_withdrawals(source: Connection, target: Connection) -> list[str]:
    """Withdraw in the target what readers of the same names withdrew. Returns those affected."""
    withdrawn = select(readers.c.name, consents).join(consents).where(~consents.c.is_given)
    names = []
    for row in source.execute(withdrawn).all():
        if reader := consenting(target, row.kind).get(row.name):
            set_consent(target, reader, row.kind, False, row.changed_at.replace(tzinfo=dt.UTC))
            names.append(row.name)
    return sorted(set(names))


def shares_seen_by(connection: Connection, reader: int) -> list[Share]:
    """What the reader sent or was sent, and the journal club's list. Newest first."""
    own_state = (share_states.c.share_id == shares.c.id) & (share_states.c.reader_id == reader)
    query = select(shares, share_states.c.state).outerjoin_from(shares, share_states, own_state)
    recipient = shares.c.recipient_id
    query = query.where(or_(recipient.is_(None), recipient == reader, shares.c.reader_id == reader))
    return [
        Share(**row._asdict() | {"made_at": row.made_at.replace(tzinfo=dt.UTC)})
        for row in connection.execute(query.order_by(shares.c.id.desc()))
    ]


def add_share(
    connection: Connection,
    sender: int,
    recipient: int | None,
    paper: str,
    note: str,
    now: dt.datetime,
    day: dt.date | None = None,
) -> None:
    values = {"reader_id": sender, "recipient_id": recipient, "paper_id": paper, "note": note}
    added = insert(shares).values(**values, day=day, made_at=utc(now)).returning(shares.c.id)
    share = connection.execute(added).scalar_one()
    if recipient:
        state = insert(share_states).values(share_id=share, reader_id=recipient, state="new")
        connection.execute(state)


def change_share(connection: Connection, share: int, note: str, day: dt.date | None) -> None:
    connection.execute(update(shares).filter_by(id=share).values(note=note, day=day))


def set_state(connection: Connection, many: Iterable[Share], state: ShareState) -> None:
    for share in many:
        connection.execute(update(share_states).filter_by(share_id=share.id).values(state=state))


def remove_share(connection: Connection, share: int) -> None:
    connection.execute(delete(shares).filter_by(id=share))
