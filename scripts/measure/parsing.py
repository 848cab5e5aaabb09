"""Measure the parser on real papers: `python scripts/measure/parsing.py FULLTEXT`.

FULLTEXT holds `latex/` and `pdf/`, each with an `index.jsonl` that gives every `file`; a PDF's
entry names the same paper's source as `latex_file`. What a paper cites is counted here by plain
patterns over its files, so that whatever the parser overlooks counts against it.
"""

import argparse
import json
import logging
import re
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from measuring import cpu_seconds
from pdfminer.high_level import extract_text
from pylatexenc import latex2text, latexwalker, macrospec

from papertide.core.errors import InputError
from papertide.core.records.document import Document, Figure, Table
from papertide.core.text import title_key, words
from papertide.parsing import parse_file
from papertide.parsing.bundle import Bundle, decompress, is_archive, unpack
from papertide.parsing.latex.main_file import main_candidates
from papertide.parsing.limits import LIMITS

FORMULA = re.compile(r"\\\$|\$(?:\\.|[^$\\])*\$")
COMMAND = re.compile(r"\\[a-zA-Z]")
NOT_TYPESET = re.compile(
    r"(?<!\\)%[^\n]*|(?s:\\iffalse\b.*?\\fi\b|\\begin\{comment\}.*?\\end\{comment\})"
)
INPUT = re.compile(
    r"\\(?:input|include|subfile|(?:sub)?import\{([^{}]*)\})(?:\s*\{|\s)([^\s{}]+)\}?"
)
CITE = re.compile(r"\\(?!nocite)[a-zA-Z]*[cC]ite[a-zA-Z]*\*?\s*(?:\[[^\]]*\]\s*)*\{([^{}]*)\}")
ENTRY = re.compile(
    r"(?s)\\(?:bibitem\s*(?:\[.*?\])?|entry|bib)\s*\{([^{}]+)\}|@\w+\s*\{\s*([^\s,]+)\s*,"
)
NUMBER = re.compile(r"\d+\.?\d*")
RUN = 5
PYLATEXENC_PATIENCE = 20.0


def index(folder: Path) -> list[dict[str, str]]:
    lines = (folder / "index.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def report(measure: str, part: float, whole: float) -> None:
    print(f"{measure}: {part:,.0f} of {whole:,.0f} ({part / max(whole, 1):.2%})")


def open_source(path: Path) -> Bundle:
    data = decompress(path.read_bytes(), LIMITS)
    return unpack(data, LIMITS) if is_archive(data) else Bundle({"main.tex": data})


def whole_text(bundle: Bundle, path: str, above: tuple[str, ...] = ()) -> str:
    """A file with its inputs spliced in, without what is commented out."""

    def splice(match: re.Match[str]) -> str:
        name = f"{match[1] or '.'}/{match[2]}"
        names = (name, f"{Path(path).parent}/{name}")
        tried = (place + suffix for place in names for suffix in (".tex", ""))
        found = next(filter(None, map(bundle.find, tried)), None)
        return whole_text(bundle, found, (*above, path)) if found and found not in above else ""

    return INPUT.sub(
        splice, NOT_TYPESET.sub("", bundle.text(path).partition("\n\\end{document}")[0])
    )


def listed_and_cited(bundle: Bundle, text: str) -> set[str]:
    cited = {key.strip().lower() for keys in CITE.findall(text) for key in keys.split(",")}
    lists = [NOT_TYPESET.sub("", bundle.text(path)) for path in bundle.ending(".bib", ".bbl")]
    entries = (entry for source in [text, *lists] for entry in ENTRY.findall(source))
    return cited & {(printed or in_database).strip().lower() for printed, in_database in entries}


def pylatexenc_seconds(text: str) -> float | None:
    """None where it raises or is still busy after a while."""
    context = latexwalker.get_default_latex_context_db()
    context.add_context_category("links", [macrospec.MacroSpec("href", "{{")], prepend=True)
    started = time.process_time()

    walker = latexwalker.LatexWalker(text, latex_context=context)
    get_nodes = walker.get_latex_nodes

    def get_nodes_in_time(*arguments: object, **options: object) -> Any:
        if time.process_time() - started > PYLATEXENC_PATIENCE:
            raise TimeoutError
        return get_nodes(*arguments, **options)

    walker.get_latex_nodes = get_nodes_in_time  # The walker calls it again for each group.
    try:
        nodes, _, _ = walker.get_latex_nodes()
        latex2text.LatexNodes2Text(math_mode="verbatim").nodelist_to_text(nodes)
    except Exception:
        return None
    return time.process_time() - started


def parse_all(paths: Iterable[Path]) -> tuple[dict[Path, Document], float]:
    documents, started = {}, cpu_seconds()
    for path in paths:
        try:
            documents[path] = parse_file(path)
        except InputError as error:
            print(f"  {error}")
    return documents, cpu_seconds() - started


def measure_sources(documents: dict[Path, Document], texts: dict[Path, str], total: int) -> None:
    complete = sum(bool(document.title and document.paragraphs) for document in documents.values())
    report("Sources with title and body", complete, total)
    keys = Counter[str]()
    for path, document in documents.items():
        expected = listed_and_cited(open_source(path), texts[path])
        linked = {
            mention.key.lower()
            for paragraph in document.paragraphs
            for mention in paragraph.mentions
            if mention.kind == "citation" and mention.target is not None
        }
        floats: list[Figure | Table] = [*document.figures, *document.tables]
        in_floats = {key.lower() for part in floats for key in part.cites}
        keys.update(all=len(expected), linked=len(expected & linked))
        keys.update(anywhere=len(expected & (linked | in_floats)))
    report("Cited keys linked to a paragraph", keys["linked"], keys["all"])
    report("  to a paragraph, figure or table", keys["anywhere"], keys["all"])
    paragraphs = [part.text for document in documents.values() for part in document.paragraphs]
    clean = sum(not COMMAND.search(FORMULA.sub("", text)) for text in paragraphs)
    report("Paragraphs without a command outside mathematics", clean, len(paragraphs))
    warnings = (warning for document in documents.values() for warning in document.warnings)
    guessed = sum(warning.startswith("Unknown") for warning in warnings)
    report("  papers in whose body an unknown command was left out", guessed, len(documents))


def measure_time(texts: dict[Path, str], ours: float) -> None:
    """All of our work on all papers, against pylatexenc's on ready text where it succeeds."""
    logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)
    seconds = [spent for spent in map(pylatexenc_seconds, texts.values()) if spent is not None]
    print(f"CPU: {ours:.1f} s for {len(texts)} sources; pylatexenc {sum(seconds):.1f} s", end=" ")
    print(f"for the {len(seconds)} that it converts; ratio {ours / sum(seconds):.2f}")


