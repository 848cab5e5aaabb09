"""Measure the reading of publishers' PDFs: `python scripts/measure/journal_pdfs.py FOLDER`.

`journal_pdfs.toml` has each file's right values, which a model read off the PDF's plain text.
"""

import argparse
import tomllib
from pathlib import Path
from typing import Any

from papertide.core.records.document import Document
from papertide.core.text import title_key
from papertide.parsing import parse_file


def faults(document: Document, right: dict[str, Any]) -> list[str]:
    opening, _, ending = right["abstract"].partition("…")
    counts = right["references"]
    checks = {
        "title": title_key(document.title) == title_key(right["title"]),
        "authors": ", ".join(author.name for author in document.authors) == right["authors"],
        "abstract": document.abstract.startswith(opening) and document.abstract.endswith(ending),
        "references": abs(len(document.references) - counts) <= counts / 10,
    }
    return [name for name, holds in checks.items() if not holds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    folder = parser.parse_args().folder
    labels = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    found = {name: faults(parse_file(folder / f"{name}.pdf"), labels[name]) for name in labels}
    for name, wrong in found.items():
        print(f"{name}: {', '.join(wrong) or 'right'}")
    print(f"All right: {sum(not wrong for wrong in found.values())} of {len(found)}")


if __name__ == "__main__":
    main()
