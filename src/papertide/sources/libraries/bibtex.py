"""BibTeX and BibLaTeX."""

import logging
import re
from collections.abc import Iterator

from bibtexparser import model
from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names

from papertide.sources.libraries.reference import Entry, LeftOut, entry
from papertide.sources.names import catalogue_names
from papertide.sources.tex import from_tex

_ENTRY_START = re.compile(r"^[ \t]*@[ \t]*[a-zA-Z]+\s*[{(]", re.MULTILINE)
_DELIMITER = re.compile(r'(?<!\\)[{}"#]')
_LONGEST_VALUE = 200_000
_ID_FIELDS = ("doi", "arxivid", "arxiv", "volume", "number", "eid", "ee", "howpublished", "note")
_CLASS_FIELDS = ("primaryclass", "eprintclass")
_VENUE_FIELDS = ("journal", "journaltitle", "booktitle", "school", "institution", "publisher")

# It warns of each block that it rejects; those are counted here instead.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


def recognises(text: str) -> bool:
    return bool(_ENTRY_START.search(text))


def read(text: str) -> Iterator[Entry]:
    strings: dict[str, str] = {}
    # Values are expanded here: the parser would skip rejected entries and `a # "b"`.
    for block in parse_string(text, parse_stack=[]).blocks:
        # An entry rejected for a repeated key or field is still an entry.
        parsed = block.ignore_error_block if isinstance(block, model.ParsingFailedBlock) else block
        if isinstance(parsed, model.String):
            strings[parsed.key.lower()] = _expanded(parsed.value, strings)
        elif isinstance(parsed, model.Entry):
            first_last = reversed(parsed.fields)
            yield _entry({each.key.lower(): _expanded(each.value, strings) for each in first_last})
        elif parsed is None:
            yield LeftOut.DAMAGED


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


def _entry(values: dict[str, str]) -> Entry:
    def text(*keys: str) -> str:
        return next((from_tex(values[key]) for key in keys if values.get(key)), "")

    def link(key: str) -> str:
        return re.sub(r"\\url|[\\{}]", "", values.get(key, ""))

    people = split_multiple_persons_names(" ".join(values.get("author", "").split()))
    is_arxiv = text("eprinttype", "archiveprefix").lower() in ("", "arxiv")
    # dblp files a preprint under the journal CoRR, volume "abs/1706.03762".
    clues = [link(key).removeprefix("abs/") for key in _ID_FIELDS + _CLASS_FIELDS]
    title = ": ".join(filter(None, (text("title"), text("subtitle"))))
    return entry(
        title=title.replace("---", "—").replace("--", "–").replace("``", "“").replace("''", "”"),
        abstract=text("abstract"),
        authors=catalogue_names(map(from_tex, people)),
        dates=[text("date"), text("year")],
        venue=text(*_VENUE_FIELDS),
        url=link("url"),
        clues=[link("eprint") if is_arxiv else "", *clues],
        keywords=re.split("[,;]", text("keywords")),
    )
