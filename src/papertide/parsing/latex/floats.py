"""Take figure and table environments apart, and number them."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise
from string import ascii_lowercase

from papertide.core.records.document import MentionKind
from papertide.parsing.latex.numbering import Numbering, Target, labels_in
from papertide.parsing.latex.syntax import Cursor, find_commands, key_values, split_outside_groups
from papertide.parsing.latex.vocabulary import TABULARS

CAPTIONS = "caption|captionof|tablecaption|figcaption|tabcaption|topcaption|tbl|TABLE|FIGURE"
_IMAGES = (
    "includegraphics|includesvg|includestandalone|epsfig|psfig|epsfbox|epsffile|plotone|plottwo"
    "|plotfiddle|fig|leftfig|rightfig"
)
_PANELS = "begin|subfloat|subfigure|subtable|subcaptionbox|subcaption"
_BOX_END = re.compile(r"\\end\{minipage\}")
_ROW_END = r"\\\\\*?(?:\s*\[[^\]&]{0,30}\])?|\\(?:tabularnewline|cr|nl)\b"
_SPAN = re.compile(r"\\multicolumn\s*\{?\s*(\d{1,2})")
_REPEATED_HEAD = re.compile(r"(?s)\\endfirsthead.*\\end(?:head|foot|lastfoot)")


@dataclass
class LatexFloat:
    """A figure or a table: one caption and what it describes, still in LaTeX."""

    is_table: bool
    content: str
    caption: str = ""
    numbered: bool = False
    caption_span: tuple[int, int] = (0, 0)
    span: tuple[int, int] = (0, 0)
    """Both spans are positions in the environment's text."""
    label: str = ""
    panel_labels: list[list[str]] = field(default_factory=list)
    number: str = ""
    section: int | None = None
    offset: int = 0
    """Where its environment starts in the expanded text."""


@dataclass
class FloatList:
    """A paper's figures and tables in order, with their numbers and labels."""

    numbering: Numbering
    figures: list[LatexFloat] = field(default_factory=list)
    tables: list[LatexFloat] = field(default_factory=list)

    def add(self, latex: str, offset: int, section: int | None, is_table: bool) -> None:
        for found in _read_floats(latex, is_table):
            if not (found.is_table or found.caption or found.label or image_names(found.content)):
                continue
            kind: MentionKind = "table" if found.is_table else "figure"
            placed = self.tables if found.is_table else self.figures
            if "\\ContinuedFloat" in found.content and placed:
                number = placed[-1].number
            else:
                number = self.numbering.step(kind) if found.numbered else ""
            noun, position = kind.capitalize(), len(placed)
            for letter, labels in zip(ascii_lowercase, found.panel_labels, strict=False):
                for label in labels:
                    self.numbering.labels[label] = Target(kind, number + letter, noun, position)
            self.numbering.label_all(found.content, Target(kind, number or "?", noun, position))
            placed.append(replace(found, number=number, section=section, offset=offset))


def image_names(latex: str) -> list[str]:
    names = []
    for command, cursor in find_commands(latex, _IMAGES):
        name = cursor.arguments("soom")[3]
        if command[1] in ("epsfig", "psfig"):
            options = dict(key_values(name))
            name = options.get("file") or options.get("figure", "")
        names += [name, cursor.argument()] if command[1] == "plottwo" else [name]
    return [bare for name in names if (bare := re.sub(r'[{}"]', "", name).strip())]


def table_rows(latex: str) -> list[list[str]]:
    """The cells of every outermost tabular, still in LaTeX."""
    if "\\startdata" in latex:
        head = next((cursor.argument() for _, cursor in find_commands(latex, "tablehead")), "")
        data = latex.partition("\\startdata")[2].partition("\\enddata")[0]
        return _rows(head) + _rows(data)
    rows = []
    for _, cursor in find_commands(latex, "begin"):
        name = cursor.argument()
        if signature := TABULARS.get(name):
            cursor.arguments(signature)
            rows += _rows(_REPEATED_HEAD.sub("", cursor.environment(name) or ""), name == "array")
    return rows


def _read_floats(latex: str, is_table: bool) -> list[LatexFloat]:
    """Panels stay in their figure; parts set side by side under their own captions do not."""
    panels = _panel_spans(latex)
    captions = []
    for command, cursor in find_commands(latex, CAPTIONS):
        if not any(start <= command.start() < end for start, end in panels):
            captions.append(_read_caption(command, cursor, is_table))
    # A starred caption under a numbered one is a note, and a long table repeats its caption.
    captions = [caption for caption in captions if caption.numbered] or captions[:1]
    if "\\endfirsthead" in latex:
        captions = captions[:1]
    floats = captions or [LatexFloat(is_table, latex)]
    cuts = [0, *(_cut(latex, *pair, floats[0]) for pair in pairwise(floats)), len(latex)]
    for found, (start, end) in zip(floats, pairwise(cuts), strict=True):
        found.content, found.span = latex[start:end], (start, end)
        own_panels = [latex[first:last] for first, last in panels if start <= first < end]
        found.panel_labels = list(map(labels_in, own_panels))
        in_panels = {label for labels in found.panel_labels for label in labels}
        own = labels_in(latex[max(found.caption_span[0], start) : end]) + labels_in(found.content)
        found.label = next((label for label in own if label not in in_panels), "")
    return floats


def _read_caption(command: re.Match[str], cursor: Cursor, is_table: bool) -> LatexFloat:
    starred = cursor.take("*")
    if command[1] == "captionof":
        is_table = cursor.argument().startswith("tab")
    elif command[1] == "FIGURE":
        cursor.argument()
    _, caption = cursor.arguments("om")
    span = max(cursor.pos - len(caption) - 1, 0), cursor.pos - 1
    return LatexFloat(is_table, "", caption, not starred, span)


def _panel_spans(latex: str) -> list[tuple[int, int]]:
    spans = []
    for command, cursor in find_commands(latex, _PANELS):
        if command[1] == "begin":
            name = cursor.argument()
            if name not in ("subfigure", "subtable") or not cursor.environment(name):
                continue
        else:
            cursor.arguments("soomoog" if command[1] == "subcaptionbox" else "soom")
            if command[1] == "subcaption" and cursor.take("\\label"):
                cursor.argument()
        spans.append((command.start(), cursor.pos))
    return spans


def _cut(latex: str, one: LatexFloat, following: LatexFloat, first: LatexFloat) -> int:
    """Where one captioned part ends and the next begins."""
    start, end = one.caption_span[1], following.caption_span[0]
    if box := _BOX_END.search(latex, start, end):
        return box.end()
    captions_lead = not re.search(rf"\\(?:{_IMAGES}|begin\{{tab)", latex[: first.caption_span[0]])
    if captions_lead:
        return latex.rfind("\\", start, end)
    label = re.compile(r"\}\s*\\label\{[^{}]*\}").match(latex, start)
    return label.end() if label else start + 1


def _rows(body: str, is_mathematics: bool = False) -> list[list[str]]:
    rows = []
    for row in split_outside_groups(body, _ROW_END):
        cells = []
        for cell in split_outside_groups(row, "&"):
            span = _SPAN.search(cell)
            text = "$" + cell.replace("\\hline", "") + " $" if is_mathematics else cell
            cells += [text, *[""] * (int(span[1]) - 1 if span else 0)]
        if not re.search(r"\\caption\b", row):
            rows.append(cells)
    return rows
