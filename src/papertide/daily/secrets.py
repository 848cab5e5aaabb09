"""The secrets that open readers' pages from other machines. Only their hashes are kept."""

import hashlib
from secrets import token_urlsafe

from papertide.daily.home import Home
from papertide.store import secrets


def renew(home: Home, reader: int) -> str:
    secret = token_urlsafe(32)
    with home.database.writing() as connection:
        secrets.put(connection, reader, _hashed(secret), home.now())
    return secret


def revoke(home: Home, reader: int) -> None:
    with home.database.writing() as connection:
        secrets.drop(connection, reader)


def owner(home: Home, secret: str) -> str | None:
    with home.database.reading() as connection:
        return secrets.owners(connection).get(_hashed(secret))


def holders(home: Home) -> list[str]:
    with home.database.reading() as connection:
        return list(secrets.owners(connection).values())


def _hashed(secret: str) -> str:
    """256 random bits need no salt and no slow hash."""
    return hashlib.sha256(secret.strip().encode(errors="replace")).hexdigest()
