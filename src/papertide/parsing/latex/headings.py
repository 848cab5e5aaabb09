"""Headings, whether made by a command or set by hand in bold."""

import re
from dataclasses import dataclass

from papertide.parsing.latex import vocabulary
from papertide.parsing.latex.flow import Flow
from papertide.parsing.latex.numbering import Numbering, Target, labels_in
from papertide.parsing.latex.syntax import BLANK_LINE, read_value

SECTIONING = re.compile(r"\\(?:(?:sub)*section|chapter)\b")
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


@dataclass
class Heading:
    title: str
    rank: int
    number: str
    appendix: bool
    start: int
    label: str = ""


class Headings:
    def __init__(self, flow: Flow, numbering: Numbering) -> None:
        self.found: list[Heading] = []
        self._flow, self._numbering = flow, numbering
        self._has_sections = bool(SECTIONING.search(flow.cursor.text))
        self._appendix = False

    def read(self, command: str) -> None:
        cursor, rank = self._flow.cursor, vocabulary.HEADINGS[command]
        star, _ = cursor.arguments("so")
        if command == "beginsection":  # Plain TeX: the title runs to the end of the paragraph.
            end = re.compile(rf"\\par\b|{BLANK_LINE.pattern}|\Z").search(cursor.text, cursor.pos)
            title = (cursor.until(end[0]) or "") if end else ""
        else:
            title = read_value(cursor, command)
        if _REFERENCES.fullmatch(plain(title)):
            self.start_references()
        elif plain(title).lower().rstrip(".:") == "abstract" and not self.found:
            self._flow.start_passage("Abstract.")
        elif rank >= _RUN_IN_RANK and self._has_sections:
            closed = re.search(r"[.:?!][\s}]*$|^\s*$", title)
            self._flow.start_passage(title if closed else f"{title.rstrip()}.")
        else:
            self.add(title, rank, "" if star else self._numbering.heading(rank))

    def read_by_hand(self, _: str) -> None:
        """Bold or centred words that open a paragraph may be a heading."""
        flow = self._flow
        bold = _BOLD_TITLE.match(flow.cursor.text, flow.cursor.pos)
        if bold is None or len(flow.pending) > 200 or flow.is_interrupted or plain(flow.pending):
            return
        numbered = _NUMBERED.match(bold[1])
        if _REFERENCES.fullmatch(plain(bold[1])):
            flow.cursor.pos = bold.end()
            self.start_references()
        elif not self._has_sections and (numbered or _USUAL.fullmatch(plain(bold[1]))):
            number, title = numbered.groups() if numbered else ("", bold[1])
            # "2.3 Theorem." numbers a statement, and "I. Smith" is an author.
            is_statement = plain(title).lower().split(" ")[0].strip(".") in vocabulary.THEOREMS
            if not is_statement and (self.found or number != "I" or "ntrod" in title.lower()):
                flow.cursor.pos = bold.end()
                self.add(title, number.count(".") + 1, number)

    def add(self, title: str, rank: int, number: str) -> None:
        self._flow.start_section(len(self.found))
        self._appendix = self._appendix or (rank <= 1 and bool(_APPENDIX.match(plain(title))))
        self.found.append(Heading(title, rank, number, self._appendix, self._flow.token_start))
        noun = "Appendix" if self._appendix else "Chapter" if rank == 0 else "Section"
        shown = number or self._numbering.current.number
        self._numbering.current = Target("section", shown, noun, self._flow.section)
        for label in labels_in(title):
            self.name(label)

    def name(self, label: str) -> None:
        """Give a label to whatever was numbered last."""
        target = self._numbering.labels.setdefault(label, self._numbering.current)
        if target.kind == "section" and target.position == self._flow.section:
            self.found[-1].label = self.found[-1].label or label

    def start_acknowledgments(self, _: str = "") -> None:
        self.add("Acknowledgments", 1, "")

    def start_appendix(self, _: str = "") -> None:
        self._flow.end_passage()
        self._appendix = True
        self._numbering.start_appendix()

    def start_references(self, _: str = "") -> None:
        self._flow.end_passage()
        self._flow.under_references = True


def plain(latex: str) -> str:
    """Roughly the words, which is enough to recognise a title."""
    return " ".join(_MARKUP.sub(" ", latex).split())
