"""The files of one source. Archives are unpacked in memory, so nothing is ever written."""

import io
import os
import posixpath
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from papertide.core.errors import InputError
from papertide.core.files import DAMAGE, MEGABYTE, decode, open_unpacked, read_bytes
from papertide.parsing.limits import Limits, UnreadableError, too_much_text

_ZIP = b"PK\x03\x04"
_DAMAGE = (*DAMAGE, tarfile.TarError)
_DAMAGED = "the archive is damaged or cut short"
# Browsers and mirrors sometimes compress a download a second time.
_MOST_LAYERS = 2

_Member = tuple[str, int, Callable[[], bytes]]


@dataclass
class Bundle:
    """Files by their path inside the source; those on disk are read when asked for."""

    files: dict[str, bytes | Path]
    main: str | None = None
    """Set where the user named the main file."""
    root: Path | None = None
    """A folder that was not listed, whose files are looked up one by one."""
    _texts: dict[str, str] = field(default_factory=dict)

    @classmethod
    def around(cls, path: Path) -> "Bundle":
        """One file, with whatever it names in its own folder and below."""
        return cls({path.name: path}, main=path.name, root=path.parent.resolve())

    def find(self, name: str) -> str | None:
        """The path of the file that TeX would open under this name, if it is in the source."""
        path = _inner_path(name)
        if path is None or path in self.files:
            return path
        hidden = _is_clutter(path.split("/"))
        if self.root is not None and not hidden and _is_file_within(self.root / path, self.root):
            self.files[path] = self.root / path
            return path
        return self._by_folded_path.get(path.casefold())

    def data(self, path: str) -> bytes:
        content = self.files[path]
        try:
            return content if isinstance(content, bytes) else read_bytes(content)
        except InputError as error:
            raise UnreadableError(str(error).rstrip(".")) from error

    def text(self, path: str) -> str:
        """Empty for a file that is not text."""
        if path not in self._texts:
            try:
                self._texts[path] = decode(self.data(path), path)
            except InputError:
                self._texts[path] = ""
        return self._texts[path]

    def tex(self, path: str, limits: Limits) -> str:
        """As `text`, but one that is too long is refused before the work of decoding it."""
        if path not in self._texts and len(self.data(path)) > limits.text_size:
            raise too_much_text(limits)
        return self.text(path)

    def ending(self, *suffixes: str) -> list[str]:
        return sorted(path for path in self.files if path.lower().endswith(suffixes))

    def wrapped_pdf(self) -> bytes | None:
        """The PDF that is the paper, where the rest of the source is no more than a wrapper."""
        pdfs, texs = self.ending(".pdf"), self.ending(".tex")
        included = any(b"\\includepdf" in self.data(path) for path in texs)
        if pdfs and (included or (len(pdfs) == 1 and not texs)):
            return max(map(self.data, pdfs), key=len)
        return None

    @cached_property
    def _by_folded_path(self) -> dict[str, str]:
        """Authors whose systems ignore case often get it wrong."""
        return {path.casefold(): path for path in self.files}


def decompress(data: bytes, limits: Limits) -> bytes:
    """The same object if it is not compressed."""
    for _ in range(_MOST_LAYERS):
        packed: io.BufferedReader = io.BufferedReader(io.BytesIO(data))
        if (unpacked := open_unpacked(packed)) is packed:
            break
        try:
            data = unpacked.read(limits.size + 1)
        except _DAMAGE as error:
            raise UnreadableError(_DAMAGED) from error
        _check_size(len(data), limits)
    return data


def is_archive(data: bytes) -> bool:
    if data.startswith(_ZIP):
        return True
    try:
        tarfile.TarInfo.frombuf(data[: tarfile.BLOCKSIZE], "utf-8", "replace")
    except tarfile.HeaderError:
        return False
    return True


def unpack(data: bytes, limits: Limits) -> Bundle:
    files: dict[str, bytes | Path] = {}
    total = 0
    members = _zip_members(data) if data.startswith(_ZIP) else _tar_members(data)
    try:
        for count, (name, size, read) in enumerate(members, 1):
            total += size
            _check_size(total, limits)
            _check_count(count, limits)
            if (path := _inner_path(name)) and not _is_clutter(path.split("/")):
                files[path] = read()
    except _DAMAGE as error:
        raise UnreadableError(_DAMAGED) from error
    except (RuntimeError, NotImplementedError) as error:
        raise UnreadableError("the archive is encrypted or packed in an unknown way") from error
    return Bundle(files)


def list_folder(folder: Path, limits: Limits) -> Bundle:
    root = folder.resolve()
    files: dict[str, bytes | Path] = {}
    for parent, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not _is_clutter([name])]
        for name in names:
            path = Path(parent, name)
            if not _is_clutter([name]) and _is_file_within(path, root):
                files[path.relative_to(root).as_posix()] = path
                _check_count(len(files), limits)
    return Bundle(files)


def _tar_members(data: bytes) -> Iterator[_Member]:
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:", errors="replace") as archive:
        for member in archive:
            # Links are passed over: they could point anywhere.
            if member.isfile() and (file := archive.extractfile(member)):
                yield member.name, member.size, file.read


def _zip_members(data: bytes) -> Iterator[_Member]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "word/document.xml" in archive.namelist():
            raise UnreadableError("it is a Word document; use its PDF")
        for member in archive.infolist():
            if not member.is_dir():
                yield member.filename, member.file_size, partial(archive.read, member)


def _inner_path(name: str) -> str | None:
    path = posixpath.normpath(name.replace("\\", "/"))
    outside = path.startswith(("/", "../")) or path in (".", "..") or path[1:2] == ":"
    return None if outside else path


def _is_file_within(path: Path, root: Path) -> bool:
    try:
        return path.resolve().is_relative_to(root) and path.is_file()
    except (OSError, ValueError, RuntimeError):  # Too long, a null byte, or a loop of links.
        return False


def _is_clutter(parts: Iterable[str]) -> bool:
    return any(part.startswith(".") or part == "__MACOSX" for part in parts)


def _check_size(size: int, limits: Limits) -> None:
    if size > limits.size:
        raise UnreadableError(f"it unpacks to over the limit of {limits.size / MEGABYTE:g} MB")


def _check_count(count: int, limits: Limits) -> None:
    if count > limits.files:
        raise UnreadableError(f"it holds over the limit of {limits.files:,} files")
