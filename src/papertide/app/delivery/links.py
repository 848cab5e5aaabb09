"""Links that let whoever holds a message answer for one of its papers, and do nothing else."""

import datetime as dt
import hmac
import secrets
import uuid
from base64 import urlsafe_b64decode, urlsafe_b64encode

from papertide.app.home import Home
from papertide.core.errors import InputError
from papertide.core.records.delivery import AnswerLink, Message
from papertide.store import outbox, readers

LIFETIME = dt.timedelta(days=30)
_LONGEST_TOKEN = 2_000
_INVALID = "This link is not valid. It may have been cut short; copy all of it."


class Signer:
    """Makes one reader's links. Each reader has a secret of their own, which dies with them."""

    def __init__(self, home: Home, reader_id: int) -> None:
        with home.database.reading() as connection:
            secret = outbox.link_secret(connection, reader_id)
        if secret is None:
            with home.database.writing() as connection:
                secret = outbox.add_link_secret(connection, reader_id, secrets.token_urlsafe())
        self._secret, self._reader_id = secret, reader_id
        self.app = home.settings.web.url.rstrip("/") + "/"
        self._last_day = home.now().date() + LIFETIME

    def url(self, date: dt.date, paper: str) -> str:
        claim = _encoded(
            f"{self._reader_id} {date:%Y%m%d} {self._last_day:%Y%m%d} {paper}".encode()
        )
        return f"{self.app}answer?token={claim}.{_signature(self._secret, claim)}"

    def linked(self, message: Message) -> Message:
        blocks = tuple(
            block.replace(answer=self.url(message.date, block.paper)) if block.number else block
            for block in message.blocks
        )
        return message.replace(blocks=blocks, app=self.app)

    def urn(self, name: str) -> str:
        """A lasting id, which no other reader or home shares."""
        return uuid.UUID(_signature(self._secret, f"urn {name}"), version=4).urn


def verify(home: Home, token: str) -> AnswerLink:
    claim, _, signature = token.strip()[:_LONGEST_TOKEN].partition(".")
    try:
        reader, made, last_day, paper = urlsafe_b64decode(f"{claim}==").decode().split(" ", 3)
    except ValueError:
        raise InputError(_INVALID) from None
    with home.database.reading() as connection:
        name = {str(id): name for name, id in readers.names(connection).items()}.get(reader)
        secret = name and outbox.link_secret(connection, int(reader))
        is_signed = secret and signature.isascii()
        if not (is_signed and hmac.compare_digest(signature, _signature(str(secret), claim))):
            raise InputError(_INVALID)
        digest = readers.get_digest(connection, int(reader), dt.date.fromisoformat(made))
    if home.now().date() > dt.date.fromisoformat(last_day):
        raise InputError(f"This link has expired. Links last {LIFETIME.days} days.")
    if digest is None or paper not in digest.ids():
        raise InputError("That day was ranked again, and this paper is no longer in its digest.")
    return AnswerLink(str(name), digest.date, digest.entries[digest.ids().index(paper)])


def _signature(secret: str, claim: str) -> str:
    # In hexadecimal, since programs that look for links in text drop a final dash.
    return hmac.digest(secret.encode(), claim.encode(), "sha256")[:16].hex()


def _encoded(data: bytes) -> str:
    return urlsafe_b64encode(data).decode().rstrip("=")
