"""ResearchArcade's sixteen arXiv tables, each after those that it refers to."""

import datetime as dt
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from papertide.core.records.graph import Category, Citation, Figure, Paragraph, Table, VersionAuthor
from papertide.core.records.kinds import KINDS, kind_of
from papertide.core.records.paper import Paper, arxiv_id, arxiv_reference
from papertide.core.text import tidy
from papertide.graph.exchange import cells
from papertide.graph.exchange.layout import (
    BatchStep,
    Column,
    IncomingRow,
    TableLayout,
    derived,
    key,
    number,
    position,
    row_number,
    structure,
    text,
)
from papertide.graph.titles import title_index_key
from papertide.store import papers
from papertide.store.database import Connection
from papertide.store.graph import queries

_PAPER = "paper_arxiv_id"
_OF_PAPER = key(_PAPER, "version_id", cells.version_id)
_CITED = "arxiv_id", "paper_id", "work_id.arxiv_id"
_ID = number("id", "id")
_LABEL = Column(
    "label", ("label",), partial(cells.inside, "label"), partial(cells.wrapped, "label")
)
_CAPTION = Column(
    "caption",
    ("caption", "caption_latex"),
    partial(cells.inside, "caption"),
    lambda plain, latex: cells.wrapped("caption", latex or plain),
    source="caption_latex",
)
_PLACE = derived("paragraph_id", "paragraph_id.place", type=int, required=True)
_HEADING = derived("paper_section", "paragraph_id.heading")


def _layout(name: str, kind: str, *columns: Column, **options: Any) -> TableLayout:
    return TableLayout(f"arxiv_{name}", KINDS[kind], columns, **options)


def _part(name: str, kind: str, *columns: Column, via: str = "", **options: Any) -> TableLayout:
    """A table of parts of papers' texts. A submission's text has its own table."""
    where = {f"{via}version_id.submission_id": False}
    return _layout(name, kind, *columns, where=where, **{"version": _PAPER} | options)


def _metadata(id: str, title: str, abstract: str, *paper: Any) -> str:
    authors, categories, day = paper
    url = f"https://arxiv.org/abs/{id}" if arxiv_id(id) else ""
    fields = {"id": id, "title": title, "abstract": abstract, "authors": authors or []}
    more = {"published": day and str(day), "categories": categories or [], "url": url}
    return cells.json_text(fields | more)


def _version(entry: IncomingRow) -> dict[str, Any]:
    paper, stated = arxiv_reference(entry.values["id"]) or (entry.values["id"], None)
    given = entry.values.get
    return {"paper_id": given("paper_id") or paper, "number": given("number") or stated}


def _author_source(entry: IncomingRow) -> dict[str, Any]:
    id = entry.values["id"]
    other = "openreview" if id.startswith("~") else "byline"
    return {"source": "semantic-scholar" if id.isdecimal() else other}


def _day(time: dt.datetime | None) -> str:
    return str(time.date()) if time else ""


def _cited(named: str | None, paper_id: str | None, of_work: str | None) -> str | None:
    return named or arxiv_id(paper_id or "") or of_work or None


def _category_number(stored: str | None, code: str) -> str | None:
    return stored or cells.as_number(code)


def _first(images: Sequence[str] | None) -> str:
    return images[0] if images else ""


def _floats(noun: str) -> tuple[TableLayout, TableLayout]:
    """Which paper has a figure or table, and which paragraphs refer to it."""
    target = f"{noun}_id"
    return (
        _part(f"paper_{noun}s", f"{noun}s", _OF_PAPER, number(target, "id"), defines=False),
        _part(
            f"paragraph_{noun}s",
            f"paragraph_{noun}s",
            row_number("paragraph_id", target),
            number("paragraph_id", "paragraph_id"),
            number(target, target),
            derived(_PAPER, "paragraph_id.version_id"),
            derived("paper_section_id", "paragraph_id.section_id", write=cells.as_number),
            via="paragraph_id.",
        ),
    )


