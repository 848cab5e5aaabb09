"""Small drawn PDFs, each with one difficulty of page layout."""

import pytest

from papertide.core.records.document import Author
from papertide.parsing.child import read_source
from papertide.parsing.limits import Limits, UnreadableError

LEFT, RIGHT = 72, 320
FILL = "the water rises and falls along the whole coast"


def column(x, y, lines, size=10):
    return [(x, y + row * size * 1.2, line, size) for row, line in enumerate(lines)]


def passage(name, rows=5):
    """Lines that fill a column, and make one sentence that starts with the name."""
    return [f"{name} {FILL}", *[f"then {FILL}"] * (rows - 2), "and so it ends."]


def heading(y, text, x=LEFT):
    return (x, y, text, 12, "bold")


def texts(document):
    return [paragraph.text for paragraph in document.paragraphs]


TITLE = [(150, 70, "Spring Tides of", 18, "bold"), (150, 92, "the North Sea", 18, "bold")]
OPENING = [*TITLE, heading(180, "1 Introduction")]


@pytest.mark.parametrize("label", [[heading(190, "Abstract")], []], ids=["labelled", "bare"])
def test_front_matter(label, make_pdf):
    names = [
        (200, 120, "Ana Lopez", 11),
        (249, 116, "1", 7),
        (253, 120, ", Bo Li", 11),
        (284, 116, "2,1", 7),
    ]
    places = [(200, 136, "1", 6), (203, 140, "North University", 9)]
    places += [(200, 148, "2", 6), (203, 152, "South Institute", 9), (200, 164, "bo@south.org", 9)]
    stamp = (30, 500, "arXiv:2001.00010v1 [physics.ao-ph] 1 Jan 2020", 20, "roman", "0 1 -1 0")
    page = [stamp, *TITLE, *names, *places, *label, *column(LEFT, 210, passage("Here"))]
    page += [heading(300, "1 Introduction"), *column(LEFT, 320, passage("Body"))]
    document = read_source(make_pdf(page))
    assert (document.format, document.title) == ("pdf", "Spring Tides of the North Sea")
    assert document.abstract == " ".join(passage("Here"))
    assert document.authors == (
        Author("Ana Lopez", ("North University",)),
        Author("Bo Li", ("South Institute", "North University")),
    )
    assert texts(document) == [" ".join(passage("Body"))]


@pytest.mark.parametrize("order", ["columns", "rows", "right first"])
def test_two_columns_are_read_down_however_they_were_drawn(order, make_pdf):
    first, second = passage("One", 12), passage("Two", 6)
    left, right = column(LEFT, 200, first[:9]), column(RIGHT, 200, first[9:] + second)
    rows = [item for pair in zip(left, right, strict=True) for item in pair]
    drawn = {"columns": left + right, "rows": rows, "right first": right + left}[order]
    assert texts(read_source(make_pdf(OPENING + drawn))) == [" ".join(first), " ".join(second)]


def test_heads_folios_and_line_numbers_are_left_out(make_pdf):
    lines = passage("One", 24)
    pages = []
    for number in range(3):
        body = column(LEFT, 200, lines[8 * number : 8 * number + 8])
        numbers = column(40, 200, [str(101 + 8 * number + row) for row in range(8)])
        furniture = [
            (LEFT, 30, f"Under review at Tides, page {number + 1}"),
            (180, 760, str(number + 1)),
        ]
        rows = [item for pair in zip(numbers, body, strict=True) for item in pair]
        pages.append(furniture + OPENING * (number == 0) + rows)
    assert texts(read_source(make_pdf(*pages))) == [" ".join(lines)]


def test_split_words_are_joined_and_compounds_keep_their_hyphen(make_pdf):
    lines = [
        "A well-known tide runs along the coast and is mea-",
        "sured each day by the equally well-",
    ]
    lines += ["known gauge that stands at the pier in Saint-", "Malo."]
    assert texts(read_source(make_pdf(OPENING + column(LEFT, 200, lines)))) == [
        "A well-known tide runs along the coast and is measured each day by the equally well-known"
        " gauge that stands at the pier in Saint-Malo."
    ]


def test_an_accent_drawn_apart_joins_its_letter(make_pdf):
    first, *others = column(LEFT, 200, passage("Gode"))
    page = [*OPENING, first, (79.8, 200, "¨"), *others]
    assert texts(read_source(make_pdf(page)))[0].startswith("Göde the water")


