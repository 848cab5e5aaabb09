"""Every table that can be imported or exported, each after those that it refers to."""

import re
from collections.abc import Mapping

from papertide.core.errors import InputError
from papertide.core.records.graph import Citation, Submission
from papertide.core.records.kinds import KINDS
from papertide.graph.exchange import arcade_arxiv, arcade_openreview
from papertide.graph.exchange.arcade_arxiv import key_titles
from papertide.graph.exchange.arcade_openreview import attach_papers
from papertide.graph.exchange.layout import BatchStep, TableLayout, native_columns

_LINKING: Mapping[type, tuple[BatchStep, ...]] = {
    Citation: (key_titles,),
    Submission: (attach_papers,),
}

NATIVE = tuple(
    TableLayout(kind.name, kind, native_columns(kind), steps=_LINKING.get(kind.record, ()))
    for kind in KINDS.values()
)
ARCADE = (*arcade_arxiv.LAYOUTS, *arcade_openreview.LAYOUTS)
LAYOUTS = {layout.name: layout for layout in (*NATIVE, *ARCADE)}


def layout_named(name: str) -> TableLayout:
    if (layout := LAYOUTS.get(name.strip().lower())) is None:
        raise InputError(f"There is no table {name!r:.80}, only {', '.join(LAYOUTS)}.")
    return layout


def layout_of_file(name: str) -> TableLayout | None:
    """By the longest table name that the file's name begins with: `openreview_arxiv_2025.json`."""
    fitting = [table for table in LAYOUTS if re.match(rf"{table}(?![a-z])", name.lower())]
    return LAYOUTS[max(fitting, key=len)] if fitting else None
