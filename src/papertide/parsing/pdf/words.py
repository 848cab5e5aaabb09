"""The words of each page with their places and type: all that is asked of PDFium."""

import ctypes
import math
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, groupby
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from papertide.parsing.limits import Limits, UnreadableError

_BOLD = re.compile(
    r"(?i:bold|black|demi|heavy|-medi|cmbx|cmb\d|sfbx|sfbi|sfsx|ssbx)|T[BZ]I?$|[.-]BI?$"
)
_ITALIC = re.compile(r"(?i:ital|obli|cmti|cmsl|bxti|sfti|sfbi|sfsl)|(?:T|TB|[.-]B?)I$|It$")
_SMALL_CAPS = re.compile(r"(?i:csc|sfcc|caps)|SC$")
_MATH = re.compile(r"(?i)cmmi|cmsy|cmex|cmbsy|msbm|msam|math|symbol|[tp]x(?:mi|sy|ex)|rsfs|eufm")
_COMBINING = "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u0307\u030a\u030b\u0327\u0304"
_ACCENTS = dict(zip("´`¨ˆ˜ˇ˘˙˚˝¸¯", _COMBINING, strict=True))
_ACCENT_REACH = 120
_LINE_END_HYPHENS = (0x02, 0xAD, 0xFFFE)


@dataclass(frozen=True, slots=True)
class FontStyle:
    size: float
    bold: bool = False
    italic: bool = False
    small_caps: bool = False
    math: bool = False


@dataclass(slots=True)
class Word:
    """Characters in one style with no space between them. `y` is the baseline, growing down."""

    text: str
    left: float
    right: float
    y: float
    style: FontStyle
    spaced: bool
    """Whether a space comes before it."""


class Box(NamedTuple):
    """Heights grow down, as a word's does."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def middle(self) -> "Box":
        x, y = (self.left + self.right) / 2, (self.top + self.bottom) / 2
        return Box(x, y, x, y)

    def holds(self, other: "Box") -> bool:
        across = self.left - 2 <= other.left and other.right <= self.right + 2
        return across and self.top - 2 <= other.top and other.bottom <= self.bottom + 2


@dataclass(frozen=True, slots=True)
class PdfContent:
    pages: list[list[Word]]
    """Each page's words in the order they were drawn."""
    drawn: list[list[Box]]
    """Each page's images and drawings. None are given for a page that is read sideways."""
    bookmarks: list[str]
    first_pages: list[str]
    """All the text of the first two, with stamps and footers."""
    title: str
    """From the file's properties, where it may be anything."""


@dataclass(frozen=True, slots=True)
class _TextObject:
    """What the characters of one PDF text object share."""

    style: FontStyle
    quarter_turns: int
    embedded: bool
    """Part of an included graphic."""


def read_words(data: bytes, limits: Limits) -> PdfContent:
    try:
        with closing(pdfium.PdfDocument(data)) as pdf:
            if len(pdf) > limits.pages:
                raise UnreadableError(f"it has over the limit of {limits.pages:,} pages")
            pages, drawn = [], []
            first_pages: list[str] = []
            for page in pdf:
                with closing(page), closing(page.get_textpage()) as text_page:
                    pages.append(list(_page_words(page, text_page)))
                    drawn.append(list(_drawings(page)))
                    if len(first_pages) < 2:
                        first_pages.append(text_page.get_text_range())
            title = pdf.get_metadata_value("Title")
            bookmarks = [bookmark.get_title() for bookmark in pdf.get_toc()]
    except pdfium.PdfiumError as error:
        locked = error.err_code == raw.FPDF_ERR_PASSWORD
        cause = "needs a password" if locked else "is damaged or cut short"
        raise UnreadableError(f"the PDF {cause}") from error
    # Some producers wrap every page as a graphic, and then embedded text is the paper.
    sizes = Counter[bool]()
    for word, source in chain.from_iterable(pages):
        sizes[source.embedded] += len(word.text)
    keep_embedded = sizes[True] / max(sizes.total(), 1) > 0.7
    kept = [_running_text(page, keep_embedded) for page in pages]
    upright = [
        boxes if page and not page[0][1].quarter_turns else []
        for page, boxes in zip(kept, drawn, strict=True)
    ]
    words = [[word for word, _ in page] for page in kept]
    return PdfContent(words, upright, bookmarks, first_pages, title)


def _running_text(
    page: list[tuple[Word, _TextObject]], keep_embedded: bool
) -> list[tuple[Word, _TextObject]]:
    """The words but for labels inside figures, and stamps and axes that go another way."""
    kept = [(word, source) for word, source in page if keep_embedded or not source.embedded]
    turns = Counter(source.quarter_turns for _, source in kept).most_common(1)
    return [(word, source) for word, source in kept if source.quarter_turns == turns[0][0]]