def _paragraph_of(paper: str) -> BatchStep:
    by = {"version_id": paper, "heading": "paper_section", "place": "paragraph_id"}
    return _look_up("paragraph_id", Paragraph, by)


def _look_up(field: str, record: type, by: Mapping[str, str]) -> BatchStep:
    """Point `field` at the row whose fields hold these cells, or else at a placeholder."""

    def described(entry: IncomingRow) -> tuple[Any, ...]:
        given = {name: entry.cells.get(column) for name, column in by.items()}
        if "version_id" in given:
            given["version_id"] = cells.version_id(given["version_id"] or "")
        return tuple("" if value is None else value for value in given.values())

    def step(connection: Connection, entries: Sequence[IncomingRow]) -> None:
        wanted = [(entry, described(entry)) for entry in entries if not entry.values.get(field)]
        firsts = {values[0] for _, values in wanted}
        rows = queries.stored_values(
            connection, kind_of(record), next(iter(by)), firsts, ["id", *by]
        )
        ids = {tuple(row[name] for name in by): row["id"] for row in rows}
        for entry, values in wanted:
            entry.values[field] = ids.get(values) or "/".join(map(str, values))

    return step


def _in_given_order(record: type) -> BatchStep:
    """The tables give these rows no position. Each comes after those that its version has."""

    def step(connection: Connection, entries: Sequence[IncomingRow]) -> None:
        versions = {entry.values["version_id"] for entry in entries}
        names = ["id", "version_id", "position"]
        rows = queries.stored_values(connection, kind_of(record), "version_id", versions, names)
        placed = {row["id"]: row["version_id"] for row in rows if row["position"] is not None}
        counts = Counter(placed.values())
        for values in (entry.values for entry in entries if entry.values["id"] not in placed):
            values["position"] = counts[values["version_id"]]
            counts[values["version_id"]] += 1

    return step


def _keep_papers(connection: Connection, entries: Sequence[IncomingRow]) -> None:
    stored = papers.put(connection, [_paper(entry) for entry in entries])
    for entry, paper in zip(entries, stored, strict=True):
        entry.values["paper_id"] = paper.id


def key_titles(_connection: Connection, entries: Sequence[IncomingRow]) -> None:
    for entry in entries:
        entry.values["title_key"] = title_index_key(entry.values.get("title", ""))


def _paper(entry: IncomingRow) -> Paper:
    values, metadata = entry.values, {}
    with suppress(ValueError):  # The row is of use without it, and its cell is kept.
        metadata = cells.structure(entry.cells.get("metadata") or "{}")

    def listed(name: str) -> tuple[str, ...]:
        found = metadata.get(name) if isinstance(metadata, dict) else None
        return tuple(tidy(str(item)) for item in found) if isinstance(found, list) else ()

    return Paper(
        values["paper_id"],
        tidy(values.get("title", "")),
        tidy(values.get("abstract", "")),
        listed("authors"),
        listed("categories"),
        values["time"].date() if "time" in values else None,
        source="library",
    )


