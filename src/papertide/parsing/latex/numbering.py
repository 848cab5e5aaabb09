"""Number a paper's parts as the article class would, and remember what each label names."""

import re
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from string import ascii_lowercase, ascii_uppercase

from papertide.core.records.document import MentionKind
from papertide.parsing.latex.syntax import (
    COMMAND,
    Cursor,
    find_commands,
    replace_commands,
    split_outside_groups,
)
from papertide.parsing.latex.vocabulary import HEADINGS, THEOREMS

PLAIN_NUMBER = re.compile(r"(?s)\\l?eqno(?![a-zA-Z])(.{0,80})\Z")
"""Plain TeX's `\\eqno (2)`, which runs to the end of the display."""
_UNNUMBERED_ROW = re.compile(r"\\(?:nonumber|notag|IEEEnonumber)\b")
_STEPS = re.compile(r"\\(?:addtocounter|(?:ref)?stepcounter)\s*\{equation\}")
_INTERTEXT = re.compile(r"\\(?:short)?intertext\b")
_COUNTER = re.compile(r"\\(the|@?(?:arabic|[aA]lph|[rR]oman))\s*(?:\{|\\c@)?([a-z]+)\}?")
_STYLING = re.compile(r"\\(?:text\w*|math\w*|[hm]box|rm|bf|it|protect)\b|[{}$\s^]")
_SIGNS = {"star": "⋆", "ast": "*", "dag": "†", "dagger": "†", "prime": "′"}
_ONE_NUMBER = ("equation", "multline", "displaymath", "dmath")
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
# These classes number the equations of an appendix anew: A1, or A.1.
_APPENDIX_SEPARATORS = {"revtex|aastex|emulateapj|mnras|mn2e": "", "elsarticle|iopart|aa$": "."}
_ADJUSTABLE = ("equation", "figure", "table")
_DEEPEST_NUMBERED = 3
_LONGEST_NUMBER = 30


@dataclass(frozen=True, slots=True)
class Target:
    kind: MentionKind
    number: str
    noun: str = ""
    """What `\\cref` calls it."""
    position: int | None = None


