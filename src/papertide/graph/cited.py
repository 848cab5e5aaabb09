"""Whether a draft cites a paper already, judged from the draft alone."""

import re

from papertide.core.records.document import Document, Reference
from papertide.core.records.paper import Paper
from papertide.core.text import title_key, words
from papertide.graph.titles import Identity, likeness

_TELLING_TITLE = 25
"""A shorter title, in letters, may stand in a text by chance."""
_YEARS_TO_APPEAR = (0, 1)
"""A reference may give the year of the journal, which comes after the preprint's."""
_TITLE_WORD_IN_KEY = re.compile(r"[a-z]+\W?\d{4}\W?([a-z]{3,})")


class CitedBy:
    """The papers that a draft cites, and the draft's own."""

    def __init__(self, draft: Document) -> None:
        self._references = (*draft.references, Reference("", draft.title))
        self._ids = {id for one in draft.references for id in (one.arxiv_id, one.doi) if id}
        texts = [one.text for one in draft.paragraphs] + [one.text for one in draft.references]
        self._letters = title_key(" ".join(texts))

    def __contains__(self, paper: Paper) -> bool:
        title = title_key(paper.title)
        return (
            not self._ids.isdisjoint((paper.id, paper.doi))
            or (len(title) >= _TELLING_TITLE and title in self._letters)
            or any(_names(reference, paper) for reference in self._references)
        )


def _names(reference: Reference, paper: Paper) -> bool:
    year = paper.date.year if paper.date else None
    if reference.title:
        cited = Identity(reference.title, reference.authors, reference.year)
        return bool(likeness(cited, Identity(paper.title, paper.authors, year)))
    # Physics prints no titles. Among papers on the very passage, an author and a year will do.
    if reference.arxiv_id or not (reference.authors and reference.year and paper.authors and year):
        return False
    hint = _TITLE_WORD_IN_KEY.fullmatch(reference.key)
    return (
        words(reference.authors[0])[-1:] == words(paper.authors[0])[-1:]
        and reference.year - year in _YEARS_TO_APPEAR
        and (hint is None or hint[1] in title_key(paper.title))
    )
