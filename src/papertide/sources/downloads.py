"""Downloaded papers: what kind of file each is, and the cache that keeps them."""

import hashlib
import io
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

from papertide.core.config import Settings
from papertide.core.errors import InputError
from papertide.core.files import DAMAGE, MEGABYTE, open_unpacked, replacing
from papertide.core.formats import is_web_page

DownloadKind = Literal["source", "pdf", "unreadable", "cut short"]
"""`unreadable` is a web page, PostScript or nothing. Whatever is not ruled out is a `source`."""

PAPER_LIMIT = 100 * MEGABYTE
_OPENING = 1024
_PDF_ENDING = 4096
_MOST_MEGABYTES_CHECKED = 500
_CHECKSUM_SIZE = hashlib.sha256().digest_size
# Making room for more than the next file spares most downloads a listing of the folder.
_SHARE_KEPT = 0.9

_log = logging.getLogger(__name__)


def download_kind(data: bytes) -> DownloadKind:
    """Judged by the bytes, since services label their files unreliably."""
    packed = io.BufferedReader(io.BytesIO(data))
    if (unpacked := open_unpacked(packed)) is packed:
        kind = _by_opening(data[:_OPENING])
        return "cut short" if kind == "pdf" and b"%%EOF" not in data[-_PDF_ENDING:] else kind
    try:
        opening = unpacked.read(_OPENING)
        # Without a Content-Length, only the checksum at the end shows that all has arrived.
        for _ in range(_MOST_MEGABYTES_CHECKED):
            unpacked.read(MEGABYTE)
    except DAMAGE:
        return "cut short"
    return _by_opening(opening)


def _by_opening(opening: bytes) -> DownloadKind:
    if opening.lstrip().startswith(b"%PDF-"):
        return "pdf"
    if not opening or opening.startswith(b"%!PS") or is_web_page(opening):
        return "unreadable"
    return "source"


class DownloadCache:
    """Holds at most `budget` bytes, dropping what was used longest ago.

    A file is named by the hash of its key and begins with the checksum of its content.
    """

    def __init__(self, folder: Path, budget: int) -> None:
        self._folder = folder
        self._budget = budget
        self._used: int | None = None

    @classmethod
    def in_home(cls, home: Path, settings: Settings) -> Self:
        return cls(home / "downloads", settings.sources.cache_megabytes * MEGABYTE)

    def fetch(self, key: str, download: Callable[[], bytes]) -> bytes:
        """What is kept under `key`, else what `download` returns. A key's content never changes."""
        data = self.get(key)
        if data is None:
            self.put(key, data := download())
        return data

    def get(self, key: str) -> bytes | None:
        """None if it is absent or damaged."""
        path = self._path(key)
        try:
            kept = path.read_bytes()
        except OSError:
            return None
        checksum, data = kept[:_CHECKSUM_SIZE], kept[_CHECKSUM_SIZE:]
        if checksum != hashlib.sha256(data).digest():
            return None
        with suppress(OSError):
            path.touch()
        return data

    def put(self, key: str, data: bytes) -> None:
        """A cache that cannot be written costs a later download, not this one."""
        size = _CHECKSUM_SIZE + len(data)
        if size > self._budget:
            return
        try:
            if self._used is None or self._used + size > self._budget:
                self._used = self._shrink_to(int(self._budget * _SHARE_KEPT) - size)
            with replacing(self._path(key)) as file:
                file.buffer.writelines((hashlib.sha256(data).digest(), data))
            self._used += size
        except (InputError, OSError) as error:
            _log.warning("A download was not kept. %s", error)

    def drop(self, key: str) -> None:
        with suppress(OSError):
            self._path(key).unlink()

    def _path(self, key: str) -> Path:
        return self._folder / f"{hashlib.sha256(key.encode()).hexdigest()}.download"

    def _shrink_to(self, size: int) -> int:
        files = []
        for path in self._folder.glob("*.download*"):  # With what a killed writer left behind.
            with suppress(FileNotFoundError):  # Another process may be making room too.
                status = path.stat()
                files.append((status.st_mtime_ns, status.st_size, path))
        used = sum(file_size for _, file_size, _ in files)
        for _, file_size, path in sorted(files):
            if used <= size:
                break
            path.unlink(missing_ok=True)
            used -= file_size
        return used
