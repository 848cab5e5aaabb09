"""Turn expanded LaTeX into prose, noting where it cites and refers."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle

from papertide.core.records.document import Equation, Mention, Paragraph, Reference
from papertide.core.text import tidy
from papertide.parsing.latex import syntax, vocabulary
from papertide.parsing.latex.macros import substitute
from papertide.parsing.latex.numbering import PLAIN_NUMBER, Numbering, Target, roman
from papertide.parsing.latex.syntax import Cursor, comma_list, find_commands, replace_commands
from papertide.parsing.latex.vocabulary import by_name

_TOKEN = re.compile(r"\\([a-zA-Z@]+|.?)|\$\$?|[{}~&]|---?|``?|''", re.DOTALL)
_PUNCTUATION = {"~": " ", "&": " ", "--": "–", "---": "—", "``": "“", "''": "”", "`": "‘"}
_ASSIGNMENT = re.compile(r"\s*=\s*[-\d.]")
_SPACES = re.compile(r"[ \t]*")
_VERBATIM = re.compile(r"\*?(?:\[[^\]]*\])?([^{])(.*?)\1")
_LOOSE_SPACE = re.compile(r" (?=[,.;)](?: |$))|(?<=\() ")
# A mention or a display is wrapped in these until spaces are tidied and its position can be known.
_OPEN, _CLOSE = "\ue000", "\ue001"
_MARK = re.compile(f"{_OPEN}(\\d+):|{_CLOSE}")
_NAMES_AUTHORS = re.compile(r"(?i)cite(?:t|alt|author|name|asnoun)|textcites?|newcite|(?-i:citeA)")
_SMALL_NUMBER = re.compile(r"\s*\{?(\d{1,3})\}?")
_NUMBERED_GLYPHS: dict[str, Callable[[int], str]] = {
    "ding": lambda slot: chr(ord("✁") + slot - ord("!")),
    "char": chr,
    "romannumeral": roman,
}

DIAGRAM = "[diagram]"
"""What stands for a drawing in a formula."""
OPENERS = {"$": "$", "$$": "$$", "\\(": "\\)", "\\[": "\\]"}
_FORMULA_TOKEN = re.compile(r"\\.|[{}$]|\n[ \t]*\n", re.DOTALL)
_NOT_MATHEMATICS = by_name(
    {
        "label tag vspace hspace footnote stepcounter refstepcounter": "sm",
        "addtocounter setcounter setlength": "mm",
        "nonumber notag IEEEnonumber xspace ensuremath qedhere protect": "",
    }
)
_DOLLAR = re.compile(r"\\.|\$", re.DOTALL)
_COLUMN_COUNT = {"alignat": "m", "xalignat": "m", "IEEEeqnarray": "om", "empheq": "om"}
_ONE_LINE = ("equation", "displaymath", "math", "dmath")


class Renderer:
    """Renders LaTeX as plain text, with the numbers of the references and labels that it has."""

    def __init__(
        self, references: Sequence[Reference] = (), numbering: Numbering | None = None
    ) -> None:
        self.unknown = Counter[str]()
        """Commands whose names were left out of the text. Their arguments were kept."""
        self._references = references
        # BibTeX takes no notice of a key's case.
        self._positions = {work.key.lower(): index for index, work in enumerate(references)}
        self._positions |= {work.key: index for index, work in enumerate(references)}
        self._numbering = numbering or Numbering()
        self._spans: list[Mention | Equation] = []

    def text(self, latex: str) -> str:
        return self.paragraph(latex).text

    def paragraph(self, latex: str) -> Paragraph:
        self._spans = []
        marked = _LOOSE_SPACE.sub("", tidy(syntax.unshield(self._render(latex))))
        opened: list[Mention | Equation] = []
        closed: list[Mention | Equation] = []
        removed = 0
        for mark in _MARK.finditer(marked) if self._spans else ():
            if mark[1]:
                opened.append(replace(self._spans[int(mark[1])], start=mark.start() - removed))
            elif opened:
                closed.append(replace(opened.pop(), end=mark.start() - removed))
            removed += len(mark[0])
        return Paragraph(
            _MARK.sub("", marked) if self._spans else marked,
            mentions=tuple(span for span in closed if isinstance(span, Mention)),
            equations=tuple(span for span in closed if isinstance(span, Equation)),
        )

    def cites(self, latex: str) -> tuple[str, ...]:
        """The keys cited anywhere in the text, spelled as the bibliography spells them."""
        keys = []
        for key in cited_keys(latex):
            index = self._position(key)
            keys.append(key if index is None else self._references[index].key)
        return tuple(dict.fromkeys(keys))

    def _position(self, key: str) -> int | None:
        return self._positions.get(key, self._positions.get(key.lower()))

    def _render(self, latex: str) -> str:
        cursor, parts = Cursor(latex), [""]
        while token := _TOKEN.search(latex, cursor.pos):
            if token.start() > cursor.pos:
                parts.append(latex[cursor.pos : token.start()])
            cursor.pos = token.end()
            if token[0] in OPENERS:
                part = self._formula(read_delimited(cursor, token[0]), token[0] in ("$$", "\\["))
            elif token[1] is None:
                part = _PUNCTUATION.get(token[0], "")
            else:
                part = self._command(token[1], cursor)
            if part.startswith("$") and parts[-1].endswith("$") and parts[-1] != "\\$":
                parts[-1] = f"{parts[-1][:-1]} {part[1:]}"  # `$$` would read as a display.
            elif part:
                parts.append(part)
        return "".join(parts) + latex[cursor.pos :]

    def _command(self, name: str, cursor: Cursor) -> str:
        if name in vocabulary.COMMANDS:
            signature, template = vocabulary.COMMANDS[name]
            arguments = cursor.arguments(signature)
            if name in vocabulary.WITH_UNITS:
                arguments[-1] = vocabulary.spell_units(arguments[-1])
            return self._render(substitute(template, arguments)) if "#" in template else template
        if name in vocabulary.ACCENTS:
            letter = self._render(cursor.argument()).strip().replace("ı", "i")
            if not letter[:1].isalpha():
                return letter or (name if name in "~^" else "")
            return unicodedata.normalize("NFC", letter[0] + vocabulary.ACCENTS[name] + letter[1:])
        if name in vocabulary.LETTERS:
            if name != "AA":  # More often the unit than a letter inside a word.
                cursor.match(_SPACES)
            return vocabulary.LETTERS[name]
        if name in vocabulary.CROSS_REFERENCES:
            return self._cross_reference(name, cursor)
        if vocabulary.is_citation(name):
            return self._citation(name, cursor)
        return self._rarer_command(name, cursor)

    def _rarer_command(self, name: str, cursor: Cursor) -> str:
        if name in ("begin", "end"):
            environment = cursor.argument()
            return self._begin(environment, cursor) if name == "begin" else " "
        if name in ("verb", "lstinline"):
            code = cursor.match(_VERBATIM)
            return code[2] if code else ""
        if name in ("footnote", "footnotetext", "thanks", "tablefootnote"):
            cursor.arguments("om")
            return ""
        if name in ("hbox", "vbox") and cursor.take("to"):
            cursor.arguments("d")
        elif name == "char" and cursor.take("`"):
            return cursor.argument()[-1:].replace("$", "\\$")
        elif name in _NUMBERED_GLYPHS:
            number = cursor.match(_SMALL_NUMBER)
            return _NUMBERED_GLYPHS[name](int(number[1])) if number else ""
        elif (text := vocabulary.symbol(name)) is not None:
            if name.startswith("text"):  # These stand inside words, where the space only ends them.
                cursor.match(_SPACES)
            return text
        elif _ASSIGNMENT.match(cursor.text, cursor.pos):
            cursor.arguments("d")
        elif name[:1].isalpha() and name not in ("hbox", "vbox"):
            self.unknown[name] += 1
        return "" if name.strip() else " "

    def _begin(self, environment: str, cursor: Cursor) -> str:
        formula = read_display(cursor, environment)
        if formula is not None:
            return self._formula(formula, display=environment != "math")
        if environment in vocabulary.NOT_BODY:
            cursor.environment(environment)
        else:
            cursor.arguments(vocabulary.environment_signature(environment))
        return " "

    def _formula(self, written: str | None, display: bool) -> str:
        formula = _bare_formula(written or "")
        if "ref" in formula or "cite" in formula:
            formula = replace_commands(formula, "[a-zA-Z]*(?:ref|cite)[a-z]*", self._in_formula)
        if not (written and formula):
            return " " if display else ""
        if not display:
            return f"${formula}$"
        equation = Equation(0, 0, self._numbering.take_numbers(written))
        return f" {self._mark(f'${formula}$', equation)} "

    def _in_formula(self, name: str, cursor: Cursor) -> str:
        is_mention = name in vocabulary.CROSS_REFERENCES or vocabulary.is_citation(name)
        return self._command(name, cursor) if is_mention else f"\\{name}"

    def _mark(self, text: str, span: Mention | Equation) -> str:
        self._spans.append(span)
        return f"{_OPEN}{len(self._spans) - 1}:{text}{_CLOSE}"

    def _citation(self, command: str, cursor: Cursor) -> str:
        keys, before, after = _read_citation(command, cursor)
        names_authors = bool(_NAMES_AUTHORS.fullmatch(command))
        items = []
        for key in keys:
            index = self._position(key)
            work = Reference(key) if index is None else self._references[index]
            text = "?" if index is None else str(index + 1)
            if command.startswith("citeyear") and work.year:
                text = str(work.year)
            elif names_authors:
                authors = _short_authors(work)
                text = authors if "author" in command else f"{authors} [{text}]"
            mention = Mention("citation", work.key, 0, 0, index)
            items.append(self._mark(text.strip() or "?", mention))
        before, after = self._render(before), self._render(after)
        listed = f"{before} {', '.join(items)}{', ' + after if after.strip() else ''}".strip()
        return listed if names_authors or command == "citeyear" or not items else f"[{listed}]"

    def _cross_reference(self, command: str, cursor: Cursor) -> str:
        is_range = command.endswith("range")
        labels = comma_list(",".join(cursor.arguments("smm" if is_range else "sm")[1:]))
        names_kind = command.lower() not in ("ref", "eqref", "pageref", "subref", "labelcref")
        items = []
        for label in labels:
            target = self._numbering.labels.get(label, Target("other", "?"))
            bracketed = command == "eqref" or (names_kind and target.kind == "equation")
            text = f"({target.number})" if bracketed else target.number
            text = self._mark(text, Mention(target.kind, label, 0, 0, target.position))
            items.append(f"{target.noun} {text}" if names_kind and target.noun else text)
        return (" to " if is_range else " and " if len(items) == 2 else ", ").join(items)


def cited_keys(text: str) -> Iterator[str]:
    for command, cursor in find_commands(text, "[a-zA-Z]*[cC]ite[a-zA-Z]*"):
        if vocabulary.is_citation(command[1]):
            keys, _, _ = _read_citation(command[1], cursor)
            yield from keys


def known_command(name: str, cursor: Cursor) -> str | None:
    """The command that was just read with its arguments, if it has a meaning in prose."""
    start = cursor.pos
    if name in vocabulary.COMMANDS:
        cursor.arguments(vocabulary.COMMANDS[name][0])
    elif name in vocabulary.ACCENTS:
        cursor.argument()
    elif name not in vocabulary.LETTERS and vocabulary.symbol(name) is None:
        return None
    return f"\\{name}{cursor.text[start : cursor.pos]}"


def read_delimited(cursor: Cursor, opener: str) -> str | None:
    """The formula that has just opened. None if its paragraph ends first."""
    closer, depth = OPENERS[opener], 0
    for token in _FORMULA_TOKEN.finditer(cursor.text, cursor.pos):
        depth += syntax.DEPTH_STEPS.get(token[0], 0)
        if token[0][0] == "\n" and closer == "$":
            break
        if depth <= 0 and cursor.text.startswith(closer, token.start()):
            formula = cursor.text[cursor.pos : token.start()]
            cursor.pos = token.start() + len(closer)
            return formula
    return None


def read_display(cursor: Cursor, environment: str) -> str | None:
    """The formula in an environment that has just begun, if it is one of mathematics."""
    name = environment.rstrip("*")
    if name not in vocabulary.DISPLAYS:
        return None
    cursor.arguments(_COLUMN_COUNT.get(name, ""))
    formula = cursor.environment(environment)
    if formula is None or name in _ONE_LINE or not ("&" in formula or "\\\\" in formula):
        return formula
    return f"\\begin{{aligned}} {formula} \\end{{aligned}}"


def _short_authors(work: Reference) -> str:
    families = [name.split()[-1] for name in work.authors[:3] if name.strip()]
    return f"{families[0]} et al." if len(families) > 2 else " and ".join(families)


def _read_citation(command: str, cursor: Cursor) -> tuple[list[str], str, str]:
    """The keys of a command such as `\\cite`, and the notes to print before and after them."""
    cursor.take("*")
    lead = (cursor.until(">") or "") if cursor.take("<") else ""  # apacite
    first, second = cursor.optional(), cursor.optional()
    before, after = (lead, first or "") if second is None else (first or "", second)
    keys = comma_list(cursor.arguments("g")[0])
    while command.endswith("cites") and cursor.text.startswith(("{", "["), cursor.pos):
        start = cursor.pos
        keys += comma_list(cursor.arguments("oog")[2])
        if cursor.pos == start:
            break
    if cursor.text.startswith("*{", cursor.pos):  # amsrefs
        after = cursor.arguments("sm")[1]
    # REVTeX marks with a star the keys that it merges into one entry.
    distinct = dict.fromkeys(key.lstrip("*") for key in keys if "#" not in key)
    return list(distinct), before, after


def _bare_formula(formula: str) -> str:
    """The formula without its numbers and drawings, fit to stand in one pair of dollar signs."""

    def leave_out(name: str, cursor: Cursor) -> str:
        if name == "begin":
            environment = cursor.argument()
            is_drawing = environment in vocabulary.DRAWINGS and cursor.environment(environment)
            return rf"\text{{{DIAGRAM}}}" if is_drawing else rf"\begin{{{environment}}}"
        cursor.arguments(_NOT_MATHEMATICS[name])
        # Or the next letter would lengthen the name of a command before it.
        return " " if cursor.text[cursor.pos : cursor.pos + 1].isalpha() else ""

    if "\\" in formula:
        names = "|".join(["begin", *_NOT_MATHEMATICS])
        formula = replace_commands(PLAIN_NUMBER.sub("", formula), names, leave_out)
    if "$" in formula:  # Mathematics within `\text` must not close the outer pair.
        marks = cycle(("\\(", "\\)"))
        formula = _DOLLAR.sub(lambda token: next(marks) if token[0] == "$" else token[0], formula)
    # A line break or a control space at the end would now escape the closing dollar sign.
    return formula.lstrip().rstrip("\\ \t\n")
