"""Cut the expanded text into front matter, sections, paragraphs and floats, all still LaTeX."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from string import ascii_lowercase

from papertide.parsing.latex import vocabulary
from papertide.parsing.latex.commands import COMMANDS
from papertide.parsing.latex.floats import CAPTIONS, Float, read_floats
from papertide.parsing.latex.formulas import OPENERS, read_delimited, read_display
from papertide.parsing.latex.numbering import Numbering, Target, labels_in
from papertide.parsing.latex.syntax import Cursor, calls
from papertide.records.document import MentionKind, ParagraphKind

_TOKEN = re.compile(r"\\([a-zA-Z@]+|.)|\$\$?|\n[ \t]*\n", re.DOTALL)
_BEGIN_DOCUMENT = "\\begin{document}"
_CAPTION = re.compile(rf"\\(?:{CAPTIONS})\b")
_HEADING = re.compile(r"\\(?:sub)*section\b|\\chapter\b")
_APPENDIX_TITLE = re.compile(r"(?i)\W*(?:appendi(?:x|ces)|supplementa(?:l|ry) (?:mat|inf))")
_BOXES = ("minipage", "center", "strip", "adjustbox", "threeparttable")
_INLINE = re.compile(r"CJK\*?|subequations|linenomath\*?|widetext|small|footnotesize|sloppypar")
_BIBLIOGRAPHIES = ("thebibliography", "references", "mcitethebibliography", "biblist")
_RUN_IN_RANK = 4


@dataclass
class Passage:
    section: int | None
    spans: list[tuple[int, int]] = field(default_factory=list)
    """Several, where a float or a footnote interrupts it."""
    lead: str = ""
    """LaTeX that is printed before it: "Theorem 1.", an item's label or a run-in heading."""
    kind: ParagraphKind = "prose"
    is_item: bool = False


@dataclass
class Heading:
    title: str
    rank: int
    number: str
    appendix: bool
    start: int
    label: str = ""


@dataclass
class PlacedFloat:
    parts: Float
    number: str
    section: int | None
    offset: int


