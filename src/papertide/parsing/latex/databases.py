"""References that come as fields: from BibTeX's databases, from biblatex and from amsrefs."""

import logging
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import (
    parse_single_name_into_parts,
    split_multiple_persons_names,
)
from bibtexparser.model import Entry, ParsingFailedBlock, String

from papertide.core.records.document import Reference
from papertide.core.records.paper import arxiv_id, doi
from papertide.core.text import tidy
from papertide.parsing.latex.syntax import Cursor, find_commands, key_values, split_outside_groups
from papertide.parsing.references import find_arxiv_id, find_year

# It logs each block that it rejects, and those are salvaged below.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())

_BLOCK = re.compile(r"@[ \t]*([a-zA-Z]+)\s*[{(]\s*([^\s,={}]*)\s*([,=])")
_COMMENT_LINE = re.compile(r"(?m)^[ \t]*%.*$")
_JOIN = r"(?<=[\"}])\s*#\s*|\s*#\s*(?=[\"{])"
_VERB = re.compile(r"\\verb\{(\w+)\}\s*\\verb (\S+)")
_VENUES = ("journal", "journaltitle", "booktitle")
_ISSUERS = ("school", "institution", "publisher", "howpublished")
_IDS = ("eprint", "arxivid", "arxiv", "eid")
_LINKS = (*_IDS, "url", "doi", *_VENUES, "volume", "number", "pages", "note", "ee", *_ISSUERS)
_AND_OTHERS = re.compile(r"^others$|,? ?\bet\.? al\b\.?")
_UNREGISTERED = "10.5555/"
"""The ACM gives this prefix to works that have no DOI."""


@dataclass
class BibEntry:
    """An entry's fields, in LaTeX."""

    key: str
    fields: dict[str, str]
    authors: list[str] = field(default_factory=list)

    def reference(self, render: Callable[[str], str]) -> Reference:
        fields = self.fields
        names = (_AND_OTHERS.sub("", render(name)).strip() for name in self.authors)
        authors = tuple(filter(None, names))
        title = render(fields.get("title", "")).rstrip(".")
        venue = render(next(filter(None, map(fields.get, _VENUES + _ISSUERS)), ""))
        year = find_year((fields.get("year") or fields.get("date", "")).replace("-", " "))
        place = " ".join(filter(None, [venue, render(fields.get("volume", ""))]))
        parts = [", ".join(authors), title, place, str(year or ""), render(fields.get("note", ""))]
        text = " ".join(f"{part.rstrip('.')}." for part in parts if part)
        # Publishers' exports have the DOI as their key.
        key = "" if _UNREGISTERED in self.key else self.key
        links = " ".join([*self._plain(_LINKS), key])
        bare = (arxiv_id(word) for value in self._plain(_IDS) for word in value.split()[:1])
        return Reference(
            key=tidy(self.key),
            title=title,
            authors=authors,
            venue=venue,
            year=year,
            arxiv_id=next(filter(None, bare), "") or find_arxiv_id(links),
            doi=doi(" ".join([*self._plain(["doi"]), links])) or "",
            text=text or " ".join(self._plain(["url"])),
        )

    def _plain(self, names: Collection[str]) -> list[str]:
        values = (self.fields[name] for name in names if name in self.fields)
        return [tidy(re.sub(r"[\\{}]", "", value)) for value in values]


def bibtex_entries(source: str, wanted: Collection[str] | None) -> Iterator[BibEntry]:
    """The entries whose lower-case keys are wanted, since a shared library may be very large."""
    heads = list(_BLOCK.finditer(source))
    starts = [*(head.start() for head in heads), len(source)]
    kept = [
        source[start:end]
        for head, (start, end) in zip(heads, pairwise(starts), strict=True)
        if wanted is None or head[2].lower() in wanted or head[3] == "="
    ]
    strings: dict[str, str] = {}
    for found in parse_string(_COMMENT_LINE.sub("", "\n".join(kept)), parse_stack=[]).blocks:
        # BibTeX takes a repeated name or field, and what it can of an entry that is broken.
        block = (isinstance(found, ParsingFailedBlock) and found.ignore_error_block) or found
        if isinstance(block, String):
            strings[block.key.lower()] = _value(block.value, strings)
        elif isinstance(block, Entry):
            pairs = [(item.key.lower(), str(item.value)) for item in block.fields]
            yield _bibtex_entry(block.key, pairs, strings)
        elif isinstance(block, ParsingFailedBlock):
            head = _BLOCK.search(raw := block.raw or "")
            if head and head[3] == ",":
                yield _bibtex_entry(head[2], key_values(raw[head.end() :]), strings)


def biblatex_entries(source: str) -> Iterator[BibEntry]:
    for entry in source.split("\\entry{")[1:]:
        key, _, body = entry.partition("}")
        record = BibEntry(key, dict(_VERB.findall(body)))
        for command, cursor in find_commands(body, "field|list|name"):
            name, *values = cursor.arguments("mmgg" if command[1] == "name" else "mmg")
            value = next(filter(None, reversed(values)), "")
            if command[1] != "name":
                record.fields[name] = value.replace("%", "")
            elif name == "author" or not record.authors:
                record.authors = list(_biblatex_names(value))
        yield record


def amsrefs_entries(source: str) -> Iterator[BibEntry]:
    for _, cursor in find_commands(source, "bib"):
        _, key, _, body = cursor.arguments("smmm")
        pairs = key_values(body)
        names = [_given_first(value) for name, value in pairs if name == "author"]
        yield BibEntry(key, dict(pairs), names)


def _bibtex_entry(key: str, pairs: list[tuple[str, str]], strings: Mapping[str, str]) -> BibEntry:
    fields = {name: _value(value, strings) for name, value in pairs}
    names = split_multiple_persons_names(fields.get("author") or fields.get("editor", ""))
    return BibEntry(key, fields, list(map(_given_first, names)))


def _value(written: str, strings: Mapping[str, str]) -> str:
    """It is made of texts in braces or quotes and of the names of `@String`s, joined by `#`."""
    parts = split_outside_groups(written.strip(), _JOIN) if "#" in written else [written.strip()]
    return "".join(
        part[1:-1] if _is_enclosed(part) else strings.get(part.lower(), part) for part in parts
    )


def _is_enclosed(text: str) -> bool:
    return text[:1] + text[-1:] == '""' or f"{{{Cursor(text).argument()}}}" == text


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
