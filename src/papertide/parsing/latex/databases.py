"""References that come as fields: BibTeX files, biblatex's `.bbl`, and amsrefs."""

import logging
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import (
    parse_single_name_into_parts,
    split_multiple_persons_names,
)

from papertide.core.records.document import Reference
from papertide.core.records.ids import arxiv_id, doi
from papertide.core.text import tidy
from papertide.parsing.entries import find_arxiv_id, find_year
from papertide.parsing.latex.syntax import Cursor, calls, key_values

# It logs each block that it rejects, and those are salvaged below.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())

_BLOCK = re.compile(r"@[ \t]*([a-zA-Z]+)\s*[{(]\s*([^\s,={}]*)\s*([,=])")
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*%.*$")
_VERB = re.compile(r"\\verb\{(\w+)\}\s*\\verb (\S+)")
_VENUES = (
    "journal",
    "journaltitle",
    "booktitle",
    "school",
    "institution",
    "publisher",
    "howpublished",
)
_LINKS = ("eprint", "arxivid", "url", "doi", "journal", "volume", "note", "howpublished", "pages")


@dataclass
class Record:
    """An entry's fields, in LaTeX."""

    key: str
    fields: dict[str, str]
    authors: list[str] = field(default_factory=list)

    def reference(self, render: Callable[[str], str]) -> Reference:
        fields = self.fields
        authors = tuple(name for name in map(render, self.authors) if name and name != "others")
        title = render(fields.get("title", "")).rstrip(".")
        venue = render(next(filter(None, map(fields.get, _VENUES)), ""))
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


def bibtex_records(source: str, wanted: Collection[str] | None) -> Iterator[Record]:
    """`wanted` holds keys in lower case. A shared library may be far larger than the paper."""
    blocks = list(_BLOCK.finditer(source))
    starts = [*(block.start() for block in blocks), len(source)]
    kept = [
        source[start:end]
        for block, (start, end) in zip(blocks, pairwise(starts), strict=True)
        if wanted is None or block[2].lower() in wanted or block[3] == "="
    ]
    library = parse_string(_COMMENT_LINE.sub("", "\n".join(kept)))
    for entry in library.entries:
        yield _bibtex_record(entry.key, {f.key.lower(): str(f.value) for f in entry.fields})
    strings = {string.key: string.value for string in library.strings}
    # BibTeX keeps what it can of an entry with a repeated field, a stray comma or no end.
    for raw in (block.raw or "" for block in library.failed_blocks):
        if head := _BLOCK.search(raw):
            fields = key_values(raw[head.end() :])
            yield _bibtex_record(head[2], {k: strings.get(v, v.strip('"')) for k, v in fields})


def _bibtex_record(key: str, fields: dict[str, str]) -> Record:
    names = split_multiple_persons_names(fields.get("author") or fields.get("editor", ""))
    return Record(key, fields, list(map(_given_first, names)))


def biblatex_records(source: str) -> Iterator[Record]:
    for entry in source.split("\\entry{")[1:]:
        key, _, body = entry.partition("}")
        record = Record(key, dict(_VERB.findall(body)))
        for command, cursor in calls(body, "field|list|name"):
            name, *values = cursor.arguments("mmgg" if command[1] == "name" else "mmg")
            value = next(filter(None, reversed(values)), "")
            if command[1] != "name":
                record.fields[name] = value.replace("%", "")
            elif name == "author" or not record.authors:
                record.authors = list(_biblatex_names(value))
        yield record


def amsrefs_records(source: str) -> Iterator[Record]:
    for _, cursor in calls(source, "bib"):
        _, key, _, body = cursor.arguments("smmm")
        pairs = key_values(body)
        names = [_given_first(value) for name, value in pairs if name == "author"]
        yield Record(key, dict(pairs), names)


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
