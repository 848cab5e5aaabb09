"""Model-written PDFs in the layouts that publishers use."""

from pathlib import Path

import pytest
from parsing.test_pdf import FILL, LEFT, OPENING, RIGHT, column, heading, passage, texts

from papertide.parsing.child import read_source

TITLE = "Grass slows the drift of dunes along the northern coast"
NAMES = ["Eva Lind", "Ana Clara Ribeiro da Costa", "Dev Roy"]
WIDE = [f"We saw that {FILL} and {FILL[:30]}", f"and then {FILL} and {FILL[:30]}", "in each year."]
ABSTRACT = " ".join(WIDE)
ENTRY = "Lind, E. and Roy, D. Sand on open beaches. J. Dune Res. 4, 1-9 (19{}0)."


def body(y):
    return column(LEFT, y, passage("One", 8)) + column(RIGHT, y, passage("Two", 8))


def front(document):
    return document.title, [author.name for author in document.authors], document.abstract


@pytest.mark.parametrize(
    "path", sorted(Path(__file__).with_name("pdfs").iterdir()), ids=lambda path: path.stem
)
def test_the_parts_of_a_small_journal_paper(path):
    document = read_source(path)
    title, names, abstract = front(document)
    assert title == "Grass slows the drift of coastal dunes"
    assert names == (NAMES if "author" in path.name else NAMES[::2])
    ends = ("Background Coastal", "Planting is a cheap defence.")
    if "structured" not in path.name:
        ends = ("We measured", "planting a cheap defence.")
    assert abstract.startswith(ends[0]) and abstract.endswith(ends[1])
    assert len(document.references) == (30 if "numbers" in path.name else 3)
    assert (len(document.paragraphs), document.warnings) == (2, ())


def test_a_masthead_and_keywords_beside_the_abstract(make_pdf):
    page = [
        (220, 40, "Coastal Engineering Notes 12 (2024) 1-9", 7),
        (210, 80, "Coastal Engineering Notes", 15),
        (220, 100, "journal homepage: www.example.org", 8),
        (LEFT, 140, TITLE, 13),
        (LEFT, 165, ", ".join(NAMES), 11),
        (LEFT, 180, "Embedded Systems, North University", 7, "italic"),
        (LEFT, 210, "a r t i c l e  i n f o", 8),
        *column(LEFT, 230, ["Article history:", "Received 3 May 2024", "Keywords:", "Dunes"], 7),
        (210, 210, "a b s t r a c t", 8),
        *column(210, 230, WIDE, 8),
        (400, 260, "© 2024 The Authors. All rights reserved.", 8),
        heading(300, "1. Introduction"),
    ]
    document = read_source(make_pdf(page + body(320)))
    assert front(document) == (TITLE, NAMES, ABSTRACT)
    assert texts(document) == [" ".join(passage(name, 8)) for name in ("One", "Two")]


def test_editors_in_the_margin_and_an_abstract_with_headings(make_pdf):
    margin = ["Edited by:", "Kim Park,", "South University", "Reviewed by:", "Lars Holm,", "Oslo"]
    page = [
        (200, 80, TITLE, 14, "bold"),
        (200, 110, "Eva Lind, Ana Clara Ribeiro da", 10, "bold"),
        (200, 122, "Costa, Dev Roy", 10, "bold"),
        *column(40, 130, margin, 7),
        (200, 170, "Abstract", 13, "bold"),
        (200, 200, "Background", 11, "bold"),
        *column(200, 216, WIDE),
        (200, 270, "Results", 11, "bold"),
        *column(200, 286, WIDE),
        (200, 350, "Introduction", 13, "bold"),
        *column(200, 370, WIDE * 3),
    ]
    abstract = f"Background {ABSTRACT} Results {ABSTRACT}"
    assert front(read_source(make_pdf(page))) == (TITLE, NAMES, abstract)


