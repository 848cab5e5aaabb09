"""Which paper a reader's file belongs to, which text counts, and how one is removed."""

import io
import json

import pytest
from loopback import Loopback, Reply
from parsing.conftest import make_pdf as make_pdf
from PIL import Image
from reports.papers import ABSTRACT, ID, RESULT, TITLE

from papertide import InputError, Library, NotFoundError, Paper
from papertide.graph import Figure

OTHER = "Notes on what others have said of harbours"
DOI = "10.5555/tide.7"


@pytest.fixture
def pdf(make_pdf, tmp_path):
    def save(name, title=TITLE, stamp="", footer=""):
        lines = [(72, 130 + 12 * row, RESULT) for row in range(8)]
        margin = (30, 500, stamp and f"arXiv:{stamp} [cs.LG] 2 Mar 2026", 20, "roman", "0 1 -1 0")
        page = [margin, (72, 72, title, 16), (72, 110, "1 Introduction", 12, "bold"), *lines]
        page += [(72, 400, "Figure 1: A gauge.", 9), (72, 760, footer, 7)]
        (tmp_path / name).write_bytes(make_pdf(page))
        return tmp_path / name

    return save


@pytest.fixture
def stored(library):
    library.graph.insert(Paper(ID, TITLE, ABSTRACT, source="arxiv"))


def test_arxivs_stamp_names_the_paper_and_makes_the_text_public(library, reader, pdf):
    path = pdf("2603.00002 notes.pdf", stamp=f"{ID}v2")
    assert reader.report(path).version == f"{ID}v2"
    assert library.start("tides", name="bo").report(ID).basis == "pdf"


@pytest.mark.parametrize("name", [f"{ID} related work.pdf", f"{ID}v1.pdf"])
def test_a_name_alone_attaches_nothing(library, reader, stored, pdf, name):
    path = pdf(name, OTHER)
    assert reader.report(path).paper.title == OTHER
    library.graph.ingest(path, workers=1)
    assert library.graph.versions(ID) == []


def test_a_name_that_cannot_be_checked_attaches_no_pdf(reader, pdf):
    assert reader.report(pdf(f"{ID}v1.pdf", OTHER)).paper.id != ID


def test_a_source_under_another_papers_name_is_told(command, reader, stored, save):
    read = command("read", save(title=OTHER, abstract="We list them."), "--json")
    assert read.json["title"] == OTHER
    assert f"neither the title nor the abstract of {ID}" in read.err


def test_a_file_for_a_named_paper_must_be_that_paper(library, reader, stored, pdf):
    with pytest.raises(InputError, match=f"not this paper but “{OTHER}”"):
        reader.add_text(pdf("a.pdf", OTHER), ID)
    with pytest.raises(InputError, match="not this paper"):
        reader.add_text(pdf("b.pdf", stamp="2603.00002v1"), ID)
    assert reader.add_text(pdf("c.pdf"), ID).id == ID
    assert library.graph.stats()["papers"] == 1


def test_a_pdf_leaves_the_latex_in_place_and_says_so(command, reader, save, pdf):
    reader.report(save())
    read = command("read", pdf("tides.pdf", stamp=f"{ID}v1"), "--json")
    assert "text stays the LaTeX of version 1" in read.err
    assert reader.stored_report(ID).basis == reader.report(ID).basis == "latex"


def test_a_newer_pdf_is_told_and_removing_it_brings_the_latex_back(command, reader, save, pdf):
    reader.report(save())
    assert "in place of the LaTeX" in command("read", pdf("tides.pdf", stamp=f"{ID}v2")).err
    said = command("remove-text", ID).out
    assert "Removed the PDF of version 2" in said and "now the LaTeX of version 1" in said
    assert reader.stored_report(ID) is None
    assert reader.report(ID).basis == "latex"
    assert "no full text now" in reader.remove_text(f"{ID}v1")
    with pytest.raises(NotFoundError, match="no full text"):
        reader.remove_text(ID)
    assert [paper.id for paper in reader.reading_list()] == [ID]


@pytest.mark.parametrize("answer", ["this paper", "the proceedings", "none", "failure"])
def test_the_registrys_record_is_preferred_if_it_is_of_this_paper(reader, pdf, answer):
    work = {
        "title": ["TideNet" if answer == "this paper" else "Proceedings of the Coast Days"],
        "subtitle": ["Predicting <i>Coastal</i> Tides from Sparse Gauges"]
        * (answer == "this paper"),
        "author": [{"given": "Ada", "family": "Quill"}, {"name": "The Tide Team"}],
        "abstract": "<jats:title>Abstract</jats:title><jats:p>We predict tides.</jats:p>",
        "issued": {"date-parts": [[2024, 5]]},
    }
    replies = {"none": Reply(status=404), "failure": Reply(status=503)}
    with Loopback() as server, Library(settings=server.settings()) as online:
        server.on(f"/crossref/works/{DOI}", replies.get(answer, json.dumps({"message": work})))
        paper = online.reader().report(pdf("a.pdf", footer=f"https://doi.org/{DOI}.")).paper
    if answer == "this paper":
        assert (paper.id, paper.abstract, str(paper.date)) == (
            DOI,
            "We predict tides.",
            "2024-01-01",
        )
        assert paper.title == "TideNet: Predicting Coastal Tides from Sparse Gauges"
        assert paper.authors == ("Ada Quill", "The Tide Team")
    else:
        assert (paper.id[:3], paper.title) == ("pt-", TITLE)


def test_a_figure_keeps_its_picture_when_the_file_is_gone(library, reader, pdf):
    reader.report(path := pdf("a.pdf"))
    path.unlink()
    [figure] = library.graph.find(Figure)
    images = library.figure_images()
    assert images.panels(figure.version_id, [figure]) == {0: [0]}
    assert Image.open(io.BytesIO(images.png(figure, 0))).size == (792, 1024)
