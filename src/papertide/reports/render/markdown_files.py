"""Reports in a folder of notes, where what a reader has edited is theirs."""

import hashlib
import re
import sys
from pathlib import Path

from papertide.core.files import read_bytes, write_text
from papertide.core.records.paper import Paper
from papertide.core.records.report import Report
from papertide.core.text import tidy
from papertide.reports.render.markdown import to_markdown

_SEAL = re.compile(rb"^papertide: (\w+)\n", re.MULTILINE)
_NOT_IN_NAMES = re.compile(r"[^\w .,'+-]")
_TITLE_BYTES = 90


def save_note(report: Report, folder: Path) -> Path:
    """A note that was edited since it was written is left as it is."""
    ending = f" ({_NOT_IN_NAMES.sub('_', report.paper.id)[-100:]}).md"
    # Found by its id, because a paper's title can change.
    earlier = (path for path in sorted(folder.glob("*).md")) if path.name.endswith(ending))
    path = next(earlier, folder / f"{_title(report.paper)}{ending}")
    if not is_edited(path):
        text = to_markdown(report)
        write_text(path, text.replace("\n---\n", f"\npapertide: {_sum(text.encode())}\n---\n", 1))
    return path


def is_edited(path: Path) -> bool:
    """The front matter holds the checksum of what was written."""
    if not path.exists():
        return False
    data = read_bytes(path).replace(b"\r\n", b"\n")
    seal = _SEAL.search(data)
    return not seal or seal[1].decode() != _sum(_SEAL.sub(b"", data, count=1))


def _title(paper: Paper) -> str:
    """With no full stop, since Windows refuses such names as "Aux. losses"."""
    title = tidy(_NOT_IN_NAMES.sub(" ", paper.title).replace(".", " "))
    encoding = sys.getfilesystemencoding()
    name = title.encode(encoding, "ignore")[:_TITLE_BYTES].decode(encoding, "ignore")
    return name.strip(" -") or "Paper"


def _sum(data: bytes) -> str:
    return "c" + hashlib.sha256(data).hexdigest()[:16]
