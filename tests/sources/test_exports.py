"""What databases, reference managers and journals' feeds write, in small model-written samples."""

from datetime import date
from pathlib import Path

import feedparser
import pytest
from sources.replies import joined, rss

from papertide.core.formats import first_day, read_entries
from papertide.core.records.paper import Paper, arxiv_id, known_date, may_merge
from papertide.sources.libraries import read_library
from papertide.sources.listings import read_listing
from papertide.sources.metadata import public_ids, stated_ids
from papertide.sources.names import split_names

SAMPLES = Path(__file__).parent / "exports"
TITLE = "Tidal mixing in shallow estuaries"
ABSTRACT = "We measure mixing."
BOTH = ("Eva Lind", "Dev Roy")
DOI = "10.5555/tide1"


def papers_of(path):
    return joined(read_listing(path)).new if path.suffix == ".xml" else read_library(path).papers


@pytest.mark.parametrize(
    ("name", "field", "values"),
    [
        (
            "bib-braced-institution.bib",
            "authors",
            [("Ministry of Rivers, Lakes and Coasts", "World Tide Organization WTO")],
        ),
        ("bib-crossref.bib", "venue", ["Proceedings of the Ninth Dune Meeting"]),
        ("bib-crossref.bib", "date", [date(2015, 1, 1)]),
        ("bib-extended-names.bib", "authors", [("Anna van den Berg", "Dev Roy")]),
        ("bib-id-from-note.bib", "id", [DOI]),
        ("bib-journal-macro.bib", "venue", ["MNRAS"]),
        ("bib-same-title-two-ids.bib", "doi", ["", "10.5555/roy2019"]),
        ("csv-authors-column.csv", "authors", [("E. Lind", "D. Roy")]),
        ("csv-authors-column.csv", "venue", ["Coast Notes"]),
        ("feed-authors-element.xml", "authors", [BOTH]),
        ("feed-byline-as-abstract.xml", "authors", [BOTH]),
        ("feed-byline-as-abstract.xml", "abstract", [""]),
        ("feed-furniture-in-abstract.xml", "abstract", [ABSTRACT]),
        ("feed-localised-date.xml", "date", [date(2021, 6, 30)]),
        ("library-pubmed-nbib.nbib", "id", [DOI]),
        ("ris-doi-in-l3.ris", "id", [DOI]),
        (
            "ris-abstract-cut.ris",
            "abstract",
            [
                "Background: tides mix water. Results: mixing doubles in storms.",
                "We counted birds. The hazard ratio HR - 1.2 was the same in both years.",
            ],
        ),
    ],
)
def test_samples(name, field, values):
    assert [getattr(paper, field) for paper in papers_of(SAMPLES / name)] == values


FORMATS = {
    "pubmed": f"""PMID- 1\nDP  - 2020 Feb\nTI  - Tidal mixing in\n      shallow estuaries
LID - S1 [pii]\nLID - {DOI} [doi]\nAB  - We measure\n      mixing.\nFAU - Lind, Eva\nAU  - Lind E
FAU - Roy, Dev\nAU  - Roy D\nJT  - Coast Notes\nCIN - Tides. 2021. doi: 10.5555/other\n""",
    "endnote": f"""%0 Journal Article\n%A Lind, Eva\n%A Roy, Dev\n%D 2020\n%T {TITLE}
%J Coast Notes\n%R {DOI}\n%X We measure\n\nmixing.\n%Z See arXiv:1901.00077\n""",
    "web of science": f"""FN Web of Science\nVR 1.0\nPT J\nAU Lind, E\n   Roy, D\nAF Lind, Eva
   Roy, Dev\nTI Tidal mixing in\n   shallow estuaries\nSO Coast Notes\nAB {ABSTRACT}\nPY 2020
DI {DOI}\nER\n\nEF\n""",
    "web of science's table": f"PT\tAU\tAF\tTI\tSO\tAB\tPY\tDI\n"
    f"J\tLind, E\tLind, Eva; Roy, Dev\t{TITLE}\tCoast Notes\t{ABSTRACT}\t2020\t{DOI}\n",
    "covidence": f"Title,Authors,Abstract,Published Year,Journal,DOI,Notes\n{TITLE},"
    f'"Lind, Eva; Roy, Dev",{ABSTRACT},2020,Coast Notes,{DOI},arXiv:1901.00077\n',
    "lens": f"Title,Publication Year,Source Title,Author/s,Abstract,DOI\n"
    f"{TITLE},2020,Coast Notes,Eva Lind; Dev Roy,{ABSTRACT},{DOI}\n",
    "openalex": "id,doi,display_name,publication_year,primary_location.source.display_name,"
    f"authorships.author.display_name,abstract\nW1,https://doi.org/{DOI},{TITLE},2020,"
    f"Coast Notes,Eva Lind|Dev Roy,{ABSTRACT}\n",
    "ebsco": f"Article Title,Author,Journal Title,Publication Date,DOI,Abstract\n{TITLE},"
    f'"Lind, Eva; Roy, Dev",Coast Notes,="Jun2020",{DOI},'
    f"{ABSTRACT} Copyright of Coast Notes is the property of Example Press. Do not copy.\n",
}


