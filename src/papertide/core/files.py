"""Reading and writing users' files, with failures turned into messages."""

import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TextIO

from papertide.core.errors import InputError
from papertide.core.text import tidy

MEGABYTE = 1 << 20
TEXT_LIMIT = 100 * MEGABYTE


@contextmanager
def file_errors(path: Path, action: str = "read") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot {action} {path}: {error.strerror or error}.") from error
    except UnicodeEncodeError as error:
        letter = ascii(error.object[error.start])
        raise InputError(f"Cannot {action} {path}: {error.encoding} has no {letter}.") from error


def read_bytes(path: Path, limit: int = TEXT_LIMIT) -> bytes:
    with file_errors(path), path.open("rb") as file:
        too_large = os.fstat(file.fileno()).st_size > limit
        data = b"" if too_large else file.read(limit + 1)
    if too_large or len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit // MEGABYTE} MB.")
    return data


def decode(data: bytes, name: str, *, keep_line_ends: bool = False) -> str:
    """Text in whatever encoding it was saved, with its line ends made `\\n` unless kept."""
    from chardet import EncodingEra, detect

    found = detect(
        data,
        encoding_era=EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        prefer_superset=True,
        exclude_encodings=("hz", "utf-7"),  # Plain TeX can look like either.
    )
    if (encoding := found["encoding"]) is None:
        kind = found["mime_type"] or ""
        advice = " Save it as CSV." * ("spreadsheet" in kind or "ole-storage" in kind)
        raise InputError(f"{name} is not a text file.{advice}")
    if not (data.isascii() or encoding.lower().startswith("utf")):
        _own_up(name, encoding)
    text = data.decode(encoding, "replace")
    return text if keep_line_ends else text.replace("\r\n", "\n").replace("\r", "\n")


@lru_cache
def _own_up(name: str, guess: str) -> None:
    """Once for each file. A few accents in English text fit several code pages equally well."""
    advice = "If its accents come out wrong, save it as UTF-8."
    logging.getLogger(__name__).warning("%s is read as %s. %s", tidy(name), guess, advice)


def read_text(path: Path, limit: int = TEXT_LIMIT) -> str:
    return decode(read_bytes(path, limit), str(path))


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """Write a UTF-8 file that appears whole or not at all."""
    with file_errors(path, "write"):
        if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
            with path.open("w", encoding="utf-8", newline="") as file:
                yield file
            return
        path = Path(os.path.realpath(path))  # A link stays a link.
        partial = path.with_name(f".{path.name}.{threading.get_native_id()}.partial")
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("w", encoding="utf-8", newline="") as file:
                yield file
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text)
