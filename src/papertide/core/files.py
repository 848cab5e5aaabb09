"""Reading and writing users' files, with failures turned into messages."""

import io
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from papertide.core.errors import InputError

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


def read_text(path: Path, limit: int = TEXT_LIMIT) -> str:
    return decode(read_bytes(path, limit), str(path))


def decode(data: bytes, name: str) -> str:
    return open_text(io.BytesIO(data), data, name).read()


def open_text(file: BinaryIO, sample: bytes, name: str, newline: str | None = None) -> TextIO:
    """The text of a file, in the encoding that `sample`, its beginning, was saved in.

    This is the one place where a user's bytes become text. `newline` is as for `open`.
    """
    from chardet import EncodingEra, detect

    encoding = detect(
        sample,
        encoding_era=EncodingEra.MODERN_WEB,
        max_bytes=len(sample) + 1,
        exclude_encodings=("hz", "utf-7"),  # Plain TeX can look like either.
    )["encoding"]
    if encoding is None:
        raise InputError(f"{name} is not a text file. If it is a spreadsheet, save it as CSV.")
    # ASCII is read as UTF-8, since accents may follow beyond the sample.
    return io.TextIOWrapper(file, "utf-8" if encoding == "ascii" else encoding, "replace", newline)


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


def typed_path(text: str) -> Path:
    """A path as a user typed it. Stray spaces are dropped, unless they are part of the name."""
    return Path(text if os.path.lexists(text) else text.strip()).expanduser()
