"""Cut the expanded text into front matter, sections, paragraphs and floats, all still LaTeX."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from papertide.parsing.latex import vocabulary
from papertide.parsing.latex.floats import CAPTIONS, FloatList
from papertide.parsing.latex.numbering import Numbering, Target, labels_in, read_label
from papertide.parsing.latex.paragraphs import PassageCollector
from papertide.parsing.latex.prose import OPENERS, read_delimited, read_display
from papertide.parsing.latex.syntax import BLANK_LINE, Cursor, find_commands, read_value
from papertide.parsing.latex.vocabulary import COMMANDS, THEOREMS, by_name, name_set

_TOKEN = re.compile(r"\\([a-zA-Z@]+|.)|\$\$?|\n[ \t]*\n", re.DOTALL)
_CAPTION = re.compile(rf"\\(?:{CAPTIONS})\b")
_INNER_FLOAT = re.compile(r"\\begin\{(?:figure|table|algorithm)")
_INLINE = re.compile(r"CJK\*?|subequations|linenomath\*?|widetext|small|footnotesize|sloppypar")
_BOXES = ("minipage", "center", "strip", "adjustbox", "threeparttable")
_COUNTER_COMMANDS = name_set(
    "setcounter addtocounter counterformat numberwithin counterwithin @addtoreset"
)
_UNNUMBERED = -1
_LONGEST_MARK = 12

_SECTIONING = re.compile(r"\\(?:(?:sub)*section|chapter)\b")
_MARKUP = re.compile(
    r"\\(?:[vh]space\*?|label)\{[^{}]*\}|\\[vh]skip\s*[\d.]+\s*[a-z]+|\\\w+|[{}\s~]+"
)
_APPENDIX = re.compile(r"(?i)appendi(?:x|ces)|supplementa(?:l|ry) (?:mat|inf)")
_REFERENCES = re.compile(r"(?i)(?:\d+\.? )?(?:references|bibliography|literature cited)[.:]?")
_BOLD_TITLE = re.compile(r"\s*\{?\s*(?:\\\w+\s*)*((?:[^{}]|\{[^{}]*\}){3,120})\}")
_NUMBERED = re.compile(
    r"\s*(?:\\S|§)?\s*(\d{1,2}(?:\.\d{1,2})*(?=[.\s~\\])|[IVX]+(?=\.))\.?(.+)", re.S
)
_USUAL = re.compile(
    r"(?i)(?:introduction|methods|results|discussion|conclusions?|summary|acknowledge?ments?)[.:]?"
)
_RUN_IN_RANK = 4


class PaperStructure:
    """Reads the text once, when it is made, handing each structural command to a method."""

    def __init__(self, text: str, listings: set[str]) -> None:
        self._cursor = Cursor(text)
        self.collector = PassageCollector(self._cursor)
        self.numbering = Numbering()
        self.headings = _Headings(self.collector, self.numbering)
        self.floats = FloatList(self.numbering)
        self.front: list[tuple[str, list[str]]] = []
        """Each command of the title matter, with its arguments."""
        self.bibliographies: list[str] = []
        self._environments: list[tuple[str, Target]] = []
        """The open environments, each with what a label would have named before it began."""
        self._item_counts: list[int] = []
        self._declarations: dict[str, Callable[[str], None]] = {
            **dict.fromkeys(vocabulary.FRONT, self._front_matter),
            **dict.fromkeys(("newtheorem", "spnewtheorem"), self._declare),
            **dict.fromkeys(("documentclass", "documentstyle"), self._document_class),
            **dict.fromkeys(_COUNTER_COMMANDS, self._set_counter),
        }
        self._handlers: dict[str, Callable[[str], None]] = {
            **self._declarations,
            **dict.fromkeys(vocabulary.HEADINGS, self.headings.read),
            **dict.fromkeys(vocabulary.ACKNOWLEDGMENTS, self.headings.start_acknowledgments),
            **by_name({"bf textbf bfseries sc centerline": self.headings.read_by_hand}),
            **by_name({"appendix appendices beginsupplement": self.headings.start_appendix}),
            **by_name({"Refs references": self.headings.start_references}),
            **by_name({"footnote footnotetext": self._footnote}),
            **by_name({"captionof figcaption": self._loose_caption}),
            **by_name({"par maketitle twocolumn bigskip medskip endref": self._break}),
            **{"begin": self._begin, "end": self._end, "item": self._item, "label": self._label},
        }
        self._whole_environments: dict[str, Callable[[str, str], None]] = {
            **dict.fromkeys(vocabulary.NOT_BODY, lambda name, content: None),
            **dict.fromkeys(listings | vocabulary.ALGORITHMS, self._listing),
            **dict.fromkeys([*vocabulary.FLOATS, *vocabulary.TABULARS, *_BOXES], self._float),
            **dict.fromkeys(vocabulary.BIBLIOGRAPHIES, self._bibliography),
            **by_name({"abstract abstractpage": self._abstract}),
        }
        self._read_preamble()
        self._read_body()

    def _read_preamble(self) -> None:
        """Only its declarations count; whatever text it holds is never printed."""
        end = max(self._cursor.text.find("\\begin{document}"), 0)
        wanted = "|".join([*self._declarations, r"begin(?=\{abstract)"])
        for command, preamble in find_commands(self._cursor.text[:end], wanted):
            self.collector.text_start = self.collector.token_start = self._cursor.pos = preamble.pos
            self._handlers[command[1]](command[1])
            preamble.pos = self._cursor.pos
        self.collector.text_start = self._cursor.pos = end

    def _read_body(self) -> None:
        cursor = self._cursor
        while token := _TOKEN.search(cursor.text, cursor.pos):
            self.collector.token_start, cursor.pos = token.span()
            if token[0] in OPENERS:
                formula = read_delimited(cursor, token[0])
                if formula and token[0] in ("$$", "\\["):
                    self.numbering.number_equations(formula, "displaymath")
            elif token[1] is None:
                self.collector.end_passage()
            elif token[1] in self._handlers:
                self._handlers[token[1]](token[1])
            elif token[1] in COMMANDS and not COMMANDS[token[1]][1]:
                cursor.arguments(COMMANDS[token[1]][0])  # Not printed, whatever they hold.
        self.collector.token_start = cursor.pos = len(cursor.text)
        self.collector.end_passage()

    def _break(self, command: str) -> None:
        if command == "twocolumn":
            self._cursor.take("[")
        self.collector.end_passage()

    def _front_matter(self, command: str) -> None:
        cursor = self._cursor
        arguments = cursor.arguments(vocabulary.FRONT[command])
        if command.lower().startswith("abst") and cursor.peek() != "{":
            abstract = cursor.until("\\endabstract")
            if abstract is None:  # A declaration: the text follows.
                self.collector.start_passage("Abstract.")
                return
            arguments.append(abstract)
        else:
            arguments.append(read_value(cursor, command))
        # Some classes give these commands further arguments.
        while cursor.peek() == "{" and (command == "abstract" or cursor.text[cursor.pos] == "{"):
            arguments.append(cursor.argument())
        self.front.append((command, arguments))
        self.collector.cut_out()

    def _declare(self, _: str) -> None:
        self.numbering.declare_theorem(self._cursor)
        self.collector.cut_out()

    def _document_class(self, _: str) -> None:
        self.numbering.document_class = self._cursor.arguments("om")[1].strip()
        self.collector.cut_out()

    def _set_counter(self, command: str) -> None:
        self.numbering.set_counter(command, *self._cursor.arguments("smm")[1:])
        self.collector.cut_out()

    def _label(self, _: str) -> None:
        self.headings.add_label(read_label(self._cursor))
        if not self.collector.pending.strip():
            self.collector.cut_out()

    def _footnote(self, _: str) -> None:
        cursor = self._cursor
        note = cursor.arguments("om")[1]
        # In plain TeX the first argument is the mark, which the renderer would take for the note.
        if len(note) < _LONGEST_MARK and cursor.text.startswith("{", cursor.pos):
            note = cursor.argument()
            self.collector.cut_out()
        self.collector.add_aside((cursor.pos - 1 - len(note), cursor.pos - 1), "footnote")
        target = Target("other", self.numbering.step("footnote"), "Footnote")
        self.numbering.label_all(note, target)

    def _item(self, _: str) -> None:
        label = self._cursor.optional()
        if self._item_counts and self._item_counts[-1] != _UNNUMBERED:
            self._item_counts[-1] += 1
            self.numbering.current = Target("other", str(self._item_counts[-1]), "Item")
            label = label or f"({self._item_counts[-1]})"
        self.collector.start_passage(label or "", is_item=True)

    def _begin(self, _: str) -> None:
        environment = self._cursor.argument()
        if (formula := read_display(self._cursor, environment)) is not None:
            self.numbering.number_equations(formula, environment)
        elif environment == "subequations":
            self._environments.append((environment, self.numbering.current))
            self.numbering.start_subequations()
        elif not _INLINE.fullmatch(environment) and not self._take_whole(environment):
            self._enter(environment)

    def _take_whole(self, environment: str) -> bool:
        """Read an environment to its end, if it is one that is not running text."""
        name, start = environment.rstrip("*"), self._cursor.pos
        handler = self._whole_environments.get(name)
        content = self._cursor.environment(environment) if handler else None
        if handler is None or content is None or (name in _BOXES and not _holds_float(content)):
            self._cursor.pos = start
            return False
        handler(name, content)
        for _, cursor in find_commands(content, "begin"):  # Equations in floats take numbers too.
            if (formula := read_display(cursor, inner := cursor.argument())) is not None:
                self.numbering.number_equations(formula, inner, name in vocabulary.ALGORITHMS)
        self.collector.cut_out()
        return True

    def _enter(self, environment: str) -> None:
        self._environments.append((environment, self.numbering.current))
        name = environment.rstrip("*")
        note, *others = self._cursor.arguments(vocabulary.environment_signature(environment))
        name = others[0] if name == "restatable" else name
        if name in self.numbering.theorems:
            self._theorem(name, note, starred=environment.endswith("*"))
        elif name == "proof":
            self.collector.start_passage(f"{note.rstrip('.') or 'Proof'}.")
        elif name in vocabulary.ACKNOWLEDGMENTS:
            self.headings.start_acknowledgments()
        elif name in ("appendix", "appendices"):
            self.headings.start_appendix()
        else:
            self.collector.end_passage()
        if name in vocabulary.LISTS:
            self._item_counts.append(0 if "enum" in name else _UNNUMBERED)

    def _theorem(self, name: str, note: str, starred: bool) -> None:
        noun, counter = self.numbering.theorems[name]
        number = self.numbering.step(counter) if counter and not starred else ""
        self.numbering.current = Target("other", number or "?", _rough_text(noun))
        self.collector.start_passage(f"{noun} {number}".strip() + (f" ({note})." if note else "."))

    def _end(self, _: str) -> None:
        environment = self._cursor.arguments("g")[0]
        if self._environments and self._environments[-1][0] == environment:
            _, outer = self._environments.pop()
            if environment == "subequations":
                self.numbering.end_subequations()
            if self.numbering.current.kind in ("other", "equation"):
                self.numbering.current = outer
            if environment.rstrip("*") in vocabulary.LISTS:
                self._item_counts.pop()
        if not _INLINE.fullmatch(environment):
            self.collector.end_passage()

    def _abstract(self, _: str, content: str) -> None:
        self.collector.end_passage()
        self.front.append(("abstract", [content]))

    def _bibliography(self, _: str, content: str) -> None:
        self.bibliographies.append(content)

    def _listing(self, _: str, content: str) -> None:
        lead = ""
        if "\\caption" in content:
            target = Target("other", self.numbering.step("algorithm"), "Algorithm")
            self.numbering.label_all(content, target)
            lead = f"Algorithm {target.number}. "
        self.collector.add_aside((self.collector.token_start, self._cursor.pos), "listing", lead)

    def _float(self, name: str, content: str) -> None:
        is_table = "{tabular" in content if name in _BOXES else name not in vocabulary.FIGURES
        self._add_floats(self.collector.token_start, is_table)

    def _loose_caption(self, command: str) -> None:
        """A caption outside any environment describes what comes just before it."""
        self._cursor.arguments("smom" if command == "captionof" else "om")
        if self._cursor.take("\\label"):
            self._cursor.argument()
        self._add_floats(self.collector.text_start, is_table=False)
        self.collector.cut_out()

    def _add_floats(self, start: int, is_table: bool) -> None:
        latex = self._cursor.text[start : self._cursor.pos]
        self.floats.add(latex, start, self.collector.section, is_table)


@dataclass
class _Heading:
    title: str
    rank: int
    number: str
    appendix: bool
    start: int
    label: str = ""


class _Headings:
    """Collects the headings, whether made by a command or set by hand in bold."""

    def __init__(self, collector: PassageCollector, numbering: Numbering) -> None:
        self.found: list[_Heading] = []
        self._collector, self._numbering = collector, numbering
        self._has_sections = bool(_SECTIONING.search(collector.cursor.text))
        self._appendix = False

    def read(self, command: str) -> None:
        cursor, rank = self._collector.cursor, vocabulary.HEADINGS[command]
        star, _ = cursor.arguments("so")
        if command == "beginsection":  # Plain TeX: the title runs to the end of the paragraph.
            end = re.compile(rf"\\par\b|{BLANK_LINE.pattern}|\Z").search(cursor.text, cursor.pos)
            title = (cursor.until(end[0]) or "") if end else ""
        else:
            title = read_value(cursor, command)
        if _REFERENCES.fullmatch(_rough_text(title)):
            self.start_references()
        elif _rough_text(title).lower().rstrip(".:") == "abstract" and not self.found:
            self._collector.start_passage("Abstract.")
        elif rank >= _RUN_IN_RANK and self._has_sections:
            closed = re.search(r"[.:?!][\s}]*$|^\s*$", title)
            self._collector.start_passage(title if closed else f"{title.rstrip()}.")
        else:
            self.add(title, rank, "" if star else self._numbering.number_heading(rank))

    def read_by_hand(self, _: str) -> None:
        """Bold or centred words that open a paragraph may be a heading."""
        collector, before = self._collector, self._collector.pending
        bold = _BOLD_TITLE.match(collector.cursor.text, collector.cursor.pos)
        if bold is None or collector.is_interrupted or len(before) > 200 or _rough_text(before):
            return
        numbered = _NUMBERED.match(bold[1])
        if _REFERENCES.fullmatch(_rough_text(bold[1])):
            collector.cursor.pos = bold.end()
            self.start_references()
        elif not self._has_sections and (numbered or _USUAL.fullmatch(_rough_text(bold[1]))):
            number, title = numbered.groups() if numbered else ("", bold[1])
            # "2.3 Theorem." numbers a statement, and "I. Smith" is an author.
            is_statement = _rough_text(title).lower().split(" ")[0].strip(".") in THEOREMS
            if not is_statement and (self.found or number != "I" or "ntrod" in title.lower()):
                collector.cursor.pos = bold.end()
                self.add(title, number.count(".") + 1, number)

    def add(self, title: str, rank: int, number: str) -> None:
        self._collector.start_section(len(self.found))
        self._appendix = self._appendix or (rank <= 1 and bool(_APPENDIX.match(_rough_text(title))))
        start = self._collector.token_start
        self.found.append(_Heading(title, rank, number, self._appendix, start))
        noun = "Appendix" if self._appendix else "Chapter" if rank == 0 else "Section"
        shown = number or self._numbering.current.number
        self._numbering.current = Target("section", shown, noun, self._collector.section)
        for label in labels_in(title):
            self.add_label(label)

    def add_label(self, label: str) -> None:
        """Give a label to whatever was numbered last."""
        target = self._numbering.labels.setdefault(label, self._numbering.current)
        if target.kind == "section" and target.position == self._collector.section:
            self.found[-1].label = self.found[-1].label or label

    def start_acknowledgments(self, _: str = "") -> None:
        self.add("Acknowledgments", 1, "")

    def start_appendix(self, _: str = "") -> None:
        self._collector.end_passage()
        self._appendix = True
        self._numbering.start_appendix()

    def start_references(self, _: str = "") -> None:
        self._collector.end_passage()
        self._collector.under_references = True


def _holds_float(box: str) -> bool:
    return bool(_CAPTION.search(box)) and not (_INNER_FLOAT.search(box) or _SECTIONING.search(box))


def _rough_text(latex: str) -> str:
    """Roughly the words, which is enough to recognise a title."""
    return " ".join(_MARKUP.sub(" ", latex).split())
