"""The outline of a parsed paper."""

from collections import Counter

from papertide.core.records.document import Document, Figure, Table
from papertide.core.text import counted, shortened
from papertide.frontends.cli.common import show
from papertide.reports.render import readable

_MOST_AUTHORS = 12
_CAPTION_WIDTH = 90


def show_document(document: Document) -> None:
    names = [author.name for author in document.authors]
    others = names[_MOST_AUTHORS:]
    byline = ", ".join(names[:_MOST_AUTHORS]) + (f" and {len(others):,} more" if others else "")
    sizes = Counter(paragraph.section for paragraph in document.paragraphs)
    sections = [
        "  " * (section.level - 1)
        + f"{section.number} {readable(section.title)}".strip()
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
    parts = [
        f"{readable(document.title) or '(no title found)'}\n{byline}".strip(),
        readable(document.abstract),
        "\n".join(sections),
        "\n".join(floats),
        ", ".join(totals) + ".",
    ]
    show("\n\n".join(filter(None, parts)))


def _caption_line(noun: str, part: Figure | Table) -> str:
    line = f"{noun} {part.number}".strip() + f": {readable(part.caption) or '(no caption)'}"
    return shortened(line, _CAPTION_WIDTH)
