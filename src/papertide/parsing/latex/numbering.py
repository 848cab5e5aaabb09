"""Number a paper's parts as the article class would, and remember what each label names."""

import re
from collections import Counter
from dataclasses import dataclass, field
from string import ascii_uppercase

from papertide.core.records.document import MentionKind
from papertide.parsing.latex.syntax import Cursor, find_commands, split_outside_groups
from papertide.parsing.latex.vocabulary import THEOREMS

_UNNUMBERED_ROW = re.compile(r"\\(?:nonumber|notag)\b")
_DEEPEST_NUMBERED = 3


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
    _counts: Counter[str] = field(default_factory=Counter)
    _headings: dict[int, int] = field(default_factory=dict)
    _lettered: bool = False

    def start_appendix(self) -> None:
        if not self._lettered:
            self._headings, self._lettered = {}, True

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
        prefix = self._heading_numbers()[:1] if counter in self.within_sections else []
        return ".".join([*prefix, str(self._counts[counter])])

    def declare_theorem(self, cursor: Cursor) -> None:
        star, name, shared, noun, within = cursor.arguments("smomo")
        # LyX writes `\lemmaname` here, and defines it only later.
        noun = re.sub(r"\\([a-z]+)name\b", lambda word: word[1].capitalize(), noun)
        self.theorems[name] = noun, "" if star else shared or name
        if within:
            self.within_sections.add(name)

    def number_equations(self, formula: str, environment: str) -> None:
        rows = [formula]
        if not environment.startswith(("equation", "multline")):
            inner = formula.removeprefix("\\begin{aligned}").removesuffix("\\end{aligned}")
            rows = split_outside_groups(inner, r"\\\\")
        numbered = not environment.endswith(("*", "math"))
        for row in filter(str.strip, rows):
            tags = (cursor.arguments("sm")[1] for _, cursor in find_commands(row, "tag"))
            number = next(tags, "")
            if not number and numbered and not _UNNUMBERED_ROW.search(row):
                number = self.step("equation")
            number = "*" if "\\" in number else number.replace("$", "")
            # A label on a row without a number names the next row that has one.
            number = number or str(self._counts["equation"] + 1)
            self.label_all(row, Target("equation", number, "Equation"))

    def label_all(self, latex: str, target: Target) -> None:
        for label in labels_in(latex):
            self.labels.setdefault(label, target)

    def _heading_numbers(self) -> list[str]:
        numbers = [str(self._headings[rank]) for rank in sorted(self._headings)]
        if self._lettered and numbers:
            numbers[0] = ascii_uppercase[(int(numbers[0]) - 1) % len(ascii_uppercase)]
        return numbers


def read_label(cursor: Cursor) -> str:
    return " ".join(cursor.arguments("om")[1].split())


def labels_in(latex: str) -> list[str]:
    return [read_label(cursor) for _, cursor in find_commands(latex, "label")]
