"""Gather a paper's references: from BibTeX, biblatex or amsrefs, or from a printed list."""

import logging
import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import (
    parse_single_name_into_parts,
    split_multiple_persons_names,
)

from papertide.core.records.document import Paragraph, Reference
from papertide.core.records.paper import arxiv_id, doi
from papertide.core.text import tidy
from papertide.parsing.bundle import Bundle
from papertide.parsing.latex import syntax
from papertide.parsing.latex.expansion import Expander
from papertide.parsing.latex.prose import Renderer, cited_keys
from papertide.parsing.latex.syntax import Cursor, find_commands, key_values, unshield
from papertide.parsing.references import (
    ListedWork,
    MentionFinder,
    find_arxiv_id,
    find_year,
    read_entry,
)

# It logs each block that it rejects, and those are salvaged below.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())

_BLOCK = re.compile(r"@[ \t]*([a-zA-Z]+)\s*[{(]\s*([^\s,={}]*)\s*([,=])")
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*%.*$")
_VERB = re.compile(r"\\verb\{(\w+)\}\s*\\verb (\S+)")
_VENUES = ("journal", "journaltitle", "booktitle")
_ISSUERS = ("school", "institution", "publisher", "howpublished")
_LINKS = ("eprint", "arxivid", "url", "doi", "journal", "volume", "note", "howpublished", "pages")

_ITEMS = "bibitem|harvarditem|reference|Bibitem"
_DATABASES = "bibliography(?!style)[a-zA-Z]*|addbibresource|addglobalbib"
_EMPHASIS = re.compile(r"\\(?:emph|textit|textsl)\s*(?=\{)|\{(?=\s*\\(?:em|it|sl|itshape)\b)")
_MARKED_FIELD = r"\\bibinfo\s*\{{{0}\}}|\\(?:{1})(?=\s*\{{)"
_TITLE = re.compile(_MARKED_FIELD.format("title", "batitle|bctitle|showarticletitle"))
_VENUE = re.compile(_MARKED_FIELD.format("(?:journal|booktitle)", "bjtitle"))
_LINK = re.compile(r"\\(?:href|Eprint)\s*\{([^{}]*)\}")
_SAME_AUTHORS = re.compile(r"[—–_-]{2,}")

_TYPED_LABEL = re.compile(r"\[([^\[\]]{1,20})\]\s*|(\d{1,3})[.)]\s+")


@dataclass
class _BibEntry:
    """An entry's fields, in LaTeX."""

    key: str
    fields: dict[str, str]
    authors: list[str] = field(default_factory=list)

    def reference(self, render: Callable[[str], str]) -> Reference:
        fields = self.fields
        authors = tuple(name for name in map(render, self.authors) if name and name != "others")
        title = render(fields.get("title", "")).rstrip(".")
        venue = render(next(filter(None, map(fields.get, _VENUES + _ISSUERS)), ""))
        year = find_year((fields.get("year") or fields.get("date", "")).replace("-", " "))
        links = [re.sub(r"[\\{}]", "", fields[name]) for name in _LINKS if name in fields]
        found = arxiv_id(fields.get("eprint", "")) or find_arxiv_id(" ".join(links))
        place = " ".join(filter(None, [venue, render(fields.get("volume", ""))]))
        parts = [", ".join(authors), title, place, str(year or ""), render(fields.get("note", ""))]
        return Reference(
            key=tidy(self.key),
            title=title,
            authors=authors,
            venue=venue,
            year=year,
            arxiv_id=found,
            doi=doi(fields.get("doi", "").replace("\\", "")) or doi(" ".join(links)) or "",
            text=". ".join(part.rstrip(".") for part in parts if part) + ".",
        )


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
        return list((distinct | others).values())

    def _render(self, latex: str) -> str:
        return self._renderer.text(self._expander.expand(latex))

    def _merge(self, work: Reference | None, record: _BibEntry | None) -> Reference | None:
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
                works += [record.reference(self._render) for record in _biblatex_records(source)]
            else:
                works += self._printed(self._expander.expand_file(path).text)
        return works

    def _records(self, named: list[str], wanted: set[str] | None) -> dict[str, _BibEntry]:
        paths = [path for name in named if (path := self._expander.locate(name, ".bib"))]
        if len(paths) < max(len(named), 1):  # Files get moved and renamed on submission.
            paths += [path for path in self._bundle.ending(".bib") if path not in paths]
        embedded = self._expander.cleaner.embedded_files
        records: dict[str, _BibEntry] = {}
        for source in [*embedded.values(), *map(self._bundle.text, paths)]:
            for record in _bibtex_records(syntax.without_reserved(source), wanted):
                records.setdefault(record.key.lower(), record)
        return records

    def _printed(self, latex: str) -> list[Reference]:
        works = [record.reference(self._render) for record in _amsrefs_records(latex)]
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


