"""Reading and writing users' files, which may be compressed, with failures turned into messages."""

import bz2
import gzip
import io
import logging
import lzma
import os
import threading
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any, TextIO, cast

from papertide.core.errors import InputError
from papertide.core.text import tidy

MEGABYTE = 1 << 20
TEXT_LIMIT = 100 * MEGABYTE

HEAD_LIMIT = 20 * MEGABYTE
"""So much of a file is held in memory, and tells its encoding. The rest is streamed."""
DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
"""What unpacking raises on a file that is cut short or damaged."""

_DECOMPRESSORS: dict[bytes, Callable[[io.BufferedReader], io.BufferedIOBase]] = {
    b"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file),
    b"BZh": bz2.BZ2File,
    b"\xfd7zXZ": lzma.LZMAFile,
}
_MOST_MEMBERS = 10_000
_BLOCK = 8192
"""Small, since damage costs the block that it is met in."""

_log = logging.getLogger(__name__)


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
    return _as_text(data, _encoding_of(data, name))


def _encoding_of(sample: bytes, name: str, *, quietly: bool = False) -> str:
    """The encoding that a file with this beginning was saved in. Nothing else decides that."""
    from chardet import EncodingEra, detect

    encoding = detect(
        sample,
        encoding_era=EncodingEra.MODERN_WEB,
        max_bytes=len(sample) + 1,
        exclude_encodings=("hz", "utf-7"),  # Plain TeX can look like either.
    )["encoding"]
    if encoding is None:
        raise InputError(f"{name} is not a text file. If it is a spreadsheet, save it as CSV.")
    if not (quietly or encoding.lower().startswith(("ascii", "utf"))):
        # A code page is a guess: a few accents fit several, and so does UTF-8 with a stray byte.
        advice = "If its accents come out wrong, save it as UTF-8."
        _log.warning("%s is read as %s. %s", tidy(name), encoding, advice)
    return "utf-8" if encoding == "ascii" else encoding  # Accents may follow beyond the sample.


def _as_text(data: bytes, encoding: str) -> str:
    """With its line ends made `\\n`."""
    return io.TextIOWrapper(io.BytesIO(data), encoding, "replace").read()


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


def open_unpacked(file: "io.BufferedReader[Any]") -> io.BufferedIOBase:
    """The content of a gzip, bzip2 or xz file. Any other file is returned itself."""
    opening = file.peek()
    for magic, decompressor in _DECOMPRESSORS.items():
        if opening.startswith(magic):
            return decompressor(file)
    return file


class InputFile(io.RawIOBase):
    """A user's file or one member of a zip archive, unpacked, and streamed once.

    Damage is an `InputError` only when reading reaches it, so what comes before it is not lost.
    """

    def __init__(self, name: str, file: "io.BufferedReader[Any]", head_limit: int) -> None:
        self.name = name
        self._stream = open_unpacked(file)
        self._is_damaged = False
        head = bytearray()
        while len(head) <= head_limit and (block := self._next_block(_BLOCK)):
            head += block
        self.head = bytes(head)
        self.is_whole = len(head) <= head_limit and not self._is_damaged
        """Whether the head is all of the file."""
        self._unread_head = io.BytesIO(self.head)

    @cached_property
    def _encoding(self) -> str:
        return _encoding_of(self.head, self.name)

    @cached_property
    def opening(self) -> str:
        """The head as text, by which to tell the file's format."""
        return _as_text(self.head, self._encoding)

    @property
    def is_empty(self) -> bool:
        return self.is_whole and not self.opening.strip()

    def text(self, newline: str | None = None) -> TextIO:
        """`newline` is as for `open`."""
        return io.TextIOWrapper(io.BufferedReader(self), self._encoding, "replace", newline)

    def check_undamaged(self) -> None:
        if self._is_damaged:
            raise InputError("it is cut short or damaged")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._unread_head.read(len(buffer)) or self._next_block(len(buffer))
        if not block:
            self.check_undamaged()
        buffer[: len(block)] = block
        return len(block)

    def _next_block(self, size: int) -> bytes:
        if not self._is_damaged:
            with suppress(*DAMAGE):
                return self._stream.read1(min(size, _BLOCK))
        self._is_damaged = True
        return b""


@contextmanager
def open_input(path: Path) -> Iterator[InputFile]:
    with file_errors(path), path.open("rb") as file:
        yield InputFile(str(path), file, HEAD_LIMIT)


def input_files(
    path: Path, wanted: Callable[[PurePath], bool], head_limit: int | None = None
) -> Iterator[InputFile]:
    """The file, or the `wanted` members of a zip archive. Read each before asking for the next."""
    head_limit = head_limit or HEAD_LIMIT
    with file_errors(path), path.open("rb") as file:
        if not file.peek().startswith(b"PK"):
            yield InputFile(str(path), file, head_limit)
            return
        try:
            with zipfile.ZipFile(file) as archive:
                for name in _wanted_members(archive, path, wanted):
                    with archive.open(name) as member:
                        buffered = io.BufferedReader(cast(io.RawIOBase, member))
                        yield InputFile(f"{path}/{tidy(name)}", buffered, head_limit)
        except (*DAMAGE, NotImplementedError, RuntimeError) as error:
            raise InputError(f"{path} is a damaged or locked zip archive ({error}).") from error


def opening_of(path: Path, wanted: Callable[[PurePath], bool]) -> str:
    """The first megabyte of the first of `input_files`. Empty if it cannot be read as text."""
    with suppress(InputError):
        for file in input_files(path, wanted, MEGABYTE):
            return _as_text(file.head, _encoding_of(file.head, file.name, quietly=True))
    return ""


def _wanted_members(
    archive: zipfile.ZipFile, path: Path, wanted: Callable[[PurePath], bool]
) -> list[str]:
    if "xl/workbook.xml" in archive.namelist():
        raise InputError(f"{path} is a spreadsheet, where JSON is needed.")
    names = sorted(name for name in archive.namelist() if wanted(PurePath(name)))
    if not 0 < len(names) <= _MOST_MEMBERS:
        amount = f"more than {_MOST_MEMBERS:,}" if names else "no"
        raise InputError(f"{path} holds {amount} listings.")
    return names
