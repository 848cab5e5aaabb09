"""Reading files that may be compressed or zipped."""

import bz2
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any, TextIO, cast

from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE, decode, file_errors, open_text
from papertide.core.text import tidy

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
    def opening(self) -> str:
        """The head as text, by which to tell the file's format."""
        return decode(self.head, self.name)

    @property
    def is_empty(self) -> bool:
        return self.is_whole and not self.opening.strip()

    def text(self, newline: str | None = None) -> TextIO:
        return open_text(io.BufferedReader(self), self.head, self.name, newline)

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
            return file.opening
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
