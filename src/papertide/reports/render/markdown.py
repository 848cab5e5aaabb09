"""A report as Markdown with front matter, for Obsidian and its like."""

import hashlib
import json
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from papertide.core.files import read_bytes, write_text
from papertide.core.records.paper import Paper, known_date
from papertide.core.records.report import Report
from papertide.core.text import FORMULA, quoted_link, tidy
from papertide.reports.render import OutlineItem, byline, outline, verdict

_MARKUP = re.compile(r"([\\`*_\[\]|#$~=%])")
# A renderer without mathematics reads a formula as Markdown, and one with it knows these commands.
_UNSAFE_FORMULA = re.compile(
    r"`|\]\s*[(\[]|\[\[|\\(?:href|url|html|require|style|class|css|unicode)"
)
_COMMAND = re.compile(r"(`papertide [\w ./-]+`)")
_CHECKSUM_LINE = re.compile(rb"^papertide: (\w+)\n", re.MULTILINE)
_NOT_IN_NAMES = re.compile(r"[^\w .,'+-]")
_TITLE_BYTES = 90


def to_markdown(report: Report) -> str:
    paper = report.paper
    properties = {
        "title": paper.title,
        "id": paper.id,
        "authors": paper.authors,
        "url": paper.link,
        "published": known_date(paper) or None,
        "categories": paper.categories,
        "recommendation": report.recommendation,
        "minutes": report.minutes,
        "source": report.basis,
        "model": report.model,
        "tags": ["papertide"],
    }
    # JSON is YAML too.
    front = [
        f"{name}: {json.dumps(value, ensure_ascii=False)}"
        for name, value in properties.items()
        if value
    ]
    lines = ["---", *front, "---", "", f"# {escaped(paper.title)}", ""]
    lines += [linked(escaped(byline(report)), paper.link), "", f"**{escaped(verdict(report))}**"]
    for section in outline(report):
        lines += ["", f"## {escaped(section.heading)}", ""]
        for item in section.items:
            lines += _lines(item)
    return "\n".join(lines) + "\n"


def save_note(report: Report, folder: Path) -> Path:
    """Save a report in a folder of notes. One that the reader has edited is left as it is."""
    ending = f" ({_NOT_IN_NAMES.sub('_', report.paper.id)[-100:]}).md"
    # Found by its id, because a paper's title can change.
    earlier = (path for path in sorted(folder.glob("*).md")) if path.name.endswith(ending))
    path = next(earlier, folder / f"{_file_title(report.paper)}{ending}")
    if not is_edited(path):
        text = to_markdown(report)
        checksum = _checksum(text.encode())
        write_text(path, text.replace("\n---\n", f"\npapertide: {checksum}\n---\n", 1))
    return path


def is_edited(path: Path) -> bool:
    """The front matter holds the checksum of what was written."""
    if not path.exists():
        return False
    data = read_bytes(path).replace(b"\r\n", b"\n")
    written = _CHECKSUM_LINE.search(data)
    return not written or written[1].decode() != _checksum(_CHECKSUM_LINE.sub(b"", data, count=1))


def escaped(text: str) -> str:
    """A paper's text in Markdown that opens no link, image, tag or HTML. Formulas stay."""
    pieces, reached = [], 0
    for formula in FORMULA.finditer(text):
        if not _UNSAFE_FORMULA.search(formula[0]):
            pieces += [_inert(text[reached : formula.start()]), formula[0].replace("<", r"\lt ")]
            reached = formula.end()
    return "".join([*pieces, _inert(text[reached:])])


def linked(markdown: str, link: str) -> str:
    return f"[{markdown}]({quoted_link(link)})" if link else markdown


def _inert(text: str) -> str:
    return _MARKUP.sub(r"\\\1", text).replace("&", "&amp;").replace("<", "&lt;")


def _lines(item: OutlineItem) -> Iterator[str]:
    pieces = _COMMAND.split(item.text) if item.has_commands else [item.text]
    text = "".join(piece if place % 2 else escaped(piece) for place, piece in enumerate(pieces))
    if item.is_absent:
        yield f"*{text}*"
        return
    place = f" *({escaped(item.place)})*" if item.place else ""
    yield f"- {linked(text, item.link)}{place}"
    for evidence in item.quotes:
        yield f"  > {escaped(evidence.quote)} *({escaped(evidence.place)})*"
    if item.cells:
        yield from ("", *table_lines([list(map(escaped, row)) for row in item.cells]), "")


def table_lines(cells: Sequence[Sequence[str]]) -> list[str]:
    """The cells are Markdown already, and the first row is the header."""
    width = max(map(len, cells))
    rows = [[re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in row] for row in cells]
    rows.insert(1, ["---"] * width)
    return [f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in rows]


def _file_title(paper: Paper) -> str:
    """With no full stop, since Windows refuses such names as "Aux. losses"."""
    title = tidy(_NOT_IN_NAMES.sub(" ", paper.title).replace(".", " "))
    encoding = sys.getfilesystemencoding()
    name = title.encode(encoding, "ignore")[:_TITLE_BYTES].decode(encoding, "ignore")
    return name.strip(" -") or "Paper"


def _checksum(data: bytes) -> str:
    return "c" + hashlib.sha256(data).hexdigest()[:16]
