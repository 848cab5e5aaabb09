"""Sort the blocks after the abstract into sections, paragraphs, floats and references."""

import re
from dataclasses import dataclass, field, replace

from papertide.core.records.document import Figure, ParagraphKind, Section, Table
from papertide.parsing.pdf.bibliography import begins_list, has_year
from papertide.parsing.pdf.blocks import (
    SENTENCE_END,
    TextBlock,
    TextLayout,
    is_formula,
    names_references,
)
from papertide.parsing.pdf.headings import Heading, HeadingReader
from papertide.parsing.pdf.lines import SIZE_TOLERANCE, TextLine
from papertide.parsing.section_tree import SectionTree

_APPENDIX = re.compile(r"(?i)appendi|supplementa")
_CONTENTS_LINE = re.compile(r"(?:\. ?){5,}\d+$")
_LOOK_AHEAD = 12


@dataclass
class _Passage:
    texts: list[str]
    section: int | None
    last: TextLine
    kind: ParagraphKind = "prose"

    def extend(self, block: TextBlock) -> None:
        self.texts += (line.text for line in block.lines)
        self.last = block.last


@dataclass
class BodyReader:
    layout: TextLayout
    headings: HeadingReader
    outline: SectionTree = field(default_factory=SectionTree)
    passages: list[_Passage] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    bibliographies: list[list[TextLine]] = field(default_factory=list)
    """The lines of each list of references. Methods or a supplement may have their own."""
    _open: _Passage | None = None
    """The paragraph that the next column or page may continue."""
    _listing: str = ""
    """`references` or `contents` while their lines are being read."""
    _appendix: bool = False

    def read(self, items: list[TextBlock | Figure | Table]) -> None:
        for index, item in enumerate(items):
            if isinstance(item, Figure):
                self.figures.append(replace(item, section=self.outline.current))
            elif isinstance(item, Table):
                self.tables.append(replace(item, section=self.outline.current))
            else:
                nearby = items[index + 1 : index + _LOOK_AHEAD]
                self._add_block(item, [other for other in nearby if isinstance(other, TextBlock)])

    def _add_block(self, block: TextBlock, following: list[TextBlock]) -> None:
        lines = [line for one in (block, *following) for line in one.lines]
        listed = self.bibliographies[-1] if self.bibliographies else []
        if self._listing != "references" and begins_list(lines, listed, self.layout):
            self._begin_references(block.lines)
        elif names_references(block.first) and has_year(lines[:_LOOK_AHEAD]):
            self.headings.read(block)  # Later headings are judged by its type.
            self._begin_references([])
        elif not self._is_entry(block, listed) and (heading := self.headings.read(block)):
            self._add_heading(heading, block)
        elif self._continues_references(block, listed):
            listed += block.lines
        elif not self._is_contents(block):
            self._add_text(block, following)

    def _begin_references(self, lines: list[TextLine]) -> None:
        self._open, self._listing = None, "references"
        self.bibliographies.append([*lines])

    def _is_entry(self, block: TextBlock, listed: list[TextLine]) -> bool:
        """A reference may be numbered, and in capitals or italics, as a heading is."""
        is_alike = block.first.size < (listed or block.lines)[0].size + SIZE_TOLERANCE
        is_cited = has_year(block.lines) or block.first.text.count(",") > 1
        return self._listing == "references" and is_alike and is_cited

    def _continues_references(self, block: TextBlock, listed: list[TextLine]) -> bool:
        if self._listing != "references":
            return False
        if listed and block.first.size > listed[0].size + SIZE_TOLERANCE:
            if block.plain_words > 10:
                self._listing = ""
            return False
        return True

    def _is_contents(self, block: TextBlock) -> bool:
        numbered = any(line.text[-1].isdecimal() for line in (block.first, block.last))
        dotted = any(_CONTENTS_LINE.search(line.text) for line in block.lines)
        return dotted or (self._listing == "contents" and numbered)

    def _add_heading(self, heading: Heading, block: TextBlock) -> None:
        self._open, self._listing = None, ""
        if names_references(block.first) and "." not in heading.number:
            self._begin_references([])
            return
        if heading.title.lower() in ("contents", "table of contents"):
            self._listing = "contents"
            return
        named = _APPENDIX.match(block.first.text) or _APPENDIX.match(heading.title)
        lettered = heading.number == "A" and (heading.rank == 1 or bool(self.bibliographies))
        self._appendix = self._appendix or bool(named) or lettered
        label = f"section-{heading.number}" if heading.number else ""
        section = Section(
            heading.title, number=heading.number, appendix=self._appendix, label=label
        )
        self.outline.add(section, heading.rank)
        if heading.rest:
            self._start([heading.rest], block)

    def _add_text(self, block: TextBlock, following: list[TextBlock]) -> None:
        texts = [line.text for line in block.lines]
        if self._is_footnote(block, following):
            texts[0] = re.sub(r"^(?:\d{1,2}|[*∗†‡§])\s?", "", texts[0])
            self.passages.append(_Passage(texts, self.outline.current, block.last, "footnote"))
        elif note := self._unfinished_note(block):
            note.extend(block)
        elif all(map(is_formula, block.lines)):
            if self._open and self._is_near(self._open.last, block.first):
                self._open.extend(block)
        elif self._is_stray(block):
            return
        elif self._open and self._continues(self._open, block):
            self._open.extend(block)
        else:
            self._start(texts, block)

    def _start(self, texts: list[str], block: TextBlock) -> None:
        self._open = _Passage(texts, self.outline.current, block.last)
        self.passages.append(self._open)

    def _is_footnote(self, block: TextBlock, following: list[TextBlock]) -> bool:
        """Small type with no body text below it in its column."""
        first = block.first
        small = first.size <= self.layout.body.size - SIZE_TOLERANCE
        if not small or block.is_tabular or not block.plain_words:
            return False
        if re.match(r"Notes?[.:]", first.text):  # Under a table.
            return True
        body_text = (other.first for other in following if self.layout.is_body_size(other.first))
        column = first.page, first.margin
        if any((line.page, line.margin) == column and line.y > first.y for line in body_text):
            return False
        return first.is_raised(first.words[0]) or bool(re.match(r"[\d*∗†‡]", first.text))

    def _unfinished_note(self, block: TextBlock) -> _Passage | None:
        """The footnote that this block carries on, in the same column or the next."""
        notes = (passage for passage in reversed(self.passages[-8:]) if passage.kind == "footnote")
        note = next(notes, None)
        if note is None or SENTENCE_END.search(note.last.text) or not note.last.is_full:
            return None
        alike = abs(block.first.size - note.last.size) < 0.2
        return note if alike and block.first.page <= note.last.page + 1 else None

    def _is_stray(self, block: TextBlock) -> bool:
        """Labels inside a drawing, and tables without a caption."""
        cells = sum(len(line.cells) for line in block.lines)
        if block.is_tabular and cells > 2.5 * len(block.lines):
            return not any(map(is_formula, block.lines))
        wordy = any(line.plain_words > 5 for line in block.lines)
        if wordy or SENTENCE_END.search(block.last.text):
            return block.first.size < 0.7 * self.layout.body.size
        in_place = block.first.indent < 3 * block.first.size or any(map(is_formula, block.lines))
        return not (self.layout.is_body_size(block.first) and in_place)

    def _continues(self, passage: _Passage, block: TextBlock) -> bool:
        last, first = passage.last, block.first
        if first.text[0] in "•▪◦●":
            return False
        if first.text[0].islower() or is_formula(first):
            return True
        if SENTENCE_END.search(last.text) or first.words[0].style.bold:
            return False
        return is_formula(last) or (last.is_full and abs(first.size - last.size) < SIZE_TOLERANCE)

    @staticmethod
    def _is_near(before: TextLine, line: TextLine) -> bool:
        elsewhere = line.page != before.page or line.margin != before.margin
        return elsewhere or line.y - before.y < 6 * max(line.size, before.size)