def runs(texts: Iterable[str]) -> Iterator[tuple[str, ...]]:
    """Five words in a row, with no number, formula or citation among them."""
    for text in texts:
        for stretch in re.split(r"[\d\[\]\0]", FORMULA.sub("\0", text)):
            found = words(stretch)
            yield from zip(*(found[start:] for start in range(RUN)), strict=False)


def prose(document: Document) -> list[str]:
    return [document.abstract, *(paragraph.text for paragraph in document.paragraphs)]


def heading_key(title: str) -> str:
    return title_key(
        re.sub(r"^(?:Appendix )?(?:[\d.]+|[IVX]+\.|[A-Z][\d.:]*)\s+", "", title.strip())
    )


def measure_pdfs(folder: Path, sources: dict[Path, Document]) -> None:
    pairs = {
        folder / "pdf" / entry["file"]: sources[folder / entry["latex_file"]]
        for entry in index(folder / "pdf")
        if entry.get("latex_file")
    }
    documents, our_seconds = parse_all(pairs)
    started = cpu_seconds()
    mined = {path: extract_text(path) for path in pairs}
    print(f"PDF CPU: {our_seconds:.1f} s; pdfminer.six {cpu_seconds() - started:.1f} s")
    counts: dict[str, Counter[str]] = {}
    for path, source in pairs.items():
        expected = set(runs(prose(source)))
        headings = {heading_key(part.title) for part in source.sections if "$" not in part.title}
        ours = documents.get(path, Document("pdf"))
        outputs = {
            "Papertide": (prose(ours), [section.title for section in ours.sections]),
            "pdfminer.six": ([mined[path]], mined[path].splitlines()),
            "pdfminer.six, hyphens joined": ([re.sub(r"-\n(?=[a-z])", "", mined[path])], []),
        }
        for name, (texts, titles) in outputs.items():
            found = set(runs(text.replace("$", "") for text in texts))
            titled = set(map(heading_key, titles))
            counts.setdefault(name, Counter()).update(
                runs=len(expected), kept=len(expected & found), printed=len(found),
                headings=len(headings), found=len(headings & titled), titled=len(titled),
            )  # fmt: skip
    for name, count in counts.items():
        report(f"{name}: five-word runs kept", count["kept"], count["runs"])
        report("  of its runs, in the source's prose", count["kept"], count["printed"])
        if count["titled"]:
            report("  headings found", count["found"], count["headings"])
            report("  of its headings (pdfminer.six: lines), true", count["found"], count["titled"])
    tables = [(table, pairs[path]) for path in documents for table in documents[path].tables]
    read = [(table, source) for table, source in tables if table.cells]
    report("Tables given as cells", len(read), len(tables))
    report("  of those, right", sum(is_among(*pair) for pair in read), len(read))


def is_among(table: Table, source: Document) -> bool:
    def numbers(cells: Iterable[Iterable[str]]) -> list[list[list[str]]]:
        return [[NUMBER.findall(cell) for cell in row] for row in cells if any(row)]

    rows, others = numbers(table.cells), (numbers(other.cells) for other in source.tables)
    return any(len(other) == len(rows) and all(row in other for row in rows) for other in others)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FULLTEXT")
    folder = parser.parse_args().folder
    paths = [folder / "latex" / entry["file"] for entry in index(folder / "latex")]
    documents, seconds = parse_all(paths)
    bundles = {path: open_source(path) for path in documents}
    texts = {
        path: whole_text(bundle, main_candidates(bundle)[0]) for path, bundle in bundles.items()
    }
    measure_sources(documents, texts, len(paths))
    measure_time(texts, seconds)
    measure_pdfs(folder, documents)


if __name__ == "__main__":
    main()
