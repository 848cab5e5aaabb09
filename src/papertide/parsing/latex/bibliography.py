"""Gather a paper's references from wherever it keeps them."""

import posixpath
import re
from dataclasses import replace
from itertools import pairwise

from papertide.core.records.document import Reference
from papertide.core.records.ids import doi
from papertide.parsing.bundle import Bundle
from papertide.parsing.entries import find_arxiv_id, read_entry
from papertide.parsing.latex.citations import cited_keys
from papertide.parsing.latex.databases import (
    Record,
    amsrefs_records,
    biblatex_records,
    bibtex_records,
)
from papertide.parsing.latex.expansion import Expander
from papertide.parsing.latex.prose import Renderer
from papertide.parsing.latex.syntax import Cursor, calls, comma_list
from papertide.parsing.latex.verbatim import unshield, without_reserved

_ITEMS = "bibitem|harvarditem|reference|Bibitem"
_DATABASES = "bibliography(?!style)[a-zA-Z]*|addbibresource|addglobalbib"
_EMPHASIS = re.compile(r"\\(?:emph|textit|textsl)\s*(?=\{)|\{(?=\s*\\(?:em|it|sl|itshape)\b)")
_MARKED_FIELD = r"\\bibinfo\s*\{{{0}\}}|\\(?:{1})(?=\s*\{{)"
_TITLE = re.compile(_MARKED_FIELD.format("title", "batitle|bctitle|showarticletitle"))
_VENUE = re.compile(_MARKED_FIELD.format("(?:journal|booktitle)", "bjtitle"))
_LINK = re.compile(r"\\(?:href|Eprint)\s*\{([^{}]*)\}")
_SAME_AUTHORS = re.compile(r"[—–_-]{2,}")


class Bibliography:
    def __init__(self, bundle: Bundle, main: str, expander: Expander) -> None:
        self._bundle, self._main, self._expander = bundle, main, expander
        self._renderer = Renderer()

    def read(self, text: str, inline: list[str]) -> list[Reference]:
        """The printed list where there is one, with fields from the database where it has them."""
        printed = [work for latex in inline for work in self._printed(latex)]
        named = [n for _, c in calls(text, _DATABASES) for n in comma_list(c.arguments("og")[1])]
        if named or not printed:
            printed += self._compiled()
        works = {work.key.lower(): work for work in reversed(printed)}
        listed = [key for _, c in calls(text, "nocite") for key in comma_list(c.argument())]
        keys = [work.key for work in printed] + [*cited_keys(text), *listed]
        wanted = None if "*" in listed and not printed else {key.lower() for key in keys}
        records = self._records(named, wanted) if named or not printed else {}
        order = {key.lower(): None for key in [*keys, *records]}
        references = [self._merge(works.get(key), records.get(key)) for key in order]
        distinct = {work.key: work for work in references if work}
        # Keys that differ only in case are different works in a list written by hand.
        return list((distinct | {w.key: w for w in printed if w.key not in distinct}).values())

    def _render(self, latex: str) -> str:
        return self._renderer.text(self._expander.expand(latex))

    def _merge(self, work: Reference | None, record: Record | None) -> Reference | None:
        if record is None:
            return work
        fields = record.reference(self._render)
        if work is None:
            return fields
        arxiv_id, found_doi = fields.arxiv_id or work.arxiv_id, fields.doi or work.doi
        return replace(fields, key=work.key, text=work.text, arxiv_id=arxiv_id, doi=found_doi)

    def _compiled(self) -> list[Reference]:
        """What BibTeX or Biber left. Other `.bbl` files count if the paper's own is not there."""
        own = self._bundle.find(posixpath.splitext(self._main)[0] + ".bbl")
        works = []
        for path in [own] if own else self._bundle.ending(".bbl"):
            source = without_reserved(self._bundle.text(path))
            if "\\entry{" in source:
                works += [record.reference(self._render) for record in biblatex_records(source)]
            else:
                works += self._printed(self._expander.expand_file(path).text)
        return works

    def _records(self, named: list[str], wanted: set[str] | None) -> dict[str, Record]:
        paths = [path for name in named if (path := self._expander.locate(name, ".bib"))]
        if len(paths) < max(len(named), 1):  # Files get moved and renamed on submission.
            paths += [path for path in self._bundle.ending(".bib") if path not in paths]
        embedded = self._expander.cleaner.embedded_files
        records: dict[str, Record] = {}
        for source in [*embedded.values(), *map(self._bundle.text, paths)]:
            for record in bibtex_records(without_reserved(source), wanted):
                records.setdefault(record.key.lower(), record)
        return records

    def _printed(self, latex: str) -> list[Reference]:
        works = [record.reference(self._render) for record in amsrefs_records(latex)]
        latex = re.split(r"\\end\{\w*thebibliography\}", latex)[0]
        items = []
        for command, cursor in calls(latex, _ITEMS):
            key = cursor.arguments("ommm" if command[1] == "harvarditem" else "og")[-1]
            items.append((command.start(), cursor.pos, " ".join(unshield(key).split())))
        for (_, start, key), (end, _, _) in pairwise([*items, (len(latex), 0, "")]):
            work = self._entry(key or f"ref-{len(works) + 1}", latex[start:end], works)
            works.append(work)
        return works

    def _entry(self, key: str, latex: str, earlier: list[Reference]) -> Reference:
        blocks = [text for part in latex.split("\\newblock") if (text := self._renderer.text(part))]
        if earlier and blocks and (rule := _SAME_AUTHORS.match(blocks[0])):
            blocks[0] = " and ".join(earlier[-1].authors) + blocks[0][rule.end() :]
        work = read_entry(key, " ".join(blocks), blocks, self._marked(_EMPHASIS, latex))
        links = unshield(" ".join(_LINK.findall(latex))).replace("\\doibase", "")
        venue = self._marked(_VENUE, latex)
        # A style that marks its fields and marks no title has printed none.
        title = self._marked(_TITLE, latex) or ("" if venue and "bibinfo" in latex else work.title)
        return replace(
            work,
            title=title.rstrip(".,"),
            venue=venue or work.venue,
            arxiv_id=work.arxiv_id or find_arxiv_id(links),
            doi=work.doi or doi(links) or "",
        )

    def _marked(self, marker: re.Pattern[str], latex: str) -> str:
        found = marker.search(latex)
        if found is None:
            return ""
        start = found.start() if found[0] == "{" else found.end()
        return self._renderer.text(Cursor(latex, start).argument())
