"""What a task declares. The splits, the neighbourhoods and the hiding of labels are automatic."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Literal

from papertide.core.errors import InputError
from papertide.core.records.graph import (
    Citation,
    Figure,
    Paragraph,
    ParagraphCitation,
    Section,
    Table,
    Version,
    Work,
)
from papertide.core.records.kinds import KINDS, kind_of
from papertide.tasks.example import Kind
from papertide.tasks.snapshot import PaperSnapshot, Time
from papertide.tasks.text_helpers import TextHelpers

Row = Any
"""A node or an edge: an instance of a class in `papertide.graph`."""
Metric = str | Callable[[Any, Any], float]
"""A name, or a function of one example's label and prediction."""


@dataclass(frozen=True)
class Question:
    """The rows that one example asks about, and its answer.

    A row that was changed with `dataclasses.replace` is shown as it is given here.
    """

    query: Sequence[Row]
    label: bool | float | str | Sequence[Row] | None
    """Yes or no, a class, a number, a text, or the right rows. None if it has no label."""
    candidates: Sequence[Row] = ()
    near: Sequence[Row] = ()
    """Nodes to join to the query, though the graph does not."""
    hide: Collection[Row] = ()
    """Nodes and edges to leave out, beyond what is hidden anyway."""


class Task:
    """Subclass it, with a `name`, a `kind` and a `target`.

    That is enough to rank the far end of an edge, or with a `label` to predict a node's field.
    For anything else, override `question`.
    """

    name: ClassVar[str]
    kind: ClassVar[Kind]
    target: ClassVar[type]
    """The class of the node or edge that an example is about."""
    label: ClassVar[str] = ""
    """The target's field to predict, which is hidden together with its copies."""
    among: ClassVar[type] = Work
    """What a retrieval ranks: each `Work`, `Author` or `Venue` of the graph."""
    hops: ClassVar[int] = 2
    types: ClassVar[Collection[type]] = (Version, Section, Paragraph, Figure, Table, Citation)
    """What the neighbourhood may hold. `Version` is the paper's title and abstract. `Work`,
    `Author` and `Venue` lead out of the paper, and `Paper` lets other papers in."""
    time: ClassVar[Time] = "latest"
    split: ClassVar[Literal["paper", "time"]] = "paper"
    per_paper: ClassVar[int | None] = None
    """The most examples drawn from one paper."""
    metrics: ClassVar[Sequence[Metric]] = ()
    """The first is the headline. If it is empty, the usual metrics of the kind apply."""
    instructions: ClassVar[str] = ""
    """The prompt for a language model."""
    needs: ClassVar[str] = ""
    """Which data it runs on and how to get it, for a user who has none."""

    def __init__(self, aids: TextHelpers) -> None:
        self.aids = aids

    def targets(self, paper: PaperSnapshot) -> Iterable[Row]:
        """The rows that become examples. Keep an override quick: it is also used for counting."""
        rows: list[Row] = paper.all(self.target)
        if self.kind == "generation" and self.label:
            return [row for row in rows if getattr(row, self.label)]
        if self.kind == "retrieval" and self.target is ParagraphCitation:
            return [edge for edge in rows if paper.work(edge)]
        return rows

    def is_labelled(self, target: Row) -> bool:
        """An unlabelled target belongs to no split, but can still be predicted."""
        return True

    def question(self, target: Row, paper: PaperSnapshot) -> Question:
        if self.kind == "retrieval":
            return Question([paper.get(Paragraph, target.paragraph_id)], [paper.work(target)])
        if self.kind != "ranking":
            value = getattr(target, self.label)
            if self.kind == "generation":
                value = ", ".join(map(str, value)) if isinstance(value, tuple) else str(value)
            return Question([target], value)
        (source_type, source), (answer_type, answer) = ends(target)
        edges: list[Row] = paper.all(self.target)
        edges = [edge for edge in edges if edge.paragraph_id == source]
        # What else the source points to is right too, so it is not offered as a wrong answer.
        others = {ends(edge)[1][1] for edge in edges} - {answer}
        rivals = [row for row in paper.all(answer_type) if row.id not in others]
        return Question([paper.get(source_type, source)], [paper.get(answer_type, answer)], rivals)


def ask(task: Task, target: Row, paper: PaperSnapshot) -> Question:
    """A task's question, checked. Where no row is right, its label is None."""
    question: object = task.question(target, paper)
    if not isinstance(question, Question):
        raise InputError(
            f"The `question` of {task.name} must return a Question, not {question!r:.60}. "
            "To leave a target out, give it the label None."
        )
    for field in ("query", "candidates", "near", "hide"):
        if not isinstance(getattr(question, field), Collection):
            raise InputError(f"The {field} of a question of {task.name} must be a list of rows.")
    if task.kind in ("ranking", "retrieval") and isinstance(question.label, Collection):
        # `paper.get` gives None for a row that is not there, such as a figure's section.
        return replace(question, label=[row for row in question.label if row is not None] or None)
    return question


def ends(edge: Row) -> list[tuple[type[Any], str]]:
    """The class and the id of the node at each end of an edge."""
    kind = kind_of(type(edge))
    return [
        (KINDS[kind.foreign_keys[name].table].record, getattr(edge, name))
        for name in kind.ends or ()
    ]


def target_id(target: Row) -> str:
    return " ".join(getattr(target, name) for name in kind_of(type(target)).key)
