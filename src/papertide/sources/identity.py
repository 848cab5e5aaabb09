"""The id of a paper that comes from outside arXiv."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from papertide.core.markup import JsonNumber, json_text
from papertide.core.records.ids import arxiv_id, doi, title_id
from papertide.core.text import words

_FEWEST_TELLING_WORDS = 4
_FLOAT_ID = re.compile(r"(\d{3,4})[.,](\d{1,5})")
_FIVE_DIGITS_FROM = 1501
_PAGE_ENDINGS = ("/full", "/abstract", "/pdf", "/meta", ".pdf", ".full", ".abstract")


class PublicIds(NamedTuple):
    arxiv: str
    doi: str
    """The publisher's: arXiv's own DOI only repeats the arXiv id."""

    @property
    def url(self) -> str:
        if self.arxiv:
            return f"https://arxiv.org/abs/{self.arxiv}"
        return self.doi and f"https://doi.org/{self.doi}"

    def paper_id(self, title: str, context: str = "") -> str:
        """`context` tells apart papers with one title, such as "Editorial"."""
        return self.arxiv or self.doi or title_id(f"{title} {context}")


def public_ids(clues: Iterable[str]) -> PublicIds:
    """The first arXiv id and the first DOI in some fields or links."""
    found_arxiv = found_doi = ""
    for clue in clues:
        if preprint := arxiv_id(clue):
            found_arxiv = found_arxiv or preprint
        elif not found_doi and (found_doi := doi(clue) or ""):
            for ending in _PAGE_ENDINGS:  # Of a publisher's page whose address holds the DOI.
                found_doi = found_doi.removesuffix(ending)
    return PublicIds(found_arxiv, found_doi)


def with_lost_zeros(text: str) -> str:
    """An arXiv id that was taken for a number, as 704.001 was 0704.0010. Other text stays."""
    if parts := _FLOAT_ID.fullmatch(text):
        digits = 5 if int(parts[1]) >= _FIVE_DIGITS_FROM else 4
        return arxiv_id(f"{parts[1]:0>4}.{parts[2]:0<{digits}}") or text
    return text


def written_id(value: object) -> str:
    """An id in JSON, where it may be a number."""
    text = json_text(value)
    return with_lost_zeros(text) if isinstance(value, JsonNumber) else text


def is_generic(title: str) -> bool:
    """Whether unrelated papers are likely to share the title."""
    return len(words(title)) < _FEWEST_TELLING_WORDS
