"""Sort the blocks after the abstract into sections, paragraphs, floats and references."""

import re
from dataclasses import dataclass, field

from papertide.core.records.document import Figure, ParagraphKind, Section, Table
from papertide.parsing.pdf.blocks import SENTENCE_END, TextBlock, Typesetting, is_formula
from papertide.parsing.pdf.floats import CaptionedFloat
from papertide.parsing.pdf.headings import Heading, HeadingReader
from papertide.parsing.pdf.lines import TextLine
from papertide.parsing.references import LabelledReference, read_entry
from papertide.parsing.section_tree import SectionTree

_BIBLIOGRAPHY = re.compile(r"(?i)references(?: and notes)?|bibliography|(?:literature|works) cited")
_APPENDIX = re.compile(r"(?i)appendi|supplementa")
_CONTENTS_LINE = re.compile(r"(?:\. ?){5,}\d+$")
_LOOK_AHEAD = 12


@dataclass
class _Passage:
    texts: list[str]
    section: int | None
    last: TextLine
    kind: ParagraphKind = "prose"


@dataclass
class BodyReader:
    setting: Typesetting
    headings: HeadingReader
    outline: SectionTree = field(default_factory=SectionTree)
    passages: list[_Passage] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    bibliography: list[TextLine] = field(default_factory=list)
    _open: _Passage | None = None
    """The paragraph that the next column or page may continue."""
    _listing: str = ""
    """`references` or `contents` while their lines are being read."""
    _appendix: bool = False

    def read(self, items: list[TextBlock | CaptionedFloat]) -> None:
        for index, item in enumerate(items):
            if isinstance(item, CaptionedFloat):
                self._add_float(item)
                continue
            ahead = [b for b in items[index : index + _LOOK_AHEAD] if isinstance(b, TextBlock)]
            if not self.bibliography and _starts_numbered_list([x for b in ahead for x in b.lines]):
                self._listing = "references"
            if heading := self.headings.read(item):
                self._add_heading(heading, item)
            elif self._continues_references(item):
                self.bibliography += item.lines
            elif not self._is_contents(item):
                self._add_text(item, ahead[1:])

    def _continues_references(self, block: TextBlock) -> bool:
        if self._listing != "references":
            return False
        if self.bibliography and block.first.size > self.bibliography[0].size + 0.6:
            if block.plain_words > 10:
                self._listing = ""
            return False
        return True

    def _is_contents(self, block: TextBlock) -> bool:
        numbered = any(line.text[-1].isdecimal() for line in (block.first, block.last))
        dotted = any(_CONTENTS_LINE.search(line.text) for line in block.lines)
        return dotted or (self._listing == "contents" and numbered)

    def _add_float(self, found: CaptionedFloat) -> None:
        section = self.outline.current
        if found.is_table:
            label = f"table-{found.number}"
            self.tables.append(Table(found.caption, label, found.number, found.cells, section))
        else:
            label = f"figure-{found.number}"
            self.figures.append(Figure(found.caption, label, found.number, section=section))

    def _add_heading(self, heading: Heading, block: TextBlock) -> None:
        self._open, self._listing = None, ""
        if _BIBLIOGRAPHY.fullmatch(heading.title):
            self._listing = "references"
            return
        if heading.title.lower() in ("contents", "table of contents"):
            self._listing = "contents"
            return
        named = _APPENDIX.match(block.first.text) or _APPENDIX.match(heading.title)
        lettered = heading.number == "A" and (heading.rank == 1 or bool(self.bibliography))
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
            self._extend(note, texts, block)
        elif all(map(is_formula, block.lines)):
            if self._open and self._is_near(self._open.last, block.first):
                self._extend(self._open, texts, block)
        elif self._is_stray(block):
            return
        elif self._open and self._continues(self._open, block):
            self._extend(self._open, texts, block)
        else:
            self._start(texts, block)

    def _start(self, texts: list[str], block: TextBlock) -> None:
        self._open = _Passage(texts, self.outline.current, block.last)
        self.passages.append(self._open)

    @staticmethod
    def _extend(passage: _Passage, texts: list[str], block: TextBlock) -> None:
        passage.texts += texts
        passage.last = block.last

    def _is_footnote(self, block: TextBlock, following: list[TextBlock]) -> bool:
        """Small type with no body text below it in its column."""
        first = block.first
        if first.size > self.setting.body.size - 0.6 or block.is_tabular or not block.plain_words:
            return False
        if re.match(r"Notes?[.:]", first.text):  # Under a table.
            return True
        below = [b.first for b in following if b.first.page == first.page and b.first.y > first.y]
        at_foot = not any(x.margin == first.margin and self.setting.is_body_size(x) for x in below)
        return at_foot and (
            first.is_raised(first.words[0]) or bool(re.match(r"[\d*∗†‡]", first.text))
        )

    def _unfinished_note(self, block: TextBlock) -> _Passage | None:
        """The footnote that this block carries on, in the same column or the next."""
        note = next(
            (each for each in reversed(self.passages[-8:]) if each.kind == "footnote"), None
        )
        if note is None or SENTENCE_END.search(note.last.text) or not note.last.is_full:
            return None
        alike = abs(block.first.size - note.last.size) < 0.2
        return note if alike and block.first.page <= note.last.page + 1 else None

    def _is_stray(self, block: TextBlock) -> bool:
        """Labels inside a drawing, and tables without a caption."""
        if block.is_tabular and sum(len(line.cells) for line in block.lines) > 2.5 * len(
            block.lines
        ):
            return not any(map(is_formula, block.lines))
        if SENTENCE_END.search(block.last.text) or any(x.plain_words > 5 for x in block.lines):
            return block.first.size < 0.7 * self.setting.body.size
        in_place = block.first.indent < 3 * block.first.size or any(map(is_formula, block.lines))
        return not (self.setting.is_body_size(block.first) and in_place)

    def _continues(self, passage: _Passage, block: TextBlock) -> bool:
        last, first = passage.last, block.first
        if first.text[0] in "•▪◦●":
            return False
        if first.text[0].islower() or is_formula(first):
            return True
        if SENTENCE_END.search(last.text) or first.words[0].style.bold:
            return False
        return is_formula(last) or (last.is_full and abs(first.size - last.size) < 0.6)

    @staticmethod
    def _is_near(before: TextLine, line: TextLine) -> bool:
        elsewhere = line.page != before.page or line.margin != before.margin
        return elsewhere or line.y - before.y < 6 * max(line.size, before.size)


