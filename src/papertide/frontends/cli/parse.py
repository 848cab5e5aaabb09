"""`papertide parse`: show what the parser makes of a paper."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from papertide.core.text import counted
from papertide.frontends.cli.output import JsonFlag, show, show_json, warn

if TYPE_CHECKING:
    from papertide.core.records.document import Document, Figure, Table

_MOST_AUTHORS = 12
_CAPTION_WIDTH = 90


def parse(
    file: Annotated[
        Path, typer.Argument(help="A PDF, or LaTeX as an archive, a single file or a folder.")
    ],
    as_json: JsonFlag = False,
) -> None:
    """Read a paper's source or PDF and show its parts. Nothing is stored."""
    from papertide.parsing import parse_file

    document = parse_file(file)
    for warning in document.warnings:
        warn(warning)
    if as_json:
        show_json(_json_value(document))
    else:
        show("\n\n".join(filter(None, _outline(document))))


def _json_value(document: "Document") -> dict[str, Any]:
    """The record itself, with each part's section by title as well as by position."""
    value = asdict(document)
    for part in (*value["paragraphs"], *value["figures"], *value["tables"]):
        position = part["section"]
        part.update(section=document.section_title(position), section_index=position)
    for part, paragraph in zip(value["paragraphs"], document.paragraphs, strict=True):
        part.update(cites=paragraph.cites, refs=paragraph.refs)
    for reference in value["references"]:
        reference.update(arxiv_id=reference["arxiv_id"] or None, doi=reference["doi"] or None)
    return value


def _outline(document: "Document") -> list[str]:
    names = [author.name for author in document.authors]
    others = names[_MOST_AUTHORS:]
    byline = ", ".join(names[:_MOST_AUTHORS]) + (f" and {len(others):,} more" if others else "")
    sizes = Counter(paragraph.section for paragraph in document.paragraphs)
    sections = [
        "  " * (section.level - 1)
        + f"{section.number} {section.title}".strip()
        + (f" ({counted(sizes[position], 'paragraph')})" if sizes[position] else "")
        for position, section in enumerate(document.sections)
    ]
    floats = [_caption_line("Figure", figure) for figure in document.figures]
    floats += [_caption_line("Table", table) for table in document.tables]
    totals = (
        counted(len(document.paragraphs), "paragraph"),
        counted(len(document.figures), "figure"),
        counted(len(document.tables), "table"),
        counted(len(document.references), "reference"),
    )
    return [
        f"{document.title or '(no title found)'}\n{byline}".strip(),
        document.abstract,
        "\n".join(sections),
        "\n".join(floats),
        ", ".join(totals) + ".",
    ]


def _caption_line(noun: str, part: "Figure | Table") -> str:
    line = f"{noun} {part.number}".strip() + f": {part.caption or '(no caption)'}"
    return line if len(line) <= _CAPTION_WIDTH else line[: _CAPTION_WIDTH - 1] + "…"
