"""A report as Markdown with front matter, for Obsidian and its like."""

import json
import re
from collections.abc import Iterator, Sequence

from papertide.core.records.report import Report
from papertide.reports.render.escaping import escaped, linked
from papertide.reports.render.outline import Item, byline, outline, verdict

_COMMAND = re.compile(r"(`papertide [\w ./-]+`)")


def to_markdown(report: Report) -> str:
    paper = report.paper
    properties = {
        "title": paper.title,
        "id": paper.id,
        "authors": paper.authors,
        "url": paper.link,
        "published": paper.date and str(paper.date),
        "categories": paper.categories,
        "recommendation": report.recommendation,
        "minutes": report.minutes,
        "source": report.basis,
        "model": report.model,
        "tags": ["papertide"],
    }
    # JSON is YAML too.
    front = [f"{k}: {json.dumps(v, ensure_ascii=False)}" for k, v in properties.items() if v]
    lines = ["---", *front, "---", "", f"# {escaped(paper.title)}", ""]
    lines += [linked(escaped(byline(report)), paper.link), "", f"**{escaped(verdict(report))}**"]
    for heading, items in outline(report):
        lines += [
            "",
            f"## {escaped(heading)}",
            "",
            *(line for each in items for line in _lines(each)),
        ]
    return "\n".join(lines) + "\n"


def _lines(item: Item) -> Iterator[str]:
    pieces = _COMMAND.split(item.text) if item.has_commands else [item.text]
    text = "".join(piece if place % 2 else escaped(piece) for place, piece in enumerate(pieces))
    if item.is_absent:
        yield f"*{text}*"
        return
    yield f"- {linked(text, item.link)}" + f" *({escaped(item.place)})*" * bool(item.place)
    for each in item.quotes:
        yield f"  > {escaped(each.quote)} *({escaped(each.place)})*"
    if item.cells:
        yield from ("", *_table(item.cells), "")


def _table(cells: Sequence[Sequence[str]]) -> list[str]:
    width = max(map(len, cells))
    rows = [[re.sub(r"(?<!\\)\|", r"\\|", escaped(cell)) for cell in row] for row in cells]
    rows.insert(1, ["---"] * width)
    return [f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in rows]
