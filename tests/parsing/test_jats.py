import gzip

import pytest
from jats_article import ARTICLE, DOI, TITLE

from papertide.core.records.document import Author
from papertide.parsing.child import read_source
from papertide.parsing.limits import UnreadableError


@pytest.fixture(scope="module")
def document():
    return read_source(ARTICLE.encode())


def test_the_front_matter(document):
    assert (document.format, document.title, document.dois) == ("jats", TITLE, (DOI,))
    assert document.abstract == (
        "Background: The best time for fluids in sepsis is unknown. "
        "Results: Early fluids lowered mortality."
    )
    assert document.authors == (
        Author("Ada Byron", ("Harbour Hospital, Leiden",)),
        Author("The Harbour Trial Group"),
    )


def test_sections_hold_the_text_and_not_the_reviews(document):
    outline = [(one.number, one.title, one.parent) for one in document.sections]
    assert outline[:3] == [("1", "Introduction", None), ("", "Methods", None), ("", "Patients", 1)]
    assert [paragraph.section for paragraph in document.paragraphs] == [0, 2, 2, 3]


def test_raised_citations_and_powers_stay_apart_from_the_words(document):
    first = document.paragraphs[0]
    assert first.text == (
        "Sepsis kills one in four patients [1–3]. Blood can hold 10⁵ bacteria and much CO2."
    )
    cited = [(first.text[one.start : one.end], one.target) for one in first.mentions]
    assert cited == [("1–3", 0), ("1–3", 1), ("1–3", 2)]


def test_formulas_become_latex(document):
    paragraph = document.paragraphs[2]
    assert paragraph.text == r"The dose was $\frac{w}{30}$, and the risk $r = e^x$"
    [shown] = paragraph.equations
    assert (paragraph.text[shown.start : shown.end], shown.numbers) == ("$r = e^x$", ("1",))


def test_figures_and_tables(document):
    [figure], [table] = document.figures, document.tables
    assert (figure.number, figure.caption) == ("1", "Flow of patients. Few were lost.")
    assert document.paragraphs[1].text.endswith("late fluids (Figure 1).")
    assert [(one.kind, one.target) for one in document.paragraphs[3].mentions] == [("table", 0)]
    assert table.cells == (
        ("Outcome", "Fluids", ""),
        ("", "Early", "Late"),
        ("Death", "18%", "27%"),
    )


def test_references_with_and_without_markup(document):
    marked, bare, _ = document.references
    assert (marked.title, marked.authors) == ("Deaths from sepsis", ("B Cole",))
    assert (marked.year, marked.doi) == (2019, "10.5555/deaths")
    assert (bare.title, bare.year) == ("Counting septic patients", 2020)


def test_a_compressed_article_in_a_set_is_read(document):
    inner = ARTICLE[ARTICLE.index("<article ") :]
    assert (
        read_source(gzip.compress(f"<pmc-articleset>{inner}</pmc-articleset>".encode())) == document
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ARTICLE[:2000], "not well-formed"),
        ('<!DOCTYPE article [<!ENTITY a "b">]><article><front>&a;</front></article>', "entities"),
        ("<article><front></front></article>", "no title and no text"),
    ],
    ids=["cut short", "entities", "empty"],
)
def test_what_is_no_article_is_refused(text, cause):
    with pytest.raises(UnreadableError, match=cause):
        read_source(text.encode())
