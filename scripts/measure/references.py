"""Measure the reading of references: `python scripts/measure/references.py SOURCE...`.

Each SOURCE is an archive or a folder. Where one has both a printed list and a `.bib`, it is read
again without the `.bib`, whose fields then say what the printed entries should have given.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from papertide.core.records.document import Reference
from papertide.core.text import title_key, words
from papertide.parsing.bundle import Bundle, decompress, is_archive, list_folder, unpack
from papertide.parsing.latex.assembly import read_latex
from papertide.parsing.limits import LIMITS

FIELDS = ("title", "authors", "year", "venue", "arxiv_id", "doi")


def open_source(path: Path) -> Bundle:
    if path.is_dir():
        return list_folder(path, LIMITS)
    data = decompress(path.read_bytes(), LIMITS)
    return unpack(data, LIMITS) if is_archive(data) else Bundle({"main.tex": data}, "main.tex")


def pairs(bundle: Bundle, references: tuple[Reference, ...]) -> Iterator[tuple[Reference, ...]]:
    """Each entry whose title is printed: as it is read from print, and from the database."""
    databases = bundle.ending(".bib")
    if not (databases and bundle.ending(".bbl")):
        return
    entries = " ".join(map(bundle.text, databases))
    known = {work.key: work for work in references if work.title and f"{work.key}," in entries}
    others = {path: file for path, file in bundle.files.items() if path not in databases}
    for printed in read_latex(Bundle(others), LIMITS).references:
        if (true := known.get(printed.key)) and title_key(true.title) in title_key(printed.text):
            yield printed, true


def telling(work: Reference) -> dict[str, object]:
    family = words(" ".join(work.authors[:1]))[-1:]
    return {"title": title_key(work.title), "first author": family, "year": work.year}


def report(heading: str, counts: Counter[str]) -> None:
    total = counts.pop("all", 0)
    shares = ", ".join(f"{name} {count / total:.1%}" for name, count in counts.items())
    print(f"{heading}, of {total:,}: {shares}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, nargs="+", metavar="SOURCE")
    filled, untitled, right = Counter[str](), Counter[str](), Counter[str]()
    for bundle in map(open_source, parser.parse_args().sources):
        references = read_latex(bundle, LIMITS).references
        for work in references:
            fields = ["all", *(name for name in FIELDS if getattr(work, name))]
            filled.update(fields, empty=not words(work.text))
            untitled.update(() if work.title else fields)
        for printed, true in pairs(bundle, references):
            read, expected = telling(printed), telling(true)
            right.update(["all", *(name for name in read if read[name] == expected[name])])
    report("Fields that are filled", filled)
    report("In entries without a title", untitled)
    report("Printed entries that agree with the .bib", right)


if __name__ == "__main__":
    main()