@pytest.mark.parametrize("name", FORMATS)
def test_each_database_gives_the_same_paper(saved, name):
    [paper] = papers_of(saved("export", FORMATS[name]))
    assert (paper.id, paper.title, paper.abstract, paper.authors) == (DOI, TITLE, ABSTRACT, BOTH)
    assert (known_date(paper), paper.venue) == ("2020", "Coast Notes")


@pytest.mark.parametrize("name", FORMATS)
def test_files_that_were_joined_give_both_papers(saved, name):
    text = FORMATS[name] + FORMATS[name].replace(DOI, "10.5555/tide2")
    assert [paper.id for paper in papers_of(saved("export", text))] == [DOI, "10.5555/tide2"]


def test_a_table_without_known_authors_says_so(saved):
    export = read_library(saved("a.csv", f"Title,Verfasser,Year\n{TITLE},Eva Lind,2020\n"))
    assert "no column called Authors" in export.remarks[0]


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("Lind E, O'Roy DE.", ["E. Lind", "D. E. O'Roy"]),
        ("Lind E., van Roy D.-E.", ["E. Lind", "D.-E. van Roy"]),
        ("Lind E Jr, Černý Š; Tide Study Group.", ["E. Lind Jr", "Š. Černý", "Tide Study Group."]),
        ("Lind, E. and van Roy, D. E.", ["E. Lind", "D. E. van Roy"]),
        ("Lind, Eva, Roy, Dev", BOTH),
        ("Lind, Eva (58975547800); Roy, DE (57190394669); ", ["Eva Lind", "D. E. Roy"]),
        ("Xiaolong LIU; Na WU", ["Xiaolong LIU", "Na WU"]),
        ("Eva Lind, Dev Roy, and Bo Reed", [*BOTH, "Bo Reed"]),
        ("Eva Lind and Dev Roy", BOTH),
        ("Ministry of Rivers and Coasts", ["Ministry of Rivers and Coasts"]),
        ("1000 Tides Consortium; Eva Lind", ["1000 Tides Consortium", "Eva Lind"]),
        ("林一, 王二", ["林一", "王二"]),
    ],
)
def test_names_arrive_whole(line, names):
    assert split_names(line) == tuple(names)


@pytest.mark.parametrize(
    ("note", "is_own"),
    [
        ("arXiv:1901.00077 [cs, stat]", True),
        ("arXiv preprint arXiv:1901.00077, 2019", True),
        ("Available at https://arxiv.org/abs/1901.00077.", True),
        ("Citation Key: lind\narXiv: 1901.00077", True),
        ("arXiv:1901.00077 [cs] Citation Key: lind", True),
        ("arXiv:1901.00077 has the proof", False),
        ("Extends the model of\n  arXiv:1901.00077", False),
        ("Comment: text overlap with arXiv:1901.00077", False),
        ("Erratum: arXiv:1901.00077", False),
    ],
)
def test_a_note_gives_an_id_only_if_it_says_nothing_else(note, is_own):
    assert public_ids(stated_ids(note)).arxiv == ("1901.00077" if is_own else "")


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        ("doi={10.5555/a}", "doi={10.5555/b}", 2),
        ("doi={10.5555/a}", "eprint={1901.00002}", 2),
        ("author={Eva Lind}", "author={Dev Roy}", 2),
        ("doi={10.5555/a}", "doi={10.5555/a}, eprint={1901.00002}", 1),
        ("doi={10.5555/a}, author={Eva Lind}", "author={Lind, E.}", 1),
    ],
)
def test_a_title_never_outweighs_ids(saved, first, second, count):
    text = "".join(f"@misc{{k, title={{{TITLE}}}, {fields}}}\n" for fields in (first, second))
    assert len({paper.id for paper in papers_of(saved("a.bib", text))}) == count


@pytest.mark.parametrize(
    ("sources", "merges"),
    [(("library", "library"), False), (("feed", "library"), False), (("biorxiv", "feed"), True)],
)
def test_the_store_merges_two_dois_only_for_a_preprint(sources, merges):
    one, other = (
        Paper(f"10.5555/{n}", TITLE, source=source, doi=f"10.5555/{n}")
        for n, source in enumerate(sources)
    )
    assert may_merge(one, other) == merges


