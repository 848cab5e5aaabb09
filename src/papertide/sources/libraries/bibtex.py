"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator

from bibtexparser import model
from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import (
    parse_single_name_into_parts,
    split_multiple_persons_names,
)

from papertide.sources.libraries.entries import Entry, LeftOut, entry
from papertide.sources.metadata import from_tex
from papertide.sources.names import catalogue_names, full_name

_ENTRY = re.compile(r"^[ \t]*@[ \t]*[a-zA-Z]+\s*[{(]", re.MULTILINE)
_DELIMITER = re.compile(r'(?<!\\)[{}"#]')
_NAME_PART = re.compile(r'\b([\w-]{1,20})\s*=\s*((?:\{[^=]*\}|[^,"])*)')
_LONGEST_VALUE = 200_000
_IDS = ("doi", "arxivid", "arxiv", "volume", "number", "eid", "ee", "primaryclass", "eprintclass")
_VENUES = ("journal", "journaltitle", "booktitle", "school", "institution", "publisher")
_FROM_THE_VOLUME = ("author", "year", "date", *_VENUES)
# The American Astronomical Society's macros, which ADS exports. Others are their own initials.
_JOURNALS = {
    **{"aap": "A&A", "aapr": "A&A Rev.", "aaps": "A&AS", "araa": "ARA&A", "apss": "Ap&SS"},
    **{"apj": "ApJ", "apjl": "ApJL", "apjs": "ApJS", "nat": "Nature", "icarus": "Icarus"},
    **{f"pr{series}": f"Phys. Rev. {series.upper()}" for series in "abcde"},
    **{"prl": "Phys. Rev. Lett.", "physrep": "Phys. Rep.", "solphys": "Sol. Phys."},
    **{"ssr": "Space Sci. Rev.", "planss": "Planet. Space Sci.", "procspie": "Proc. SPIE"},
    **{"na": "New Astron.", "nar": "New Astron. Rev.", "nphysa": "Nucl. Phys. A"},
}

# It warns of each block that it rejects; those are counted here instead.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())

_Fields = dict[str, str]


def recognises(text: str) -> bool:
    return bool(_ENTRY.search(text))


def read(text: str) -> Iterator[Entry]:
    entries = list(_entries(text))
    by_key = dict(filter(None, reversed(entries)))
    volumes = {fields.get("crossref", "").lower() for _, fields in filter(None, entries)}
    for found in entries:
        if found is None:
            yield LeftOut.DAMAGED
        elif found[0] in volumes and not found[1].get("author"):
            yield LeftOut.VOLUME
        else:
            yield _entry(_inherited(found[1], by_key) | found[1])


def _entries(text: str) -> Iterator[tuple[str, _Fields] | None]:
    """Each entry's key and its fields that are not empty. None for one that is damaged."""
    strings: dict[str, str] = {}
    # Values are expanded here: the parser would skip rejected entries and `a # "b"`.
    for block in parse_string(text, parse_stack=[]).blocks:
        # An entry rejected for a repeated key or field is still an entry.
        parsed = block.ignore_error_block if isinstance(block, model.ParsingFailedBlock) else block
        if isinstance(parsed, model.String):
            strings[parsed.key.lower()] = _expanded(parsed.value, strings)
        elif isinstance(parsed, model.Entry):
            # In reverse, so that the first of a repeated field wins.
            fields = {
                field.key.lower(): value
                for field in reversed(parsed.fields)
                if (value := _expanded(field.value, strings).strip())
            }
            yield parsed.key.lower() or "-", fields
        elif parsed is None:
            yield None


def _expanded(value: str, strings: dict[str, str]) -> str:
    """A value without its delimiters, with @string names replaced and `#` applied."""
    text = ""
    for part in _concatenated(value):
        is_literal = part[:1] + part[-1:] in ("{}", '""')
        text += part[1:-1] if is_literal else strings.get(part.lower(), part)
        if len(text) > _LONGEST_VALUE:  # Strings made of strings can double at each step.
            return text[:_LONGEST_VALUE]
    return text


def _concatenated(value: str) -> Iterator[str]:
    depth, quoted, start = 0, False, 0
    for mark in _DELIMITER.finditer(value):
        depth += (mark[0] == "{") - (mark[0] == "}")
        quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not depth and not quoted:
            yield value[start : mark.start()].strip()
            start = mark.end()
    yield value[start:].strip()


def _inherited(fields: _Fields, by_key: dict[str, _Fields]) -> _Fields:
    """What an entry takes from its `crossref` and `xdata`. Their ids are not the entry's."""
    inherited: _Fields = {}
    for key in (fields.get("crossref", ""), *fields.get("xdata", "").split(",")):
        volume = by_key.get(key.strip().lower(), {})
        volume = {"booktitle": volume.get("title", "")} | volume
        inherited |= {name: volume[name] for name in _FROM_THE_VOLUME if volume.get(name)}
    if "year" in fields:
        inherited.pop("date", None)
    return inherited


def _entry(fields: _Fields) -> Entry:
    def text(key: str) -> str:
        return from_tex(fields.get(key, ""))

    def link(key: str) -> str:
        return re.sub(r"\\url|[\\{}]", "", fields.get(key, "").replace(r"\textunderscore ", "_"))

    people = split_multiple_persons_names(" ".join(fields.get("author", "").split()))
    is_arxiv = (text("eprinttype") or text("archiveprefix")).lower() in ("", "arxiv")
    # dblp files a preprint under the journal CoRR, volume "abs/1706.03762".
    clues = [link(key).removeprefix("abs/") for key in _IDS]
    title = ": ".join(filter(None, (text("title"), text("subtitle"))))
    return entry(
        title=title.replace("---", "—").replace("--", "–").replace("``", "“").replace("''", "”"),
        abstract=[text("abstract")],
        authors=tuple(name for person in people for name in _names(person)),
        dates=[text("date"), text("year")],
        venue=_venue(next((fields[key] for key in _VENUES if key in fields), "")),
        url=link("url"),
        clues=[link("eprint") if is_arxiv else "", *clues],
        notes=[link("howpublished"), link("note")],
        keywords=re.split("[,;]", text("keywords")),
    )


def _names(person: str) -> tuple[str, ...]:
    """One name, or none for "others"."""
    if "family" in (named := dict(_NAME_PART.findall(person))):
        given, *family, suffix = (
            from_tex(named.get(part, "")) for part in ("given", "prefix", "family", "suffix")
        )
        return (full_name(given, " ".join(family), suffix),)
    parts = parse_single_name_into_parts(person, strict=False)
    if not any(word.startswith("{") and word[1:2] != "\\" for word in parts.last):
        return catalogue_names([from_tex(person)])
    # Braces protect a name from being turned round.
    pieces = parts.first, parts.von + parts.last, parts.jr
    return tuple(filter(None, [full_name(*(from_tex(" ".join(piece)) for piece in pieces))]))


def _venue(written: str) -> str:
    macro = re.fullmatch(r"\{?\\([a-z]+)\}?", written)
    return _JOURNALS.get(macro[1], macro[1].upper()) if macro else from_tex(written)
