"""What a downloaded paper is, judged by its bytes: services label them unreliably."""

import gzip
import io
import zlib
from typing import Literal

from papertide.core.files import MEGABYTE
from papertide.core.markup import is_web_page

Payload = Literal["source", "pdf", "unreadable", "cut short"]
"""`unreadable` is a web page, PostScript or nothing. Whatever is not ruled out is a `source`."""

PAPER_LIMIT = 100 * MEGABYTE
_OPENING = 1024
_PDF_ENDING = 4096
_MOST_MEGABYTES_CHECKED = 500


def payload_kind(data: bytes) -> Payload:
    if not data.startswith(b"\x1f\x8b"):
        kind = _by_opening(data[:_OPENING])
        return "cut short" if kind == "pdf" and b"%%EOF" not in data[-_PDF_ENDING:] else kind
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as unpacked:
            opening = unpacked.read(_OPENING)
            # Without a Content-Length, only the checksum at the end shows that all has arrived.
            for _ in range(_MOST_MEGABYTES_CHECKED):
                unpacked.read(MEGABYTE)
    except (EOFError, zlib.error, gzip.BadGzipFile):
        return "cut short"
    return _by_opening(opening)


def _by_opening(opening: bytes) -> Payload:
    if opening.lstrip().startswith(b"%PDF-"):
        return "pdf"
    if not opening or opening.startswith(b"%!PS") or is_web_page(opening):
        return "unreadable"
    return "source"