@pytest.mark.parametrize(
    ("parts", "abstract", "authors"),
    [
        (f"<p>by Eva Lind, Dev Roy</p><p>{ABSTRACT}</p>", ABSTRACT, BOTH),
        (f"Eva Lind;Dev Roy;</br>{ABSTRACT}", ABSTRACT, BOTH),
        (f"<p>Research Article</p><h2>Abstract</h2><p>{ABSTRACT}</p>", ABSTRACT, ()),
        (f'<p>{ABSTRACT}</p><a href="/1">Read more</a> | <a href="/2">PDF</a>', ABSTRACT, ()),
        (f"<p>Coast Notes, Published online: 3 March 2026</p>{TITLE}", "", ()),
        ("N/A", "", ()),
        ("Machine Learning in Healthcare", "Machine Learning in Healthcare", ()),
    ],
)
def test_what_surrounds_an_abstract_is_left_out(saved, parts, abstract, authors):
    item = f"<title>{TITLE}</title><description><![CDATA[{parts}]]></description>"
    [paper] = papers_of(saved("a.xml", rss(item)))
    assert (paper.abstract, paper.authors) == (abstract, authors)


def test_an_entry_does_not_take_the_doi_that_it_corrects(saved):
    item = f"<title>{TITLE}</title><description>This corrects the article DOI: {DOI}.</description>"
    assert papers_of(saved("a.xml", rss(item)))[0].doi == ""


@pytest.mark.parametrize(
    "element",
    [
        "<authors><author>Eva Lind</author><author>Dev Roy</author></authors>",
        "<authors>x</authors><author>Eva Lind, Dev Roy</author>",
        "<links>x</links><authors>Eva Lind, Dev Roy</authors>",
    ],
)
def test_a_feeds_own_elements_do_not_clash_with_the_parsers(saved, element):
    [paper] = papers_of(saved("a.xml", rss(f"<title>Eels</title>{element}<link>http://a.b</link>")))
    assert paper.authors == BOTH


def test_an_entry_that_the_parser_fails_on_costs_only_itself(saved):
    feed = rss("<title>Eels</title>", "<title>&#x110000; &#xD800;</title>", "<title>Tides</title>")
    with pytest.raises((ValueError, OverflowError)):
        feedparser.parse(feed)
    got = joined(read_listing(saved("a.xml", feed)))
    assert [paper.title for paper in got.new] == ["Eels", "Tides"]
    assert got.problems[0].endswith("entry 2: it is damaged.")


def test_an_unforeseen_fault_costs_only_its_entry():
    assert read_entries(["a", None], str.upper, "entry") == (
        ("A",),
        ("entry 2: it cannot be read (TypeError).",),
    )


@pytest.mark.parametrize(
    "text",
    [
        "Di, 05 Okt 2021 10:19:29 +0000",
        "mar, 05 oct 2021 00:00:00 +0000",
        "ter., 5 de out. de 2021",
        "Вт, 05 окт 2021 00:00:00 +0300",
        "Sal, 05 Eki 2021 00:00:00 +0300",
        "周二, 05 10月 2021 00:00:00 +0800",
        "2021年10月5日",
    ],
)
def test_dates_in_other_languages(text):
    assert first_day(text) == date(2021, 10, 5)


@pytest.mark.parametrize(
    ("link", "is_arxiv"),
    [
        ("https://www.alphaxiv.org/abs/2603.05001v1", True),
        ("https://www.alphaxiv.org/overview/2603.05001", True),
        ("https://huggingface.co/papers/2603.05001", True),
        ("https://arxiv.org/ftp/arxiv/papers/2603/2603.05001.pdf", True),
        ("https://ar5iv.labs.arxiv.org/html/2603.05001", True),
        ("https://scirate.com/arxiv/2603.05001", True),
        ("https://arxiv-org.proxy.example.edu/pdf/2603.05001", True),
        ("https://vixra.org/abs/2603.0500", False),
        ("https://dl.acm.org/doi/10.1145/2603.05001", False),
    ],
)
def test_links_to_sites_that_show_arxivs_papers(link, is_arxiv):
    assert arxiv_id(link) == ("2603.05001" if is_arxiv else None)


def test_real_exports_of_databases(real_data):
    papers = [paper for path in real_data.glob("streams/databases/*") for paper in papers_of(path)]
    assert len(papers) == 155
    assert all(paper.date and paper.venue for paper in papers)
    assert sum(not paper.authors for paper in papers) == 1  # A table of contents.
    assert not any(set(name) & set(",;()") for paper in papers for name in paper.authors)
