"""Find citations and cross-references in printed text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from papertide.core.records.document import Figure, Mention, MentionKind, Reference, Section, Table
from papertide.core.text import fold
from papertide.parsing.entries import UPPER

_BRACKETS = re.compile(r"\[([^\[\]]{1,200})\]")
_LABEL = re.compile(r"(?P<first>[\w+]+)(?:\s?[–-]\s?(?P<last>\d+))?")
_NAME = rf"{UPPER}[\w'’-]+"
_YEAR = r"(?:19|20)\d\d[a-z]?"
_AUTHOR_YEAR = re.compile(
    rf"(?P<name>{_NAME})(?:,? et al\.?|(?:, {_NAME})?,? (?:and|&) (?:[a-z]+ )?{_NAME})?,? "
    rf"(?P<open>[(\[])?(?P<years>{_YEAR}(?:[,;] ?(?:{_YEAR}|[a-z]\b))*)(?(open)[)\]]?)"
)
_NUMBER = r"(?:[A-Z]\.?)?\d+(?:\.\d+)*|[IVX]+\b|[A-Z]\b"
_CROSS_REFERENCE = re.compile(
    r"\b(?i:(?P<figure>fig(?:ure)?s?)|(?P<table>tab(?:le)?s?)|(?P<section>sect?(?:ion)?s?|appendix))"
    rf"\.?\s(?P<numbers>(?:{_NUMBER})(?:(?:,? and |, |[–-])(?:{_NUMBER}))*)"
)
_KINDS: tuple[MentionKind, ...] = ("figure", "table", "section")
_LONGEST_RANGE = 100


@dataclass
class Entry:
    label: str
    """What the text cites it by: "12" or "ABC98"; empty in author-year styles."""
    reference: Reference


class MentionFinder:
    def __init__(
        self,
        entries: Sequence[Entry],
        figures: Sequence[Figure] = (),
        tables: Sequence[Table] = (),
        sections: Sequence[Section] = (),
    ) -> None:
        self._entries = entries
        self._labels = {entry.label: i for i, entry in enumerate(entries) if entry.label}
        self._works: dict[tuple[str, str], list[int]] = {}
        for index, entry in enumerate(entries):
            work = entry.reference
            if work.authors and work.year and not entry.label:
                family = fold(work.authors[0].split()[-1])
                self._works.setdefault((family, str(work.year)), []).append(index)
        self._parts: dict[tuple[MentionKind, str], tuple[str, int]] = {}
        groups: tuple[Sequence[Figure | Table | Section], ...] = (figures, tables, sections)
        for kind, parts in zip(_KINDS, groups, strict=True):
            for index, part in enumerate(parts):
                self._parts.setdefault((kind, part.number), (part.label, index))

    def find(self, text: str, known: Sequence[Mention] = ()) -> tuple[Mention, ...]:
        found = [*self._labelled(text), *self._author_year(text), *self._cross_references(text)]
        return tuple(sorted([*known, *found], key=lambda mention: mention.start))

    def _citation(self, index: int, span: tuple[int, int]) -> Mention:
        return Mention("citation", self._entries[index].reference.key, *span, index)

    def _labelled(self, text: str) -> Iterator[Mention]:
        for brackets in _BRACKETS.finditer(text):
            for item in _LABEL.finditer(text, *brackets.span(1)):
                first, last = item["first"], item["last"]
                if first not in self._labels:  # An interval such as [0, 1], or a page note.
                    break
                labels = [first]
                if last and first.isdecimal():
                    labels = list(map(str, range(int(first), int(last) + 1)[:_LONGEST_RANGE]))
                for label in filter(self._labels.__contains__, labels):
                    yield self._citation(self._labels[label], item.span())

    def _author_year(self, text: str) -> Iterator[Mention]:
        for match in _AUTHOR_YEAR.finditer(text):
            year = ""
            for printed in re.findall(r"\w+", match["years"]):
                year = printed[:4] if printed[0].isdecimal() else year
                works = self._works.get((fold(match["name"]), year), [])
                letter = ord(printed[-1]) - ord("a") if printed[-1].isalpha() else 0
                fitting = [i for i in works if _has_byline(self._entries[i].reference, match[0])]
                for index in fitting[letter : letter + 1] or works[letter : letter + 1]:
                    yield self._citation(index, match.span())

    def _cross_references(self, text: str) -> Iterator[Mention]:
        for match in _CROSS_REFERENCE.finditer(text):
            kind = next(kind for kind in _KINDS if match[kind])
            for number in re.compile(_NUMBER).finditer(text, *match.span("numbers")):
                if part := self._parts.get((kind, number[0])):
                    yield Mention(kind, part[0], *number.span(), part[1])


def _has_byline(work: Reference, citation: str) -> bool:
    """Tells "Lee 1995" from "Lee & Li 1995" and "Lee et al. 1995"."""
    if " et al" in citation:
        return len(work.authors) > 2 or " et al" in work.text
    cited = [fold(name) for name in re.findall(_NAME, citation)]
    return cited == [fold(family) for name in work.authors for family in name.split()[-1:]]