def test_a_bold_lead_and_references_that_have_no_heading_and_resume(make_pdf):
    lead = [(LEFT, 140 + 12 * row, line, 10, "bold") for row, line in enumerate(WIDE)]
    page = [(LEFT, 80, TITLE, 18), (LEFT, 110, "Eva Lind, Ana Clara Ribeiro da Costa & Dev Roy")]
    page += lead + column(LEFT, 182, WIDE * 4)
    entries = [f"{number}. {ENTRY.format(number)}" for number in range(1, 8)]
    last = [*column(LEFT, 80, entries[:4], 7), heading(200, "Methods")]
    last += column(LEFT, 220, WIDE) + column(LEFT, 300, entries[4:], 7)
    document = read_source(make_pdf(page, last))
    assert front(document) == (TITLE, NAMES, ABSTRACT)
    assert [work.year for work in document.references] == list(range(1910, 1980, 10))


def test_a_cover_in_large_type_and_an_abstract_that_turns_the_page(make_pdf):
    cover = [(LEFT, 80, "The Open Repository of Example University", 20, "bold")]
    cover += column(LEFT, 120, ["Deposited By Kim Park", f"To cite it: {TITLE}.", *WIDE])
    page = [(LEFT, 80, "Dunes adrift", 16, "bold"), (LEFT, 104, TITLE, 13)]
    page += [(LEFT, 130, " · ".join(NAMES), 10, "bold"), (LEFT, 160, "Abstract", 10, "bold")]
    page += [*column(LEFT, 175, WIDE), (LEFT, 700, "Communicated by: Lars Holm", 8)]
    cover[2] = (LEFT, 132, f"To cite it: Dunes adrift. {TITLE}.")
    last = [(LEFT, 80, "Conclusions Grass is a cheap defence."), (LEFT, 100, "Keywords Dunes")]
    last += [heading(130, "1 Introduction"), *column(LEFT, 150, WIDE * 3)]
    abstract = f"{ABSTRACT} Conclusions Grass is a cheap defence."
    assert front(read_source(make_pdf(cover, page, last))) == (
        (f"Dunes adrift: {TITLE}", NAMES, abstract)
    )


def test_biographies_after_the_references_are_none(make_pdf):
    last = [heading(80, "Literature Cited")]
    for row in range(8):
        last += [(LEFT, 100 + 20 * row, ENTRY.format(row), 8), (84, 110 + 20 * row, "Print.", 8)]
    last += column(LEFT, 300, passage("Eva Lind", 7), 8)
    assert len(read_source(make_pdf(OPENING + body(200), last)).references) == 8


def test_what_is_unsure_or_missing_is_told(make_pdf):
    entries = [f"[{number}] {ENTRY.format(number)}" for number in (1, 2, 5)]
    page = [*column(LEFT, 80, ["Some notes"]), *body(120), heading(300, "References")]
    warnings = read_source(make_pdf(page + column(LEFT, 320, entries, 8))).warnings
    assert "The title may be wrong: no line stands out as one." in warnings
    assert "Only 3 of 5 references were recognised." in warnings
    assert any(warning.startswith("Not recognised in the PDF: authors") for warning in warnings)


@pytest.mark.parametrize("has_group", [False, True])
def test_close_columns_are_told_apart_and_a_spanning_header_gives_a_picture(make_pdf, has_group):
    rows = [("Port", "Low", "Top"), ("Brest", "1.10", "7.50"), ("Dover", "0.80", "6.70")]
    page = [*OPENING, *column(LEFT, 200, passage("One")), (LEFT, 300, "Table 1: Ranges.", 9)]
    page += [(195, 320, "Spring")] * has_group
    for place, row in enumerate(rows):
        page += [(x, 332 + 12 * place, cell) for x, cell in zip((90, 190, 213), row, strict=True)]
    [table] = read_source(make_pdf(page)).tables
    assert table.cells == (() if has_group else tuple(rows))
    assert [place.startswith("#page=1&box=") for place in table.images] == [True] * has_group
