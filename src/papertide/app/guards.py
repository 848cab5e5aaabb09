"""The secrets that open readers' pages from other machines. Only their hashes are kept."""

import hashlib
from secrets import token_urlsafe

from papertide.app.event_log import event_log_of
from papertide.app.home import Home
from papertide.store import readers


class Secrets:
    """Get it from `Library.secrets`. A `reader` is a name, as `Reader.name` has it."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def renew(self, reader: str) -> str:
        """The old one stops working."""
        id, secret = event_log_of(self._home, reader).reader_id, token_urlsafe(32)
        with self._home.database.writing() as connection:
            readers.put_web_secret(connection, id, _hashed(secret), self._home.now())
        return secret

    def revoke(self, reader: str) -> None:
        id = event_log_of(self._home, reader).reader_id
        with self._home.database.writing() as connection:
            readers.drop_web_secret(connection, id)

    def owner(self, secret: str) -> str | None:
        return self._owners().get(_hashed(secret))

    def holders(self) -> list[str]:
        return list(self._owners().values())

    def _owners(self) -> dict[str, str]:
        with self._home.database.reading() as connection:
            return readers.web_secret_owners(connection)


def _hashed(secret: str) -> str:
    """256 random bits need no salt and no slow hash."""
    return hashlib.sha256(secret.strip().encode(errors="replace")).hexdigest()
