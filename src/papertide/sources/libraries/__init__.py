"""What a reference manager or a literature database exports, as papers."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from pathlib import Path

from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE, read_text
from papertide.core.records.paper import Paper, has_public_id, may_merge, title_id
from papertide.core.text import title_key, words
from papertide.sources.libraries import bibtex, csl, tables, tagged
from papertide.sources.libraries.entries import PUBMED, LeftOut, byline_of
from papertide.sources.metadata import is_generic

_LIBRARY_LIMIT = 50 * MEGABYTE
_MOST_NAMESAKES = 20
"""An entry is compared with so many of the earlier ones that have its title."""
# BibTeX is last, since the notes of any other format may quote it.
_FORMATS = (csl, tables, tagged.RIS, tagged.PUBMED, tagged.WEB_OF_SCIENCE, tagged.ENDNOTE, bibtex)


@dataclass(frozen=True, slots=True)
class LibraryExport:
    papers: tuple[Paper, ...]
    left_out: dict[str, int]
    """How many entries were not used, by cause."""
    remarks: tuple[str, ...] = ()
    """What was lost of those that were used."""


def read_library(path: Path) -> LibraryExport:
    """The format is recognised by content."""
    text = read_text(path, _LIBRARY_LIMIT)
    if not text.strip():
        raise InputError(f"{path} is empty.")
    format = next((format for format in _FORMATS if format.recognises(text)), None)
    if format is None:
        raise InputError(
            f"{path} is not BibTeX, RIS, CSL-JSON, a table with a Title column, or the tagged "
            "text of PubMed, EndNote or Web of Science. Export it as RIS."
        )
    try:
        entries = list(format.read(text))
    except InputError as error:
        raise InputError(f"{path} cannot be read as a library: {error}.") from error
    usable = [entry for entry in entries if isinstance(entry, Paper)]
    papers = _merged(usable)
    left_out = Counter(entry.value for entry in entries if isinstance(entry, LeftOut))
    if repeats := len(usable) - len(papers):
        left_out[LeftOut.DUPLICATE.value] = repeats
    if not papers:
        causes = ", ".join(f"{count} {cause}" for cause, count in left_out.items())
        raise InputError(f"{path} has no usable entry ({causes or 'it lists none'}).")
    remarks = tuple(entry for entry in entries if isinstance(entry, str))
    return LibraryExport(papers, dict(left_out), remarks)


def _merged(papers: Iterable[Paper]) -> tuple[Paper, ...]:
    """Entries that share an id, a DOI or a telling title are one paper, unless their ids differ."""
    merged: list[Paper] = []
    places: dict[str, list[int]] = defaultdict(list)
    for paper in papers:
        title = "" if is_generic(paper.title) else title_key(paper.title)
        keys = list(filter(None, (paper.id, paper.doi, title)))
        known = (place for key in keys for place in places[key][:_MOST_NAMESAKES])
        place = next((place for place in known if _are_one(merged[place], paper)), len(merged))
        if place < len(merged):
            merged[place] = _combined(merged[place], paper)
        elif places[paper.id] and not has_public_id(paper):
            context = f"{byline_of(paper.authors, paper.date)} {paper.url}"
            merged.append(replace(paper, id=title_id(f"{paper.title} {context}")))
        else:
            merged.append(paper)
        for key in keys:
            places[key].append(place)
    return tuple(merged)


def _are_one(one: Paper, other: Paper) -> bool:
    if has_public_id(one) and has_public_id(other):
        return may_merge(one, other)
    if one.url.startswith(PUBMED) and other.url.startswith(PUBMED):
        return one.url == other.url
    names, others = (
        {word for word in words(" ".join(paper.authors)) if word[1:]} for paper in (one, other)
    )
    return not (names and others and names.isdisjoint(others))


def _combined(*copies: Paper) -> Paper:
    """The copy with the better id (arXiv's, then a DOI), its gaps filled from the other."""
    best, other = sorted(copies, key=lambda copy: (not has_public_id(copy), copy.id == copy.doi))
    gaps = (field.name for field in fields(Paper) if not getattr(best, field.name))
    return replace(best, **{name: getattr(other, name) for name in gaps})