_BRACKETED = re.compile(r"\[([\w+ ]{1,12})\]\s*")
_COUNTED = re.compile(r"\(?(\d{1,4})[.)]?\s*(?=\D)")


def _starts_numbered_list(lines: list[TextLine]) -> bool:
    """Physics journals print "[1] ...", "[2] ..." under no heading at all."""
    labels = [match[1] for line in lines if (match := _BRACKETED.match(line.text))]
    return lines[0].text.startswith("[1] ") and labels[:3] == ["1", "2", "3"]


def read_references(lines: list[TextLine], setting: Typesetting) -> list[LabelledReference]:
    if not lines:
        return []
    pattern = next((p for p in (_BRACKETED, _COUNTED) if p.match(lines[0].text)), None)
    groups = _by_label(lines, pattern) if pattern else _by_layout(lines, setting)
    entries = []
    for number, group in enumerate(groups, 1):
        text = setting.text(group)
        label = pattern.match(text) if pattern else None
        reference = read_entry(f"ref-{number}", text[label.end() if label else 0 :])
        entries.append(LabelledReference(label[1].replace(" ", "") if label else "", reference))
    return entries


def _by_label(lines: list[TextLine], pattern: re.Pattern[str]) -> list[list[TextLine]]:
    groups: list[list[TextLine]] = []
    count = 0
    for line in lines:
        label = match[1] if (match := pattern.match(line.text)) else ""
        # A line inside an entry may start with a volume, a year or a bracketed id.
        next_number = label.isdecimal() and int(label) in (count + 1, count + 2, 1)
        if not groups or next_number or (label and not count and line.indent < line.size):
            groups.append([])
            count = int(label) if label.isdecimal() else count
        groups[-1].append(line)
    return groups


def _by_layout(lines: list[TextLine], setting: Typesetting) -> list[list[TextLine]]:
    """Entries hang from the margin, or else are parted by space or by a short last line."""
    margin = sorted(line.indent for line in lines)[len(lines) // 10]
    hanging = sum(line.indent > margin + 4 for line in lines) * 10 > len(lines)
    groups = [[lines[0]]]
    for line in lines[1:]:
        before = groups[-1][-1]
        if hanging:
            starts = line.indent < margin + 4
        else:
            spaced = line.y - before.y > (setting.leading + 0.3) * line.size
            starts = (
                spaced
                or not before.is_full
                or bool(SENTENCE_END.search(before.text) and line.y < before.y)
            )
        if starts:
            groups.append([])
        groups[-1].append(line)
    return groups
