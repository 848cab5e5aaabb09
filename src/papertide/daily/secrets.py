"""The secrets that open readers' pages from other machines. Only their hashes are kept."""

import hashlib
from secrets import token_urlsafe

from papertide.daily.home import Home
from papertide.errors import NotFoundError
from papertide.store import readers, secrets
from papertide.store.database import Connection


class Secrets:
    """Get it from `Library.secrets`. A `reader` is a name, as `Reader.name` has it."""

    def __init__(self, home: Home) -> None:
        self._home = home

    def renew(self, reader: str) -> str:
        """The old one stops working."""
        secret = token_urlsafe(32)
        with self._home.database.writing() as connection:
            secrets.put(connection, _id(connection, reader), _hashed(secret), self._home.now())
        return secret

    def revoke(self, reader: str) -> None:
        with self._home.database.writing() as connection:
            secrets.drop(connection, _id(connection, reader))

    def owner(self, secret: str) -> str | None:
        return self._owners().get(_hashed(secret))

    def holders(self) -> list[str]:
        return list(self._owners().values())

    def _owners(self) -> dict[str, str]:
        with self._home.database.reading() as connection:
            return secrets.owners(connection)


def _id(connection: Connection, reader: str) -> int:
    if (id := readers.names(connection).get(reader)) is None:
        raise NotFoundError(f"There is no reader {reader!r}.")
    return id


def _hashed(secret: str) -> str:
    """256 random bits need no salt and no slow hash."""
    return hashlib.sha256(secret.strip().encode(errors="replace")).hexdigest()
