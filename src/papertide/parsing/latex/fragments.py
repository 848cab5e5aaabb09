"""Read a paper that comes in pieces of LaTeX, without its preamble: as tables of papers hold it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from posixpath import splitext
from typing import TypeVar

from papertide.core.records.document import Document, Figure, Paragraph, Section, Table
from papertide.parsing.bundle import Bundle
from papertide.parsing.latex import vocabulary
from papertide.parsing.latex.expansion import Expander
from papertide.parsing.latex.floats import LatexFloat, table_rows
from papertide.parsing.latex.numbering import Target
from papertide.parsing.latex.paragraphs import read_paragraphs
from papertide.parsing.latex.prose import Renderer
from papertide.parsing.latex.structure import PaperStructure
from papertide.parsing.latex.syntax import COMMAND, comma_list
from papertide.parsing.limits import Limits
from papertide.parsing.section_tree import SectionTree

_Captioned = TypeVar("_Captioned", Figure, Table)

_MAIN = "the sections"
_OPENING_COMMAND = re.compile(r"\s*\\([a-zA-Z]+)")
_CALL = re.compile(r"\\([a-zA-Z]+)\*?(?:\[[^\[\]]*\])*(?:\{([^{}]*)\}|(\{))?")
_FORMULA = re.compile(
    r"(?s)(?<!\\)(?:\$\$.*?\$\$|\$.*?\$|\\\[.*?\\\]|\\\(.*?\\\))"
    rf"|\\begin\{{({'|'.join(vocabulary.DISPLAYS)})\*?\}}.*?\\end\{{\1"
)


def read_fragments(given: Document, limits: Limits) -> Document:
    """The same parts in the same order, each with what its LaTeX says."""
    return _FragmentReader(given, limits).document()


class _FragmentReader:
    """The sections are read as one text, which numbers all that a piece can refer to."""

    def __init__(self, given: Document, limits: Limits) -> None:
        self._given = given
        source = "".join([*_guessed_macros(given), *_headed(given.sections)])
        self._expander = Expander(Bundle({_MAIN: source.encode()}), _MAIN, limits)
        self._whole = self._expander.expand_file(_MAIN)
        self._structure = PaperStructure(self._whole.text, self._expander.cleaner.listings)
        self._renderer = Renderer(given.references, self._structure.numbering)
        floats = self._structure.floats
        self._floats = {found.label: found for found in floats.figures + floats.tables}
        self._floats.pop("", None)
        self._retarget(floats.figures, given.figures, Target("figure", "", "Figure"))
        self._retarget(floats.tables, given.tables, Target("table", "", "Table"))
        if len(self._structure.headings.found) != len(given.sections):
            self._retarget((), (), Target("section", ""))

    def document(self) -> Document:
        given, passages = self._given, self._structure.collector.passages
        read = {one.latex: one for one in read_paragraphs(passages, self._whole, self._renderer)}
        paragraphs = tuple(
            replace(read.get(one.latex) or self._alone(one), section=one.section, latex=one.latex)
            for one in given.paragraphs
        )
        return replace(
            given,
            sections=self._sections(),
            paragraphs=paragraphs,
            figures=tuple(self._captioned(one, paragraphs) for one in given.figures),
            tables=tuple(self._table(one, paragraphs) for one in given.tables),
        )

    def _retarget(
        self, found: Sequence[LatexFloat], given: Sequence[Figure | Table], sort: Target
    ) -> None:
        """Make the labels of one sort point at the given parts, not at those of the sections."""
        labels = self._structure.numbering.labels
        places = {part.label: place for place, part in enumerate(given) if part.label}
        for label, target in labels.items():
            if target.kind == sort.kind:
                own = found[target.position].label if found and target.position is not None else ""
                labels[label] = replace(target, position=places.get(own))
        for label, place in places.items():
            known = labels.get(label)
            labels[label] = replace(sort, number=known.number if known else "?", position=place)

    def _expanded(self, latex: str) -> str:
        return self._expander.expand(self._expander.cleaner.clean(latex))

    def _sections(self) -> tuple[Section, ...]:
        outline, is_headed = SectionTree(), _are_headed(self._given.sections)
        for section in self._given.sections:
            is_raw = "\\" in _FORMULA.sub("", section.title)
            title = self._renderer.text(self._expanded(section.title)) if is_raw else section.title
            outline.add(replace(section, title=title), _rank(section, 1) if is_headed else 1)
        return tuple(outline.sections)

    def _alone(self, paragraph: Paragraph) -> Paragraph:
        """One that the sections do not hold in this form. Floats and footnotes in it are cut."""
        text = self._expanded(paragraph.latex)
        passages = PaperStructure(text, self._expander.cleaner.listings).collector.passages
        passages = [passage for passage in passages if passage.kind == "prose"] or passages
        read = self._renderer.paragraph(" ".join(passage.latex(text) for passage in passages))
        return replace(read, kind=passages[0].kind) if passages else read

    def _table(self, table: Table, paragraphs: Sequence[Paragraph]) -> Table:
        latex = self._expanded(table.latex)
        # ResearchArcade cuts a table off at its first `\end`, which may be that of an inner one.
        latex += "\\end{tabular}" * (
            latex.count("\\begin{tabular}") - latex.count("\\end{tabular}")
        )
        found = table_rows(latex) or ([[latex]] if self._renderer.cites(latex) else [])
        rows = (tuple(map(self._renderer.text, row)) for row in found)
        table = replace(table, cells=tuple(row for row in rows if any(row)))
        return self._captioned(table, paragraphs, table.latex)

    def _captioned(
        self, part: _Captioned, paragraphs: Sequence[Paragraph], body: str = ""
    ) -> _Captioned:
        """It is in the section that holds most of it, or else in the first that refers to it."""
        signs = [body, part.label and f"\\label{{{part.label}}}", part.caption_latex]
        signs += (splitext(image)[0] for image in part.images)
        held = [
            sum(len(sign) for sign in signs if sign in one.latex) for one in self._given.sections
        ]
        referring = (one.section for one in paragraphs if part.label in one.refs)
        caption, found = self._expanded(part.caption_latex), self._floats.get(part.label)
        return replace(
            part,
            caption=self._renderer.text(caption),
            section=held.index(max(held)) if any(held) else next(referring, None),
            cites=self._renderer.cites(found.content if found else caption + body),
        )


def _rank(section: Section, default: int) -> int:
    command = _OPENING_COMMAND.match(section.latex)
    return vocabulary.HEADINGS.get(command[1] if command else "", default)


def _are_headed(sections: Sequence[Section]) -> bool:
    """ResearchArcade gives each main section without its heading, and with its subsections."""
    return any(_rank(section, 2) <= 1 for section in sections)


def _headed(sections: Sequence[Section]) -> Iterator[str]:
    is_headed = _are_headed(sections)
    for section in sections:
        yield "\\appendix " * section.appendix
        yield "" if is_headed else f"\\section{{{section.title}}}\n"
        yield f"{section.latex}\n\n"


def _guessed_macros(given: Document) -> Iterator[str]:
    """Definitions in place of the paper's own, which are lost with its preamble.

    A command that is given a reference's key cites, and one that is given a label refers. One
    in prose without an argument prints its name: `\\bert` is more often "bert" than nothing.
    """
    floats: list[Figure | Table] = [*given.figures, *given.tables]
    pieces = [one.latex for one in given.sections + given.paragraphs + given.tables]
    pieces += (one.caption_latex for one in floats)
    text = "\n".join(pieces)
    formulas = " ".join(found[0] for piece in pieces for found in _FORMULA.finditer(piece))
    in_formulas = set(COMMAND.findall(formulas))
    keys = {work.key for work in given.references}
    labels = {*re.findall(r"\\label\{([^{}]*)\}", text), *(one.label for one in floats)}
    calls = sorted(set(_CALL.findall(text)))
    with_argument = {name for name, argument, nested in calls if argument or nested}
    bare = {name for name, _, _ in calls} - with_argument - in_formulas
    meanings = {name: f"{{{name}}}" for name in bare}
    for name, argument, _ in calls:
        named = set(comma_list(argument))
        if named and (named <= keys or named <= labels or name.endswith("ref")):
            meanings[name] = r"[1]{\cite{#1}}" if named <= keys else r"[1]{\cref{#1}}"
    probe = Renderer()
    for name, meaning in meanings.items():
        probe.text(f"\\{name}")
        if name in probe.unknown and not name.startswith("if"):
            yield f"\\providecommand{{\\{name}}}{meaning}"
