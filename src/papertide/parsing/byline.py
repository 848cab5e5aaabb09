"""Who wrote a paper and where they work, from the lines under its title.

Both readers write a raised mark, which links a name to an institution, as `^{1,2}`.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from papertide.core.records.document import Author
from papertide.core.text import tidy

_MARK = re.compile(r"\^\{([^{}]*)\}")
_MARK_PART = re.compile(r"\w[\w:-]*|[^\w\s,;()\[\]]")
_LOOSE_SIGNS = re.compile(r"\^\{[^{}]*\}|([*∗⋆†‡§¶‖♠♣♡♢♦♥✉⋄◇#]+)")
_INSTITUTION = re.compile(
    r"(?i:\b(?:univ|institu|istitut|d[eé]part|dipartim|dept\b|labor[ai]to|labs?\b|school|colleg"
    r"|cent(?:er|re|ro|rum)\b|academ|facul|fakult|facolt|observato|osservato|research|hospital"
    r"|[eé]cole|pol[iy]te[ck]|techn[io]|tech\b|sciences?\b|physi[ckq]|mathemati|engineering"
    r"|corporation|compan|foundation|division|ministry|national|clinic|hochschule|scuola"
    r"|inc\b|ltd\b|llc\b|gmbh|google|deepmind|microsoft|openai|nvidia|amazon|huawei|tencent"
    r"|alibaba|max.planck|anthropic|bytedance|samsung|facebook|adobe|inria|caltech))"
    r"|\b(?:AI|MIT|CNRS|CERN|INFN|INAF|NASA|IBM|ETH|EPFL|KAIST|DESY|RIKEN|II+T|UC|UCL|UCLA|CMU|Meta)\b"
)
_TEAM = re.compile(r"\b(?:collaborations?|consortium|team)\b", re.IGNORECASE)
_ADDRESS = re.compile(
    r"(?i:\b(?:e-?mails?|electronic|url|orcid|code|(?:project |home ?|web ?)(?:page|site))"
    r"(?: address(?:es)?)?\s*:)|\b(?:\d{4}-){3}\d{3}[\dX]"
    r"|[{(\[][^{}()\[\]@]{0,400}[})\]]\s*@\s*\S+|[^\s@]{1,80}\s?@\s?\S+|(?:https?://|www\.)\S+"
)
_NOTE = re.compile(
    r"\b(?:equal(?:ly)? contribut|contribut\w+ equal|correspond(?:ing|ence)|dated:|received\b"
    r"|accepted\b|submitted\b|supported\b|funded\b|work (?:was )?(?:done|performed)|preprint"
    r"|proceedings|copyright|to whom|co-first|project lead).*",
    re.IGNORECASE,
)
_WORKS_AT = re.compile(r"^.{0,200}?\b(?:is|are|was|were) (?:also |now )?(?:with|at) (?:the )?")
# It parts a note only before another "X is with Y", so other sentences stay with their names.
_NEXT_WORKS_AT = re.compile(
    r"(?<=[a-z)]{2}\.|[A-Z]{2}\.) (?=[^:;]{0,120}?\b(?:is|are) (?:also )?with\b)"
)
_MEMBERSHIP = re.compile(r",?\s*\b(?:(?:Life|Senior|Graduate|Student) )*(?:Member|Fellow),? IEEE")
_DEGREE = re.compile(
    r"\b(?:Ph\.? ?D|M\.?Sc|B\.?Sc|Pharm\.?D|DPhil|MPH|MBBS)\b\.?"
    r"|(?<=, )M\.D\.(?=[,;^]|$)|\bMD\b(?! [A-Z])"
)
_NAME_BREAK = re.compile(r"(?:[,;·•|](?!\s*(?:Jr|Sr|II|III)\b)|\b(?:and|AND)\b|&)(?![^{}]*\})")
_NAME_AND_MARKS = re.compile(r"([^^\0]+)((?:[\0\s]*\^\{[^{}]*\})*)")
_PARTICLE = re.compile(
    r"[ae]l|bin|d(?:[aeiou]|al|os|e[lnr]|ella|egli)?|[eiy]|l[ae]|te[nr]|the|v[ao]n|zu"
)
_LONGEST_NAME = 7


@dataclass
class _Person:
    name: str
    marks: list[str]
    affiliations: list[str] = field(default_factory=list)


@dataclass
class AuthorList:
    """Collects names and institutions as they are read, and pairs them by marks and order."""

    _people: list[_Person] = field(default_factory=list)
    _institutions: list[tuple[list[str], str]] = field(default_factory=list)
    _group: list[_Person] = field(default_factory=list)
    """The latest run of names: an institution without a mark belongs to them."""

    def add_lines(self, lines: list[str], nameless: Collection[str] = ()) -> None:
        """Lines that may hold names, institutions or addresses, such as one author's block.

        Those that are `nameless` are known by their type to hold no name.
        """
        place, is_set_apart = "", False
        for given in lines:
            line = _without_notes(given)
            if given in nameless:
                is_place = place or names_institution(line) or line.startswith("^{")
                line, is_set_apart = line if is_place else "", is_set_apart or not place
            elif not place and not names_institution(re.split(r"[,•·|]", _MARK.split(line)[0])[0]):
                line = self._take_names(line)
            elif place and (is_set_apart or self._resumes_names(line)):
                self.add_affiliation(place)
                place, line = "", self._take_names(line)
            if place and line and _INSTITUTION.search(place) and self._starts_place(line, place):
                self.add_affiliation(place)
                place = ""
            if line:
                place = f"{place.rstrip(',')}, {line}" if place else line
        self.add_affiliation(place)

    def ensure_author(self, line: str) -> None:
        """An organisation may sign alone, under a name of one word."""
        if not self._people and re.fullmatch(r"[^\W\d][\w.-]+", line):
            self._people.append(_Person(line, []))

    def add_affiliation(self, text: str) -> None:
        """One institution, or several that each follow a mark."""
        text = re.sub(r"^(\d{1,2}) (?=[A-Z])", r"^{\1}", _without_notes(text))
        unmarked, *marked = _MARK.split(text)
        if len(marked) == 2 and not marked[1].strip(" ,.;"):  # The mark follows the name.
            unmarked, marked = "", [marked[0], unmarked]
        # Mathematics journals start each address with its owner's name.
        owners = [person for person in self._people if unmarked.startswith(person.name)]
        if place := _institution_name(unmarked.removeprefix(owners[0].name if owners else "")):
            self._institutions.append(([], place))
            for person in owners or self._group:
                person.affiliations.append(place)
        for marks, name in zip(marked[::2], marked[1::2], strict=True):
            if place := _institution_name(name):
                self._institutions.append((_MARK_PART.findall(marks), place))

    def add_note(self, text: str) -> None:
        """A footnote, which counts only if it names an institution."""
        text = _without_notes(text)
        if len(notes := _NEXT_WORKS_AT.split(text)) > 1:
            for note in notes:
                self.add_note(note)
        elif works_at := _WORKS_AT.match(text):
            place = _institution_name(text[works_at.end() :])
            self._institutions.append(([], place))
            for person in self._people:
                if person.name.split()[-1] in works_at[0] or "author" in works_at[0].lower():
                    person.affiliations.append(place)
        elif names_institution(text) and not is_sentence(text) and ":" not in text:
            self.add_affiliation(text)

    def authors(self) -> tuple[Author, ...]:
        places: dict[str, list[str]] = {}
        for marks, place in self._institutions:
            for mark in marks:
                places.setdefault(mark, []).append(place)
        only = self.affiliations() if len(self.affiliations()) == 1 else ()
        authors = []
        for person in self._people:
            marked = [place for mark in person.marks for place in places.get(mark, [])]
            found = tuple(dict.fromkeys(marked or person.affiliations))
            authors.append(Author(person.name, found or only))
        return tuple(dict.fromkeys(authors))

    def affiliations(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(place for _, place in self._institutions if place))

    def _take_names(self, line: str) -> str:
        """Add the names that the line starts with, and return the rest of it."""
        if line.startswith("^{") and (self._people or names_institution(line)):
            return line
        line = _DEGREE.sub("", _MEMBERSHIP.sub("", line))
        # Breaks keep their length, so that a position in one text holds in the other.
        masked = _NAME_BREAK.sub(lambda found: "\0" * len(found[0]), line)
        for match in _NAME_AND_MARKS.finditer(masked):
            name = re.sub(r"\(.*|^\W*(?:by|for|on behalf of) |\d", "", match[1]).strip(" :)")
            if names_institution(name):
                return line[match.start() :].strip()
            if _is_name(name):
                if self._group and self._group[-1].affiliations:
                    self._group = []
                marks = _MARK_PART.findall(",".join(_MARK.findall(match[2])))
                self._people.append(_Person(tidy(name), marks))
                self._group.append(self._people[-1])
        return ""

    @staticmethod
    def _resumes_names(line: str) -> bool:
        """A name with a mark or a bullet, or one in capitals before its institution."""
        first = re.split(r"[\^,•·|]", line)[0].removeprefix("and ").strip()
        if not _is_name(first) or names_institution(first):
            return False
        if re.match(r"[^,^]*[•·|]", line):
            return True
        return first.isupper() if names_institution(line) else "^{" in line

    @staticmethod
    def _starts_place(line: str, before: str) -> bool:
        """Whether this line starts another institution, the one before having had its address."""
        ended = bool(re.search(r"\d{4}.*[^,]$", before)) and names_institution(line)
        return ended or line.startswith("^{")


def names_institution(text: str) -> bool:
    return bool(_INSTITUTION.search(text)) and not _TEAM.search(text)


def _is_name(text: str) -> bool:
    parts = text.replace(".", ". ").split()
    if _TEAM.search(text):
        return len(parts) <= 2 * _LONGEST_NAME
    if len(parts) == 1:  # Only scripts without case write a whole name as one word.
        return text.isalpha() and text.lower() == text.upper()
    return (
        1 < len(parts) <= _LONGEST_NAME
        and not re.search(r"[:=/$@©]", text)
        and all(not part.islower() or _PARTICLE.fullmatch(part) for part in parts)
        and sum(part[0].isalpha() for part in parts) > 1
    )


def is_sentence(text: str, shortest: int = 8) -> bool:
    """Prose, unlike names and addresses, is mostly in lower case."""
    parts = text.split()
    return len(parts) >= shortest and sum(map(str.islower, parts)) > 0.55 * (len(parts) - 1)


def _without_notes(line: str) -> str:
    line = _NOTE.sub("", _ADDRESS.sub("", line))
    return tidy(_LOOSE_SIGNS.sub(_as_mark, line))


def _as_mark(match: re.Match[str]) -> str:
    return f"^{{{match[1]}}}" if match[1] else match[0]


def _institution_name(text: str) -> str:
    name = ", ".join(dict.fromkeys(filter(None, map(tidy, text.split(",")))))
    name = re.sub(r"^(?:\W|and\b)+|(?:[\s,;.:(&]|\(\s*\)|\band)+$", "", name)
    return name if sum(map(str.isalpha, name)) > 2 and not is_sentence(name[:80]) else ""
