"""RIS, and the formats that are RIS with other tags: PubMed's, EndNote's and Web of Science's."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import rispy

from papertide.core.formats import web_link
from papertide.core.text import tidy
from papertide.sources.libraries.entries import Entry, entry, pubmed_link
from papertide.sources.names import catalogue_names

# The tags of RIS that are read, the surest first.
_TITLES = ("TI", "T1", "CT", "BT")
_AUTHORS = ("AF", "AU", "A1")
_ABSTRACTS = ("AB", "N2")
_DATES = ("DA", "PY", "Y1")
_VENUES = ("T2", "JF", "JO", "JA", "J2")
_IDS = ("DO", "DI", "L3", "UR", "L2", "M3", "AN", "M1", "IS", "L1")
_READ = (*_TITLES, *_AUTHORS, *_ABSTRACTS, *_DATES, *_VENUES, *_IDS, "N1", "KW", "PM")

# Text copied from a web page has no-break spaces and dashes in place of the plain ones.
_SPACE = r"[^\S\n]"
_DASH = rf"[-–—](?:{_SPACE}+|$)"
_LINE_BREAK = "\x1e"
"""Stands for a line break within a value, which rispy would take for the start of another."""


@dataclass(frozen=True, slots=True)
class Dialect:
    mark: str
    """A pattern for a line that only this format has."""
    tag: str
    """A pattern for the start of a field, with the tag as its group."""
    boundary: str
    """A pattern for what parts two records."""
    ris_tags: Mapping[str, str]
    """For each of its tags that is read, the tag that RIS has."""
    one_on_each_line: tuple[str, ...] = ()
    """The tags whose further lines are further values."""

    def recognises(self, text: str) -> bool:
        return bool(re.search(self.mark, text, re.MULTILINE))

    def read(self, text: str) -> Iterator[Entry]:
        for record in re.split(self.boundary, text.replace("\ufeff", ""), flags=re.MULTILINE):
            if lines := list(self._as_ris(record)):
                yield _entry(_parsed(lines))

    def _as_ris(self, record: str) -> Iterator[str]:
        """rispy wants exact spacing, and drops or swallows a record that lacks its ER line."""
        pieces = re.split(self.tag, record, flags=re.MULTILINE)
        for tag, value in zip(pieces[1::2], pieces[2::2], strict=True):
            if ris_tag := self.ris_tags.get(tag):
                lines = list(filter(None, map(tidy, value.splitlines())))
                values = lines if tag in self.one_on_each_line else [_LINE_BREAK.join(lines)]
                yield from (f"{ris_tag}  - {one}" for one in values if one)


def _tags(pairs: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in pairs.split())


_KNOWN = "|".join([*_READ, *rispy.TAG_KEY_MAPPING])
RIS = Dialect(
    mark=rf"^{_SPACE}*TY{_SPACE}+[-–—]",
    # With one space only a known tag counts, since a wrapped line may begin "HR - 1.2".
    tag=rf"^{_SPACE}*([A-Z][A-Z0-9](?={_SPACE}{{2}})|{_KNOWN}){_SPACE}+{_DASH}",
    boundary=rf"^(?={_SPACE}*TY{_SPACE}+[-–—])",
    ris_tags={tag: tag for tag in _READ},
)
PUBMED = Dialect(
    mark=r"^PMID ?- ?\d",
    tag=rf"^([A-Z]{{2,4}}){_SPACE}*{_DASH}",
    boundary=r"^(?=PMID ?- ?\d)",
    ris_tags=_tags(
        "PMID=PM TI=TI BTI=BT FAU=AU AU=A1 CN=AU AB=AB OAB=N2 DP=PY JT=JF TA=JO LID=DO AID=DO"
    ),
)
ENDNOTE = Dialect(
    mark=r"^%0 \w|^%T \S.*\n%[A-Z0-9] |^%[A-Z0-9] .*\n%T \S",
    tag=r"^%(\S)(?!\S)",
    # Where files were joined, no blank line parts two records, but a type before a title does.
    boundary=r"^ *\n(?=%[0TA] )|^(?=%0 .*\n(?:%[^0T] .*\n){0,200}%T )",
    ris_tags=_tags("T=TI A=AU X=AB 8=DA D=PY J=JF B=T2 R=DO U=UR M=AN Z=N1 K=KW"),
)
WEB_OF_SCIENCE = Dialect(
    mark=r"^PT [A-Z]\n[A-Z]{2} \S",
    tag=r"^([A-Z][A-Z0-9])(?!\S)",
    boundary=r"^(?=PT [A-Z]$)",
    ris_tags=_tags("TI=TI AF=AF AU=AU CA=AF AB=AB PY=PY SO=JF DI=DO"),
    one_on_each_line=("AF", "AU", "CA"),
)


def _parsed(lines: list[str]) -> dict[str, list[str]]:
    [record] = rispy.loads(
        "\n".join(["TY  - ", *lines, "ER  - "]),
        mapping={tag: tag for tag in ("TY", *_READ)},
        list_tags=list(_READ),
        delimiter_tags_mapping={},
    )
    return {
        tag: [value.replace(_LINE_BREAK, "\n") for value in record.get(tag, [])] for tag in _READ
    }


def _entry(record: Mapping[str, list[str]]) -> Entry:
    def first_of(tags: tuple[str, ...]) -> list[str]:
        return next((list(map(tidy, record[tag])) for tag in tags if record[tag]), [])

    def all_of(*tags: str) -> list[str]:
        return [value for tag in tags for value in record[tag]]

    links = [link.rstrip(";") for link in " ".join(record["UR"]).split()]
    return entry(
        title=next(iter(first_of(_TITLES)), ""),
        abstract=first_of(_ABSTRACTS),
        authors=catalogue_names(first_of(_AUTHORS)),
        dates=all_of(*_DATES),
        venue=next(iter(first_of(_VENUES)), ""),
        url=web_link(*links, *map(pubmed_link, record["PM"])),
        clues=all_of(*_IDS),
        notes=all_of("N1"),
        keywords=[line for value in all_of("KW") for line in value.splitlines()],
    )
