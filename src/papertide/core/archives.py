"""Reading a file that may be gzipped or zipped, line by line."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import cast

from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE, file_errors
from papertide.core.text import tidy

LINE_LIMIT = 5 * MEGABYTE
_MOST_MEMBERS = 10_000
_BLOCK = 8192


class Member:
    """A plain file, the content of a gzipped one, or one file of a zip archive."""

    def __init__(self, name: str, stream: io.BufferedIOBase) -> None:
        self.name = name
        self.damaged = False
        self._stream = stream

    def lines(self) -> Iterator[bytes]:
        """The bytes up to any damage. A line longer than the limit comes in pieces."""
        with self._until_damage():
            while line := self._stream.readline(LINE_LIMIT):
                yield line

    def opening(self, limit: int) -> bytes:
        """Whole lines, until there are more than `limit` bytes. `lines` then gives the rest."""
        found = bytearray()
        with self._until_damage():
            # In small blocks, since damage costs the block that it is met in.
            while len(found) <= limit and (block := self._stream.read1(_BLOCK)):
                found += block
            if len(found) > limit and not found.endswith(b"\n"):
                found += self._stream.readline(LINE_LIMIT)
        return bytes(found[: found.rfind(b"\n") + 1] if self.damaged else found)

    @contextmanager
    def _until_damage(self) -> Iterator[None]:
        try:
            yield
        except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile):
            self.damaged = True


def members(path: Path, wanted: Callable[[PurePath], bool]) -> Iterator[Member]:
    """Each must be read before the next is asked for. `wanted` chooses within a zip archive."""
    with file_errors(path), path.open("rb") as file:
        if not file.peek(2).startswith(b"PK"):
            yield _member(str(path), file)
            return
        try:
            with zipfile.ZipFile(file) as archive:
                if "xl/workbook.xml" in archive.namelist():
                    raise InputError(f"{path} is a spreadsheet, where JSON is needed.")
                names = sorted(name for name in archive.namelist() if wanted(PurePath(name)))
                if not 0 < len(names) <= _MOST_MEMBERS:
                    amount = f"more than {_MOST_MEMBERS:,}" if names else "no"
                    raise InputError(f"{path} holds {amount} listings.")
                for name in names:
                    with archive.open(name) as stream:
                        yield _member(
                            f"{path}/{tidy(name)}", io.BufferedReader(cast(io.RawIOBase, stream))
                        )
        except (zipfile.BadZipFile, NotImplementedError, RuntimeError) as error:
            raise InputError(f"{path} is a damaged or locked zip archive ({error}).") from error


def _member(name: str, stream: io.BufferedReader) -> Member:
    try:
        gzipped = stream.peek(2).startswith(b"\x1f\x8b")
    except (EOFError, zlib.error) as error:
        raise InputError(f"{name} is damaged.") from error
    return Member(name, gzip.GzipFile(fileobj=stream) if gzipped else stream)
