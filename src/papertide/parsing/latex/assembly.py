"""Put a `Document` together from a LaTeX source."""

import posixpath
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from papertide.core.records.document import Document, Figure, Paragraph, Reference, Section, Table
from papertide.core.text import tidy
from papertide.parsing.bundle import Bundle
from papertide.parsing.latex import bibliography, front_matter
from papertide.parsing.latex.expansion import Expander
from papertide.parsing.latex.floats import LatexFloat, image_names, table_rows
from papertide.parsing.latex.main_file import main_candidates
from papertide.parsing.latex.paragraphs import read_paragraphs
from papertide.parsing.latex.prose import Renderer, cited_keys
from papertide.parsing.latex.structure import PaperStructure
from papertide.parsing.latex.syntax import deepest_nesting, find_commands, unshield
from papertide.parsing.limits import DEEPEST_GROUP, Limits, UnreadableError
from papertide.parsing.section_tree import SectionTree

_IMAGE_SUFFIXES = (".pdf", ".png", ".jpg", ".jpeg", ".eps", ".ps", ".svg")
_MOST_NAMES_IN_WARNING = 10
_MOST_ATTEMPTS = 3
_FEWEST_WORDS_IN_WRAPPER = 200


def read_latex(bundle: Bundle, limits: Limits) -> Document:
    """Read the likeliest main file that has body text."""
    candidates = main_candidates(bundle, limits)[:_MOST_ATTEMPTS]
    if not candidates:
        raise UnreadableError("it is not a PDF and holds no TeX document")
    causes: list[str] = []
    for main in candidates:
        document = _Assembler(bundle, main, limits).document()
        words = sum(len(paragraph.text.split()) for paragraph in document.paragraphs)
        if "\\includepdf" in bundle.text(main) and words < _FEWEST_WORDS_IN_WRAPPER:
            causes.append("its TeX only wraps a PDF, which is not in the source")
        elif words and causes:
            guess = tidy(
                f"{candidates[0]} seemed to be the paper, but {causes[0]}. {main} is read."
            )
            return replace(document, warnings=(guess, *document.warnings))
        elif words:
            return document
        else:
            lacks_inputs = any("input" in warning for warning in document.warnings)
            missing = "; its input files are missing" if lacks_inputs else ""
            causes.append(f"its TeX has no body text{missing}")
    raise UnreadableError(causes[0])


class _Assembler:
    def __init__(self, bundle: Bundle, main: str, limits: Limits) -> None:
        self._expander = Expander(bundle, main, limits)
        self._expanded = self._expander.expand_file(main)
        text = self._expanded.text
        if deepest_nesting(text) > DEEPEST_GROUP:  # Each level would be scanned to its end again.
            raise UnreadableError(f"it is nested over the limit of {DEEPEST_GROUP:,} braces deep")
        self._structure = PaperStructure(text, self._expander.cleaner.listings)
        reader = bibliography.BibliographyReader(bundle, main, self._expander)
        self._references = reader.read(text, self._structure.bibliographies)
        self._renderer = Renderer(self._references, self._structure.numbering)
        paths = " ".join(cursor.argument() for _, cursor in find_commands(text, "graphicspath"))
        self._image_folders = ["", *re.findall(r"\{([^{}]*)\}", paths)]

    def document(self) -> Document:
        structure, renderer = self._structure, self._renderer
        references, paragraphs = self._references_and_body()
        warnings = self._warnings()  # Now, so that they speak of the body and not of its layout.
        authors = front_matter.BylineReader(renderer)
        authors.read(structure.front)
        document = Document(
            format="latex",
            title=front_matter.read_title(structure.front, renderer),
            abstract=front_matter.read_abstract(structure.front, renderer),
            authors=authors.byline.authors(),
            affiliations=authors.byline.affiliations(),
            sections=self._sections(),
            paragraphs=tuple(paragraphs),
            figures=tuple(map(self._figure, structure.floats.figures)),
            tables=tuple(map(self._table, structure.floats.tables)),
            references=tuple(references),
            warnings=warnings,
        )
        return front_matter.complete_from_title_page(document, authors)

    def _references_and_body(self) -> tuple[list[Reference], list[Paragraph]]:
        passages, text = self._structure.collector.passages, self._expanded.text
        typed = [passage for passage in passages if passage.under_references]
        if self._references or not typed:
            paragraphs = read_paragraphs(passages, self._expanded, self._renderer)
            return self._references, bibliography.link_typed_citations(self._references, paragraphs)
        body = [passage for passage in passages if not passage.under_references]
        paragraphs = read_paragraphs(body, self._expanded, self._renderer)
        entries = [self._renderer.text(passage.latex(text)) for passage in typed]
        return bibliography.read_typed_list(entries, paragraphs)

    def _sections(self) -> tuple[Section, ...]:
        headings, outline = self._structure.headings.found, SectionTree()
        starts = [*(heading.start for heading in headings), len(self._expanded.text)]
        for heading, span in zip(headings, pairwise(starts), strict=True):
            section = Section(
                title=self._renderer.text(heading.title).rstrip(".:"),
                number=heading.number,
                appendix=heading.appendix,
                label=heading.label,
                latex=self._expanded.source(*span),
            )
            outline.add(section, heading.rank)
        return tuple(outline.sections)

    def _figure(self, placed: LatexFloat) -> Figure:
        return Figure(
            caption=self._renderer.text(placed.caption),
            label=placed.label,
            number=placed.number,
            images=tuple(dict.fromkeys(map(self._image_path, image_names(placed.content)))),
            section=placed.section,
            cites=self._renderer.cites(placed.content),
            caption_latex=self._source(placed, placed.caption_span),
        )

    def _table(self, placed: LatexFloat) -> Table:
        rows = (tuple(map(self._renderer.text, row)) for row in table_rows(placed.content))
        return Table(
            caption=self._renderer.text(placed.caption),
            label=placed.label,
            number=placed.number,
            cells=tuple(row for row in rows if any(row)),
            section=placed.section,
            cites=self._renderer.cites(placed.content),
            caption_latex=self._source(placed, placed.caption_span),
            latex=self._source(placed, placed.span),
        )

    def _source(self, placed: LatexFloat, span: tuple[int, int]) -> str:
        start, end = (placed.offset + position for position in span)
        return self._expanded.source(start, end) if end > start else ""

    def _image_path(self, name: str) -> str:
        places = (posixpath.join(folder, name) for folder in self._image_folders)
        found = (self._expander.locate(place, *_IMAGE_SUFFIXES) for place in places)
        # A name that leads out of the source must not be handed on as a path to open.
        inside = "/".join(part for part in re.split(r"[/\\:]", name) if part.strip("."))
        return next(filter(None, found), tidy(inside))

    def _warnings(self) -> tuple[str, ...]:
        warnings = list(map(unshield, self._expander.warnings))
        listed = {work.key.lower() for work in self._references}
        if absent := [key for key in cited_keys(self._expanded.text) if key.lower() not in listed]:
            warnings.append(f"Cited, but in no bibliography: {_few(absent)}.")
        if unknown := _few(f"\\{name}" for name, _ in self._renderer.unknown.most_common()):
            warnings.append(f"Unknown commands were left out, and their text kept: {unknown}.")
        return tuple(dict.fromkeys(map(tidy, warnings)))


def _few(names: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = len(distinct) - _MOST_NAMES_IN_WARNING
    return ", ".join(distinct[:_MOST_NAMES_IN_WARNING]) + (f" and {more} more" if more > 0 else "")