class Structure:
    def __init__(self, text: str, listings: set[str]) -> None:
        self.front: list[tuple[str, list[str]]] = []
        """Each command of the title matter, with its arguments."""
        self.headings: list[Heading] = []
        self.passages: list[Passage] = []
        self.figures: list[PlacedFloat] = []
        self.tables: list[PlacedFloat] = []
        self.bibliographies: list[str] = []
        self.numbering = Numbering()
        self.title_page_end = 0
        """How many passages come before the abstract."""
        self._cursor = Cursor(text)
        self._listings = listings | vocabulary.ALGORITHMS
        self._has_sections = bool(_HEADING.search(text))
        self._open = Passage(None)
        self._notes: list[Passage] = []
        self._start = self._token_start = 0
        self._appendix = False
        self._environments: list[tuple[str, Target]] = []
        self._items: list[int] = []
        self._handlers: dict[str, Callable[[str], None]] = {
            **dict.fromkeys(vocabulary.HEADINGS, self._heading),
            **dict.fromkeys(vocabulary.FRONT, self._front_matter),
            **dict.fromkeys(vocabulary.ACKNOWLEDGMENTS, self._acknowledgments),
            **dict.fromkeys(("appendix", "appendices", "beginsupplement"), self._start_appendix),
            **dict.fromkeys(("newtheorem", "spnewtheorem", "numberwithin"), self._declare),
            **dict.fromkeys(("footnote", "footnotetext"), self._footnote),
            **dict.fromkeys(("captionof", "figcaption"), self._loose_caption),
            **dict.fromkeys(("par", "maketitle", "twocolumn", "bigskip", "medskip"), self._break),
            "begin": self._begin,
            "end": self._end,
            "item": self._item,
            "label": self._label,
        }
        self._read()

    @property
    def _section(self) -> int | None:
        return len(self.headings) - 1 if self.headings else None

    def _read(self) -> None:
        cursor, text = self._cursor, self._cursor.text
        body = max(text.find(_BEGIN_DOCUMENT), 0)
        wanted = "|".join([*vocabulary.FRONT, "newtheorem", "numberwithin", r"begin(?=\{abstract)"])
        for command, self._cursor in calls(text[:body], wanted):
            self._handlers[command[1]](command[1])
        self._cursor, self.passages, self.title_page_end = cursor, [], 0
        self._open, self._start, cursor.pos = Passage(None), body, body
        while token := _TOKEN.search(text, cursor.pos):
            self._token_start, cursor.pos = token.span()
            if token[0] in OPENERS:
                self.numbering.equations(read_delimited(cursor, token[0]) or "", "math") if token[
                    0
                ] in ("$$", "\\[") else read_delimited(cursor, token[0])
            elif token[1] is None:
                self._break("")
            elif token[1] in self._handlers:
                self._handlers[token[1]](token[1])
            elif token[1] in COMMANDS and not COMMANDS[token[1]][1]:
                cursor.arguments(COMMANDS[token[1]][0])
        self._token_start = cursor.pos = len(text)
        self._break("")

    def _cut_out(self) -> None:
        """Leave out what was just read, without ending the paragraph."""
        if self._cursor.text[self._start : self._token_start].strip():
            self._open.spans.append((self._start, self._token_start))
        self._start = self._cursor.pos

    def _break(self, command: str) -> None:
        if command == "twocolumn":
            self._cursor.take("[")
        self._cut_out()
        if self._open.spans:
            self._open.section = self._section
            self.passages.append(self._open)
            self._open = Passage(None)
        self.passages += self._notes
        self._notes = []

    def _lead(self, latex: str) -> None:
        self._break("")
        self._open.lead += f"{latex} "

    def _heading(self, command: str) -> None:
        star, _, title = self._cursor.arguments("som")
        rank = vocabulary.HEADINGS[command]
        if rank >= _RUN_IN_RANK and self._has_sections:
            self._lead(title if re.search(r"[.:?!][\s}]*$|^\s*$", title) else f"{title.rstrip()}.")
        else:
            self._add_heading(title, rank, "" if star else self.numbering.heading(rank))

    def _add_heading(self, title: str, rank: int, number: str) -> None:
        self._break("")
        self._open = Passage(None)
        self._appendix = self._appendix or (rank <= 1 and bool(_APPENDIX_TITLE.match(title)))
        heading = Heading(title, rank, number, self._appendix, self._token_start)
        self.headings.append(heading)
        noun = "Appendix" if self._appendix else "Chapter" if rank == 0 else "Section"
        shown = number or self.numbering.current.number
        self.numbering.current = Target("section", shown, noun, self._section)
        for label in labels_in(title):
            self._name(label)

    def _acknowledgments(self, _: str) -> None:
        self._add_heading("Acknowledgments", 1, "")

    def _start_appendix(self, _: str) -> None:
        self._break("")
        self._appendix = True
        self.numbering.start_appendix()

    def _front_matter(self, command: str) -> None:
        arguments = self._cursor.arguments(vocabulary.FRONT[command])
        while command in ("author", "affiliation") and self._cursor.text.startswith(
            "{", self._cursor.pos
        ):
            arguments.append(self._cursor.argument())
        if command.lower().startswith("abst") and not any(arguments):
            self._lead("Abstract.")  # A declaration: the text follows.
            return
        self.front.append((command, arguments))
        self._cut_out()

    def _declare(self, command: str) -> None:
        if command == "numberwithin":
            self.numbering.within_sections.add(self._cursor.arguments("mm")[0])
        else:
            self.numbering.declare_theorem(self._cursor)
        self._cut_out()

    def _label(self, _: str) -> None:
        self._name(" ".join(self._cursor.arguments("om")[1].split()))
        if not self._open.spans and not self._cursor.text[self._start : self._token_start].strip():
            self._cut_out()

    def _name(self, label: str) -> None:
        target = self.numbering.labels.setdefault(label, self.numbering.current)
        if target.kind == "section" and target.position == self._section:
            self.headings[-1].label = self.headings[-1].label or label

    def _footnote(self, _: str) -> None:
        note = self._cursor.arguments("om")[1]
        span = self._cursor.pos - len(note) - 1, self._cursor.pos - 1
        self._notes.append(Passage(self._section, [span], kind="footnote"))
        self.numbering.label_all(note, Target("other", self.numbering.step("footnote"), "Footnote"))

    def _item(self, _: str) -> None:
        label = self._cursor.optional()
        if self._items and self._items[-1] >= 0:
            self._items[-1] += 1
            self.numbering.current = Target("other", str(self._items[-1]), "Item")
            label = label or f"({self._items[-1]})"
        self._lead(label or "")
        self._open.is_item = True

    def _begin(self, _: str) -> None:
        environment = self._cursor.argument()
        name = environment.rstrip("*")
        if (formula := read_display(self._cursor, environment)) is not None:
            self.numbering.equations(formula, environment)
        elif not _INLINE.fullmatch(environment) and not self._take_whole(environment, name):
            self._enter(environment, name)

    def _take_whole(self, environment: str, name: str) -> bool:
        """Read an environment that is not running text to its end, if this is one."""
        is_table = name in vocabulary.TABLES or name in vocabulary.TABULARS
        is_float = is_table or name in vocabulary.FIGURES
        others = ("abstract", *_BIBLIOGRAPHIES, *_BOXES)
        if not (
            is_float or name in others or name in self._listings or name in vocabulary.NOT_BODY
        ):
            return False
        start = self._cursor.pos
        content = self._cursor.environment(environment)
        if content is None or (name in _BOXES and not _is_float_box(content)):
            self._cursor.pos = start
            return False
        if is_float or name in _BOXES:
            self._add_floats(
                self._token_start, is_table or "\\begin{tabular" in content and name in _BOXES
            )
        elif name in self._listings:
            self._add_listing(content)
        elif name == "abstract":
            self._break("")
            self.front.append((name, [content]))
            self.title_page_end = 0 if self.headings else len(self.passages)
        elif name in _BIBLIOGRAPHIES:
            self.bibliographies.append(content)
        self._cut_out()
        return True

    def _enter(self, environment: str, name: str) -> None:
        self._environments.append((environment, self.numbering.current))
        if name == "restatable":
            _, name, _ = self._cursor.arguments("omm")
        note, *_ = self._cursor.arguments(vocabulary.environment_signature(environment))
        if name in self.numbering.theorems:
            noun, counter = self.numbering.theorems[name]
            number = self.numbering.step(counter) if counter and "*" not in environment else ""
            self.numbering.current = Target(
                "other", number or "?", re.sub(r"\\\w+|[{}]", "", noun).strip()
            )
            self._lead(f"{noun} {number}".strip() + (f" ({note})." if note else "."))
        elif name == "proof":
            self._lead(f"{note.rstrip('.') or 'Proof'}.")
        elif name in vocabulary.ACKNOWLEDGMENTS:
            self._acknowledgments(name)
        elif name in ("appendix", "appendices"):
            self._start_appendix(name)
        else:
            self._break("")
        if name in vocabulary.LISTS:
            self._items.append(0 if "enum" in name else -1)

    def _end(self, _: str) -> None:
        environment = self._cursor.arguments("g")[0]
        if self._environments and self._environments[-1][0] == environment:
            _, outer = self._environments.pop()
            if self.numbering.current.kind == "other":
                self.numbering.current = outer
            if environment.rstrip("*") in vocabulary.LISTS:
                self._items.pop()
        if not _INLINE.fullmatch(environment):
            self._break("")

    def _add_listing(self, content: str) -> None:
        noun = "Algorithm" if "\\caption" in content else ""
        number = self.numbering.step("algorithm") if noun else "?"
        self.numbering.label_all(content, Target("other", number, noun))
        span = self._token_start, self._cursor.pos
        self._notes.append(
            Passage(self._section, [span], f"{noun} {number}. " * bool(noun), "listing")
        )

    def _loose_caption(self, command: str) -> None:
        """A caption outside any environment describes what comes just before it."""
        self._cursor.arguments("smom" if command == "captionof" else "om")
        if self._cursor.take("\\label"):
            self._cursor.argument()
        self._add_floats(self._start, is_table=False)
        self._cut_out()

    def _add_floats(self, start: int, is_table: bool) -> None:
        for found in read_floats(self._cursor.text[start : self._cursor.pos], is_table):
            placed = self.tables if found.is_table else self.figures
            noun = "Table" if found.is_table else "Figure"
            continued = "\\ContinuedFloat" in found.content and placed
            number = (
                placed[-1].number
                if continued
                else self.numbering.step(noun.lower())
                if found.numbered
                else ""
            )
            kind: MentionKind = "table" if found.is_table else "figure"
            for letter, labels in zip(ascii_lowercase, found.panel_labels, strict=False):
                for label in labels:
                    self.numbering.labels[label] = Target(kind, number + letter, noun, len(placed))
            self.numbering.label_all(found.content, Target(kind, number or "?", noun, len(placed)))
            placed.append(PlacedFloat(found, number, self._section, start))


def _is_float_box(content: str) -> bool:
    inner_float = re.search(r"\\begin\{(?:figure|table|algorithm)", content)
    return bool(_CAPTION.search(content)) and not inner_float and not _HEADING.search(content)
