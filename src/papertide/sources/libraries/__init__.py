"""A reference manager's export: BibTeX or BibLaTeX, RIS, CSL-JSON or Zotero's CSV."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from pathlib import Path

from papertide.core.errors import InputError
from papertide.core.files import MEGABYTE, read_text
from papertide.core.records.paper import Paper
from papertide.core.text import title_key
from papertide.sources.identity import is_generic
from papertide.sources.libraries import bibtex, csl, ris, zotero_csv
from papertide.sources.libraries.reference import LeftOut

LIBRARY_LIMIT = 50 * MEGABYTE

# BibTeX comes last: the notes of any other format may quote it.
_FORMATS = (csl, zotero_csv, ris, bibtex)


@dataclass(frozen=True, slots=True)
class LibraryExport:
    papers: tuple[Paper, ...]
    left_out: dict[str, int]
    """How many entries were not used, by cause."""


def read_library(path: Path) -> LibraryExport:
    text = read_text(path, LIBRARY_LIMIT)
    form = next((form for form in _FORMATS if form.recognises(text)), None)
    if form is None:
        cause = "is not BibTeX, RIS, CSL-JSON or Zotero CSV" if text.strip() else "is empty"
        raise InputError(f"{path} {cause}.")
    try:
        entries = list(form.read(text))
    except InputError as error:
        raise InputError(f"{path} cannot be read as a library: {error}.") from error
    usable = [entry for entry in entries if isinstance(entry, Paper)]
    papers = _merged(usable)
    left_out = Counter(entry.value for entry in entries if isinstance(entry, LeftOut))
    left_out[LeftOut.DUPLICATE.value] = len(usable) - len(papers)
    if not papers:
        causes = ", ".join(f"{count} {cause}" for cause, count in (+left_out).items())
        raise InputError(f"{path} has no usable entry ({causes or 'it lists none'}).")
    return LibraryExport(papers, dict(+left_out))


def _merged(papers: Iterable[Paper]) -> tuple[Paper, ...]:
    """Entries that share an id, a DOI or a telling title are one paper."""
    merged: list[Paper] = []
    places: dict[str, int] = {}
    for paper in papers:
        title = "" if is_generic(paper.title) else title_key(paper.title)
        keys = list(filter(None, (paper.id, paper.doi, title)))
        place = next((places[key] for key in keys if key in places), len(merged))
        if place < len(merged):
            merged[place] = _combined(merged[place], paper)
        else:
            merged.append(paper)
        places.update(dict.fromkeys(keys, place))
    return tuple(merged)


def _combined(*twins: Paper) -> Paper:
    """The twin with the better id (arXiv's, then a DOI), its gaps filled from the other."""
    best, other = sorted(twins, key=lambda paper: (paper.id[:3] == "pt-", paper.id == paper.doi))
    gaps = (field.name for field in fields(Paper) if not getattr(best, field.name))
    return replace(best, **{name: getattr(other, name) for name in gaps})
