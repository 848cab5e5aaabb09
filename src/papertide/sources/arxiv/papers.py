"""One arXiv paper, built the same way from each of arXiv's formats."""

import datetime as dt
from collections.abc import Iterable

from papertide.core.categories import ALIASES
from papertide.core.errors import InputError
from papertide.core.records import ids
from papertide.core.records.paper import Paper
from papertide.core.text import tidy
from papertide.sources.names import Byline
from papertide.sources.tex import from_loose_tex


def arxiv_paper(
    reference: str,
    *,
    title: str,
    abstract: str,
    byline: Byline,
    categories: Iterable[str],
    day: dt.date | None = None,
    version: int | None = None,
    doi: str = "",
    comment: str = "",
    venue: str = "",
) -> Paper:
    """`abstract` is taken as it is, so it must be tidy already: tidying twice is slow."""
    found = ids.arxiv_reference(reference)
    if found is None:
        raise InputError(f"{tidy(reference)[:60]!r} is not an arXiv id")
    paper_id, named_version = found
    if not (title := from_loose_tex(title)):
        raise InputError(f"{paper_id} has no title")
    return Paper(
        id=paper_id,
        title=title,
        abstract=abstract,
        authors=byline.authors,
        categories=tuple(dict.fromkeys(ALIASES.get(code, code) for code in categories if code)),
        date=day,
        source="arxiv",
        version=named_version or version,
        doi=(doi and ids.doi(doi)) or "",
        url=f"https://arxiv.org/abs/{paper_id}",
        pdf_url=f"https://arxiv.org/pdf/{paper_id}",
        comment=tidy(comment),
        venue=tidy(venue),
        institutions=byline.institutions,
    )
