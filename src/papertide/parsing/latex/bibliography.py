"""Gather a paper's references: from BibTeX, biblatex or amsrefs, or from a printed list."""

import posixpath
import re
from dataclasses import replace
from itertools import pairwise

from papertide.core.records.document import Paragraph, Reference
from papertide.core.records.paper import doi
from papertide.parsing.bundle import Bundle
from papertide.parsing.latex import databases, syntax
from papertide.parsing.latex.databases import BibEntry
from papertide.parsing.latex.expansion import Expander
from papertide.parsing.latex.prose import Renderer, cited_keys
from papertide.parsing.latex.syntax import Cursor, find_commands, unshield
from papertide.parsing.references import ListedWork, MentionFinder, find_arxiv_id, read_entry

_ITEMS = "bibitem|harvarditem|reference|Bibitem"
_DATABASES = "bibliography(?!style)[a-zA-Z]*|addbibresource|addglobalbib"
_EMPHASIS = re.compile(r"\\(?:emph|textit|textsl)\s*(?=\{)|\{(?=\s*\\(?:em|it|sl|itshape)\b)")
_MARKED_FIELD = r"\\bibinfo\s*\{{{0}\}}|\\(?:{1})(?=\s*\{{)"
_TITLE = re.compile(_MARKED_FIELD.format("title", "batitle|bctitle|showarticletitle"))
_VENUE = re.compile(_MARKED_FIELD.format("(?:journal|booktitle)", "bjtitle"))
_LINK = re.compile(r"\\(?:href|Eprint)\s*\{([^{}]*)\}")
_SAME_AUTHORS = re.compile(r"[—–_-]{2,}|—")

_TYPED_LABEL = re.compile(r"\[([^\[\]]{1,20})\]\s*|(\d{1,3})[.)]\s+")


class BibliographyReader:
    def __init__(self, bundle: Bundle, main: str, expander: Expander) -> None:
        self._bundle, self._main, self._expander = bundle, main, expander
        self._renderer = Renderer()

    def read(self, text: str, inline: list[str]) -> list[Reference]:
        """The printed list where there is one, with fields from the database where it has them."""
        printed = [work for latex in inline for work in self._printed(latex)]
        named = _listed_by(_DATABASES, "og", text)
        if named or not printed:
            printed += self._compiled()
        works = {work.key.lower(): work for work in reversed(printed)}
        listed = _listed_by("nocite", "m", text)
        keys = [work.key for work in printed] + [*cited_keys(text), *listed]
        wanted = None if "*" in listed and not printed else {key.lower() for key in keys}
        records = self._records(named, wanted) if named or not printed else {}
        order = {key.lower(): None for key in [*keys, *records]}
        references = [self._merge(works.get(key), records.get(key)) for key in order]
        distinct = {work.key: work for work in references if work}
        # Keys that differ only in case are different works in a list written by hand.
        others = {work.key: work for work in printed if work.key not in distinct}
        return [work for work in (distinct | others).values() if _says_something(work)]

    def _render(self, latex: str) -> str:
        return self._renderer.text(self._expander.expand(latex))

    def _merge(self, work: Reference | None, record: BibEntry | None) -> Reference | None:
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
            source = syntax.without_reserved(self._bundle.text(path))
            if "\\entry{" in source:
                records = databases.biblatex_entries(source)
                works += [record.reference(self._render) for record in records]
            else:
                works += self._printed(self._expander.expand_file(path).text)
        return works

    def _records(self, named: list[str], wanted: set[str] | None) -> dict[str, BibEntry]:
        paths = [path for name in named if (path := self._expander.locate(name, ".bib"))]
        if len(paths) < max(len(named), 1):  # Files get moved and renamed on submission.
            paths += [path for path in self._bundle.ending(".bib") if path not in paths]
        embedded = self._expander.cleaner.embedded_files
        records: dict[str, BibEntry] = {}
        # One file often defines the strings that another uses.
        source = "\n".join([*embedded.values(), *map(self._bundle.text, paths)])
        for record in databases.bibtex_entries(syntax.without_reserved(source), wanted):
            if record.fields:  # Or it is commented out, and may stand again further on.
                records.setdefault(record.key.lower(), record)
        return records

    def _printed(self, latex: str) -> list[Reference]:
        works = [record.reference(self._render) for record in databases.amsrefs_entries(latex)]
        latex = re.split(r"\\end\{\w*thebibliography\}", latex)[0]
        items = []
        for command, cursor in find_commands(latex, _ITEMS):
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
        # A style that marks its fields, and gives no title a mark or a block, has printed none.
        is_untitled = venue and "bibinfo" in latex and len(blocks) < 3
        title = self._marked(_TITLE, latex) or ("" if is_untitled else work.title)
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


def read_typed_list(
    items: list[str], body: list[Paragraph]
) -> tuple[list[Reference], list[Paragraph]]:
    """Read references that are only paragraphs, and mark the citations of them in the body."""
    entries = []
    for number, text in enumerate(_without_addresses(list(filter(None, items))), 1):
        label = _TYPED_LABEL.match(text)
        reference = read_entry(f"ref-{number}", text[label.end() if label else 0 :])
        entries.append(ListedWork((label[1] or label[2]) if label else "", reference))
    return [entry.reference for entry in entries], _linked(entries, body)


def link_typed_citations(references: list[Reference], body: list[Paragraph]) -> list[Paragraph]:
    """A paper that never uses `\\cite` may still name its references by author and year."""
    if not references or any(paragraph.cites for paragraph in body):
        return body
    return _linked([ListedWork("", reference) for reference in references], body)


def _says_something(work: Reference) -> bool:
    """Styles are set up through entries that print nothing."""
    return bool(work.arxiv_id or work.doi or any(map(str.isalnum, work.text)))


def _without_addresses(items: list[str]) -> list[str]:
    """What follows the last label of a list is the authors' addresses."""
    labelled = [place for place, text in enumerate(items) if _TYPED_LABEL.match(text)]
    return items[: labelled[-1] + 1] if 2 * len(labelled) > len(items) else items


def _linked(entries: list[ListedWork], body: list[Paragraph]) -> list[Paragraph]:
    finder = MentionFinder(entries)
    return [replace(old, mentions=finder.find(old.text, old.mentions)) for old in body]


def _listed_by(commands: str, signature: str, text: str) -> list[str]:
    """The comma-separated items in the last argument of each use of these commands."""
    lists = (cursor.arguments(signature)[-1] for _, cursor in find_commands(text, commands))
    return syntax.comma_list(",".join(lists))
