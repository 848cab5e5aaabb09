"""Errors that a user can act on. Front ends print their message, never a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager


class PapertideError(Exception):
    """Base of every expected failure."""


class InputError(PapertideError):
    """A file, id, setting or typed value cannot be used."""


class NotFoundError(PapertideError):
    """The reader, paper or digest asked for does not exist."""


class ServiceError(PapertideError):
    """A remote service failed, refused, or may not be contacted."""


class ModelError(ServiceError):
    """A language model gave no reply that can be used, or may not be asked."""


class StoreError(PapertideError):
    """The store cannot be opened, read or written."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Around the import of an optional package: if it is missing, say how to install it."""
    try:
        yield
    except ImportError as error:
        raise PapertideError(
            f'{purpose} needs an extra. In Papertide\'s folder, run: pip install ".[{extra}]"'
        ) from error