def test_headings_captions_tables_notes_and_references_are_told_apart(make_pdf):
    cells = [("Port", "Range"), ("Brest", "7.5"), ("Dover", "6.7")]
    page = [
        *OPENING,
        *column(LEFT, 200, [f"Here {FILL}", f"then {FILL}"]),
        (LEFT, 280, "Figure 1: The gauge, from [2].", 9),
        *column(LEFT, 310, ["as Figure 1 and Table 1 show [1, 2] on [0, 1]."]),
        (LEFT, 340, "1.1 Ports", 10, "bold"),
        *column(LEFT, 360, passage("Two")),
        (LEFT, 440, "Table 1: Ranges.", 9),
        *[
            (x, 460 + 12 * n, cell)
            for n, row in enumerate(cells)
            for x, cell in zip((90, 190), row, strict=True)
        ],
        (LEFT, 700, "1 The gauge was painted in the spring.", 8),
    ]
    entries = ["[1] A. Lee. The pull of the moon. Tides,", "2020.", "[2] B. Li. Neap tides. 2021."]
    last = [heading(80, "References"), *column(LEFT, 100, entries)]
    last += [heading(200, "Appendix A Data"), *column(LEFT, 220, passage("More"))]
    document = read_source(make_pdf(page, last))
    assert [(s.number, s.title, s.parent, s.appendix) for s in document.sections] == [
        ("1", "Introduction", None, False),
        ("1.1", "Ports", 0, False),
        ("A", "Data", None, True),
    ]
    assert [(p.section, p.kind) for p in document.paragraphs] == [
        (0, "prose"),
        (1, "prose"),
        (1, "footnote"),
        (2, "prose"),
    ]
    first = document.paragraphs[0]
    assert (first.refs, first.cites) == (("figure-1", "table-1"), ("ref-1", "ref-2"))
    assert [first.text[m.start : m.end] for m in first.mentions] == ["1", "1", "1", "2"]
    assert [(f.caption, f.cites) for f in document.figures] == [
        ("The gauge, from [2].", ("ref-2",))
    ]
    assert [(t.caption, t.cells, t.section) for t in document.tables] == [
        ("Ranges.", tuple(cells), 1)
    ]
    assert [(work.title, work.year) for work in document.references] == [
        ("The pull of the moon", 2020),
        ("Neap tides", 2021),
    ]


def test_author_year_citations_find_hanging_entries(make_pdf):
    body = [f"Here {FILL}", "as Lee et al. (2020b) and others (Li, 2021) say."]
    page = [*OPENING, *column(LEFT, 200, body), heading(260, "References")]
    starts = ["Lee, A. and Wu, C. 2020a.", "Lee, A., Wu, C., and Li, B. 2020b.", "Li, B. 2021."]
    for row, start in enumerate(starts):
        page += [
            (LEFT, 280 + 24 * row, f"{start} The pull of"),
            (LEFT + 10, 292 + 24 * row, "the moon."),
        ]
    (paragraph,) = read_source(make_pdf(page)).paragraphs
    assert [(paragraph.text[m.start : m.end], m.target) for m in paragraph.mentions] == [
        ("Lee et al. (2020b)", 1),
        ("Li, 2021", 2),
    ]


def test_references_that_start_new_columns_under_no_heading(make_pdf):
    entries = [f"[{n}] A. Lee and B. Li, Phys. Rev. Lett. {n}, 100 (2020)." for n in range(1, 9)]
    page = [*OPENING, *column(LEFT, 200, passage("One")), *column(RIGHT, 200, passage("Two"))]
    page += column(LEFT, 320, entries[:4], 9) + column(RIGHT, 320, entries[4:], 9)
    document = read_source(make_pdf(page))
    assert (len(document.paragraphs), len(document.references)) == (2, 8)


@pytest.mark.parametrize("page", [[], [(30, 30, "Scanned by the library")]])
def test_a_scan_is_called_one(page, make_pdf):
    with pytest.raises(UnreadableError, match="no text; if it is a scan"):
        read_source(make_pdf(page, page))


def test_pages_are_limited(make_pdf):
    with pytest.raises(UnreadableError, match="limit of 1 pages"):
        read_source(make_pdf(OPENING, OPENING), Limits(pages=1))
