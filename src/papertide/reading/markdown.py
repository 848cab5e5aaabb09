"""A report as Markdown with front matter, for Obsidian and its like."""

import json
import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from papertide.reading.mathml import FORMULA
from papertide.reading.outline import Item, byline, outline, verdict
from papertide.records.report import Report

_MARKUP = re.compile(r"([\\`*_\[\]|#$~=%])")
_COMMAND = re.compile(r"(`papertide [\w ./-]+`)")
# A renderer without mathematics reads a formula as Markdown, and one with it knows these commands.
_UNSAFE_FORMULA = re.compile(
    r"`|\]\s*[(\[]|\[\[|\\(?:href|url|html|require|style|class|css|unicode)"
)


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
    lines = ["---", *front, "---", "", f"# {_text(paper.title)}", ""]
    lines += [_linked(_text(byline(report)), paper.link), "", f"**{_text(verdict(report))}**"]
    for heading, items in outline(report):
        lines += [
            "",
            f"## {_text(heading)}",
            "",
            *(line for each in items for line in _lines(each)),
        ]
    return "\n".join(lines) + "\n"


def _lines(item: Item) -> Iterator[str]:
    pieces = _COMMAND.split(item.text) if item.has_commands else [item.text]
    text = "".join(piece if place % 2 else _text(piece) for place, piece in enumerate(pieces))
    if item.is_absent:
        yield f"*{text}*"
        return
    yield f"- {_linked(text, item.link)}" + f" *({_text(item.place)})*" * bool(item.place)
    for each in item.quotes:
        yield f"  > {_text(each.quote)} *({_text(each.place)})*"
    if item.cells:
        yield from ("", *_table(item.cells), "")


def _table(cells: Sequence[Sequence[str]]) -> list[str]:
    width = max(map(len, cells))
    rows = [[re.sub(r"(?<!\\)\|", r"\\|", _text(cell)) for cell in row] for row in cells]
    rows.insert(1, ["---"] * width)
    return [f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in rows]


def _linked(text: str, link: str) -> str:
    return f"[{text}]({quote(link, safe=':/?&=%#+,;@~')})" if link else text


def _text(text: str) -> str:
    """A paper's text can open no link, image, tag or HTML. Its formulas stay formulas."""
    pieces, reached = [], 0
    for formula in FORMULA.finditer(text):
        if not _UNSAFE_FORMULA.search(formula[0]):
            pieces += [_inert(text[reached : formula.start()]), formula[0].replace("<", r"\lt ")]
            reached = formula.end()
    return "".join([*pieces, _inert(text[reached:])])


def _inert(text: str) -> str:
    return _MARKUP.sub(r"\\\1", text).replace("&", "&amp;").replace("<", "&lt;")
