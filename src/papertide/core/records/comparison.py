"""Papers side by side: a row for each paper, and in each cell the quotes that it rests on."""

from papertide.core.records.answer import Excerpt
from papertide.core.records.base import Record
from papertide.core.records.paper import Paper

EMPTY_CELL = "None was recognised."


class ComparisonCell(Record):
    text: str
    evidence: tuple[Excerpt, ...]
    generated: bool = False
    """Whether a language model wrote the text. If not, it is the paper's own."""


class ComparedPaper(Record):
    paper: Paper
    cells: tuple[ComparisonCell | None, ...]
    """One for each column. None where nothing was recognised, which the paper may still have."""
    abstract_only: bool = False


class ComparisonTable(Record):
    columns: tuple[str, ...]
    rows: tuple[ComparedPaper, ...]
    left_out: tuple[str, ...] = ()
    """For each paper that could not be read, why not."""
    notes: tuple[str, ...] = ()

    @property
    def remarks(self) -> list[str]:
        """What the cells are, which papers had only an abstract, and the notes."""
        is_written = any(cell and cell.generated for row in self.rows for cell in row.cells)
        nature = (
            "A language model wrote the cells that have a quote beneath them."
            if is_written
            else "Each cell is the paper's likeliest sentence for it, which is a guess."
        )
        lacking = ", ".join(row.paper.id for row in self.rows if row.abstract_only)
        partly = [f"Only the abstract was read of {lacking}."] if lacking else []
        return [nature, *self.left_out, *partly, *self.notes]
