"""Errors that a user can act on. Front ends print their message, never a traceback."""


class PapertideError(Exception):
    """Base of every expected failure."""


class InputError(PapertideError):
    """A file, id, setting or typed value cannot be used."""


class NotFoundError(PapertideError):
    """The reader, paper or digest asked for does not exist."""


class ServiceError(PapertideError):
    """A remote service failed, refused, or may not be contacted."""


class StoreError(PapertideError):
    """The store cannot be opened, read or written."""
