"""The works that a paper leans on, under names by which a reader can find them."""

import re
from collections.abc import Mapping, Sequence
from textwrap import shorten

from papertide.core.records.document import Document, Reference
from papertide.core.records.paper import Paper
from papertide.core.records.report import CitedWork
from papertide.reports.paper_structure import Role, mentions_by_paragraph

# What a mention counts for, by the role of its paragraph. Any other role counts 1.
_MENTIONS: dict[Role, float] = {"related": 0.4, "appendix": 0.3, "aside": 0}
_MOST_WORKS = 3
_LONGEST_ENTRY = 200
_TITLE_WORD = re.compile(r"\W*[^\W\d_][\w’'/–-]*\W*")
_FEWEST_TITLE_WORDS = 4
_NO_TITLE = re.compile(r"^in |\bet al\b|\b[A-Z]\.,")
"""The name of a volume, or more of the authors."""
_UNPUBLISHED = re.compile(
    r"(?i)\b(?:submitted|unpublished|in prep(?:\.|aration|$)|(?:private|personal) comm)"
)


def cited_works(document: Document, stored: Mapping[int, Paper]) -> list[CitedWork]:
    """Those that can be found, the most leaned on first. `stored` has the papers of some."""
    references = document.references
    weights = [0.0] * len(references)
    citing: list[list[int]] = [[] for _ in references]
    for paragraph, role, targets in mentions_by_paragraph(document, "citation"):
        for target in targets:
            # One of a long list of citations is hardly leaned on.
            weights[target] += _MENTIONS.get(role, 1) / len(targets) ** 0.5
            citing[target].append(paragraph)
    order = sorted(range(len(references)), key=lambda place: -weights[place])
    return [
        _work(references[place], stored.get(place), citing[place])
        for place in order
        if place in stored or _can_be_found(references[place])
    ]


def leaned_on(works: Sequence[CitedWork]) -> tuple[CitedWork, ...]:
    leaned = (work for work in works[:_MOST_WORKS] if work.mentions > 1)
    return tuple(sorted(leaned, key=lambda work: -work.mentions))


def _can_be_found(reference: Reference) -> bool:
    """A bibliography also holds notes, web pages and work that has not appeared."""
    if reference.arxiv_id or reference.doi:
        return bool(reference.title or reference.text)
    if not (reference.authors and reference.year) or _UNPUBLISHED.search(reference.text):
        return False
    has_page = len(re.findall(r"\d+", reference.text)) > 1
    return bool(reference.title) or has_page


def _name(reference: Reference) -> str:
    """What was taken for a short title is often part of a name or a journal: the entry is safer."""
    words = reference.title.split()
    plain = sum(bool(_TITLE_WORD.fullmatch(word)) for word in words)
    is_title = plain >= max(_FEWEST_TITLE_WORDS, 0.7 * len(words))
    if (is_title and not _NO_TITLE.search(reference.title)) or not reference.text:
        return reference.title.strip('"“”')
    return shorten(reference.text.replace("[?]", ""), _LONGEST_ENTRY, placeholder="…")


def _work(reference: Reference, paper: Paper | None, citing: Sequence[int]) -> CitedWork:
    named = Paper(reference.arxiv_id or reference.doi, "")
    return CitedWork(
        title=paper.title if paper else _name(reference),
        paper=paper.id if paper else "",
        link=(paper or named).link,
        mentions=len(citing),
        paragraph=citing[0] if citing else None,
    )
