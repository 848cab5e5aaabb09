"""When two records are the same paper, and what the one record then holds."""

from dataclasses import fields, replace

from papertide.core.records.ids import arxiv_id
from papertide.core.records.paper import Paper
from papertide.core.text import title_key, words

# Shorter titles ("Editorial", "Reply to a comment") recur, even with the same author.
_DISTINCTIVE_TITLE = 25


def aliases(paper: Paper) -> list[str]:
    """The names under which another source may know the paper, the surest first."""
    names = [paper.id]
    if paper.doi and paper.doi != paper.id:
        names.append(paper.doi)
    title = title_key(paper.title)
    if len(title) >= _DISTINCTIVE_TITLE and paper.authors:
        family = "".join(words(paper.authors[0])[-1:])
        names.append(f"title:{title[:200]}:{family}")
    return names


def may_merge(stored_id: str, incoming_id: str) -> bool:
    """Two arXiv ids are two papers, whatever title or journal DOI they share."""
    return stored_id == incoming_id or not (arxiv_id(stored_id) and arxiv_id(incoming_id))


def merge(stored: Paper, incoming: Paper) -> Paper:
    """A later version wins, as does any source over a reader's own export; the rest fills gaps."""
    is_later = incoming.id == stored.id and (incoming.version or 0) > (stored.version or 0)
    outranks = stored.source == "library" and incoming.source != "library"
    first, second = (incoming, stored) if is_later or outranks else (stored, incoming)
    filled = {
        field.name: getattr(second, field.name)
        for field in fields(Paper)
        if not getattr(first, field.name)
    }
    merged = replace(first, **filled)
    return replace(
        merged,
        id=stored.id,
        date=merged.date if outranks else stored.date or incoming.date,
        categories=tuple(dict.fromkeys(first.categories + second.categories)),
    )
