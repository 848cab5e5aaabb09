"""What speaks for a candidate: its words, its form, and its place in the graph."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from papertide.tasks.example import MASK, Example
from papertide.tasks.models.best import likeness
from papertide.tasks.models.best.structure import Structure

_HEADINGS = ("abstract", "intro", "background", "method", "result", "discussion", "conclu")
_MARKS = (". ", "(", "Figure", "Table", "http")


def clues(example: Example) -> NDArray[np.float32]:
    """A row for each candidate: each clue, and how it stands among the rivals'."""
    structure, has_mask = Structure(example), MASK in example.query_text
    # Both give ten columns.
    alike = (likeness.at_the_mask if has_mask else likeness.by_sentence)(example, structure)
    forms = np.array([_form(node.text) for node in example.nodes]).T
    columns = [*alike, *structure.around(alike[0]), *structure.places(), *structure.mentions()]
    rows = np.column_stack([*columns, *forms])[list(example.candidates)]
    standing = (rows - rows.mean(axis=0)) / (rows.std(axis=0) + 0.01)
    return np.column_stack([rows, standing, _headings(example)]).astype(np.float32)


@lru_cache(maxsize=2048)
def _form(text: str) -> tuple[float, ...]:
    size = 1 + len(text)
    shares = (sum(map(test, text)) / size for test in (str.isdigit, str.isupper))
    return (np.log(size), size**0.5 / 30, *shares, *np.log1p([text.count(m) for m in _MARKS]))


def _headings(example: Example) -> list[list[bool]]:
    titles = {e.source: example.nodes[e.target].text for e in example.edges if e.relation == "in"}
    return [[h in titles.get(at, "").lower() for h in _HEADINGS] for at in example.candidates]
