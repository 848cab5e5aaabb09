"""What a reference or a paper says about which work it means, in a form that can be compared.

References that say the same have one spelling, so a work that is cited a million times still has
only a few, and only those are ever compared.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from papertide.core.records.graph import Citation
from papertide.core.records.paper import Paper, arxiv_id
from papertide.core.text import fold, stable_hash, title_key, words
from papertide.graph.titles import Identity, family_name, title_letters, title_stems

BY_SCHOLAR = "semantic-scholar"
_FOUND_BY = ("arxiv-id", "doi", "title", "work", BY_SCHOLAR)
_LONGEST_TEXT = 300
_AUTHORS_KEPT = 4
_SPECIFIC_WORDS, _SPECIFIC_LETTERS = 4, 25
_FEWEST_LETTERS_OF_ENTRY = 30
_OPENING, _ENDING, _SHORT_ENDING = 14, 20, 8
_NO_PLACE = re.compile(
    r"(?:https?:|www\.|doi\b|arxiv\b|10\.\d{4,9}/)[:\s]*\S+|\d{4}\.\d{4,5}|/\d{7}"  # Links.
    r"|\b(?:no|nr|number|issue)\b\.?\s*\d+|\(\d{1,3}(?:[-–]\d+)?\)"  # Issues.
    r"|(?<=\d)\s*[-–—]+\s*[a-z]?\d+"  # Last pages.
)
_NUMBER = re.compile(r"\d+")


@dataclass(frozen=True)
class WorkSpelling:
    title: str = ""
    """In lower case."""
    authors: tuple[str, ...] = ()
    """Each as an initial and a family name. Of a reference, only the first few."""
    year: int | None = None
    arxiv_id: str = ""
    doi: str = ""
    """Or any other id of a paper."""
    journal: str = ""
    place: str = ""
    """The volume and first page; or the whole entry, if nothing else tells which work it is."""
    readers: str = ""
    """Those to whom it is private."""
    paper_id: str = ""
    """Set if this is no reference, but a stored paper's own record."""
    aliases: tuple[str, ...] = ()
    """That paper's other ids."""

    def __hash__(self) -> int:
        return self.id

    @cached_property
    def id(self) -> int:
        said = self.title, self.authors, self.year, self.arxiv_id, self.doi, self.journal
        return _key(*said, self.place, self.readers, self.paper_id)

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return tuple(sorted({self.arxiv_id, self.doi, *self.aliases} - {""}))

    @cached_property
    def families(self) -> tuple[str, ...]:
        return tuple(author.rpartition(" ")[2] for author in self.authors)

    @cached_property
    def letters(self) -> str:
        return title_letters(self.title)

    @cached_property
    def stems(self) -> list[str]:
        return title_stems(self.title)

    @cached_property
    def is_specific(self) -> bool:
        """Whether the title is long enough that unrelated works seldom share it."""
        return len(self.letters) >= _SPECIFIC_LETTERS or len(words(self.title)) >= _SPECIFIC_WORDS

    @cached_property
    def identity(self) -> Identity:
        return Identity(self.title, self.authors, self.year)

    @cached_property
    def keys(self) -> dict[str, int]:
        """By their columns. Spellings with no id in common are compared only if they share one.

        Titles that differ a little still have the same opening or the same ending.
        """
        first = self.families[:1]
        keys = {}
        if self.is_specific:
            keys["by_title"] = _key(self.letters)
        elif self.letters and first:
            keys["by_title"] = _key(self.letters, first)
        if self.place:
            keys["by_place"] = _key(self.place, self.year, first)
        if self.letters and first and not self.paper_id:
            stems = "".join(self.stems)
            keys["by_opening"] = _key(stems[:_OPENING], first)
            ending = _ENDING if len(stems) > _OPENING + _ENDING else _SHORT_ENDING
            keys["by_ending"] = _key(stems[-ending:], first)
        return keys


def is_stated(citation: Citation) -> bool:
    """Whether a user named its paper, which then stands whatever the merge finds."""
    return bool(citation.paper_id) and citation.resolved_by not in _FOUND_BY


def spelling_of_citation(citation: Citation, readers: str = "") -> WorkSpelling | None:
    """None if the entry says too little to tell which work it means."""
    if citation.paper_id and is_stated(citation):
        return WorkSpelling("", (), None, *_ids_of(citation.paper_id, ""), readers=readers)
    in_doi = arxiv_id(citation.doi)  # arXiv's own DOIs say no more than its ids.
    ids = (citation.arxiv_id or in_doi, "") if in_doi else (citation.arxiv_id, citation.doi)
    # The service has compared the authors already, so they cannot cast doubt on its id.
    is_vouched = citation.resolved_by == BY_SCHOLAR and citation.arxiv_id
    authors = () if is_vouched else _short_names(citation.authors[:_AUTHORS_KEPT])
    place = _volume_and_page(citation) if authors and citation.year else ""
    journal = "".join(filter(str.isalpha, title_key(citation.venue))) if place else ""
    said = _title(citation.title), authors, citation.year, *ids, journal[:_LONGEST_TEXT]
    spelling = WorkSpelling(*said, place, readers)
    if spelling.ids or spelling.keys:
        return spelling
    entry = title_key(citation.text)[:_LONGEST_TEXT]
    is_telling = len(entry) >= _FEWEST_LETTERS_OF_ENTRY or (citation.title and citation.authors)
    return WorkSpelling(*said, entry, readers) if entry and is_telling else None


def spelling_of_paper(paper: Paper, aliases: Collection[str]) -> WorkSpelling:
    return WorkSpelling(
        _title(paper.title),
        _short_names(paper.authors),
        paper.date.year if paper.date else None,
        *_ids_of(paper.id, paper.doi),
        paper_id=paper.id,
        aliases=tuple(sorted({paper.id, *aliases})),
    )


def _ids_of(paper_id: str, doi: str) -> tuple[str, str]:
    return (paper_id, doi) if arxiv_id(paper_id) else ("", doi or paper_id)


def _title(title: str) -> str:
    return fold(title).strip(" .,")[:_LONGEST_TEXT]


def _short_names(authors: Sequence[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(_short_name, authors)))


@lru_cache(maxsize=1 << 15)
def _short_name(author: str) -> str:
    family = family_name(author)
    given = [word for word in words(author) if word != family]
    return f"{given[0][0]} {family}" if family and given else family


def _volume_and_page(citation: Citation) -> str:
    """The first two numbers of the entry, after its title and apart from links, issue and year."""
    text = citation.text[-_LONGEST_TEXT:]
    text = fold(text.rpartition(citation.title)[2] if citation.title else text)
    numbers = [number.lstrip("0") for number in _NUMBER.findall(_NO_PLACE.sub(" ", text))]
    if str(citation.year) in numbers:
        numbers.remove(str(citation.year))
    return " ".join(numbers[:2]) if len(numbers) > 1 else ""


def _key(*parts: object) -> int:
    return stable_hash(*parts) >> 1  # The stores' integers have a sign.