@dataclass
class Numbering:
    labels: dict[str, Target] = field(default_factory=dict)
    current: Target = Target("other", "?")
    """What a label here would name."""
    theorems: dict[str, tuple[str, str]] = field(
        default_factory=lambda: {name: (name.capitalize(), name) for name in THEOREMS}
    )
    """The noun and the counter of each environment. A starred one has no counter."""
    within_sections: set[str] = field(default_factory=set)
    document_class: str = ""
    _counts: Counter[str] = field(default_factory=Counter)
    _headings: dict[int, int] = field(default_factory=dict)
    _lettered: bool = False
    _formats: dict[str, str] = field(default_factory=dict)
    """How the paper prints a counter, in LaTeX."""
    _group: str = ""
    """The number that the open group of subequations shares."""
    _displays: defaultdict[str, deque[tuple[str, ...]]] = field(
        default_factory=lambda: defaultdict(deque)
    )

    def start_appendix(self) -> None:
        if not self._lettered:
            self._headings, self._lettered = {}, True
            for pattern, separator in _APPENDIX_SEPARATORS.items():
                if re.match(pattern, self.document_class):
                    self._formats["equation"] = rf"\Alph{{section}}{separator}\arabic{{equation}}"
                    self.within_sections.add("equation")

    def number_heading(self, rank: int) -> str:
        if not 0 <= rank <= _DEEPEST_NUMBERED:
            return ""
        self._headings = {above: count for above, count in self._headings.items() if above <= rank}
        self._headings[rank] = self._headings.get(rank, 0) + 1
        if len(self._headings) == 1:
            for counter in self.within_sections:
                self._counts[counter] = 0
        return ".".join(self._heading_numbers())

    def step(self, counter: str) -> str:
        self._counts[counter] += 1
        return self._printed(counter)

    def set_counter(self, command: str, counter: str, value: str) -> None:
        """Obey a command that has a counter and a value as its arguments."""
        counter, value = counter.strip(), value.strip()
        if command == "counterformat":
            self._formats[counter] = value
        elif command == "@addtoreset":
            self.within_sections.add(counter)
            self._formats.setdefault(counter, rf"\arabic{{{counter}}}")
        elif command.endswith("within"):
            self.within_sections.add(counter)
            self._formats.pop(counter, None)
        elif counter in _ADJUSTABLE and re.fullmatch(r"-?\d{1,4}", value):
            before = self._counts[counter] if command == "addtocounter" else 0
            self._counts[counter] = before + int(value)

    def start_subequations(self) -> None:
        self._group, self._counts["subequation"] = self.step("equation"), 0
        self.current = Target("equation", self._group, "Equation")

    def end_subequations(self) -> None:
        self._group = ""

    def declare_theorem(self, cursor: Cursor) -> None:
        star, name, shared, noun, within = cursor.arguments("smomo")
        # LyX writes `\lemmaname` here, and defines it only later.
        noun = re.sub(r"\\([a-z]+)name\b", lambda word: word[1].capitalize(), noun)
        self.theorems[name] = noun, "" if star else shared or name
        if within:
            self.within_sections.add(name)

    def number_equations(self, formula: str, environment: str, is_shown: bool = True) -> None:
        rows = [formula]
        if not environment.startswith(_ONE_NUMBER):
            inner = formula.removeprefix("\\begin{aligned}").removesuffix("\\end{aligned}")
            rows = split_outside_groups(inner, r"\\\\")
        is_numbered = not environment.endswith(("*", "math", "mathpar"))
        numbers, unlabelled = [], ""
        for row in rows:
            number = self._row_number(row, is_numbered)
            numbers += [*("" for _ in _INTERTEXT.finditer(row)), number]
            unlabelled += row
            if number:  # A label on a row without a number names the next row that has one.
                self.label_all(unlabelled, Target("equation", number, "Equation"))
                unlabelled = ""
        self.label_all(unlabelled, Target("equation", self._printed("equation"), "Equation"))
        if not rows[-1].strip():  # TeX counts the empty row after a last line break.
            numbers.pop()
        if is_shown:
            self._displays[formula].append(tuple(numbers) if any(numbers) else ())

    def take_numbers(self, formula: str) -> tuple[str, ...]:
        """The numbers of the next display that is written so."""
        return waiting.popleft() if (waiting := self._displays.get(formula)) else ()

    def label_all(self, latex: str, target: Target) -> None:
        for label in labels_in(latex):
            self.labels.setdefault(label, target)

    def _row_number(self, row: str, is_numbered: bool) -> str:
        if _STEPS.search(row):
            self.step("equation")
        tags = (cursor.arguments("sm")[1] for _, cursor in find_commands(row, "tag"))
        plain = PLAIN_NUMBER.search(row)
        if tag := next(tags, plain[1] if plain else ""):
            return self._filled(tag).removeprefix("(").removesuffix(")") or "*"
        if not is_numbered or _UNNUMBERED_ROW.search(row):
            return ""
        if not self._group:
            return self.step("equation")
        self._counts["subequation"] += 1
        return self._group + _styled(self._counts["subequation"], "alph")

    def _printed(self, counter: str) -> str:
        if counter in self._formats and (number := self._filled(self._formats[counter], counter)):
            return number
        prefix = self._heading_numbers()[:1] if counter in self.within_sections else []
        return ".".join([*prefix, str(self._counts[counter])])

    def _filled(self, template: str, within: str = "") -> str:
        """A template such as `S\\arabic{figure}` as it prints now."""

        def value(use: re.Match[str]) -> str:
            style, counter = use.groups()
            if (rank := HEADINGS.get(counter)) is not None:
                depth = sum(above <= rank for above in self._headings)
                printed = ".".join(self._heading_numbers()[:depth]) or "0"
                return printed if style == "the" else _styled(self._headings.get(rank, 0), style)
            is_nested = style == "the" and not within
            return self._printed(counter) if is_nested else _styled(self._counts[counter], style)

        template = replace_commands(template, "label|(?:eq)?ref", self._referred)
        bare = _STYLING.sub("", _COUNTER.sub(value, template))
        return COMMAND.sub(lambda command: _SIGNS.get(command[1], ""), bare)[:_LONGEST_NUMBER]

    def _referred(self, command: str, cursor: Cursor) -> str:
        target = self.labels.get(read_label(cursor))
        return target.number if target and command != "label" else ""

    def _heading_numbers(self) -> list[str]:
        numbers = [str(self._headings[rank]) for rank in sorted(self._headings)]
        if self._lettered and numbers:
            numbers[0] = ascii_uppercase[(int(numbers[0]) - 1) % len(ascii_uppercase)]
        return numbers


def roman(number: int) -> str:
    return "x" * min(number // 10, 100) + _ROMAN_UNITS[number % 10]


def _styled(number: int, style: str) -> str:
    """In one of LaTeX's styles, such as `arabic` or `Alph`."""
    letter = ascii_lowercase[(number - 1) % len(ascii_lowercase)]
    style = style.lstrip("@")
    text = {"alph": letter, "roman": roman(number)}.get(style.lower(), str(number))
    return text.upper() if style[0].isupper() else text


def read_label(cursor: Cursor) -> str:
    return " ".join(cursor.arguments("om")[1].split())


def labels_in(latex: str) -> list[str]:
    return [read_label(cursor) for _, cursor in find_commands(latex, "label")]
