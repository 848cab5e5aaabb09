"""A tar of many papers, such as arXiv's bulk archives. It is read in place, a paper at a time."""

import io
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, cast

from papertide.core.errors import InputError
from papertide.core.files import DAMAGE, MEGABYTE, file_errors, open_unpacked
from papertide.graph.identity import arxiv_name
from papertide.parsing.limits import LIMITS

TEX = (".tex", ".ltx")

_DAMAGE = (*DAMAGE, tarfile.TarError, ValueError, OverflowError, RecursionError)
_MOST_FILES = 500_000
_STRAY_FILES = 10
"""So many more other files than papers, and the tar is one paper's own."""


class Member(NamedTuple):
    path: Path
    """The archive's path followed by the file's name, as though the archive were a folder."""
    start: int
    size: int
    modified: float


class _BoundedReader(io.BufferedReader):
    """`tarfile` reads as long a name as a header claims, and here no parser's limit guards it."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is None or not 0 <= size <= LIMITS.size:
            raise tarfile.ReadError("a header is too long")
        return super().read(size)


class PaperArchive:
    """`open_archive` makes one."""

    def __init__(self, path: Path, stream: io.BufferedReader) -> None:
        self._path, self._stream = path, stream
        self.members: list[Member] = []
        self.fault = ""
        """Why some of its files may be missing from `members`."""

    def read(self, member: Member) -> bytes:
        if member.size > LIMITS.size:
            limit = LIMITS.size // MEGABYTE
            raise InputError(f"{member.path} is larger than the limit of {limit} MB.")
        with suppress(*_DAMAGE):
            self._stream.seek(member.start)
            if len(data := self._stream.read(member.size)) == member.size:
                return data
        raise InputError(f"Cannot read {member.path}: the archive is cut short or damaged there.")

    def list_members(self) -> bool:
        """Returns whether they are papers: most are named as arXiv's, and none is other TeX."""
        lead = 0
        for header in self._headers():
            path = self._path / Path(header.name).name
            if not header.isfile() or path.name.startswith("."):
                continue
            name, is_tex = arxiv_name(path), path.suffix.lower() in TEX
            lead += 1 if name and name.is_whole and not is_tex else -1
            if lead < -_STRAY_FILES or (not name and (is_tex or header.size > LIMITS.size)):
                return False
            self.members.append(Member(path, header.offset_data, header.size, header.mtime))
        return lead > 0

    def _headers(self) -> Iterator[tarfile.TarInfo]:
        """All that can be read: after a damaged one, the next is searched for."""
        end = 0
        with (
            suppress(*_DAMAGE),
            tarfile.open(fileobj=self._stream, mode="r:", errors="replace") as tar,
        ):
            for count, header in enumerate(tar):
                if count == _MOST_FILES:
                    self.fault = f"{self._path} holds over the limit of {_MOST_FILES:,} files."
                    return
                if header.offset != end:
                    self._note_damage(end)
                end = tar.offset
                tar.ignore_zeros = tar.ignore_zeros or bool(arxiv_name(Path(header.name)))
                yield header
        if not self._ends_at(end):
            self._note_damage(end)

    def _ends_at(self, place: int) -> bool:
        """A whole tar ends in two empty blocks, and as many more as fill its last record."""
        with suppress(*_DAMAGE):
            self._stream.seek(place)
            rest = self._stream.read(2 * tarfile.RECORDSIZE)
            return 2 * tarfile.BLOCKSIZE <= len(rest) < 2 * tarfile.RECORDSIZE and not any(rest)
        return False

    def _note_damage(self, place: int) -> None:
        self.fault = self.fault or (
            f"{self._path} is cut short or damaged near byte {place:,}, so papers may be missing. "
            "Download it again."
        )


@contextmanager
def open_archive(path: Path) -> Iterator[PaperArchive | None]:
    """None for anything else, such as one paper's own tar. Its name plays no part."""
    with file_errors(path):
        file = path.open("rb") if path.is_file() else None  # A pipe can be read only once.
    if file is None:
        yield None
        return
    with file:
        archive = PaperArchive(path, _BoundedReader(cast(io.RawIOBase, open_unpacked(file))))
        yield archive if archive.list_members() else None