LAYOUTS = (
    _layout(
        "papers",
        "versions",
        row_number("id"),
        key("arxiv_id", "id", cells.version_id),
        Column("base_arxiv_id", ("paper_id",), cells.paper_id),
        position("version", "number", 0),
        text("title"),
        text("abstract"),
        Column("submit_date", ("time",), cells.moment, _day, spells=dt.date),
        derived(
            "metadata",
            *("id", "title", "abstract"),
            *("paper_id.authors", "paper_id.categories", "paper_id.date"),
            write=_metadata,
        ),
        text("research_question"),
        text("method_description"),
        where={"submission_id": False},
        complete=_version,
        steps=(_keep_papers,),
    ),
    _layout(
        "authors",
        "authors",
        row_number("id"),
        key("semantic_scholar_id", "id"),
        text("name"),
        text("homepage"),
        where={"venue": False},
        or_named_in=VersionAuthor,
        complete=_author_source,
    ),
    _layout(
        "categories",
        "categories",
        Column("id", ("number", "id"), cells.identifier, _category_number),
        key("name", "id"),
        text("description"),
        overrides=("number",),
    ),
    _part(
        "sections",
        "sections",
        _ID,
        text("content", "latex"),
        text("title"),
        Column("appendix", ("appendix",), bool, type=bool),
        _OF_PAPER,
        position("section_in_paper_id", "position", 1),
    ),
    _part(
        "paragraphs",
        "paragraphs",
        _ID,
        position("paragraph_id", "place", 0),
        Column(
            "content", ("text", "latex"), write=lambda prose, latex: latex or prose, source="latex"
        ),
        _OF_PAPER,
        text("paper_section", "heading"),
        number("section_id", "section_id", required=False),
        position("paragraph_in_paper_id", "position", 0),
    ),
    _part(
        "figures",
        "figures",
        _ID,
        _OF_PAPER,
        Column("path", ("images",), lambda path: (path,), _first),
        _CAPTION,
        _LABEL,
        text("name", "number"),
        steps=(_in_given_order(Figure),),
    ),
    _part(
        "tables",
        "tables",
        _ID,
        _OF_PAPER,
        derived("path", write=str),
        _CAPTION,
        _LABEL,
        text("table_text", "latex"),
        steps=(_in_given_order(Table),),
    ),
    _part(
        "citations",
        "citations",
        _ID,
        key("citing_arxiv_id", "version_id", cells.version_id),
        Column("cited_arxiv_id", _CITED, cells.paper_id, _cited),
        text("bib_title", "title"),
        text("bib_key", "key"),
        structure("citing_sections", Citation, "headings"),
        structure("citing_paragraphs", Citation, "paragraphs"),
        version="citing_arxiv_id",
        steps=(_in_given_order(Citation), key_titles),
    ),
    _part(
        "paper_authors",
        "version_authors",
        _OF_PAPER,
        key("author_id", "author_id"),
        position("author_sequence", "position", 1),
        text("author_name", "name"),
    ),
    _part(
        "paper_category",
        "version_categories",
        _OF_PAPER,
        derived(
            "category_id",
            *("category_id.number", "category_id"),
            write=_category_number,
            required=True,
            remembered=False,
        ),
        steps=(_look_up("category_id", Category, {"number": "category_id"}),),
    ),
    *_floats("figure"),
    *_floats("table"),
    _part(
        "paragraph_references",
        "paragraph_references",
        row_number("paragraph_id", "label"),
        _PLACE,
        _HEADING,
        derived(_PAPER, "paragraph_id.version_id", required=True),
        key("reference_label", "label", str),
        Column(
            "reference_type",
            ("kind",),
            write=lambda kind: kind if kind in ("figure", "table") else "",
        ),
        via="paragraph_id.",
        steps=(_paragraph_of(_PAPER),),
    ),
    _part(
        "paragraph_citations",
        "paragraph_citations",
        row_number("paragraph_id", "citation_id"),
        _PLACE,
        _HEADING,
        derived("citing_arxiv_id", "paragraph_id.version_id", required=True),
        derived("bib_key", "citation_id.key", required=True),
        derived("cited_arxiv_id", *(f"citation_id.{path}" for path in _CITED), write=_cited),
        derived("paragraph_global_id", "paragraph_id", write=cells.as_number),
        via="paragraph_id.",
        version="citing_arxiv_id",
        complete=lambda entry: {
            "paragraph_id": cells.identifier(entry.cells.get("paragraph_global_id") or "")
        },
        steps=(
            _paragraph_of("citing_arxiv_id"),
            _look_up("citation_id", Citation, {"version_id": "citing_arxiv_id", "key": "bib_key"}),
        ),
    ),
)
