"""A paper's figures and tables in order, with their numbers and labels."""

from dataclasses import dataclass, field
from string import ascii_lowercase

from papertide.core.records.document import MentionKind
from papertide.parsing.latex.floats import Float, image_names, read_floats
from papertide.parsing.latex.numbering import Numbering, Target


@dataclass
class PlacedFloat:
    parts: Float
    number: str
    section: int | None
    offset: int
    """Where its environment starts in the expanded text."""


@dataclass
class FloatList:
    numbering: Numbering
    figures: list[PlacedFloat] = field(default_factory=list)
    tables: list[PlacedFloat] = field(default_factory=list)

    def add(self, latex: str, offset: int, section: int | None, is_table: bool) -> None:
        for found in read_floats(latex, is_table):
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
            placed.append(PlacedFloat(found, number, section, offset))