def read_typed_list(
    items: list[str], body: list[Paragraph]
) -> tuple[list[Reference], list[Paragraph]]:
    """Read references that are only paragraphs, and mark the citations of them in the body."""
    entries = []
    for number, text in enumerate(filter(None, items), 1):
        label = _TYPED_LABEL.match(text)
        reference = read_entry(f"ref-{number}", text[label.end() if label else 0 :])
        entries.append(ListedWork((label[1] or label[2]) if label else "", reference))
    return [entry.reference for entry in entries], _linked(entries, body)


def link_typed_citations(references: list[Reference], body: list[Paragraph]) -> list[Paragraph]:
    """A paper that never uses `\\cite` may still name its references by author and year."""
    if not references or any(paragraph.cites for paragraph in body):
        return body
    return _linked([ListedWork("", reference) for reference in references], body)


def _linked(entries: list[ListedWork], body: list[Paragraph]) -> list[Paragraph]:
    finder = MentionFinder(entries)
    return [replace(old, mentions=finder.find(old.text, old.mentions)) for old in body]


def _listed_by(commands: str, signature: str, text: str) -> list[str]:
    """The comma-separated items in the last argument of each use of these commands."""
    lists = (cursor.arguments(signature)[-1] for _, cursor in find_commands(text, commands))
    return syntax.comma_list(",".join(lists))


def _bibtex_records(source: str, wanted: Collection[str] | None) -> Iterator[_BibEntry]:
    """The entries whose lower-case keys are wanted, since a shared library may be very large."""
    blocks = list(_BLOCK.finditer(source))
    starts = [*(block.start() for block in blocks), len(source)]
    kept = [
        source[start:end]
        for block, (start, end) in zip(blocks, pairwise(starts), strict=True)
        if wanted is None or block[2].lower() in wanted or block[3] == "="
    ]
    library = parse_string(_COMMENT_LINE.sub("", "\n".join(kept)))
    for entry in library.entries:
        fields = {item.key.lower(): str(item.value) for item in entry.fields}
        yield _bibtex_record(entry.key, fields)
    strings = {string.key: string.value for string in library.strings}
    # BibTeX keeps what it can of an entry with a repeated field, a stray comma or no end.
    for raw in (block.raw or "" for block in library.failed_blocks):
        if head := _BLOCK.search(raw):
            pairs = key_values(raw[head.end() :])
            fields = {name: strings.get(value, value.strip('"')) for name, value in pairs}
            yield _bibtex_record(head[2], fields)


def _bibtex_record(key: str, fields: dict[str, str]) -> _BibEntry:
    names = split_multiple_persons_names(fields.get("author") or fields.get("editor", ""))
    return _BibEntry(key, fields, list(map(_given_first, names)))


def _biblatex_records(source: str) -> Iterator[_BibEntry]:
    for entry in source.split("\\entry{")[1:]:
        key, _, body = entry.partition("}")
        record = _BibEntry(key, dict(_VERB.findall(body)))
        for command, cursor in find_commands(body, "field|list|name"):
            name, *values = cursor.arguments("mmgg" if command[1] == "name" else "mmg")
            value = next(filter(None, reversed(values)), "")
            if command[1] != "name":
                record.fields[name] = value.replace("%", "")
            elif name == "author" or not record.authors:
                record.authors = list(_biblatex_names(value))
        yield record


def _amsrefs_records(source: str) -> Iterator[_BibEntry]:
    for _, cursor in find_commands(source, "bib"):
        _, key, _, body = cursor.arguments("smmm")
        pairs = key_values(body)
        names = [_given_first(value) for name, value in pairs if name == "author"]
        yield _BibEntry(key, dict(pairs), names)


def _biblatex_names(names: str) -> Iterator[str]:
    cursor = Cursor(re.sub(r"%|\s+", " ", names))
    while person := cursor.arguments("g")[0]:
        parts = Cursor(person)
        _, first, *others = parts.arguments("gggg")
        named = dict(key_values(first))
        if named:
            yield " ".join(named.get(part, "") for part in ("given", "prefix", "family"))
        else:  # Before 2016 the parts came by position.
            yield f"{others[1]} {first}"


def _given_first(name: str) -> str:
    if "," not in name:
        return name
    parts = parse_single_name_into_parts(name, strict=False)
    return " ".join([*parts.first, *parts.von, *parts.last, *parts.jr])
