"""Which paper a file is. Its name may suggest one, but only what it holds can settle that."""

import re
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz

from papertide.core.categories import find_category
from papertide.core.records.document import Document
from papertide.core.records.paper import Paper, arxiv_reference, title_id
from papertide.core.text import tidy, title_key, words
from papertide.graph.dates import end_of_month
from papertide.graph.titles import Identity, likeness

_ID_IN_NAME = re.compile(
    r"(?:arxiv[-_:. ]?)?(?:(?P<new>\d{4}\.\d{4,5})|(?P<archive>[a-z-]+)[_-]?(?P<number>\d{7}))"
    r"(?P<version>v\d{1,3})?(?![a-z\d])",
    re.IGNORECASE,
)
_ONLY_ENDINGS = re.compile(r"(?i)(?: ?\(\d+\)|\.(?:pdf|tex|ltx|tar|t?gz|zip|bz2|xz))*")
"""What follows the id in a download's name, where a browser may number the copies."""
_SAME_TITLE, _SAME_ABSTRACT = 92, 70
"""Of 100. Unrelated abstracts reach about 45, by their common letters."""


class ArxivName(NamedTuple):
    id: str
    number: int | None
    is_whole: bool
    """Whether the file is named just as arXiv's downloads are."""


def arxiv_name(path: Path) -> ArxivName | None:
    """The arXiv paper that a file's name begins with."""
    match = _ID_IN_NAME.match(path.name)
    if match is None:
        return None
    archive = (match["archive"] or "").rstrip("-")
    if archive and not find_category(archive):  # Such as scan0101001.pdf.
        return None
    paper_id = match["new"] or f"{archive}/{match['number']}"
    found = arxiv_reference(paper_id + (match["version"] or ""))
    return found and ArxivName(*found, bool(_ONLY_ENDINGS.fullmatch(path.name, match.end())))


def described(path: Path, document: Document, arxiv_id: str = "") -> Paper:
    """The paper as its file shows it. A service's record outranks this."""
    title = document.title or tidy(path.stem)
    return Paper(
        id=arxiv_id or title_id(title if document.title else title + document.opening),
        title=title,
        abstract=document.abstract,
        authors=tuple(author.name for author in document.authors),
        date=end_of_month(arxiv_id) if arxiv_id else None,
        source="library",
        institutions=document.affiliations,
    )


def is_text_of(paper: Paper, document: Document) -> bool:
    """Whether a text that is said to be this paper's has its title, or else its abstract."""
    names = [author.name for author in document.authors]
    titles = [title_key(text) for text in (paper.title, document.title)]
    abstracts = [" ".join(words(text)) for text in (paper.abstract, document.abstract)]
    return bool(
        likeness(Identity(paper.title, paper.authors), Identity(document.title, names))
        or (all(titles) and fuzz.ratio(*titles) >= _SAME_TITLE)
        or (all(abstracts) and fuzz.ratio(*abstracts) >= _SAME_ABSTRACT)
    )