def _drawings(page: Any) -> Iterator[Box]:
    left, bottom, right, top = edges = [ctypes.c_float() for _ in range(4)]
    for index in range(raw.FPDFPage_CountObjects(page.raw)):
        drawing = raw.FPDFPage_GetObject(page.raw, index)
        is_text = raw.FPDFPageObj_GetType(drawing) == raw.FPDF_PAGEOBJ_TEXT
        if not is_text and raw.FPDFPageObj_GetBounds(drawing, *edges):
            yield Box(left.value, -top.value, right.value, -bottom.value)


def _page_words(page: Any, text_page: Any) -> Iterator[tuple[Word, _TextObject]]:
    handle = text_page.raw
    count = raw.FPDFPage_CountObjects(page.raw)
    # A pointer's bytes tell one text object from another.
    direct = {bytes(raw.FPDFPage_GetObject(page.raw, index)) for index in range(count)}
    characters = _characters(text_page)
    objects: dict[bytes, _TextObject] = {}

    def owner(index: int) -> bytes | None:
        printed = characters[index].strip()
        return bytes(raw.FPDFText_GetTextObject(handle, index)) if printed else None

    spaced = True
    for address, group in groupby(range(len(characters)), owner):
        indices = list(group)
        first, last = indices[0], indices[-1]
        text = "".join(characters[first : last + 1])
        if address is not None:
            if address not in objects:
                objects[address] = _read_text_object(handle, first, address not in direct)
            source = objects[address]
            left, right, y = _position(handle, first, last, source.quarter_turns)
            yield Word(_join_surrogates(text), left, right, y, source.style, spaced), source
        spaced = text.isspace()


def _characters(text_page: Any) -> list[str]:
    codes = (raw.FPDFText_GetUnicode(text_page.raw, i) for i in range(text_page.count_chars()))
    codes = (ord("-") if code in _LINE_END_HYPHENS else code for code in codes)
    characters = [chr(min(code, sys.maxunicode)) for code in codes]
    for index, character in enumerate(characters):
        if character in _ACCENTS:
            _attach_accent(text_page, characters, index)
    return characters


def _attach_accent(text_page: Any, characters: list[str], index: int) -> None:
    """TeX draws an accent apart from its letter, and PDFium may list it much later."""
    left, _, right, _ = text_page.get_charbox(index, loose=True)
    _, bottom, _, top = text_page.get_charbox(index)
    nearby = range(max(index - _ACCENT_REACH, 0), min(index + 3, len(characters)))
    for other in reversed(nearby):
        if not characters[other].isalpha() or characters[other] in _ACCENTS:
            continue
        box = text_page.get_charbox(other, loose=True)
        if box[0] < (left + right) / 2 < box[2] and box[1] - 1 < top and bottom < box[3] + 2:
            letter = characters[other].replace("ı", "i") + _ACCENTS[characters[index]]
            characters[other], characters[index] = unicodedata.normalize("NFC", letter), ""
            for beside in (index - 1, index + 1):
                if raw.FPDFText_IsGenerated(text_page.raw, beside) == 1:
                    characters[beside] = ""
            return


def _join_surrogates(text: str) -> str:
    """PDFium gives a character beyond the basic plane as two halves."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _read_text_object(handle: Any, index: int, embedded: bool) -> _TextObject:
    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    raw.FPDFText_GetMatrix(handle, index, matrix)
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    size = abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
    angle = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    turns = round(angle) % 4 if abs(angle - round(angle)) < 0.1 else -1
    return _TextObject(_style(name.value.decode("latin-1"), round(size, 1)), turns, embedded)


@lru_cache(maxsize=1024)
def _style(font: str, size: float) -> FontStyle:
    traits = (bool(pattern.search(font)) for pattern in (_BOLD, _ITALIC, _SMALL_CAPS, _MATH))
    return FontStyle(max(size, 1.0), *traits)


def _position(handle: Any, first: int, last: int, quarter_turns: int) -> tuple[float, float, float]:
    """Left, right and baseline as they are when the page is turned to read this text."""
    x, y, box = ctypes.c_double(), ctypes.c_double(), raw.FS_RECTF()
    raw.FPDFText_GetCharOrigin(handle, first, x, y)
    raw.FPDFText_GetLooseCharBox(handle, last, box)
    match quarter_turns:
        case 1:
            return y.value, box.top, x.value
        case 2:
            return -x.value, -box.left, y.value
        case 3:
            return -y.value, -box.bottom, -x.value
    return x.value, box.right, -y.value
